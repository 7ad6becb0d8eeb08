#include "clients/scan/contents.h"

#include <math.h>

/* A file costs this much beside its bytes, which also bounds the length of a command line. */
enum { FILE_COST = 1000, LEAST_JOB_COST = 200000, MOST_JOB_COST = 3000000 };

char *rf_content_key(const rf_listed_file *file) {
    return g_strconcat(file->blob, file->vouched ? "!" : ".", file->extension, NULL);
}

rf_content rf_contents_find(rf_cache *cache, const rf_listed_file *file) {
    g_autofree char *key = rf_content_key(file);
    rf_text found = rf_cache_find(cache, key);
    rf_content content;
    g_assert(found.length == sizeof content);
    memcpy(&content, found.bytes, sizeof content);
    return content;
}

static rf_content examine(const rf_listed_file *file, rf_text text) {
    rf_content content = {.kind = RF_CODE};
    for (size_t measure = 0; measure < RF_CONTENT_MEASURE_COUNT; measure++)
        content.measures[measure] = NAN;
    size_t lines = text.length && text.bytes[text.length - 1] != '\n';
    for (size_t i = 0; i < text.length; i++)
        lines += text.bytes[i] == '\n';
    content.measures[RF_FILE_LINES] = (double)lines;
    bool is_script = text.length > 2 && memcmp(text.bytes, "#!", 2) == 0;
    if (memchr(text.bytes, 0, text.length) || !(file->extension || is_script || file->vouched))
        content.kind = RF_NOT_CODE;
    else if (!file->vouched && rf_content_kind(text) == RF_GENERATED)
        content.kind = RF_GENERATED;
    return content;
}

typedef struct {
    const rf_repository *repository;
    const rf_code_parser *parser;
    rf_cache *cache;
    const rf_listed_file **files;
} measuring;

/* Each blob, after a line with its size and before a line feed. */
static GBytes *read_blobs(const measuring *work, size_t first, size_t end, GError **error) {
    g_autoptr(GString) blobs = g_string_new(NULL);
    for (size_t i = first; i < end; i++)
        g_string_append_printf(blobs, "%s\n", work->files[i]->blob);
    return rf_git(work->repository,
                  RF_GIT_ARGUMENTS("cat-file", "--buffer", "--batch=%(objectsize)"), blobs, error);
}

static bool measure(void *context, size_t first, size_t end, GError **error) {
    const measuring *work = context;
    g_autoptr(GBytes) blobs = read_blobs(work, first, end, error);
    g_autoptr(rf_workspace) workspace = blobs ? rf_workspace_new(error) : NULL;
    if (!workspace)
        return false;
    g_autofree rf_content *contents = g_new(rf_content, end - first);
    g_autofree rf_parsed_file *parsed = g_new(rf_parsed_file, end - first);
    size_t parsed_count = 0;
    const char *at = g_bytes_get_data(blobs, NULL), *stop = at + g_bytes_get_size(blobs);
    for (size_t i = 0; i < end - first; i++) {
        const rf_listed_file *file = work->files[first + i];
        g_free(rf_next_piece(&at, stop, '\n'));
        rf_text text = {at, file->bytes};
        if ((size_t)(stop - at) <= text.length)
            return rf_fail(error, RF_ERROR_DAMAGED, "git cut short the content of %s", file->path);
        at += text.length + 1;
        contents[i] = examine(file, text);
        if (contents[i].kind != RF_CODE || !rf_code_parser_knows(work->parser, file->extension))
            continue;
        rf_parsed_file *copy = &parsed[parsed_count++];
        *copy = (rf_parsed_file){.bytes = text.length, .measures = contents[i].measures};
        g_snprintf(copy->name, sizeof copy->name, "f%zu.%s", i, file->extension);
        if (!rf_workspace_write(workspace, copy->name, text.bytes, text.length, error))
            return false;
    }
    if (!rf_code_parser_run(work->parser, workspace, parsed, parsed_count, error))
        return false;
    for (size_t i = 0; i < end - first; i++) {
        g_autofree char *key = rf_content_key(work->files[first + i]);
        rf_cache_add(work->cache, key, &contents[i], sizeof contents[i]);
    }
    return true;
}

bool rf_contents_measure(const rf_repository *repository, const rf_code_parser *parser,
                         const GPtrArray *trees, rf_cache *cache, rf_progress_function *progress,
                         size_t *measured, GError **error) {
    g_autoptr(rf_names) seen = rf_names_new();
    g_autoptr(GPtrArray) lacking = g_ptr_array_new();
    g_autoptr(GArray) costs = g_array_new(false, false, sizeof(size_t));
    for (size_t number = 0; number < trees->len; number++) {
        const rf_listing *tree = trees->pdata[number];
        for (size_t i = 0; i < tree->count; i++) {
            rf_listed_file *file = &tree->files[i];
            g_autofree char *key = file->kind == RF_CODE ? rf_content_key(file) : NULL;
            if (!key || rf_cache_find(cache, key).length == sizeof(rf_content) ||
                rf_names_intern(seen, rf_text_of(key)) < lacking->len)
                continue;
            size_t cost = file->bytes + FILE_COST;
            g_ptr_array_add(lacking, file);
            g_array_append_val(costs, cost);
        }
    }
    *measured = lacking->len;
    measuring work = {repository, parser, cache, (const rf_listed_file **)lacking->pdata};
    rf_jobs jobs = {.what = "Measuring files",
                    .count = lacking->len,
                    .costs = (const size_t *)(void *)costs->data,
                    .least_job_cost = LEAST_JOB_COST,
                    .most_job_cost = MOST_JOB_COST,
                    .progress = progress,
                    .run = measure,
                    .context = &work};
    return rf_jobs_run(&jobs, error);
}
