#include "clients/scan/options/options.h"

#include "clients/formats/text/spelling.h"
#include "clients/scan/git/objects.h"

static unsigned months_of(const char *period) {
    static const struct {
        const char *name;
        double months;
    } UNITS[] = {{"days", 12 / 365.0}, {"weeks", 12 / 52.0}, {"months", 1}, {"years", 12}};
    static const unsigned DIVISORS[] = {1, 2, 3, 4, 6, 12};
    char *unit;
    double count = (double)g_ascii_strtoull(period, &unit, 10);
    unit += strspn(unit, " ");
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++)
        for (size_t k = 0; k < G_N_ELEMENTS(DIVISORS) && g_str_has_prefix(UNITS[i].name, unit); k++)
            if (round(count * UNITS[i].months) == DIVISORS[k])
                return DIVISORS[k];
    return 0;
}

static bool is_period(const char *value) {
    return g_str_equal(value, "auto") || months_of(value);
}

static bool is_unit(const char *value) {
    return g_str_equal(value, "function") || g_str_equal(value, "file");
}

static bool is_yes_or_no(const char *value) {
    return g_str_equal(value, "yes") || g_str_equal(value, "no");
}

typedef struct {
    const char *name;
    bool
        in_file; /* which arrives with pull requests, so it says only which files and fixes count */
    bool repeats, is_pattern;
    bool (*fits)(const char *value); /* or NULL for any text */
    const char *takes;
} option;

static const option OPTIONS[] = {
    {"include", .in_file = true, .repeats = true},
    {"exclude", .in_file = true, .repeats = true},
    {"tests", .in_file = true, .fits = is_yes_or_no, .takes = "yes or no"},
    {"fixes", .in_file = true, .is_pattern = true},
    {"cosmetic", .in_file = true, .is_pattern = true},
    {"fixes-from", .in_file = true},
    {"prior", .in_file = false},
    {"per", .fits = is_unit, .takes = "function or file"},
    {"period", .fits = is_period,
     .takes = "1, 2, 3, 4, 6 or 12 months, as in 3m, 90d or 1y, or auto"},
};

static const option *option_named(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(OPTIONS); i++)
        if (!g_ascii_strcasecmp(OPTIONS[i].name, name))
            return &OPTIONS[i];
    return NULL;
}

bool rf_options_set(json_t *options, const char *name, const char *value, GError **error) {
    const option *known = option_named(name);
    name = known->name;
    if (!g_utf8_validate(value, -1, NULL))
        return rf_fail(error, RF_ERROR_USAGE, "--%s is not UTF-8 text", name);
    g_autofree char *word = known->fits ? g_ascii_strdown(value, -1) : NULL;
    if (known->fits && !known->fits(word))
        return rf_fail(error, RF_ERROR_USAGE, "--%s takes %s, not \"%s\"", name, known->takes,
                       value);
    value = word ? word : value;
    if (!rf_optional_field(options, name) || !known->repeats)
        json_object_set_new(options, name, known->repeats ? json_array() : json_string(value));
    if (known->repeats && *value)
        json_array_append_new(rf_field_at(options, name), json_string(value));
    g_autoptr(rf_fix_rule) trial =
        rf_fix_rule_new(rf_option(options, "fixes"), rf_option(options, "cosmetic"), NULL, error);
    return trial;
}

const char *rf_option(const json_t *options, const char *name) {
    const char *value = rf_optional_string(options, name);
    return value && *value ? value : NULL;
}

unsigned rf_options_period_months(const json_t *options) {
    return rf_option(options, "period") ? months_of(rf_option(options, "period")) : 0;
}

