#include "clients/scan/past/sources.h"

#include <fnmatch.h>

#include "clients/scan/git/objects.h"
#include "clients/scan/git/renames.h"
#include "clients/scan/options/options.h"
#include "proto/limits.h"

/* Escapes can make a path four times as long, and an id adds a function's name. */
enum { MOST_PATH_BYTES = RF_MAX_ID_BYTES / 5 };

char *rf_path_text(const char *path) {
    return g_utf8_validate(path, -1, NULL) ? g_strdup(path) : g_strescape(path, NULL);
}

bool rf_glob_matches(const char *glob, const char *path) {
    const char *start = glob + (g_str_has_prefix(glob, "./") ? 2 : *glob == '/');
    g_autofree char *pattern = g_strndup(start, strlen(start) - g_str_has_suffix(start, "/"));
    for (const char *rest = path; rest;) {
        if (fnmatch(pattern, rest, FNM_LEADING_DIR) == 0)
            return true;
        const char *slash = start == glob ? strchr(rest, '/') : NULL;
        rest = slash ? slash + 1 : NULL;
    }
    return false;
}

static bool matches_any(const json_t *globs, const char *path) {
    for (size_t i = 0; i < json_array_size(globs); i++) {
        const char *glob = json_string_value(json_array_get(globs, i));
        if (glob && rf_glob_matches(glob, path))
            return true;
    }
    return false;
}

static void sort_by_options(rf_source_path *source, const char *path, const json_t *options) {
    source->extension = rf_code_extension(path);
    source->vouched = matches_any(rf_optional_field(options, "include"), path);
    bool may_be_script = source->executable && !strchr(rf_file_name(path), '.');
    if (!source->extension && !may_be_script && !source->vouched)
        source->kind = RF_NOT_CODE;
    else if (matches_any(rf_optional_field(options, "exclude"), path))
        source->kind = RF_EXCLUDED;
    else
        source->kind = strlen(path) > MOST_PATH_BYTES ? RF_TOO_LARGE : RF_CODE;
}

static bool is_undecided(const rf_source_path *source) {
    return source->kind == RF_CODE && !source->vouched;
}

/* For each of the paths, "PATH\0NAME\0VALUE\0" for vendored and then for generated. Nothing if git
 * will not index that commit. */
static GBytes *ask_attributes(const rf_repository *repository, const char *commit,
                              const GString *paths, GError **error) {
    g_autoptr(rf_objects) objects = rf_objects_new(repository, error);
    if (!objects)
        return NULL;
    g_autoptr(GBytes) read =
        rf_objects_git(objects, RF_GIT_ARGUMENTS("read-tree", commit), NULL, NULL);
    const char *const *question = RF_GIT_ARGUMENTS("check-attr", "--cached", "--stdin", "-z",
                                                   "linguist-vendored", "linguist-generated");
    GBytes *answers = read ? rf_objects_git(objects, question, paths, NULL) : NULL;
    return answers ? answers : g_bytes_new(NULL, 0);
}

typedef enum { UNSAID, AFFIRMED, DENIED } statement;

static statement next_statement(rf_output *answers) {
    rf_output_take(answers, '\0');
    rf_output_take(answers, '\0');
    const char *value = rf_output_take(answers, '\0');
    if (!value || g_str_equal(value, "unspecified"))
        return UNSAID;
    return g_str_equal(value, "unset") || g_str_equal(value, "false") ? DENIED : AFFIRMED;
}

static void sort_by_name(rf_source_path *source, const char *path, rf_output *attributes,
                         bool takes_tests) {
    statement vendored = next_statement(attributes), generated = next_statement(attributes);
    rf_file_kind kind = vendored == AFFIRMED    ? RF_VENDORED
                        : generated == AFFIRMED ? RF_GENERATED
                                                : rf_path_kind(path);
    bool is_overruled = (kind == RF_VENDORED && vendored == DENIED) ||
                        (kind == RF_GENERATED && generated == DENIED) ||
                        ((kind == RF_TEST || kind == RF_EXAMPLE) && takes_tests);
    source->kind = is_overruled ? RF_CODE : kind;
    source->vouched = generated == DENIED;
}

bool rf_sources_sort(const rf_repository *repository, const char *commit, const json_t *options,
                     const rf_names *paths, rf_source_path *sources, GError **error) {
    g_autoptr(GString) undecided = g_string_new(NULL);
    bool has_attributes = false;
    for (uint32_t i = 0; i < rf_names_count(paths); i++) {
        rf_text path = rf_names_text(paths, i);
        sort_by_options(&sources[i], path.bytes, options);
        if (is_undecided(&sources[i]))
            g_string_append_len(undecided, path.bytes, (gssize)path.length + 1);
        has_attributes |=
            sources[i].blob && g_str_equal(rf_file_name(path.bytes), ".gitattributes");
    }
    g_autoptr(GBytes) answers = has_attributes
                                    ? ask_attributes(repository, commit, undecided, error)
                                    : g_bytes_new(NULL, 0);
    if (!answers)
        return false;
    rf_output attributes = rf_output_of(answers);
    bool takes_tests = rf_option_is(options, "tests", "yes");
    for (uint32_t i = 0; i < rf_names_count(paths); i++)
        if (is_undecided(&sources[i]))
            sort_by_name(&sources[i], rf_names_get(paths, i), &attributes, takes_tests);
    return true;
}
