#include "clients/scan/past/contents.h"

#include "clients/scan/git/objects.h"

/* A file costs this much beside its bytes. */
enum { FILE_COST = 500, LEAST_JOB_COST = 150000, MOST_JOB_COST = 8000000 };

rf_cache *rf_contents_cache_new(rf_cache_directory directory) {
    g_autofree char *name = g_strdup_printf("outlines-%d", RF_OUTLINE_VERSION);
    return rf_cache_new(directory, name);
}

/* An old version is parsed from a newer one's tree. That is quicker, but can give another outline,
 * so the scanned commit's files never take such a one from the cache. */
static rf_cache_key key_of(const rf_content *content, bool is_afresh) {
    rf_cache_key key = rf_cache_key_of(content->blob, content->source->extension);
    g_strlcat(key.text, content->source->vouched ? "!" : "", sizeof key.text);
    g_strlcat(key.text, is_afresh ? "" : "~", sizeof key.text);
    return key;
}

/* The cache holds the kind, and for code the outline after it. */
typedef uint64_t stored_kind;

static void take_stored(rf_content *content, rf_text stored) {
    const stored_kind *kind = (const void *)stored.bytes;
    content->kind = *kind;
    content->outline = content->kind == RF_CODE ? (const rf_outline *)(kind + 1) : NULL;
}

static rf_file_kind kind_of(const rf_source_path *source, rf_text text) {
    bool is_script = text.length > 2 && memcmp(text.bytes, "#!", 2) == 0;
    if (!source->extension && !is_script && !source->vouched)
        return RF_NOT_CODE;
    rf_file_kind kind = rf_content_kind(text);
    return kind == RF_GENERATED && source->vouched ? RF_CODE : kind;
}

static void store(rf_cache *cache, rf_parser *parser, rf_content *content, rf_text text) {
    stored_kind kind = kind_of(content->source, text);
    g_autoptr(GString) stored = g_string_new_len((const char *)&kind, sizeof kind);
    if (kind == RF_CODE) {
        g_autofree rf_outline *outline = rf_outline_parse(parser, content->source->extension, text);
        g_string_append_len(stored, (const char *)outline, outline->bytes);
    }
    rf_cache_key key = key_of(content, content->is_latest);
    take_stored(content, rf_cache_add(cache, key.text, stored->str, stored->len));
}

typedef struct {
    const rf_objects *objects;
    rf_cache *cache;
    rf_content **contents;
} parsing;

static bool parse(void *context, size_t first, size_t end, GError **error) {
    const parsing *work = context;
    g_autoptr(GString) blobs = g_string_new(NULL);
    for (size_t i = first; i < end; i++)
        g_string_append_printf(blobs, "%s\n", work->contents[i]->blob);
    g_autoptr(GBytes) printed = rf_objects_git(
        work->objects, RF_GIT_ARGUMENTS("cat-file", "--buffer", "--batch=%(objectsize)"), blobs,
        error);
    if (!printed)
        return false;
    g_autoptr(rf_parser) parser = NULL;
    rf_output in = rf_output_of(printed);
    for (size_t i = first; i < end; i++) {
        const char *size = rf_output_take(&in, '\n');
        rf_text text = {in.at, size && !strchr(size, ' ') ? strtoull(size, NULL, 10) : SIZE_MAX};
        if (text.length >= (size_t)(in.end - in.at))
            return rf_fail(error, RF_ERROR_DAMAGED, "git cut short the blob %s",
                           work->contents[i]->blob);
        in.at += text.length + 1;
        if (i == first || work->contents[i]->path != work->contents[i - 1]->path) {
            rf_parser_free(parser);
            parser = rf_parser_new();
        }
        store(work->cache, parser, work->contents[i], text);
    }
    return true;
}

/* One file's versions are quickest to read together, newest first. */
static int compare_places(const void *first, const void *second) {
    const rf_content *one = *(rf_content *const *)first, *other = *(rf_content *const *)second;
    if (one->path != other->path)
        return one->path < other->path ? -1 : 1;
    return (one > other) - (one < other);
}

static bool parse_all(const rf_git_access *access, rf_cache *cache, const GPtrArray *lacking,
                      size_t *parsed, GError **error) {
    g_autoptr(GPtrArray) sorted = g_ptr_array_copy((GPtrArray *)lacking, NULL, NULL);
    g_ptr_array_sort(sorted, compare_places);
    rf_content **contents = (rf_content **)sorted->pdata;
    g_autofree const char **blobs = g_new(const char *, sorted->len);
    for (size_t i = 0; i < sorted->len; i++)
        blobs[i] = contents[i]->blob;
    g_autoptr(rf_objects) objects = rf_objects_new(access->repository, error);
    g_autofree size_t *costs =
        objects ? rf_objects_sizes(objects, blobs, sorted->len, error) : NULL;
    if (!costs)
        return false;
    /* All versions of a file go into one job, so that the count of cores changes no outline. */
    for (size_t i = 0, newest = 0; i < sorted->len; i++) {
        size_t bytes = costs[i];
        contents[i]->kind = bytes == RF_ABSENT_BLOB ? RF_ABSENT : RF_TOO_LARGE;
        if (bytes > RF_MOST_FILE_BYTES)
            continue;
        newest = *parsed && contents[newest]->path == contents[i]->path ? newest : *parsed;
        costs[*parsed] = 0;
        costs[newest] += bytes + FILE_COST;
        contents[(*parsed)++] = contents[i];
    }
    rf_jobs jobs = {.what = "Parsing files",
                    .count = *parsed,
                    .costs = costs,
                    .least_job_cost = LEAST_JOB_COST,
                    .most_job_cost = MOST_JOB_COST,
                    .progress = access->progress,
                    .run = parse,
                    .context = &(parsing){objects, cache, contents}};
    return rf_jobs_run(&jobs, error);
}

bool rf_contents_find(const rf_git_access *access, rf_cache *cache, rf_content *contents,
                      size_t count, size_t *parsed, GError **error) {
    g_autoptr(GPtrArray) lacking = g_ptr_array_new();
    g_autoptr(rf_names) asked = rf_names_new();
    g_autofree uint32_t *askers = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        rf_cache_key key = key_of(&contents[i], true), reparsed = key_of(&contents[i], false);
        rf_text stored = rf_cache_find(cache, key.text);
        if (!stored.bytes && !contents[i].is_latest)
            stored = rf_cache_find(cache, reparsed.text);
        askers[i] = stored.bytes ? RF_NONE : rf_names_intern(asked, rf_text_of(key.text));
        if (stored.bytes)
            take_stored(&contents[i], stored);
        else if (askers[i] == lacking->len)
            g_ptr_array_add(lacking, &contents[i]);
    }
    *parsed = 0;
    if (lacking->len && !parse_all(access, cache, lacking, parsed, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (askers[i] != RF_NONE) {
            const rf_content *same = lacking->pdata[askers[i]];
            contents[i].kind = same->kind;
            contents[i].outline = same->outline;
        }
    return true;
}
