/* riffle export */
#include "clients/cli/command.h"
#include "clients/cli/output.h"
#include "clients/cli/output_file.h"
#include "clients/connection/pages.h"
#include "clients/formats/guessing/exported.h"
#include "clients/formats/text/spelling.h"
#include "clients/formats/writing/table_writer.h"

static char *format, *role;
static gboolean examples;

static const GOptionEntry OPTIONS[] = {
    {"to", 0, 0, G_OPTION_ARG_FILENAME, &format,
     "csv, arff or jsonl (by the file's ending, or else csv)", "FORMAT"},
    {"as", 0, 0, G_OPTION_ARG_FILENAME, &role, "Only the bulk, test or reference rows", "ROLE"},
    {"examples", 0, 0, G_OPTION_ARG_NONE, &examples,
     "Every labelled version, those of changed and removed modules too", NULL},
    {0},
};

typedef struct {
    rf_table_writer *writer;
    const json_t *measures; /* the schema's columns */
    json_t *definition;     /* as text */
    size_t rows;
} exporting;

static bool is_own_name(const char *name) {
    for (size_t i = 0; i < RF_EXPORTED_COUNT; i++)
        if (rf_same_word(rf_text_of(name), RF_EXPORTED_COLUMNS[i].name))
            return true;
    return false;
}

static void add_columns(const exporting *self, const json_t *goal, bool goal_given) {
    const char *goal_name = goal_given ? rf_string_at(goal, "name") : NULL;
    bool clashes = goal_name && is_own_name(goal_name) && !g_str_equal(goal_name, "label");
    for (size_t c = 0; c < json_array_size(self->measures); c++)
        clashes |= is_own_name(rf_string_at(json_array_get(self->measures, c), "name"));
    for (size_t i = 0; i < RF_EXPORTED_COUNT; i++) {
        const rf_exported_column *own = &RF_EXPORTED_COLUMNS[i];
        g_autofree char *name = g_strconcat(clashes ? RF_EXPORT_PREFIX : "", own->name, NULL);
        if (i == RF_EXPORTED_GOAL)
            rf_table_writer_add_column(self->writer, goal_name ? goal_name : name, RF_WRITES_NAMES,
                                       json_object_get(goal, "classes"));
        else
            rf_table_writer_add_column(self->writer, name,
                                       own->is_number ? RF_WRITES_NUMBERS : RF_WRITES_TEXT, NULL);
        for (size_t c = 0; i == RF_EXPORTED_ID && c < json_array_size(self->measures); c++) {
            const json_t *measure = json_array_get(self->measures, c);
            bool numeric = g_str_equal(rf_string_at(measure, "type"), "numeric");
            rf_table_writer_add_column(self->writer, rf_string_at(measure, "name"),
                                       numeric ? RF_WRITES_NUMBERS : RF_WRITES_NAMES, NULL);
        }
    }
}

static json_t *time_as_text(const json_t *time_ms) {
    json_int_t milliseconds = json_integer_value(time_ms);
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(milliseconds / 1000);
    if (!json_is_integer(time_ms) || !time)
        return NULL;
    g_autofree char *seconds = g_date_time_format(time, "%Y-%m-%dT%H:%M:%S");
    return json_sprintf("%s.%03dZ", seconds, (int)(milliseconds % 1000));
}

static bool add_page(const json_t *page, void *context, G_GNUC_UNUSED GError **error) {
    exporting *self = context;
    size_t width = json_array_size(self->measures);
    g_autofree const json_t **lists = g_new(const json_t *, width);
    for (size_t c = 0; c < width; c++)
        lists[c] = json_object_get(json_object_get(page, "columns"),
                                   rf_string_at(json_array_get(self->measures, c), "name"));
    for (size_t row = 0; rf_page_entry(page, "ids", row); row++, self->rows++) {
        for (size_t i = 0; i < RF_EXPORTED_COUNT; i++) {
            const rf_exported_column *own = &RF_EXPORTED_COLUMNS[i];
            const json_t *value = own->list    ? rf_page_entry(page, own->list, row)
                                  : self->rows ? NULL
                                               : self->definition;
            g_autoptr(json_t) time = own->note == RF_LABELLED_AT ? time_as_text(value) : NULL;
            rf_table_writer_add_cell(self->writer, time ? time : value);
            for (size_t c = 0; i == RF_EXPORTED_ID && c < width; c++)
                rf_table_writer_add_cell(self->writer, json_array_get(lists[c], row));
        }
    }
    rf_progress("Exporting", self->rows, NAN);
    return true;
}

static json_t *definition_of(const json_t *schema, bool goal_given) {
    json_t *size = json_object_get(schema, "size");
    g_autoptr(json_t) definition =
        json_pack("{sO sO* sO*}", "columns", json_object_get(schema, "columns"), "goal",
                  goal_given ? json_object_get(schema, "goal") : NULL, "size",
                  json_is_string(size) ? size : NULL);
    g_autofree char *text = json_dumps(definition, JSON_COMPACT);
    return json_string(text);
}

static const char *format_for(const char *path, bool json) {
    const char *ending = strrchr(path, '.');
    if (format)
        return format;
    if (ending && rf_same_word(rf_text_of(ending), ".arff"))
        return "arff";
    bool lines =
        ending && g_strv_contains((const char *[]){".jsonl", ".ndjson", ".json", NULL}, ending);
    return lines || (json && rf_is_stdout(path)) ? "jsonl" : "csv";
}

static bool run(const rf_call *call, GError **error) {
    const char *path = call->argument_count ? call->arguments[0] : "-";
    if (role && !g_utf8_validate(role, -1, NULL))
        return rf_fail(error, RF_ERROR_USAGE, "--as takes bulk, test or reference");
    g_autoptr(rf_table_writer) writer = rf_table_writer_new(format_for(path, call->json), error);
    if (!writer || !rf_output_file_check(path, error))
        return false;
    g_autoptr(rf_connection) connection = rf_connection_new(&call->address, error);
    g_autoptr(json_t) schema =
        connection ? rf_connection_call(connection, json_pack("{ss}", "op", "schema"), NULL, error)
                   : NULL;
    if (!schema)
        return false;
    bool goal_given = json_is_true(json_object_get(schema, "goal_given"));
    g_autoptr(json_t) definition = definition_of(schema, goal_given);
    exporting self = {writer, json_object_get(schema, "columns"), definition, 0};
    add_columns(&self, json_object_get(schema, "goal"), goal_given);
    json_t *request =
        json_pack("{ss ss* sb sb}", "op", "rows", "as", role, "cells", true, "examples", examples);
    if (!rf_visit_rows(connection, request, add_page, &self, error) ||
        !rf_output_file_write(path, rf_table_writer_finish(writer), error))
        return false;
    g_autoptr(json_t) result = json_pack("{sb sI}", "ok", true, "rows", (json_int_t)self.rows);
    if (call->json && !rf_is_stdout(path))
        rf_print_json(result);
    else if (!rf_is_stdout(path))
        rf_print("Wrote %zu row%s to %s.\n", self.rows, self.rows == 1 ? "" : "s", path);
    return true;
}

const rf_command rf_export_command = {
    .name = "export",
    .arguments = "[FILE]",
    .summary = "Write the modules, their labels and their risks as a table",
    .details = "Writes to FILE, or to standard output, where --json means JSON Lines.\n"
               "`riffle feed` reads the result back to the same table.\n\n"
               "  riffle export modules.csv\n"
               "  riffle export --to arff --as reference",
    .most_arguments = 1,
    .takes = RF_TAKES_PROJECT,
    .options = OPTIONS,
    .run = run,
};
