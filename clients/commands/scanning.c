#include "clients/commands/scanning.h"

#include "clients/cli/output.h"
#include "clients/scan/stream/publishing.h"

enum { SUBJECT_CHARACTERS = 78 };

void rf_scanning_clear(rf_scanning *self) {
    rf_scan_free(self->scan);
    g_free(self->cache_directory);
    g_bytes_unref(self->prior);
    json_decref(self->remembered);
    json_decref(self->in_file);
    json_decref(self->given);
    rf_repository_free(self->repository);
}

/* Later scans read the file again, from wherever they are run. */
static bool set_file(json_t *options, const char *name, const char *path, GError **error) {
    if (!path)
        return true;
    if (*path && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return rf_fail(error, RF_ERROR_UNKNOWN, "--%s: %s %s", name, path,
                       g_file_test(path, G_FILE_TEST_EXISTS)
                           ? "is not a plain file, which later scans could read again"
                           : "does not exist");
    g_autofree char *absolute = *path ? g_canonicalize_filename(path, NULL) : g_strdup("");
    return rf_options_set(options, name, absolute, error);
}

static bool read_given(json_t *options, const rf_scanning_options *given, GError **error) {
    const char *texts[][2] = {{"per", given->per},
                              {"fixes", given->fixes},
                              {"cosmetic", given->cosmetic},
                              {"period", given->period},
                              {"tests", given->tests}};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (texts[i][1] && !rf_options_set(options, texts[i][0], texts[i][1], error))
            return false;
    for (size_t excludes = 0; excludes < 2; excludes++)
        for (char **glob = excludes ? given->exclude : given->include; glob && *glob; glob++)
            if (!rf_options_set(options, excludes ? "exclude" : "include", *glob, error))
                return false;
    return set_file(options, "fixes-from", given->fixes_from, error) &&
           set_file(options, "prior", given->prior, error);
}

static bool read_prior(rf_scanning *self, const char *path, GError **error) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
    self->prior = file ? g_mapped_file_get_bytes(file) : NULL;
    g_prefix_error(error, "--prior: ");
    return file;
}

bool rf_scanning_open(rf_scanning *self, const char *path, const rf_scanning_options *given,
                      GError **error) {
    self->given = json_object();
    self->forgets = given->forget;
    if (!read_given(self->given, given, error))
        return false;
    self->repository = rf_repository_new(path ? path : ".", error);
    if (!self->repository)
        return false;
    self->in_file = rf_options_of_repository(self->repository, self->repository->head, error);
    g_autoptr(rf_fix_rule) trial =
        self->in_file
            ? rf_options_fix_rule(self->given, self->repository, self->repository->head, error)
            : NULL;
    return trial;
}

/* What a project's modules are is not forgotten, since its labels are theirs. */
bool rf_scanning_start(rf_scanning *self, const rf_address *address, const json_t *schema,
                       unsigned months, GError **error) {
    g_autoptr(json_t) earlier = rf_remembered_options(schema);
    self->remembered = self->forgets ? json_pack("{sO*}", "per", rf_optional_field(earlier, "per"))
                                     : json_incref(earlier);
    json_object_update(self->remembered, self->given);
    g_autoptr(json_t) options = json_copy(self->remembered);
    json_object_update(options, self->in_file);
    json_object_update(options, self->given);
    if (rf_option(options, "prior") && !read_prior(self, rf_option(options, "prior"), error))
        return false;
    self->cache_directory = rf_scan_cache_directory(address, self->repository->root);
    rf_git_access access = {self->at ? self->at->repository : self->repository,
                            {self->cache_directory, self->at},
                            rf_progress};
    self->scan = rf_scan_new(&access, options, self->at ? self->at->tip : self->repository->head,
                             months, error);
    return self->scan;
}

json_t *rf_schema_if_any(const rf_address *address) {
    g_autoptr(rf_connection) connection = rf_connection_new(address, NULL);
    return connection
               ? rf_connection_call(connection, json_pack("{ss}", "op", "schema"), NULL, NULL)
               : NULL;
}

static void tell_matches(const json_t *matches, const char *heading, const char *meaning) {
    if (!rf_integer_at(matches, "matched") && g_str_equal(heading, "Cosmetic"))
        return;
    rf_tell("%-9s %lld %s\n", heading, rf_integer_at(matches, "matched"), meaning);
    size_t i;
    const json_t *example;
    json_array_foreach (rf_field_at(matches, "examples"), i, example) {
        const char *whole = rf_string_at(example, "subject");
        g_autofree char *subject =
            g_utf8_substring(whole, 0, MIN(g_utf8_strlen(whole, -1), SUBJECT_CHARACTERS));
        rf_tell("            %.7s %s\n", rf_string_at(example, "commit"), subject);
    }
}

static void tell_options(json_t *options) {
    g_autoptr(GString) words = g_string_new(NULL);
    const char *name;
    json_t *value;
    json_object_foreach (options, name, value)
        for (size_t i = 0; i < (json_is_array(value) ? json_array_size(value) : 1); i++) {
            const char *text =
                json_string_value(json_is_array(value) ? json_array_get(value, i) : value);
            g_autofree char *quoted = g_shell_quote(text ? text : "");
            g_string_append_printf(words, " --%s %s", name, quoted);
        }
    if (words->len)
        rf_tell("Options  %s\n", words->str);
}

static void tell_files(const json_t *summary) {
    long long files = rf_integer_at(summary, "files"),
              functions = rf_integer_at(summary, "functions");
    rf_tell("Code      %lld lines in %lld file%s", rf_integer_at(summary, "lines"), files,
            files == 1 ? "" : "s");
    if (functions)
        rf_tell(", with %lld function%s", functions, functions == 1 ? "" : "s");
    rf_tell("\n");
    g_autoptr(GString) reasons = g_string_new(NULL);
    const char *reason;
    const json_t *count;
    json_object_foreach (rf_field_at(summary, "left_out"), reason, count)
        g_string_append_printf(reasons, ", %lld %s", json_integer_value(count), reason);
    if (reasons->len)
        rf_tell("          files left out: %s\n", reasons->str + strlen(", "));
}

void rf_tell_scan_summary(const json_t *summary) {
    const json_t *at = rf_field_at(summary, "at"), *commits = rf_field_at(summary, "commits");
    rf_tell("%s at %.7s (%s)\n\n", rf_string_at(summary, "repository"), rf_string_at(at, "commit"),
            rf_string_at(at, "date"));
    tell_options(rf_field_at(summary, "options"));
    tell_files(summary);
    rf_tell("Commits   %lld changed that code since %s\n", rf_integer_at(commits, "to_code"),
            rf_string_at(commits, "since"));
    tell_matches(rf_field_at(summary, "fixes"), "Fixes",
                 "of them (--fixes and --fixes-from say which)");
    tell_matches(rf_field_at(summary, "cosmetic"), "Cosmetic",
                 "more, which do not count (--cosmetic)");
    size_t i;
    const json_t *caution;
    json_array_foreach (rf_field_at(summary, "cautions"), i, caution)
        rf_tell("\n%s\n", json_string_value(caution));
    rf_tell("\n");
}
