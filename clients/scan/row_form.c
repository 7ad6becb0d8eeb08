#include "clients/scan/row_form.h"

/* None is a name that a parser gives, so that a feed of its output can join the same project. */
const char *const RF_MEASURE_NAMES[RF_MEASURE_COUNT] = {
    [RF_FILE_LINES] = "total_lines",
    [RF_FILE_FUNCTIONS] = "total_functions",
    [RF_FILE_COMPLEXITY] = "total_complexity",
    [RF_FILE_MAX_COMPLEXITY] = "worst_complexity",
    [RF_FILE_CODE_LINES] = "code_lines",
    [RF_FILE_COMMENT_LINES] = "comment_lines",
    [RF_FILE_COMMITS] = "commits",
    [RF_FILE_CHURN] = "churn",
    [RF_FILE_AUTHORS] = "authors",
    [RF_FILE_AGE] = "age_days",
    [RF_FILE_FIXES] = "fixes",
    [RF_FILE_RECENT_COMMITS] = "recent_commits",
    [RF_FILE_RECENT_CHURN] = "recent_churn",
    [RF_FILE_RECENT_FIXES] = "recent_fixes",
    [RF_FILE_FRESHNESS] = "freshness",
};

static bool has_column(const json_t *schema, const char *name) {
    size_t i;
    const json_t *column;
    json_array_foreach (json_object_get(schema, "columns"), i, column)
        if (!g_strcmp0(rf_string_at(column, "name"), name) &&
            !g_strcmp0(rf_string_at(column, "extractor"), RF_SCAN_EXTRACTOR))
            return true;
    return false;
}

/* A column that an earlier scan's parser gave is still sent, so that no stale value stays. */
static json_t *choose_columns(rf_row_form *self, const rf_code_parser *parser,
                              const json_t *schema) {
    json_t *columns = json_array();
    for (size_t measure = 0; measure < RF_MEASURE_COUNT; measure++) {
        const char *name = RF_MEASURE_NAMES[measure];
        self->used[measure] = measure == RF_FILE_LINES || measure >= RF_CONTENT_MEASURE_COUNT ||
                              parser->columns[measure] || has_column(schema, name);
        if (self->used[measure])
            json_array_append_new(columns, json_pack("{ss ss ss}", "name", name, "type", "numeric",
                                                     "extractor", RF_SCAN_EXTRACTOR));
    }
    return columns;
}

static bool adopt_classes(rf_row_form *self, const json_t *goal, GError **error) {
    const json_t *classes = json_object_get(goal, "classes");
    const char *target = rf_string_at(goal, "target");
    if (json_array_size(classes) != 2 || !target)
        return rf_fail(error, RF_ERROR_CONFLICT,
                       "history gives two classes, and this project's goal \"%s\" has %zu; "
                       "give the scan a project of its own with --dir",
                       rf_string_at(goal, "name"), json_array_size(classes));
    size_t other = !g_strcmp0(json_string_value(json_array_get(classes, 0)), target);
    rf_names_intern(self->classes, rf_text_of(json_string_value(json_array_get(classes, other))));
    rf_names_intern(self->classes, rf_text_of(target));
    return true;
}

rf_row_form *rf_row_form_new(const rf_code_parser *parser, const json_t *schema, GError **error) {
    g_autoptr(rf_row_form) self = g_new0(rf_row_form, 1);
    g_autoptr(json_t) goal =
        json_is_true(json_object_get(schema, "goal_given"))
            ? json_incref(json_object_get(schema, "goal"))
            : json_pack("{ss s[ss] ss}", "name", "bug", "classes", "good", "bad", "target", "bad");
    self->classes = rf_names_new();
    self->definition = json_pack("{so sO ss}", "columns", choose_columns(self, parser, schema),
                                 "goal", goal, "size", RF_MEASURE_NAMES[RF_FILE_LINES]);
    return adopt_classes(self, goal, error) ? g_steal_pointer(&self) : NULL;
}

void rf_row_form_free(rf_row_form *self) {
    if (!self)
        return;
    json_decref(self->definition);
    rf_names_free(self->classes);
    g_free(self);
}
