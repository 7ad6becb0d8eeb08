#include "clients/scan/review/companions.h"

enum { LATEST_COMMITS = 20, LEAST_TOGETHER = 5, MOST_NAMED = 5 };
static const double LEAST_SHARE = 0.8;

typedef struct {
    uint32_t path, with, together, commits;
} companion;

/* For each of the history's paths that the change has: how many of its latest commits are counted,
 * and the paths that those changed. `beside` is NULL for the other paths. */
typedef struct {
    const rf_code_history *history;
    GArray **beside;
    uint32_t *commits;
} tallies;

static void tally_commit(tallies *self, rf_text list) {
    uint32_t paths[RF_MOST_FILES_IN_FIX];
    size_t count = 0;
    for (rf_path_change change; rf_next_change(&list, &change); count++) {
        if (count == RF_MOST_FILES_IN_FIX)
            return;
        paths[count] = rf_names_find(self->history->paths, rf_text_of(change.path));
    }
    for (size_t i = 0; i < count; i++)
        if (self->beside[paths[i]] && self->commits[paths[i]] < LATEST_COMMITS) {
            self->commits[paths[i]]++;
            g_array_append_vals(self->beside[paths[i]], paths, count);
        }
}

static double share_of(const companion *self) {
    return self->together / (self->commits + 1.0);
}

/* `best` is by path, and `together` is all zeros before and after. */
static void find_beside(const tallies *self, uint32_t with, uint32_t *together, companion *best) {
    const GArray *beside = self->beside[with];
    for (size_t i = 0; i < beside->len; i++)
        together[g_array_index(beside, uint32_t, i)]++;
    for (size_t i = 0; i < beside->len; i++) {
        uint32_t path = g_array_index(beside, uint32_t, i);
        companion found = {path, with, together[path], self->commits[with]};
        together[path] = 0;
        bool is_missing = !self->beside[path] && self->history->sources[path].blob;
        if (is_missing && found.together >= LEAST_TOGETHER &&
            found.together >= LEAST_SHARE * found.commits &&
            share_of(&found) > share_of(&best[path]))
            best[path] = found;
    }
}

static int compare_companions(const void *first, const void *second) {
    const companion *one = first, *other = second;
    double lead = share_of(one) - share_of(other);
    return lead != 0 ? (lead < 0) - (lead > 0)
                     : (one->path > other->path) - (one->path < other->path);
}

static json_t *describe_best(const tallies *self) {
    const rf_names *paths = self->history->paths;
    size_t count = rf_names_count(paths), found = 0;
    g_autofree uint32_t *together = g_new0(uint32_t, count + 1);
    g_autofree companion *best = g_new0(companion, count + 1);
    for (uint32_t path = 0; path < count; path++)
        if (self->beside[path])
            find_beside(self, path, together, best);
    for (size_t path = 0; path < count; path++)
        if (best[path].together)
            best[found++] = best[path];
    qsort(best, found, sizeof *best, compare_companions);
    json_t *list = json_array();
    for (const companion *one = best; one < best + MIN(found, MOST_NAMED); one++) {
        g_autofree char *path = rf_path_text(rf_names_get(paths, one->path)),
                        *with = rf_path_text(rf_names_get(paths, one->with));
        json_array_append_new(list,
                              json_pack("{ss ss si si}", "path", path, "with", with, "together",
                                        (int)one->together, "commits", (int)one->commits));
    }
    return list;
}

json_t *rf_missing_companions(const rf_range *range, const rf_scan *scan, const rf_names *changed,
                              GError **error) {
    const rf_code_history *history = scan->history;
    const rf_log *log = scan->log;
    g_autofree bool *wanted = g_new0(bool, log->count);
    for (size_t i = history->first; i < log->count; i++)
        wanted[i] = scan->judgements[i].role == RF_WORK && log->commits[i].parent &&
                    !log->commits[i].is_edge && !rf_range_holds(range, log->commits[i].id);
    size_t read, count = rf_names_count(history->paths);
    g_autofree rf_text *lists =
        rf_changes_of(&scan->access, history->lists, log, wanted, &read, error);
    if (!lists)
        return NULL;
    g_autofree GArray **beside = g_new0(GArray *, count + 1);
    g_autofree uint32_t *commits = g_new0(uint32_t, count + 1);
    for (size_t path = 0; path < count; path++)
        if (rf_names_find(changed, rf_names_text(history->paths, path)) != RF_NONE)
            beside[path] = g_array_new(false, false, sizeof(uint32_t));
    tallies self = {history, beside, commits};
    for (size_t i = log->count; i--;)
        tally_commit(&self, lists[i]);
    json_t *list = describe_best(&self);
    for (size_t path = 0; path < count; path++)
        g_clear_pointer(&beside[path], g_array_unref);
    return list;
}
