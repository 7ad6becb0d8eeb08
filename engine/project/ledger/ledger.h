/* All that a project knows for a fact. It is a function of its records, and holds no model.
 *
 * Read the fields freely. They change only through facts (engine/project/ledger/facts.h), each of
 * which is written to the open record and then applied from those bytes, just as it is after a
 * restart. */
#pragma once

#include "engine/project/ledger/forecasts.h"
#include "engine/project/ledger/labelers.h"
#include "engine/project/ledger/modules.h"
#include "engine/project/ledger/timeline.h"

typedef enum {
    RF_LABEL_FED = 1,  /* its author is a feed, not a labeler */
    RF_LABEL_FAIR = 2, /* it answers an audit, or came with its row */
    RF_LABEL_LATE = 4, /* it answers a query on a version that had been superseded */
    RF_LABEL_REFERENCE = 8,
    RF_LABEL_REPLACED = 16, /* by another from the same labeler */
    RF_LABEL_WITHDRAWN = 32,
} rf_label_flag;

/* This is also its stored form. */
typedef struct {
    int64_t time_ms;
    float weight;
    uint32_t version, author;
    rf_class class; /* of the goal, or for a reference row among `reference_classes` */
    uint16_t flags;
} rf_label;

typedef struct {
    uint64_t first_seq, next_seq;
    GArray *digests; /* of the content of each put from `first_seq` on */
    uint64_t gaps, lost, rows;
    int64_t time_ms;
} rf_feed;

typedef struct {
    rf_schema *schema; /* its goal has no name while the classes are the default ones */
    json_t *settings;
    rf_modules *local, *reference;
    rf_names *paths, *reasons, *reference_classes, *feed_names;
    GArray *feeds;
    GArray *labels, *earlier_labels; /* for each label, the one before it on its version */
    GHashTable *notes;               /* label to text */
    bool has_local_label;
    rf_labelers *labelers;
    rf_timeline *timeline;
    rf_forecasts *forecasts;
    GArray *touched;  /* examples to add or withdraw at the next RF_FACT_TEACH */
    rf_names *events; /* as JSON; number n is at n - 1 */
    uint64_t announced_eras, announced_switches;
    uint64_t record_count;
    int64_t now_ms;    /* of the record being made or recalled */
    rf_writer *record; /* the open one, or NULL */
    size_t fact_start;
} rf_ledger;

/* Those of a new project. */
json_t *rf_default_settings(void);

rf_ledger *rf_ledger_new(void);
void rf_ledger_free(rf_ledger *self);

/* Ends the open record and returns it, or NULL if there has been no fact. */
GBytes *rf_ledger_take_record(rf_ledger *self);
bool rf_ledger_recall(rf_ledger *self, const void *record, size_t length, GError **error);

static inline rf_modules *rf_ledger_table(const rf_ledger *self, bool is_reference) {
    return is_reference ? self->reference : self->local;
}

static inline rf_label *rf_label_at(const rf_ledger *self, uint32_t label) {
    return &g_array_index(self->labels, rf_label, label);
}

static inline uint32_t rf_label_before(const rf_ledger *self, uint32_t label) {
    return g_array_index(self->earlier_labels, uint32_t, label);
}

/* NULL if it has none. */
static inline const char *rf_label_note(const rf_ledger *self, uint32_t label) {
    return g_hash_table_lookup(self->notes, GUINT_TO_POINTER(label));
}

/* The label that holds: the latest that a person stands by, else the latest fed one, else RF_NONE.
 */
uint32_t rf_holding_label(const rf_ledger *self, const rf_version *version);

/* The latest label on the version by this labeler, or for RF_NONE by any feed; else RF_NONE. */
uint32_t rf_label_by(const rf_ledger *self, const rf_version *version, uint32_t labeler);

/* The version's class among the goal's, or RF_NO_CLASS. */
rf_class rf_goal_class(const rf_ledger *self, const rf_modules *table, const rf_version *version);

/* Whether the lease keeps its module from other labelers. */
bool rf_lease_is_open(const rf_ledger *self, const rf_lease *lease);
size_t rf_open_lease_count(const rf_ledger *self);

/* Of a lease that is granted now. */
int64_t rf_lease_expiry_ms(const rf_ledger *self);

/* Replaces the frame's rows with those of a survey. */
void rf_ledger_gather_survey(const rf_ledger *self, const rf_lesson *survey, rf_frame *frame);
