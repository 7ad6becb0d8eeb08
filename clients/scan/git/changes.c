#include "clients/scan/git/changes.h"

#include "clients/scan/git/objects.h"

enum { LEAST_JOB_COMMITS = 200, MOST_JOB_COMMITS = 2500 };

/* A list holds four strings for each change: "x" if it is executable, the blobs, and the path. */
static void add_change(GString *list, const char *old_mode, const char *old_blob,
                       const char *new_mode, const char *new_blob, const char *path) {
    const char *fields[] = {g_str_equal(new_mode, "100755") ? "x" : "",
                            g_str_has_prefix(old_mode, "100") ? old_blob : "",
                            g_str_has_prefix(new_mode, "100") ? new_blob : "", path};
    for (size_t i = 0; i < G_N_ELEMENTS(fields) && !g_str_equal(fields[1], fields[2]); i++)
        g_string_append_len(list, fields[i], (gssize)strlen(fields[i]) + 1);
}

static const char *next_string(rf_text *list) {
    const char *string = list->bytes;
    size_t length = strlen(string) + 1;
    *list = (rf_text){string + length, list->length - length};
    return *string ? string : NULL;
}

bool rf_next_change(rf_text *list, rf_path_change *change) {
    if (!list->length)
        return false;
    change->executable = next_string(list);
    change->old_blob = next_string(list);
    change->new_blob = next_string(list);
    change->path = next_string(list);
    return true;
}

/* The next piece, or "" if git's output was cut short. */
static const char *take(rf_output *in, char separator) {
    const char *piece = rf_output_take(in, separator);
    if (!piece)
        in->at = in->end;
    return piece ? piece : "";
}

GBytes *rf_files_of(const rf_repository *repository, const char *commit, GError **error) {
    g_autoptr(rf_objects) objects = rf_objects_new(repository, error);
    g_autoptr(GBytes) printed =
        objects
            ? rf_objects_git(objects, RF_GIT_ARGUMENTS("ls-tree", "-r", "-z", commit), NULL, error)
            : NULL;
    if (!printed)
        return NULL;
    GString *list = g_string_new(NULL);
    /* "MODE TYPE BLOB\tPATH" */
    for (rf_output in = rf_output_of(printed); in.at < in.end;) {
        const char *mode = take(&in, ' ');
        take(&in, ' ');
        const char *blob = take(&in, '\t');
        add_change(list, "", "", mode, blob, take(&in, '\0'));
    }
    return g_string_free_to_bytes(list);
}

/* The commit's id, and for each file ":MODE MODE BLOB BLOB STATUS" and the path. */
static bool read_changes(rf_output *in, const char *commit, GString *list) {
    if (!g_str_equal(take(in, '\0'), commit))
        return false;
    g_string_truncate(list, 0);
    while (in->at < in->end && *in->at == ':') {
        const char *old_mode = take(in, ' ') + 1, *new_mode = take(in, ' ');
        const char *old_blob = take(in, ' '), *new_blob = take(in, ' ');
        take(in, '\0');
        add_change(list, old_mode, old_blob, new_mode, new_blob, take(in, '\0'));
    }
    return true;
}

typedef struct {
    const rf_repository *repository;
    rf_cache *cache;
    const rf_commit *commits;
    rf_text *lists;
    size_t *lacking;
} reading;

static bool read_some(void *context, size_t first, size_t end, GError **error) {
    const reading *work = context;
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = first; i < end; i++) {
        const rf_commit *commit = &work->commits[work->lacking[i]];
        g_string_append_printf(text, "%s%s%s\n", commit->id, commit->parent ? " " : "",
                               commit->parent ? commit->parent : "");
    }
    const char *const *arguments = RF_GIT_ARGUMENTS("diff-tree", "--stdin", "--always", "--root",
                                                    "-r", "-z", "--raw", "--no-renames");
    g_autoptr(rf_objects) objects = rf_objects_new(work->repository, error);
    g_autoptr(GBytes) printed = objects ? rf_objects_git(objects, arguments, text, error) : NULL;
    if (!printed)
        return false;
    rf_output in = rf_output_of(printed);
    for (size_t i = first; i < end; i++) {
        const rf_commit *commit = &work->commits[work->lacking[i]];
        if (!read_changes(&in, commit->id, text))
            return rf_fail(error, RF_ERROR_DAMAGED, "git diff-tree did not describe commit %s",
                           commit->id);
        rf_cache_key key = rf_cache_key_of(commit->id, commit->parent);
        work->lists[work->lacking[i]] = rf_cache_add(work->cache, key.text, text->str, text->len);
    }
    return true;
}

rf_text *rf_changes_of(const rf_git_access *access, rf_cache *cache, const rf_log *log,
                       const bool *wanted, size_t *read, GError **error) {
    g_autofree rf_text *lists = g_new0(rf_text, log->count);
    g_autofree size_t *lacking = g_new(size_t, log->count);
    *read = 0;
    /* Newest first is the order in which git packs objects, and so the quickest to read. */
    for (size_t i = log->count; i--;) {
        if (!wanted[i])
            continue;
        rf_cache_key key = rf_cache_key_of(log->commits[i].id, log->commits[i].parent);
        lists[i] = rf_cache_find(cache, key.text);
        if (!lists[i].bytes)
            lacking[(*read)++] = i;
    }
    rf_jobs jobs = {.what = "Reading commits",
                    .count = *read,
                    .least_job_cost = LEAST_JOB_COMMITS,
                    .most_job_cost = MOST_JOB_COMMITS,
                    .progress = access->progress,
                    .run = read_some,
                    .context = &(reading){access->repository, cache, log->commits, lists, lacking}};
    return rf_jobs_run(&jobs, error) ? g_steal_pointer(&lists) : NULL;
}
