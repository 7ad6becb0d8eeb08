/* riffle predict */
#include "clients/cli/model_file.h"
#include "clients/cli/output.h"
#include "clients/connection/project_schema.h"
#include "clients/views/grid.h"
#include "clients/views/scores_view.h"
#include "clients/workbench/model_input.h"

static char *learner, *model_path;

static const GOptionEntry OPTIONS[] = {
    {"learner", 0, 0, G_OPTION_ARG_FILENAME, &learner, "Ask this learner, not the deciding one",
     "NAME"},
    {"model", 0, 0, G_OPTION_ARG_FILENAME, &model_path,
     "Ask a model from `riffle train`, and no project", "MODEL"},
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
    if (!rf_tell_absent_columns(absent, project->column_count, "project", error))
        return false;
    if (*extra_names)
        rf_tell("Left out, as the project has no such columns: %s\n", extra_names);
    return true;
}

/* Adds the `classes` and `risk` of some rows to those so far. */
typedef bool answerer(void *asked, const rf_source_rows *rows, json_t *answers, GError **error);

static json_t *answer_all(rf_source *source, answerer *answer, void *asked, GError **error) {
    g_autoptr(json_t) answers = json_pack("{sb s[] s[] s[]}", "ok", true, "ids", "classes", "risk");
    json_t *ids = rf_field_at(answers, "ids");
    for (rf_source_rows rows; rf_source_read(source, &rows, error);) {
        if (!rows.block.rows)
            return g_steal_pointer(&answers);
        if (!answer(asked, &rows, answers, error))
            break;
        for (const rf_text *id = rows.batch.ids; id < rows.batch.ids + rows.batch.rows; id++)
            json_array_append_new(ids, json_stringn_nocheck(id->bytes, id->length));
        rf_progress("Predicting", json_array_size(ids), rf_source_progress(source));
    }
    return NULL;
}

typedef struct {
    rf_connection *connection;
    const rf_schema *schema;
} asked_project;

static bool answer_by_project(void *asked, const rf_source_rows *read, json_t *answers,
                              GError **error) {
    const asked_project *project = asked;
    const rf_batch *rows = &read->batch;
    g_autofree rf_series *columns = g_new(rf_series, rows->column_count);
    rf_batch known = {.rows = rows->rows, .columns = columns};
    for (size_t c = 0; c < rows->column_count; c++)
        if (rf_names_find(project->schema->column_names, rf_text_of(rows->columns[c].name)) !=
            RF_NONE)
            columns[known.column_count++] = rows->columns[c];
    json_t *request = json_pack("{ss ss*}", "op", "predict", "learner", learner);
    g_autoptr(json_t) reply = rf_connection_call(project->connection, request, &known, error);
    if (!reply)
        return false;
    json_array_extend(rf_field_at(answers, "classes"), rf_field_at(reply, "classes"));
    json_array_extend(rf_field_at(answers, "risk"), rf_field_at(reply, "risk"));
    json_object_update_missing(answers, reply);
    return true;
}

static json_t *ask_project(const rf_call *call, GError **error) {
    g_autoptr(rf_connection) connection = rf_connection_new(&call->address, error);
    g_autoptr(rf_schema) project = connection ? rf_project_schema(connection, error) : NULL;
    if (!project)
        return NULL;
    rf_source_options options = call->source;
    options.known = project;
    options.unlabelled = options.needs_ids = true;
    g_autoptr(rf_source) source = rf_call_source(call->arguments[0], &options, error);
    if (!source || !check_columns(rf_source_schema(source), project, error))
        return NULL;
    return answer_all(source, answer_by_project, &(asked_project){connection, project}, error);
}

typedef struct {
    rf_predictor *predictor;
    const rf_schema *schema;
    json_t *class_names; /* shared by all the answers */
} asked_model;

