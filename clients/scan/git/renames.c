#include "clients/scan/git/renames.h"

#include <inttypes.h>
#include <xxhash.h>

#include "clients/scan/git/objects.h"

/* Comparing contents takes time for each pair of a deleted and an added file. Above the first
 * number of pairs, an equal name is enough; above the second, contents are not compared. */
enum { MANY_PAIRS = 250000, MOST_PAIRS = 50000000, LEAST_JOB_FILES = 200, MOST_JOB_FILES = 5000 };

enum { BY_BLOB = 1, BY_NAME = 2 };

static rf_change *change_at(const GArray *changes, size_t i) {
    return &g_array_index(changes, rf_change, i);
}

static bool is_deletion(const rf_change *change) {
    return change->old_blob && !change->new_blob;
}

static bool is_addition(const rf_change *change) {
    return !change->old_blob && change->new_blob;
}

/* The one blob of an addition or a deletion; else NULL. */
static const char *lone_blob(const rf_change *change) {
    return is_deletion(change) ? change->old_blob : is_addition(change) ? change->new_blob : NULL;
}

static size_t count_of(const GArray *changes, bool (*is_such)(const rf_change *)) {
    size_t count = 0;
    for (size_t i = 0; changes && i < changes->len; i++)
        count += is_such(change_at(changes, i));
    return count;
}

static size_t count_pairs(const GArray *changes) {
    return count_of(changes, is_deletion) * count_of(changes, is_addition);
}

/* Leaves the deletion with no blob. */
static void join(rf_change *deletion, rf_change *addition) {
    addition->old_path = deletion->path;
    addition->old_blob = g_steal_pointer(&deletion->old_blob);
}

static char *key_of(const rf_change *change, const rf_names *paths, unsigned parts) {
    return g_strconcat(parts & BY_BLOB ? lone_blob(change) : "",
                       parts & BY_NAME ? rf_file_name(rf_names_get(paths, change->path)) : "",
                       NULL);
}

static void free_queue(void *queue) {
    g_queue_free(queue);
}

/* Files with the same key pair up in the order of their paths. */
static void join_by_key(GArray *changes, const rf_names *paths, unsigned parts) {
    g_autoptr(GHashTable) deleted =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_queue);
    for (size_t i = 0; i < changes->len; i++) {
        if (!is_deletion(change_at(changes, i)))
            continue;
        g_autofree char *key = key_of(change_at(changes, i), paths, parts);
        if (!g_hash_table_contains(deleted, key))
            g_hash_table_insert(deleted, g_strdup(key), g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(deleted, key), change_at(changes, i));
    }
    for (size_t i = 0; i < changes->len; i++) {
        rf_change *change = change_at(changes, i);
        g_autofree char *key = is_addition(change) ? key_of(change, paths, parts) : NULL;
        GQueue *alike = key ? g_hash_table_lookup(deleted, key) : NULL;
        if (alike && alike->length)
            join(g_queue_pop_head(alike), change);
    }
}

/* The files of one commit whose contents are to be compared. */
typedef struct {
    GPtrArray *files; /* of rf_change */
    char key[33];
} candidates;

static void clear_candidates(void *self) {
    g_ptr_array_unref(((candidates *)self)->files);
}

