/* Small labelled tables for tests of learners, written out or drawn at random. */
#pragma once

#include "engine/learning/learners/learner.h"
#include "engine/learning/table/frame.h"

/* The classes start with "good" and "bad", the target. */
typedef struct {
    rf_schema *schema;
    rf_frame *rows;
} rf_specimen;

enum { RF_GOOD, RF_BAD };

/* `columns` are names parted by spaces, with a colon after a discrete one: "loc lang:". `rows` are
 * parted by commas, and each ends with its class: "10 c good, ? py bad". */
rf_specimen *rf_specimen_new(const char *columns, const char *rows);

typedef struct {
    size_t rows, numeric, discrete;
    size_t classes; /* 2 if it is 0 */
    double missing; /* the share of cells */
    double step;    /* numeric cells are multiples of this, unless it is 0 */
    uint64_t seed;
} rf_specimen_shape;

/* Rows with long-tailed measures that rise with the class's number. */
rf_specimen *rf_specimen_drawn(rf_specimen_shape shape);

void rf_specimen_free(rf_specimen *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_specimen, rf_specimen_free)

rf_examples rf_specimen_slice(const rf_specimen *self, size_t first, size_t rows);

/* A learner that has seen a sample of, and learned the first `rows` rows, in eras of `era`. */
rf_learner *rf_specimen_teach(const rf_specimen *self, const char *learner, size_t rows,
                              size_t era);

/* The learner's answers to all the rows. */
rf_answers *rf_specimen_answers(const rf_specimen *self, rf_learner *learner);

/* What `learner` says of itself. The caller frees it. */
char *rf_described(rf_learner *learner);

static inline double rf_risk_of(const rf_answers *answers, size_t row) {
    return answers->chances[RF_BAD * answers->stride + row];
}
