#include "clients/workbench/model_input.h"

#include "clients/cli/output.h"

rf_source *rf_model_input_open(const rf_call *call, const char *path, const rf_schema *learned,
                               bool needs_ids, GError **error) {
    rf_source_options options = call->source;
    options.known = learned;
    options.known_from = "model";
    options.reference = true;
    options.needs_ids = needs_ids;
    return rf_call_source(path, &options, error);
}

bool rf_tell_absent_columns(const rf_names *absent, size_t count, const char *owner,
                            GError **error) {
    g_autofree char *names = rf_names_join(absent);
    if (rf_names_count(absent) == count)
        return rf_fail(error, RF_ERROR_INVALID, "the file has none of the %s's columns: %s", owner,
                       *names ? names : "nothing has been fed");
    if (*names)
        rf_tell("Taken as missing, as the file lacks them: %s\n", names);
    return true;
}

bool rf_model_input_check(const rf_predictor *predictor, const rf_model *model, GError **error) {
    g_autoptr(rf_names) absent = rf_predictor_absent(predictor);
    return rf_tell_absent_columns(absent, model->schema->column_count, "model", error);
}

typedef struct {
    const rf_whole_fold *whole;
    const rf_schema *table;
    rf_examples rows;
} holdout;

static json_t *test_learner(const holdout *self, const rf_crossval *plan, size_t place,
                            GError **error) {
    g_autoptr(GBytes) bytes = rf_whole_fold_model(self->whole, plan->learners[place], error);
    g_autoptr(rf_model) model = bytes ? rf_model_new(bytes, error) : NULL;
    if (!model)
        return NULL;
    g_autoptr(rf_predictor) predictor = rf_predictor_new(model, self->table);
    if (place == 0 && !rf_model_input_check(predictor, model, error))
        return NULL;
    rf_predictor_answer(predictor, &self->rows);
    json_t *document = rf_predictor_scores(predictor);
    rf_crossval_show_model(plan, model->learner, document);
    return document;
}

static json_t *test_learners(const holdout *self, const rf_crossval *plan, GError **error) {
    size_t count = g_strv_length((char **)plan->learners);
    g_autofree json_t **documents = g_new(json_t *, count);
    g_autofree GError **causes = g_new0(GError *, count);
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < count; i++)
        documents[i] = test_learner(self, plan, i, &causes[i]);
    g_autoptr(json_t) learners = json_object();
    bool failed = false;
    for (size_t i = 0; i < count; i++) {
        json_object_set_new(learners, plan->learners[i], documents[i]);
        if (causes[i])
            g_propagate_error(failed ? NULL : error, causes[i]);
        failed |= causes[i] != NULL;
    }
    return failed ? NULL : g_steal_pointer(&learners);
}

json_t *rf_test_on_file(const rf_call *call, const char *path, const rf_study *study,
                        const rf_crossval *plan, GError **error) {
    if (!rf_study_check(study, error) || !rf_study_check_learners(study, plan->learners, error))
        return NULL;
    g_autoptr(rf_source) source = rf_model_input_open(call, path, study->schema, false, error);
    g_autoptr(rf_frame) rows = source ? rf_source_read_labelled(source, NULL, error) : NULL;
    if (!rows)
        return NULL;
    if (!rows->rows) {
        g_set_error(error, RF_ERROR, RF_ERROR_INVALID, "%s has no labelled rows to test on", path);
        return NULL;
    }
    g_autoptr(rf_whole_fold) whole = rf_whole_fold_new(study, plan->choice);
    json_t *learners = test_learners(
        &(holdout){whole, rf_source_schema(source), rf_plain_examples(rows)}, plan, error);
    if (!learners)
        return NULL;
    return json_pack(
        "{sb sI si sI ss so}", "ok", true, "rows", (json_int_t)whole->fold.train.block.rows, "eras",
        0, "tested", (json_int_t)rows->rows, "target",
        rf_names_get(study->schema->classes, study->schema->target), "learners", learners);
}