static bool answer_by_model(void *asked, const rf_source_rows *rows, json_t *answers,
                            G_GNUC_UNUSED GError **error) {
    const asked_model *model = asked;
    const rf_answers *given = rf_predictor_answer(
        model->predictor,
        &(rf_examples){.block = rows->block, .classes = rows->classes, .weights = rows->weights});
    json_t *classes = rf_field_at(answers, "classes"), *risks = rf_field_at(answers, "risk");
    for (size_t r = 0; r < rows->block.rows; r++) {
        json_t *class = json_array_get(model->class_names, given->classes[r]);
        json_array_append(classes, class ? class : json_null());
        json_array_append_new(
            risks, rf_json_number(given->chances[model->schema->target * given->stride + r]));
    }
    return true;
}

static json_t *ask_model(const rf_call *call, GError **error) {
    g_autoptr(rf_model) model = rf_model_file_open(model_path, error);
    g_autoptr(rf_source) source =
        model ? rf_model_input_open(call, call->arguments[0], model->schema, true, error) : NULL;
    if (!source)
        return NULL;
    g_autoptr(rf_predictor) predictor = rf_predictor_new(model, rf_source_schema(source));
    if (!rf_model_input_check(predictor, model, error))
        return NULL;
    const json_t *goal = rf_field_at(model->description, "goal");
    asked_model asked = {predictor, model->schema, rf_field_at(goal, "classes")};
    json_t *answers = answer_all(source, answer_by_model, &asked, error);
    if (!answers)
        return NULL;
    const char *name = model->learner->name;
    json_object_update_new(
        answers, json_pack("{ss ss}", "learner", name, "target", rf_string_at(goal, "target")));
    json_int_t tested = (json_int_t)rf_predictor_tested(predictor);
    if (tested)
        json_object_update_new(answers, json_pack("{sI s{so}}", "tested", tested, "learners", name,
                                                  rf_predictor_scores(predictor)));
    return answers;
}

static void print(const json_t *answers) {
    const json_t *ids = rf_field_at(answers, "ids");
    g_autoptr(rf_grid) grid = rf_grid_new("predicted|>risk|module");
    for (size_t r = 0; r < json_array_size(ids); r++) {
        const char *class = json_string_value(json_array_get(rf_field_at(answers, "classes"), r));
        const json_t *risk = json_array_get(rf_field_at(answers, "risk"), r);
        rf_grid_add(grid, "%s", class ? class : "-");
        rf_grid_add_number(grid, "%.1f%%",
                           json_is_number(risk) ? 100 * json_number_value(risk) : NAN);
        rf_grid_add(grid, "%s", json_string_value(json_array_get(ids, r)));
    }
    rf_grid_print(grid);
    json_t *learners = rf_optional_field(answers, "learners");
    if (!learners)
        return;
    rf_print("\nScores on the %lld rows that have a label:\n", rf_integer_at(answers, "tested"));
    rf_print_scores(learners, rf_string_at(answers, "target"));
}

static bool run(const rf_call *call, GError **error) {
    if (learner && model_path)
        return rf_fail(error, RF_ERROR_USAGE,
                       "a model has its own learner, so it takes no --learner");
    if (learner && !g_utf8_validate(learner, -1, NULL))
        return rf_fail(error, RF_ERROR_USAGE, "--learner is not UTF-8 text");
    g_autoptr(json_t) answers = (model_path ? ask_model : ask_project)(call, error);
    if (answers)
        (call->json ? rf_print_json : print)(answers);
    return answers != NULL;
}

const rf_command rf_predict_command = {
    .name = "predict",
    .arguments = "FILE",
    .summary = "Classify a file's rows, without adding them to the project",
    .details =
        "Columns are matched by name. A FILE of - is standard input. A learner with nothing\n"
        "to go on gives no answer. With --model, rows that have labels are also scored.\n\n"
        "  riffle predict new.csv\n"
        "  riffle predict v2.csv --model v1.model\n",
    .least_arguments = 1,
    .most_arguments = 1,
    .takes = RF_TAKES_PROJECT | RF_TAKES_FILE,
    .options = OPTIONS,
    .run = run,
};
