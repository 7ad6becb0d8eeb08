#include "clients/scan/git/diffs.h"

#include <xxhash.h>

#include "clients/scan/git/objects.h"

enum { LEAST_JOB_DIFFS = 150, MOST_JOB_DIFFS = 1500, TELLING_LINE_BYTES = 16 };

static const rf_diff NO_DIFFERENCE = {0};

/* Writes over the line. */
static rf_line_hash hash_line(char *line, const char *end) {
    size_t length = 0;
    for (const char *at = line; at < end; at++) {
        line[length] = *at;
        length += (uint8_t)*at > ' ';
    }
    return (rf_line_hash)XXH3_64bits(line, length) << 1 | (length >= TELLING_LINE_BYTES);
}

/* "@@ -FIRST,COUNT +FIRST,COUNT @@". A count of 1 is left out; with 0, FIRST is the line before. */
static rf_hunk read_hunk(char *heading) {
    char *at;
    uint32_t first = strtoul(heading + strlen("@@ -"), &at, 10);
    uint32_t old_count = *at == ',' ? strtoul(at + 1, &at, 10) : 1;
    at += strspn(at, " +0123456789");
    return (rf_hunk){first - (old_count > 0), old_count,
                     *at == ',' ? strtoul(at + 1, NULL, 10) : 1};
}

static const char FILE_HEADING[] = "diff --git a/";

/* Reads the patch of one file, after its first line. */
static void read_patch(rf_output *in, GString *diff) {
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(rf_line_hash));
    rf_diff counts = {0};
    g_string_set_size(diff, sizeof counts);
    for (char *line; strncmp(in->at, FILE_HEADING, strlen(FILE_HEADING)) != 0 &&
                     (line = rf_output_take(in, '\n'));)
        if (*line == '@') {
            rf_hunk hunk = read_hunk(line);
            g_string_append_len(diff, (const char *)&hunk, sizeof hunk);
            counts.hunk_count++;
            counts.line_count += hunk.old_count + hunk.new_count;
        } else if (counts.hunk_count && (*line == '+' || *line == '-')) {
            rf_line_hash hash = hash_line(line + 1, in->at - 1);
            g_array_append_val(lines, hash);
        }
    memcpy(diff->str, &counts, sizeof counts);
    g_array_set_size(lines, counts.line_count);
    g_string_append_len(diff, lines->data, (gssize)(lines->len * sizeof(rf_line_hash)));
}

typedef struct {
    const rf_repository *repository;
    rf_cache *cache;
    rf_change **changes;
} comparing;

/* Two trees: the old versions and the new ones, each named by its place among the changes. */
static GString *list_versions(const rf_objects *objects, rf_change **changes, size_t count,
                              GError **error) {
    g_autofree const char **blobs = g_new(const char *, 2 * count);
    for (size_t i = 0; i < count; i++) {
        blobs[i] = changes[i]->old_blob;
        blobs[count + i] = changes[i]->new_blob;
    }
    g_autofree size_t *sizes = rf_objects_sizes(objects, blobs, 2 * count, error);
    if (!sizes)
        return NULL;
    GString *trees = g_string_new(NULL);
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < count; i++) {
            size_t larger = MAX(sizes[i], sizes[count + i]);
            changes[i]->is_absent = larger == RF_ABSENT_BLOB;
            if (larger <= RF_MOST_FILE_BYTES && blobs[side * count + i])
                rf_tree_text_add(trees, i, blobs[side * count + i]);
        }
        g_string_append_c(trees, '\n');
    }
    return trees;
}

static bool compare(void *context, size_t first, size_t end, GError **error) {
    const comparing *work = context;
    rf_change **changes = work->changes + first;
    const char *const *options =
        RF_GIT_ARGUMENTS("-p", "-U0", "--text", "--no-renames", "--full-index");
    g_autoptr(rf_objects) objects = rf_objects_new(work->repository, error);
    g_autoptr(GString) trees = objects ? list_versions(objects, changes, end - first, error) : NULL;
    g_autoptr(GBytes) patches = trees ? rf_objects_compare(objects, trees, options, error) : NULL;
    if (!patches)
        return false;
    g_autoptr(GString) diff = g_string_new(NULL);
    rf_output in = rf_output_of(patches);
    for (const char *line; (line = rf_output_take(&in, '\n'));) {
        size_t number = g_str_has_prefix(line, FILE_HEADING)
                            ? strtoull(line + strlen(FILE_HEADING), NULL, 10)
                            : SIZE_MAX;
        if (number >= end - first)
            continue;
        read_patch(&in, diff);
        rf_cache_key key = rf_cache_key_of(changes[number]->old_blob, changes[number]->new_blob);
        changes[number]->diff =
            (const void *)rf_cache_add(work->cache, key.text, diff->str, diff->len).bytes;
    }
    return true;
}

/* Git stores a file's older versions as differences from newer ones, and keeps the last that it
 * rebuilt, so it is quickest to go through one file at a time, backwards. */
static int compare_places(const void *first, const void *second) {
    const rf_change *one = *(rf_change *const *)first, *other = *(rf_change *const *)second;
    if (one->path != other->path)
        return one->path < other->path ? -1 : 1;
    return (one < other) - (one > other);
}

bool rf_diffs_find(const rf_git_access *access, rf_cache *cache, rf_change *changes, size_t count,
                   GError **error) {
    g_autoptr(GPtrArray) lacking = g_ptr_array_new();
    g_autoptr(rf_names) asked = rf_names_new();
    g_autofree uint32_t *askers = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        rf_change *change = &changes[i];
        rf_cache_key key = rf_cache_key_of(change->old_blob, change->new_blob);
        change->diff = g_strcmp0(change->old_blob, change->new_blob)
                           ? (const void *)rf_cache_find(cache, key.text).bytes
                           : &NO_DIFFERENCE;
        askers[i] = change->diff ? RF_NONE : rf_names_intern(asked, rf_text_of(key.text));
        if (askers[i] == lacking->len)
            g_ptr_array_add(lacking, change);
    }
    g_autoptr(GPtrArray) sorted = g_ptr_array_copy(lacking, NULL, NULL);
    g_ptr_array_sort(sorted, compare_places);
    rf_jobs jobs = {.what = "Comparing files",
                    .count = sorted->len,
                    .least_job_cost = LEAST_JOB_DIFFS,
                    .most_job_cost = MOST_JOB_DIFFS,
                    .progress = access->progress,
                    .run = compare,
                    .context =
                        &(comparing){access->repository, cache, (rf_change **)sorted->pdata}};
    if (!rf_jobs_run(&jobs, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (askers[i] != RF_NONE) {
            const rf_change *same = lacking->pdata[askers[i]];
            changes[i].diff = same->diff;
            changes[i].is_absent = same->is_absent;
        }
    return true;
}
