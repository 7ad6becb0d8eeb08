#include "clients/feed/exporting.h"

#include "clients/cli/output.h"
#include "clients/cli/output_file.h"
#include "clients/connection/pages.h"
#include "clients/formats/reading/exported.h"
#include "clients/formats/text/spelling.h"

/* A page is written row by row, so it should stay in the cache. */
enum { ROWS_IN_A_PAGE = 1000 };

/* A column of the table: a measure, or one of the export's own. */
typedef struct {
    const char *measure;
    const rf_exported_column *own;
} field;

typedef struct {
    const rf_export_options *options;
    rf_table_writer *writer;
    GArray *fields;
    json_t *definition; /* as text */
    rf_output_file *file;
    rf_input *spool; /* holds ARFF's rows until its header is known */
    size_t rows;
} exporting;

static void exporting_clear(exporting *self) {
    rf_table_writer_free(self->writer);
    g_array_unref(self->fields);
    json_decref(self->definition);
    rf_output_file_free(self->file);
    rf_input_free(self->spool);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(exporting, exporting_clear)

static bool is_own_name(const char *name) {
    for (size_t i = 0; i < RF_EXPORTED_COUNT; i++)
        if (rf_same_word(rf_text_of(name), RF_EXPORTED_COLUMNS[i].name))
            return true;
    return false;
}

static void add_measures(exporting *self, const json_t *measures) {
    size_t c;
    const json_t *measure;
    json_array_foreach (measures, c, measure) {
        field added = {.measure = rf_string_at(measure, "name")};
        bool numeric = g_str_equal(rf_string_at(measure, "type"), "numeric");
        rf_table_writer_add_column(self->writer, added.measure,
                                   numeric ? RF_WRITES_NUMBERS : RF_WRITES_NAMES, NULL);
        g_array_append_val(self->fields, added);
    }
}

/* `goal` is the project's, whose name counts only if it was `given`. */
static void add_columns(exporting *self, const json_t *measures, const json_t *goal, bool given) {
    const char *goal_name = given ? rf_string_at(goal, "name") : NULL;
    bool clashes = goal_name && is_own_name(goal_name) && !g_str_equal(goal_name, "label");
    for (size_t c = 0; c < json_array_size(measures); c++)
        clashes |= is_own_name(rf_string_at(json_array_get(measures, c), "name"));
    for (size_t i = 0; i < RF_EXPORTED_COUNT; i++) {
        field added = {.own = &RF_EXPORTED_COLUMNS[i]};
        g_autofree char *name = g_strconcat(clashes ? RF_EXPORT_PREFIX : "", added.own->name, NULL);
        if (i == RF_EXPORTED_GOAL) {
            add_measures(self, measures);
            rf_table_writer_add_column(self->writer, goal_name ? goal_name : name, RF_WRITES_NAMES,
                                       rf_field_at(goal, "classes"));
        } else if (self->options->whole) {
            rf_table_writer_add_column(self->writer, name,
                                       added.own->is_number ? RF_WRITES_NUMBERS : RF_WRITES_TEXT,
                                       NULL);
        } else {
            continue;
        }
        g_array_append_val(self->fields, added);
    }
}

static json_t *time_as_text(const json_t *time_ms) {
    json_int_t milliseconds = json_integer_value(time_ms);
    g_autoptr(GDateTime) time =
        json_is_integer(time_ms) ? g_date_time_new_from_unix_utc(milliseconds / 1000) : NULL;
    if (!time)
        return json_null();
    g_autofree char *seconds = g_date_time_format(time, "%Y-%m-%dT%H:%M:%S");
    return json_sprintf("%s.%03dZ", seconds, (int)(milliseconds % 1000));
}

/* Labels that were fed together have one time, so each is spelled only if it is new. */
static json_t *times_as_text(const json_t *times) {
    json_t *texts = json_array();
    for (size_t row = 0; row < json_array_size(times); row++) {
        json_t *time = json_array_get(times, row);
        bool same = row && json_equal(time, json_array_get(times, row - 1));
        json_array_append_new(texts, same ? json_incref(json_array_get(texts, row - 1))
                                          : time_as_text(time));
    }
    return texts;
}

/* The page's values for a column. The caller frees the list. */
static json_t *list_for(const exporting *self, const field *column, const json_t *page) {
    if (column->measure)
        return json_incref(rf_field_at(rf_field_at(page, "columns"), column->measure));
    if (!column->own->list)
        return self->rows ? NULL : json_pack("[O]", self->definition);
    json_t *list = rf_field_at(page, column->own->list);
    return column->own->detail == RF_LABELLED_AT ? times_as_text(list) : json_incref(list);
}

static bool add_page(const json_t *page, void *context, GError **error) {
    exporting *self = context;
    size_t width = self->fields->len;
    size_t count = json_array_size(rf_field_at(page, "ids"));
    const json_t *weights = self->options->whole ? NULL : rf_field_at(page, "weights");
    g_autofree json_t **lists = g_new(json_t *, width);
    g_autofree const json_t **cells = g_new(const json_t *, width);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t c = 0; c < width; c++)
        lists[c] = list_for(self, &g_array_index(self->fields, field, c), page);
    for (size_t row = 0; row < count; row++) {
        const json_t *weight = json_array_get(weights, row);
        for (size_t c = 0; c < width; c++)
            cells[c] = json_array_get(lists[c], row);
        rf_table_writer_append_row(self->writer, cells,
                                   json_is_number(weight) ? json_number_value(weight) : NAN, text);
    }
    for (size_t c = 0; c < width; c++)
        json_decref(lists[c]);
    self->rows += count;
    rf_progress("Exporting", self->rows, NAN);
    return self->spool ? rf_input_append(self->spool, text->str, text->len, error)
                       : rf_output_file_append(self->file, text->str, text->len, error);
}

