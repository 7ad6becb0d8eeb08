/* A table of modules: their ids, their versions with their cells, and the pool. */
#pragma once

#include "engine/learning/table/sheet.h"
#include "engine/project/ledger/numbering.h"
#include "proto/limits.h"

/* The next four are also their stored forms. */
typedef struct {
    uint32_t version;    /* the current one */
    uint32_t reporters;  /* a bit for each extractor that has ever reported on it */
    uint32_t pool_place; /* or RF_NONE */
    bool removed, is_test;
    bool long_removed; /* since before the last compaction */
    uint8_t unused;
} rf_module;

/* Version n has row n of the sheet. */
typedef struct {
    uint32_t module;
    uint32_t previous;  /* the module's version before this one that is still kept, or RF_NONE */
    uint32_t ordinal;   /* users count a module's versions from 1 */
    uint32_t reporters; /* a bit for each extractor that has reported on this version */
    uint32_t label;     /* the latest label given to it, or RF_NONE */
    uint32_t lesson;    /* the example in the timeline that its label gave, or RF_NONE */
    uint32_t frozen;    /* the latest of its frozen rows, or RF_NONE */
    rf_class class;     /* by the label that holds, or RF_NO_CLASS */
    bool complete : 1, fair : 1, queried : 1;
    bool retired : 1;    /* a reference row that was removed, and teaches no more */
    bool repeated : 1;   /* its label is no new evidence, as the module had one before */
    bool pinned : 1;     /* a lesson reads its cells as they are, so freeze them before a change */
    uint8_t repeats : 2; /* how many labels in a row before its own had its class, up to 3 */
    uint8_t unused;
} rf_version;

/* The cells that a version had for the lessons before `until`. Number n has row n of `past`. */
typedef struct {
    uint32_t until;
    uint32_t earlier; /* the version's frozen row before this one, or RF_NONE */
} rf_frozen_row;

/* What is known of a version besides its measures. All zero until it is told. */
typedef struct {
    uint64_t digest;
    int64_t fixed_at_ms;
    uint32_t path_plus_one, reason_plus_one; /* in the ledger's `paths` and `reasons` */
    uint32_t line, end_line;
} rf_origin;

/* When the versions from `first` on were made, if some of them are incomplete. This is also its
 * stored form. */
typedef struct {
    uint64_t first;
    int64_t time_ms;
} rf_wait;

/* Read the fields freely. Only facts change them. */
typedef struct {
    bool is_reference;
    rf_names *ids;
    rf_sheet *sheet, *past;
    GArray *modules, *versions, *frozen;
    rf_numbering *module_numbers, *version_numbers;
    GArray *origins; /* of the versions, up to the last that has one */
    GArray *stamps;  /* for each module, the record in which its digest or its label last came */
    GHashTable *orphans;  /* holds every version for which rf_version_is_orphan is true */
    GArray *pool;         /* the versions in it */
    GArray *column_since; /* for each column, how many versions there were when it was defined */
    GArray *waits;        /* the first starts at the oldest incomplete version */
    uint32_t reporters;   /* a bit for each extractor that has reported on any of them */
    size_t current, incomplete, labelled[RF_MAX_CLASSES];
    size_t sampled, changed; /* complete modules at the last sample, and changes to them since */
} rf_modules;

rf_modules *rf_modules_new(bool is_reference);
void rf_modules_free(rf_modules *self);

static inline rf_module *rf_module_at(const rf_modules *self, uint32_t module) {
    return &g_array_index(self->modules, rf_module, module);
}

static inline rf_version *rf_version_at(const rf_modules *self, uint32_t version) {
    return &g_array_index(self->versions, rf_version, version);
}

static inline rf_version *rf_current_version(const rf_modules *self, uint32_t module) {
    return rf_version_at(self, rf_module_at(self, module)->version);
}

/* Whether it is current and complete: one of the modules at hand. */
static inline bool rf_module_is_at_hand(const rf_modules *self, uint32_t module) {
    return !rf_module_at(self, module)->removed && rf_current_version(self, module)->complete;
}

static inline rf_origin rf_version_origin(const rf_modules *self, uint32_t version) {
    return version < self->origins->len ? g_array_index(self->origins, rf_origin, version)
                                        : (rf_origin){0};
}

static inline rf_origin rf_module_origin(const rf_modules *self, uint32_t module) {
    return rf_version_origin(self, rf_module_at(self, module)->version);
}

void rf_version_set_origin(rf_modules *self, uint32_t version, rf_origin origin);

static inline uint32_t rf_module_stamp(const rf_modules *self, uint32_t module) {
    return module < self->stamps->len ? g_array_index(self->stamps, uint32_t, module) : 0;
}

/* Only a module that has a digest is stamped. */
void rf_module_set_stamp(rf_modules *self, uint32_t module, uint32_t stamp);

static inline bool rf_version_is_current(const rf_modules *self, uint32_t version) {
    const rf_module *module = rf_module_at(self, rf_version_at(self, version)->module);
    return module->version == version && !module->removed;
}

/* Whether it has a label that waits for its content to come back. */
bool rf_version_is_orphan(const rf_modules *self, uint32_t version);

/* Call it when a version gains a label, or stops being current. */
void rf_version_note_if_orphan(rf_modules *self, uint32_t version);

static inline uint32_t rf_version_ordinal(const rf_modules *self, uint32_t version) {
    return rf_version_at(self, version)->ordinal;
}

/* RF_NONE if there is no such version, or it is no longer kept. */
uint32_t rf_version_by_ordinal(const rf_modules *self, uint32_t module, double ordinal);

/* This version or the latest before it that has a label, or RF_NONE. */
uint32_t rf_labelled_version_from(const rf_modules *self, uint32_t version);

static inline uint32_t rf_last_labelled_version(const rf_modules *self, uint32_t module) {
    return rf_labelled_version_from(self, rf_module_at(self, module)->version);
}

/* Call it before a version's cells change, with the length of the timeline. */
void rf_version_freeze(rf_modules *self, uint32_t version, uint32_t until);

/* The row of `past` that holds the version's cells for the lesson at this position, or RF_NONE if
 * they have not changed since. */
uint32_t rf_version_frozen_at(const rf_modules *self, uint32_t version, size_t position);

/* Drops the waits that are over. */
void rf_modules_end_waits(rf_modules *self);

void rf_modules_widen(rf_modules *self, size_t column_count);

/* Any change to a module or its current version stands between these two, which keep the pool and
 * the counts. */
void rf_module_leave(rf_modules *self, uint32_t module);
void rf_module_enter(rf_modules *self, uint32_t module);

/* Exchanges two places of the pool. */
void rf_pool_swap(rf_modules *self, uint32_t first, uint32_t second);