static rf_input *open_committed(const rf_repository *repository, const char *commit,
                                const char *path, GError **error) {
    g_autofree char *name =
        g_strdup_printf("%s:%s", commit, path + 2 * g_str_has_prefix(path, "./"));
    g_autoptr(rf_objects) objects = rf_objects_new(repository, error);
    g_autoptr(GBytes) content = objects ? rf_objects_blob(objects, name, NULL) : NULL;
    if (objects && !content)
        g_set_error(error, RF_ERROR, RF_ERROR_UNKNOWN, "commit %.7s has no file \"%s\"", commit,
                    path);
    g_autoptr(rf_input) input = content ? rf_input_new_temporary(path, error) : NULL;
    return input && rf_input_append(input, g_bytes_get_data(content, NULL),
                                    g_bytes_get_size(content), error)
               ? g_steal_pointer(&input)
               : NULL;
}

/* Without a comment after it, and without the quotes that a shell would need. The caller frees it.
 * In a pattern, "#" may well stand before an issue's number. */
static char *value_in(const option *known, rf_text text) {
    g_autofree char *written = g_strndup(text.bytes, text.length);
    g_autofree char *form = g_strdup_printf("^(?|'(.*)'|\"(.*)\"|(.*?))((^|\\s+)#%s)?$",
                                            known->is_pattern ? "(\\s.*)?" : ".*");
    g_autoptr(GRegex) regex = g_regex_new(form, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, written, 0, &match) ? g_match_info_fetch(match, 1)
                                                    : g_steal_pointer(&written);
}

static bool read_setting(json_t *options, rf_text line, GError **error) {
    line = rf_trimmed(line);
    if (!line.length || *line.bytes == '#')
        return true;
    bool is_assignment = memchr(line.bytes, '=', line.length);
    rf_text left = rf_trimmed(rf_take_first(&line, '='));
    g_autofree char *name = g_strndup(left.bytes, left.length);
    const option *known = is_assignment ? option_named(name) : NULL;
    if (!known || !known->in_file)
        return rf_fail(
            error, RF_ERROR_INVALID,
            "expected NAME = VALUE, where NAME is include, exclude, tests, fixes, cosmetic "
            "or fixes-from: this file says only which files and fixes count");
    g_autofree char *value = value_in(known, rf_trimmed(line));
    if (g_str_equal(known->name, "fixes-from") && g_path_is_absolute(value))
        return rf_fail(error, RF_ERROR_INVALID, "fixes-from names a committed file, from the root");
    if (!known->repeats && rf_optional_field(options, known->name))
        return rf_fail(error, RF_ERROR_INVALID, "%s is set twice", known->name);
    g_autoptr(GError) cause = NULL;
    return rf_options_set(options, known->name, value, &cause) ||
           rf_fail(error, RF_ERROR_INVALID, "%s", cause->message + strlen("--"));
}

json_t *rf_options_of_repository(const rf_repository *repository, const char *commit,
                                 GError **error) {
    g_autoptr(json_t) options = json_object();
    g_autofree char *path = g_build_filename(repository->root, RF_OPTIONS_FILE, NULL);
    bool in_work_tree = !repository->bare && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
                        !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
    g_autoptr(rf_input) input = in_work_tree
                                    ? rf_input_new(path, error)
                                    : open_committed(repository, commit, RF_OPTIONS_FILE, NULL);
    if (!input)
        return in_work_tree ? NULL : g_steal_pointer(&options);
    size_t number = 1;
    for (rf_text line; rf_input_take_line(input, &line, error); number++) {
        if (!line.bytes)
            return g_steal_pointer(&options);
        if (!read_setting(options, line, error)) {
            rf_input_blame(input, number, error);
            break;
        }
    }
    return NULL;
}

rf_fix_rule *rf_options_fix_rule(const json_t *options, const rf_repository *repository,
                                 const char *commit, GError **error) {
    const char *path = rf_option(options, "fixes-from");
    rf_fix_list *list = NULL;
    if (path) {
        g_autoptr(rf_input) input = g_path_is_absolute(path)
                                        ? rf_input_new(path, error)
                                        : open_committed(repository, commit, path, error);
        list = input ? rf_fix_list_new(input, error) : NULL;
        if (!list) {
            g_prefix_error(error, "--fixes-from: ");
            return NULL;
        }
    }
    return rf_fix_rule_new(rf_option(options, "fixes"), rf_optional_string(options, "cosmetic"),
                           list, error);
}
