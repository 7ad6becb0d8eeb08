/* All that a project knows for a fact. It is a function of its records, and holds no model.
 *
 * Read the fields freely. They change only through facts (engine/project/ledger/facts.h), each of
 * which is written to the open record and then applied from those bytes, just as it is after a
 * restart. */
#pragma once

#include "engine/project/ledger/forecasts.h"
#include "engine/project/ledger/labelers.h"
#include "engine/project/ledger/labels.h"
#include "engine/project/ledger/modules.h"
#include "engine/project/ledger/replacements.h"
#include "engine/project/ledger/timeline.h"

typedef struct {
    uint64_t first_seq, next_seq;
    GArray *digests; /* of the content of each put from `first_seq` on */
    uint64_t gaps, lost, rows;
    int64_t time_ms;
} rf_feed;

/* The lessons for which a column is retired. This is also its stored form. */
typedef struct {
    uint32_t column, from, until;
} rf_retirement;

/* A version that may have become an example, or stopped being one. */
typedef struct {
    uint32_t version;
    bool is_reference;
} rf_touched;

typedef struct {
    rf_schema *schema; /* its goal has no name while the classes are the default ones */
    GArray *retirements;
    json_t *settings;
    rf_modules *local, *reference;
    rf_names *paths, *reasons, *reference_classes, *feed_names;
    GArray *feeds;
    json_t *refusals;                /* by the name of the feed */
    GArray *labels, *earlier_labels; /* for each label, the one before it on its version */
    GHashTable *notes;               /* label to text */
    rf_numbering *label_numbers;
    rf_waiting_labels *waiting;
    rf_replacements *replacements;
    bool has_local_label;
    rf_labelers *labelers;
    rf_timeline *timeline;
    rf_forecasts *forecasts;
    GArray *touched;  /* examples to add or withdraw at the next RF_FACT_TEACH */
    rf_names *events; /* the latest, as JSON */
    uint64_t dropped_events;
    uint64_t announced_eras, announced_switches;
    uint64_t record_count;             /* before the one being made or recalled */
    uint64_t image_bytes, later_bytes; /* of the last image, and of the records since */
    uint64_t later_versions;           /* that have superseded another since the last image */
    int64_t now_ms;                    /* of the record being made or recalled */
    rf_writer *record;                 /* the open one, or NULL */
    size_t fact_start;
} rf_ledger;

/* Those of a new project. */
json_t *rf_default_settings(void);

rf_ledger *rf_ledger_new(void);
void rf_ledger_free(rf_ledger *self);

void rf_give_default_classes(rf_schema *schema);

/* The schema as a `define` that would make it, which has no goal while that is the default. */
json_t *rf_definition_of(const rf_schema *schema);

static inline uint64_t rf_last_event(const rf_ledger *self) {
    return self->dropped_events + rf_names_count(self->events);
}

/* When the oldest incomplete local version was made, or INT64_MAX. */
static inline int64_t rf_oldest_wait_ms(const rf_ledger *self) {
    const GArray *waits = self->local->waits;
    return waits->len ? g_array_index(waits, rf_wait, 0).time_ms : INT64_MAX;
}

/* The stamp of the record being made or recalled. */
static inline uint32_t rf_ledger_stamp(const rf_ledger *self) {
    return self->record_count + 1;
}

/* A bit for each extractor that has a column which is not retired. */
uint32_t rf_live_extractors(const rf_schema *schema);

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