static candidates candidates_of(GArray *changes) {
    candidates found = {.files = g_ptr_array_new()};
    g_autoptr(GString) blobs = g_string_new(NULL);
    for (size_t i = 0; i < changes->len; i++) {
        rf_change *change = change_at(changes, i);
        if (!lone_blob(change))
            continue;
        g_ptr_array_add(found.files, change);
        g_string_append(g_string_append_c(blobs, is_deletion(change) ? '-' : '+'),
                        lone_blob(change));
    }
    XXH128_hash_t hash = XXH3_128bits(blobs->str, blobs->len);
    g_snprintf(found.key, sizeof found.key, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return found;
}

/* `sources` has for each file the place among them of the one that it was, or RF_NONE. */
static void join_sources(const candidates *commit, const uint32_t *sources) {
    for (size_t i = 0; i < commit->files->len; i++)
        if (sources[i] != RF_NONE)
            join(commit->files->pdata[sources[i]], commit->files->pdata[i]);
}

typedef struct {
    const rf_repository *repository;
    rf_cache *cache;
    const candidates *commits;
} comparing;

/* Two trees for each commit: its deleted files and its added ones, numbered through all commits. */
static GString *list_trees(const candidates *commits, size_t count, const size_t *sizes) {
    GString *trees = g_string_new(NULL);
    for (size_t c = 0, first = 0; c < count; first += commits[c++].files->len)
        for (size_t side = 0; side < 2; side++) {
            for (size_t i = 0; i < commits[c].files->len; i++) {
                const rf_change *file = commits[c].files->pdata[i];
                if (is_addition(file) == side && sizes[first + i] <= RF_MOST_FILE_BYTES)
                    rf_tree_text_add(trees, first + i, lone_blob(file));
            }
            g_string_append_c(trees, '\n');
        }
    return trees;
}

/* Reads the lines "R<similarity>\tOLD\tNEW". */
static uint32_t *read_sources(GBytes *printed, size_t count) {
    uint32_t *sources = memset(g_new(uint32_t, count), 0xff, count * sizeof(uint32_t));
    rf_output in = rf_output_of(printed);
    for (char *line; (line = rf_output_take(&in, '\n'));) {
        char *at = line + strcspn(line, "\t");
        size_t old = strtoull(at, &at, 10), new = strtoull(at, NULL, 10);
        if (*line == 'R' && old < count && new < count)
            sources[new] = old;
    }
    return sources;
}

static bool compare(void *context, size_t first, size_t end, GError **error) {
    const comparing *work = context;
    g_autoptr(GPtrArray) blobs = g_ptr_array_new();
    for (size_t c = first; c < end; c++)
        for (size_t i = 0; i < work->commits[c].files->len; i++)
            g_ptr_array_add(blobs, (char *)lone_blob(work->commits[c].files->pdata[i]));
    g_autoptr(rf_objects) objects = rf_objects_new(work->repository, error);
    g_autofree size_t *sizes =
        objects ? rf_objects_sizes(objects, (const char *const *)blobs->pdata, blobs->len, error)
                : NULL;
    if (!sizes)
        return false;
    g_autoptr(GString) trees = list_trees(work->commits + first, end - first, sizes);
    g_autoptr(GBytes) printed =
        rf_objects_compare(objects, trees, RF_GIT_ARGUMENTS("-M", "-l0", "--name-status"), error);
    if (!printed)
        return false;
    g_autofree uint32_t *sources = read_sources(printed, blobs->len);
    for (size_t c = first, start = 0; c < end; start += work->commits[c++].files->len) {
        const candidates *commit = &work->commits[c];
        bool is_whole = true;
        for (size_t i = start; i < start + commit->files->len; i++) {
            sources[i] -= sources[i] == RF_NONE ? 0 : start;
            is_whole &= sizes[i] != RF_ABSENT_BLOB;
        }
        join_sources(commit, sources + start);
        if (is_whole)
            rf_cache_add(work->cache, commit->key, sources + start,
                         commit->files->len * sizeof *sources);
    }
    return true;
}

/* Returns how many pairs are left. */
static size_t join_without_contents(GArray *changes, const rf_names *paths) {
    const unsigned keys[] = {BY_BLOB | BY_NAME, BY_BLOB, BY_NAME};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (count_pairs(changes) > (keys[i] & BY_BLOB ? 0 : MANY_PAIRS))
            join_by_key(changes, paths, keys[i]);
    return count_pairs(changes);
}

static void drop_joined(GArray *changes) {
    size_t kept = 0;
    for (size_t i = 0; i < changes->len; i++)
        if (change_at(changes, i)->old_blob || change_at(changes, i)->new_blob)
            *change_at(changes, kept++) = *change_at(changes, i);
    g_array_set_size(changes, kept);
}

bool rf_renames_find(const rf_git_access *access, const rf_names *paths, GArray *const *commits,
                     size_t count, size_t *lost, GError **error) {
    g_autoptr(rf_cache) cache = rf_cache_new(access->cache_directory, "renames");
    g_autoptr(GArray) lacking = g_array_new(false, false, sizeof(candidates));
    g_array_set_clear_func(lacking, clear_candidates);
    g_autofree size_t *costs = g_new(size_t, count);
    for (size_t i = 0; i < count; i++) {
        size_t pairs = join_without_contents(commits[i], paths);
        *lost += pairs > MOST_PAIRS ? count_of(commits[i], is_addition) : 0;
        if (!pairs || pairs > MOST_PAIRS)
            continue;
        candidates commit = candidates_of(commits[i]);
        rf_text known = rf_cache_find(cache, commit.key);
        if (known.bytes) {
            join_sources(&commit, (const void *)known.bytes);
            clear_candidates(&commit);
        } else {
            costs[lacking->len] = commit.files->len;
            g_array_append_val(lacking, commit);
        }
    }
    rf_jobs jobs = {.what = "Following renames",
                    .count = lacking->len,
                    .costs = costs,
                    .least_job_cost = LEAST_JOB_FILES,
                    .most_job_cost = MOST_JOB_FILES,
                    .progress = access->progress,
                    .run = compare,
                    .context = &(comparing){access->repository, cache, (void *)lacking->data}};
    if (!rf_jobs_run(&jobs, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (commits[i])
            drop_joined(commits[i]);
    return true;
}
