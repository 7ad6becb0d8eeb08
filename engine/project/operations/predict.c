/* The operation `predict`. */
#include "engine/project/operations/intake.h"
#include "engine/project/operations/operations.h"

/* Fills the frame with some of the request's rows. Columns that it lacks are missing. */
static void fill_from_columns(const rf_intake *intake, size_t first, size_t count,
                              rf_frame *frame) {
    rf_frame_resize(frame, count);
    for (size_t c = 0; c < frame->columns; c++)
        for (size_t r = 0; r < count; r++)
            rf_frame_column(frame, c)[r] = NAN;
    for (size_t c = 0; c < intake->batch->column_count; c++)
        memcpy(rf_frame_column(frame, intake->columns[c]), intake->values[c] + first,
               count * sizeof(double));
}

/* The rows are the listed versions, or else the intake's. */
static void predict(rf_turn *turn, rf_learner *learner, const uint32_t *versions,
                    const rf_intake *intake) {
    const rf_ledger *ledger = turn->ledger;
    const rf_schema *schema = ledger->schema;
    size_t rows = turn->request->batch.rows;
    g_autoptr(rf_frame) frame = rf_frame_new(schema->column_count);
    g_autoptr(rf_answers) answers = rf_answers_new(schema->class_count, RF_BLOCK_ROWS);
    g_autoptr(json_t) names = json_array();
    for (size_t k = 0; k < schema->class_count; k++)
        json_array_append_new(names, rf_describe_class(ledger, ledger->local, k));
    json_t *classes = json_array();
    json_t *risks = json_array();
    for (size_t first = 0; first < rows; first += RF_BLOCK_ROWS) {
        size_t count = MIN(rows - first, (size_t)RF_BLOCK_ROWS);
        if (versions)
            rf_sheet_gather(ledger->local->sheet, versions + first, count, frame);
        else
            fill_from_columns(intake, first, count, frame);
        rf_block block = rf_frame_block(frame);
        rf_learner_predict(learner, &block, answers);
        const double *chances = answers->chances + schema->target * answers->stride;
        for (size_t r = 0; r < count; r++) {
            json_t *name = json_array_get(names, answers->classes[r]);
            json_array_append(classes, name ? name : json_null());
            json_array_append_new(risks, rf_json_number(chances[r]));
        }
    }
    rf_turn_reply(turn, "{so so ss sO}", "classes", classes, "risk", risks, "learner",
                  learner->name, "target", json_array_get(names, schema->target));
}

static rf_learner *running_learner(rf_turn *turn, GError **error) {
    const char *name = rf_turn_text(turn, "learner", NULL);
    if (!name)
        return rf_trainer_decider(rf_models_trainer(turn->models));
    rf_learner *learner = rf_models_learner(turn->models, name);
    if (!learner && rf_learner_kind_named(name, error))
        g_set_error(error, RF_ERROR, RF_ERROR_UNKNOWN,
                    "the learner \"%s\" does not run in this project; see `configure`", name);
    return learner;
}

bool rf_handle_predict(rf_turn *turn, GError **error) {
    rf_ledger *ledger = turn->ledger;
    const rf_batch *batch = &turn->request->batch;
    if (!batch->ids && batch->column_count == 0)
        return rf_fail(error, RF_ERROR_INVALID, "predict needs ids or columns");
    g_autoptr(rf_intake) intake = rf_intake_new(ledger->schema, batch, error);
    rf_learner *learner = intake ? running_learner(turn, error) : NULL;
    if (!learner)
        return false;
    if (batch->column_count > 0) {
        rf_intake_cells(intake, ledger, false);
        predict(turn, learner, NULL, intake);
        return true;
    }
    g_autofree uint32_t *rows = rf_turn_modules(turn, ledger->local, error);
    if (!rows)
        return false;
    for (size_t r = 0; r < batch->rows; r++)
        rows[r] = rf_module_at(ledger->local, rows[r])->version;
    predict(turn, learner, rows, intake);
    return true;
}
