/* A table of modules: their ids, their versions with their cells, and the pool. */
#pragma once

#include "engine/learning/table/sheet.h"
#include "proto/limits.h"

typedef struct {
    uint32_t version;    /* the current one */
    uint32_t reporters;  /* a bit for each extractor that has ever reported on it */
    uint32_t pool_place; /* or RF_NONE */
    bool removed, is_test;
} rf_module;

/* Version n has row n of the sheet. */
typedef struct {
    uint32_t module;
    uint32_t previous;  /* the module's version before this one, or RF_NONE */
    uint32_t reporters; /* a bit for each extractor that has reported on this version */
    uint32_t label;     /* the latest label given to it, or RF_NONE */
    uint32_t lesson;    /* its place in the timeline as an example, or RF_NONE */
    uint32_t first_use; /* the first lesson that reads its cells, or RF_NONE */
    rf_class class;     /* by the label that holds, or RF_NO_CLASS */
    bool complete : 1, fair : 1, queried : 1;
    bool retired : 1; /* a reference row that was removed, and teaches no more */
} rf_version;

/* What is known of a version besides its measures. All zero until it is told. This is also its
 * stored form. */
typedef struct {
    uint64_t digest;
    int64_t fixed_at_ms;
    uint32_t path_plus_one, reason_plus_one; /* in the ledger's `paths` and `reasons` */
    uint32_t line, end_line;
} rf_origin;

/* Read the fields freely. Only facts change them. */
typedef struct {
    bool is_reference;
    rf_names *ids;
    rf_sheet *sheet;
    GArray *modules, *versions;
    GArray *origins;      /* of the versions, up to the last that has one */
    GArray *pool;         /* the versions in it */
    GArray *column_since; /* for each column, how many versions there were when it was defined */
    uint32_t reporters;   /* a bit for each extractor that has reported on any of them */
    size_t current, incomplete, labelled[RF_MAX_CLASSES];
    size_t surveyed, changed; /* complete modules at the last survey, and changes to them since */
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

/* Users count a module's versions from 1. The second gives RF_NONE if there is no such version. */
uint32_t rf_version_ordinal(const rf_modules *self, uint32_t version);
uint32_t rf_version_by_ordinal(const rf_modules *self, uint32_t module, double ordinal);

/* The module's latest version that has a label, or RF_NONE. */
uint32_t rf_last_labelled_version(const rf_modules *self, uint32_t module);

void rf_modules_widen(rf_modules *self, size_t column_count);

/* Any change to a module or its current version stands between these two, which keep the pool and
 * the counts. */
void rf_module_leave(rf_modules *self, uint32_t module);
void rf_module_enter(rf_modules *self, uint32_t module);

/* Exchanges two places of the pool. */
void rf_pool_swap(rf_modules *self, uint32_t first, uint32_t second);
