#include "clients/commands/scanning.h"

#include "clients/cli/output.h"
#include "clients/scan/summary.h"

void rf_scanning_clear(rf_scanning *self) {
    json_decref(self->summary);
    rf_inspection_free(self->inspection);
    rf_git_history_free(self->history);
    g_free(self->cache_directory);
    rf_repository_free(self->repository);
    rf_fix_patterns_free(self->patterns);
}

bool rf_scanning_open(rf_scanning *self, const rf_call *call, const rf_scanning_options *given,
                      GError **error) {
    self->options = (rf_inspection_options){.parser = given->parser,
                                            .include = given->include,
                                            .exclude = given->exclude,
                                            .progress = rf_progress};
    guint64 count = 0;
    if (given->count && !g_ascii_string_to_unsigned(given->count, 10, 1, INT32_MAX, &count, NULL))
        return rf_fail(error, RF_ERROR_USAGE, "-n takes a whole number above 0, not \"%s\"",
                       given->count);
    self->count = count;
    if (given->period && !rf_period_parse(given->period, &self->options.period, error))
        return false;
    self->patterns = rf_fix_patterns_new(given->fixes, given->cosmetic, error);
    if (!self->patterns || !rf_code_parser_choose(given->parser, &(rf_listing){0}, error))
        return false;
    self->repository = rf_repository_new(call->argument_count ? call->arguments[0] : ".", error);
    return self->repository;
}

/* A project on another machine has no directory here, so the user's own cache stands in. */
static char *find_cache_directory(const rf_address *address, const char *root) {
    if (address->endpoint) {
        g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, root, -1);
        return g_build_filename(g_get_user_cache_dir(), "riffle", name, NULL);
    }
    g_autofree char *own = g_build_filename(address->directory, "scan", NULL);
    return address->creates || g_file_test(own, G_FILE_TEST_IS_DIR) ? g_steal_pointer(&own) : NULL;
}

bool rf_scanning_read_history(rf_scanning *self, const rf_address *address, GError **error) {
    self->cache_directory = find_cache_directory(address, self->repository->root);
    self->options.cache_directory = self->cache_directory;
    self->history = rf_git_history_new(self->repository, self->patterns, self->cache_directory,
                                       rf_progress, error);
    return self->history;
}

static void tell_matches(const json_t *matches, const char *heading, const char *meaning) {
    if (!rf_string_at(matches, "pattern"))
        return;
    rf_tell("%-9s %lld %s\n          %s\n", heading, rf_integer_at(matches, "matched"), meaning,
            rf_string_at(matches, "pattern"));
    size_t i;
    const json_t *example;
    json_array_foreach (json_object_get(matches, "examples"), i, example) {
        g_autofree char *subject =
            g_utf8_substring(rf_string_at(example, "subject"), 0,
                             MIN(g_utf8_strlen(rf_string_at(example, "subject"), -1), 78));
        rf_tell("            %.7s %s\n", rf_string_at(example, "commit"), subject);
    }
}

static void tell_files(const json_t *summary) {
    rf_tell("Files     %lld of code; parser: %s; %lld versions newly measured\n",
            rf_integer_at(summary, "files"), rf_string_at(summary, "parser"),
            rf_integer_at(summary, "measured"));
    g_autoptr(GString) reasons = g_string_new(NULL);
    const char *reason;
    const json_t *count;
    json_object_foreach (json_object_get(summary, "left_out"), reason, count)
        g_string_append_printf(reasons, ", %lld %s", json_integer_value(count), reason);
    if (reasons->len)
        rf_tell("          left out: %s\n", reasons->str + strlen(", "));
}

static void tell_summary(const json_t *summary) {
    const json_t *at = json_object_get(summary, "at"),
                 *commits = json_object_get(summary, "commits");
    rf_tell("%s at %.7s (%s)\n\n", rf_string_at(summary, "repository"), rf_string_at(at, "commit"),
            rf_string_at(at, "date"));
    tell_files(summary);
    rf_tell("Commits   %lld; %lld newly read\n          left out: %lld merges, %lld sweeping\n",
            rf_integer_at(commits, "all"), rf_integer_at(commits, "read"),
            rf_integer_at(commits, "merges"), rf_integer_at(commits, "sweeping"));
    tell_matches(json_object_get(summary, "fixes"), "Fixes",
                 "of the commits, by this pattern (--fixes)");
    tell_matches(json_object_get(summary, "cosmetic"), "Cosmetic",
                 "more, which do not count, by this pattern (--cosmetic)");
    size_t i;
    const json_t *item;
    json_array_foreach (json_object_get(summary, "lessons"), i, item)
        rf_tell("%-9s of %lld files on %s, %lld were fixed in the %lld commits up to %s\n",
                i ? "" : "Labels", rf_integer_at(item, "files"),
                rf_string_at(json_object_get(item, "at"), "date"), rf_integer_at(item, "fixed"),
                rf_integer_at(item, "commits"),
                rf_string_at(json_object_get(item, "until"), "date"));
    json_array_foreach (json_object_get(summary, "cautions"), i, item)
        rf_tell("\n%s\n", json_string_value(item));
    rf_tell("\n");
}

bool rf_scanning_inspect(rf_scanning *self, GError **error) {
    self->inspection = rf_inspection_new(self->repository, self->history, &self->options, error);
    if (!self->inspection)
        return false;
    self->summary =
        rf_inspection_summary(self->inspection, self->repository, self->history, self->patterns);
    tell_summary(self->summary);
    return self->inspection->files->rows ||
           rf_fail(error, RF_ERROR_INVALID,
                   "that commit has no source code to rank; --include names files to take as code");
}
