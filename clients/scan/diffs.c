#include "clients/scan/diffs.h"

enum { KEY_BYTES = 160, LEAST_JOB_COMMITS = 100, MOST_JOB_COMMITS = 2500 };

/* With its parent, because a commit at the end of a shallow history seems to add every file. */
static const char *key_of(const rf_commit_place *commit, char key[KEY_BYTES]) {
    char *end = g_stpcpy(key, commit->id);
    g_stpcpy(end, commit->parent ? commit->parent : "");
    return key;
}

/* Fields that end in NUL. Past the end they are empty. */
typedef struct {
    const char *at, *end;
} fields;

static const char *next_field(fields *in) {
    const char *field = in->at, *stop = in->at < in->end ? memchr(field, 0, in->end - field) : NULL;
    in->at = stop ? stop + 1 : in->end;
    return stop ? field : "";
}

static char peek(const fields *in) {
    return in->at < in->end ? *in->at : '\0';
}

/* ":MODE MODE BLOB BLOB STATUS", the path, and for a rename the new path. */
static rf_file_diff read_file(fields *in) {
    const char *summary = next_field(in), *last_space = strrchr(summary, ' ');
    rf_file_diff file = {.status = last_space ? last_space[1] : 'M', .edited = true};
    size_t modes_length = strlen(":100644 100644 ");
    if (last_space && (size_t)(last_space - summary) > modes_length) {
        const char *blobs = summary + modes_length;
        size_t id_length = (last_space - blobs) / 2;
        file.edited = memcmp(blobs, last_space - id_length, id_length) != 0;
    }
    file.old_path = next_field(in);
    file.path = file.status == 'R' ? next_field(in) : file.old_path;
    return file;
}

/* "ADDED\tDELETED\tPATH", with dashes for a binary file. A rename's two paths follow as fields. */
static void read_churn(fields *in, rf_file_diff *file) {
    char *rest;
    file->churn = strtoul(next_field(in), &rest, 10);
    file->churn += strtoul(rest, NULL, 10);
    if (file->status == 'R') {
        next_field(in);
        next_field(in);
    }
}

/* The mark "#" starts a commit, and no file's summary or count of lines. */
#define FORMAT "--format=#%x00%aE%x00%B"

static bool read_diff(fields *in, rf_diff *diff) {
    bool marked = g_str_equal(next_field(in), "#");
    diff->author = next_field(in);
    diff->message = next_field(in);
    in->at += peek(in) == '\n';
    g_array_set_size(diff->files, 0);
    while (peek(in) == ':') {
        rf_file_diff file = read_file(in);
        g_array_append_val(diff->files, file);
    }
    for (size_t i = 0; i < diff->files->len && peek(in) && peek(in) != '#'; i++)
        read_churn(in, &g_array_index(diff->files, rf_file_diff, i));
    return marked;
}

void rf_diffs_read(rf_cache *cache, const rf_commit_place *commit, rf_diff *diff) {
    char key[KEY_BYTES];
    rf_text text = rf_cache_find(cache, key_of(commit, key));
    read_diff(&(fields){text.bytes, text.bytes + text.length}, diff);
}

typedef struct {
    const rf_repository *repository;
    rf_cache *cache;
    const rf_commit_place **commits;
} fetching;

static bool fetch(void *context, size_t first, size_t end, GError **error) {
    const fetching *work = context;
    g_autoptr(GString) ids = g_string_new(NULL);
    for (size_t i = first; i < end; i++)
        g_string_append_printf(ids, "%s\n", work->commits[i]->id);
    /* Counting lines, and finding a rename with edits, needs the contents of old files. */
    bool partial = work->repository->partial;
    g_autoptr(GBytes) output =
        rf_git(work->repository,
               RF_GIT_ARGUMENTS("diff-tree", "--stdin", "--always", "--root", "-r", "-z", "--raw",
                                "--no-notes", "--no-textconv", "--encoding=UTF-8", FORMAT, "-l2000",
                                partial ? "-M100%" : "-M", partial ? "--raw" : "--numstat"),
               ids, error);
    if (!output)
        return false;
    fields in = {.at = g_bytes_get_data(output, NULL)};
    in.end = in.at + g_bytes_get_size(output);
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(rf_file_diff));
    for (size_t i = first; i < end; i++) {
        const char *start = in.at;
        if (!read_diff(&in, &(rf_diff){.files = files}))
            return rf_fail(error, RF_ERROR_MALFORMED, "git diff-tree did not describe commit %s",
                           work->commits[i]->id);
        char key[KEY_BYTES];
        rf_cache_add(work->cache, key_of(work->commits[i], key), start, in.at - start);
    }
    return true;
}

bool rf_diffs_fetch(const rf_repository *repository, const rf_commit_order *order, rf_cache *cache,
                    rf_progress_function *progress, size_t *fetched, GError **error) {
    g_autofree const rf_commit_place **lacking = g_new(const rf_commit_place *, order->count);
    *fetched = 0;
    /* Newest first is the order in which git packs objects, and so the quickest to read. */
    for (size_t i = order->count; i--;) {
        char key[KEY_BYTES];
        const rf_commit_place *commit = &order->commits[i];
        if (commit->has_diff && !rf_cache_find(cache, key_of(commit, key)).bytes)
            lacking[(*fetched)++] = commit;
    }
    rf_jobs jobs = {.what = "Reading commits",
                    .count = *fetched,
                    .least_job_cost = LEAST_JOB_COMMITS,
                    .most_job_cost = MOST_JOB_COMMITS,
                    .progress = progress,
                    .run = fetch,
                    .context = &(fetching){repository, cache, lacking}};
    return rf_jobs_run(&jobs, error);
}
