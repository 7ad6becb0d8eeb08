/* Whether the deciding learner now ranks the fair rows better than chance and than size alone.
 *
 * A row is compared only with those of its group: rows that came at about the same time, or in the
 * same outcome. So a model gains nothing by following a drift in the share of the target. */
#pragma once

#include "engine/learning/learners/learner.h"

enum { RF_GROUP_ROWS = 64 };

typedef struct rf_verdict rf_verdict;

rf_verdict *rf_verdict_new(const rf_schema *schema);
void rf_verdict_free(rf_verdict *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_verdict, rf_verdict_free)

/* Says whether the modules are read by risk per line. An AUC favours big modules, so it then cannot
 * compare the model with size. This is not saved, and changes nothing that is. */
void rf_verdict_set_per_line(rf_verdict *self, bool is_per_line);

void rf_verdict_restart(rf_verdict *self);

/* Every fair row that the model answered is counted. Those that are added too are compared. */
void rf_verdict_count(rf_verdict *self, bool in_class);
void rf_verdict_add(rf_verdict *self, const rf_examples *row, double risk);

/* Counts and adds a group of its own. A risk may be NAN. */
void rf_verdict_add_outcome(rf_verdict *self, const rf_examples *examples, const double *risks);

/* `is_proven` says whether the project is in management. If not, it takes very clear figures. */
bool rf_verdict_beats_random(const rf_verdict *self, bool is_proven);

bool rf_verdict_favours_size(const rf_verdict *self);

/* Whether it has compared rows enough of both sides. */
bool rf_verdict_has_figures(const rf_verdict *self);

/* Whether there are rows enough of both sides, but their order leaves too few to compare. */
bool rf_verdict_is_sorted(const rf_verdict *self);

/* The `verdict` map of a `report` reply. */
json_t *rf_verdict_document(const rf_verdict *self, bool is_proven);

void rf_verdict_save(const rf_verdict *self, rf_writer *out);
void rf_verdict_load(rf_verdict *self, rf_reader *in);
