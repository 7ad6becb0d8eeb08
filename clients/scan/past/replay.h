/* Goes through a history, and stops at chosen commits to measure the code as it stood there. */
#pragma once

#include "clients/scan/past/contents.h"
#include "clients/scan/past/touches.h"

/* One module. */
typedef struct {
    const rf_content *file;
    const rf_outline *outline; /* the file's; that of one module if modules are files */
    uint32_t module;
} rf_table_row;

/* The modules of one commit, by their paths and then as in their outlines. */
typedef struct {
    const rf_code_history *history;
    uint32_t commit;
    size_t rows;
    rf_table_row *places;
    double *cells; /* of column c, from c * rows on; the first is the size */
    double *fixes; /* each row's share of those that were awaited */
    size_t files;
    size_t unparsed_files; /* of code, in a language that has a grammar */
    GPtrArray *whole_outlines;
} rf_module_table;

void rf_module_table_free(rf_module_table *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_module_table, rf_module_table_free)

static inline const rf_outline_module *rf_table_module(const rf_module_table *self, size_t row) {
    return &self->places[row].outline->modules[self->places[row].module];
}

static inline bool rf_table_starts_file(const rf_module_table *self, size_t row) {
    return !row || self->places[row].file != self->places[row - 1].file;
}

/* The caller frees it. */
char *rf_table_id(const rf_module_table *self, size_t row);

typedef struct rf_replay rf_replay;

/* The stops are commits of the main line, in rising order. Borrows the history, and has it compare
 * the files that turn out to be code. */
rf_replay *rf_replay_new(const rf_git_access *access, rf_code_history *history,
                         const uint32_t *stops, size_t count, bool per_file, GError **error);
void rf_replay_free(rf_replay *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_replay, rf_replay_free)

/* The versions of files that were not in the cache. */
size_t rf_replay_parsed(const rf_replay *self);

/* Whether the last stop has any module. */
bool rf_replay_has_code_at_end(const rf_replay *self);

/* Goes to the next stop, from nothing but the commits up to it. The table borrows from the replay.
 */
rf_module_table *rf_replay_next(rf_replay *self);

/* The past of a row's file. The table is the latest, and nothing has been awaited for it. Valid
 * until the next call on the replay. */
rf_file_past rf_replay_past(rf_replay *self, const rf_module_table *table, size_t row);

/* Goes on up to a commit that is not after the next stop, and gives the latest table its fixes. */
void rf_replay_await(rf_replay *self, rf_module_table *table, uint32_t until);

rf_walk *rf_replay_walk(rf_replay *self);
const rf_touch_finder *rf_replay_touches(const rf_replay *self);
