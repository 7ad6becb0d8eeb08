/* riffle predict */
#include "clients/cli/command.h"
#include "clients/cli/output.h"
#include "clients/connection/project_schema.h"
#include "clients/views/grid.h"

static char *learner;

static const GOptionEntry OPTIONS[] = {
    {"learner", 0, 0, G_OPTION_ARG_FILENAME, &learner, "Ask this learner, not the deciding one",
     "NAME"},
    {0},
};

/* The columns of `own` that `other` lacks. */
static rf_names *columns_lacking(const rf_schema *own, const rf_schema *other) {
    rf_names *lacking = rf_names_new();
    for (size_t c = 0; c < own->column_count; c++)
        if (rf_names_find(other->column_names, rf_text_of(own->columns[c].name)) == RF_NONE)
            rf_names_append(lacking, rf_text_of(own->columns[c].name));
    return lacking;
}

static bool check_columns(const rf_schema *file, const rf_schema *project, GError **error) {
    g_autoptr(rf_names) extra = columns_lacking(file, project);
    g_autoptr(rf_names) absent = columns_lacking(project, file);
    g_autofree char *extra_names = rf_names_join(extra);
    g_autofree char *absent_names = rf_names_join(absent);
    if (rf_names_count(absent) == project->column_count)
        return rf_fail(error, RF_ERROR_INVALID, "the file has none of the project's columns: %s",
                       *absent_names ? absent_names : "nothing has been fed");
    if (*extra_names)
        rf_tell("Left out, as the project has no such columns: %s\n", extra_names);
    if (*absent_names)
        rf_tell("Taken as missing, as the file lacks them: %s\n", absent_names);
    return true;
}

/* Adds the answers for some rows to those so far. */
static bool predict_rows(rf_connection *connection, const rf_schema *project, const rf_batch *rows,
                         json_t *answers, GError **error) {
    g_autofree rf_series *columns = g_new(rf_series, rows->column_count);
    rf_batch known = {.rows = rows->rows, .columns = columns};
    for (size_t c = 0; c < rows->column_count; c++)
        if (rf_names_find(project->column_names, rf_text_of(rows->columns[c].name)) != RF_NONE)
            columns[known.column_count++] = rows->columns[c];
    json_t *request = json_pack("{ss ss*}", "op", "predict", "learner", learner);
    g_autoptr(json_t) reply = rf_connection_call(connection, request, &known, error);
    if (!reply)
        return false;
    json_array_extend(json_object_get(answers, "classes"), json_object_get(reply, "classes"));
    json_array_extend(json_object_get(answers, "risk"), json_object_get(reply, "risk"));
    json_object_update_missing(answers, reply);
    for (size_t r = 0; r < rows->rows; r++)
        json_array_append_new(json_object_get(answers, "ids"),
                              json_stringn(rows->ids[r].bytes, rows->ids[r].length));
    return true;
}

static void print(const json_t *answers) {
    const json_t *ids = json_object_get(answers, "ids");
    g_autoptr(rf_grid) grid = rf_grid_new("predicted|>risk|module");
    for (size_t r = 0; r < json_array_size(ids); r++) {
        const char *class =
            json_string_value(json_array_get(json_object_get(answers, "classes"), r));
        const json_t *risk = json_array_get(json_object_get(answers, "risk"), r);
        rf_grid_add(grid, "%s", class ? class : "-");
        rf_grid_add_number(grid, "%.1f%%",
                           json_is_number(risk) ? 100 * json_number_value(risk) : NAN);
        rf_grid_add(grid, "%s", json_string_value(json_array_get(ids, r)));
    }
    rf_grid_print(grid);
}

static bool run(const rf_call *call, GError **error) {
    if (learner && !g_utf8_validate(learner, -1, NULL))
        return rf_fail(error, RF_ERROR_USAGE, "--learner is not UTF-8 text");
    g_autoptr(rf_connection) connection = rf_connection_new(&call->address, error);
    g_autoptr(rf_schema) project = connection ? rf_project_schema(connection, error) : NULL;
    if (!project)
        return false;
    rf_source_options options = call->source;
    options.known = project;
    options.unlabelled = options.needs_ids = true;
    g_autoptr(rf_source) source = rf_call_source(call->arguments[0], &options, error);
    if (!source || !check_columns(rf_source_schema(source), project, error))
        return false;
    g_autoptr(json_t) answers = json_pack("{sb s[] s[] s[]}", "ok", true, "ids", "classes", "risk");
    rf_source_rows rows;
    do {
        if (!rf_source_read(source, &rows, error) ||
            (rows.block.rows > 0 &&
             !predict_rows(connection, project, &rows.batch, answers, error)))
            return false;
        rf_progress("Predicting", json_array_size(json_object_get(answers, "ids")),
                    rf_source_progress(source));
    } while (rows.block.rows > 0);
    (call->json ? rf_print_json : print)(answers);
    return true;
}

const rf_command rf_predict_command = {
    .name = "predict",
    .arguments = "FILE",
    .summary = "Classify a file's rows, without adding them to the project",
    .details =
        "Columns are matched by name. A FILE of - is standard input. A learner with nothing\n"
        "to go on gives no answer.",
    .least_arguments = 1,
    .most_arguments = 1,
    .takes = RF_TAKES_PROJECT | RF_TAKES_FILE,
    .options = OPTIONS,
    .run = run,
};