static bool write_header(const exporting *self, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    rf_table_writer_append_header(self->writer, text);
    return rf_output_file_append(self->file, text->str, text->len, error);
}

static bool empty_spool(const exporting *self, GError **error) {
    rf_input *spool = self->spool;
    for (; rf_input_refill(spool, error); spool->at = spool->end) {
        if (!spool->end)
            return true;
        if (!rf_output_file_append(self->file, spool->text, spool->end, error))
            return false;
    }
    return false;
}

static json_t *definition_of(const json_t *schema, bool goal_given) {
    json_t *size = rf_optional_field(schema, "size");
    g_autoptr(json_t) definition =
        json_pack("{sO sO* sO*}", "columns", rf_field_at(schema, "columns"), "goal",
                  goal_given ? rf_field_at(schema, "goal") : NULL, "size",
                  json_is_string(size) ? size : NULL);
    g_autofree char *text = json_dumps(definition, JSON_COMPACT);
    return json_string(text);
}

bool rf_export(rf_connection *connection, const rf_export_options *options, const char *path,
               size_t *rows, GError **error) {
    g_autoptr(json_t) schema =
        rf_connection_call(connection, json_pack("{ss}", "op", "schema"), NULL, error);
    if (!schema)
        return false;
    bool goal_given = json_is_true(rf_field_at(schema, "goal_given"));
    g_auto(exporting) self = {
        options, rf_table_writer_new(options->syntax), g_array_new(false, false, sizeof(field)),
        definition_of(schema, goal_given), .file = rf_output_file_new(path, error)};
    add_columns(&self, rf_field_at(schema, "columns"), rf_field_at(schema, "goal"), goal_given);
    if (!self.file ||
        (options->syntax == RF_ARFF ? !(self.spool = rf_input_new_temporary("the rows", error))
                                    : !write_header(&self, error)))
        return false;
    json_t *request = json_pack("{ss ss* sb sb si}", "op", "rows", "as", options->role, "cells",
                                true, "examples", options->examples, "n", ROWS_IN_A_PAGE);
    bool written = rf_visit_rows(connection, request, add_page, &self, error) &&
                   (!self.spool || (write_header(&self, error) && empty_spool(&self, error)));
    *rows = self.rows;
    return written && rf_output_file_finish(self.file, error);
}
