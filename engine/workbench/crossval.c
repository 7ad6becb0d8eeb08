#include "engine/workbench/crossval.h"

#include "engine/learning/evaluation/scores.h"
#include "engine/workbench/costs.h"

/* One learner on one fold. */
typedef struct {
    rf_answers *answers;
    double seconds;
} outcome;

/* One learner on the folds so far. */
typedef struct {
    rf_scores *scores;
    double cost, seconds;
} tally;

typedef struct {
    const rf_crossval *request;
    size_t learner_count;
    tally *tallies;
} run;

static void *work(const void *context, const rf_fold *whole) {
    const run *self = context;
    const rf_crossval *request = self->request;
    g_autoptr(rf_narrow_fold) narrow = rf_choose_measures(request->choice, whole);
    const rf_fold *fold = narrow ? &narrow->fold : whole;
    outcome *outcomes = g_new(outcome, self->learner_count);
    for (size_t i = 0; i < self->learner_count; i++) {
        g_autoptr(rf_learner) learner = rf_fold_train(fold, request->learners[i]);
        /* Learners may put off a part of their learning until they are first asked. */
        if (request->costs) {
            rf_fold first = *fold;
            first.test.block.rows = 1;
            rf_answers_free(rf_fold_test(&first, learner));
        }
        double start = request->costs ? request->seconds() : 0;
        outcomes[i].answers = rf_fold_test(fold, learner);
        outcomes[i].seconds = request->costs ? request->seconds() - start : 0;
    }
    return outcomes;
}

static void collect(void *context, const rf_fold *fold, void *result) {
    run *self = context;
    g_autofree outcome *outcomes = result;
    size_t rows = fold->test.block.rows;
    for (size_t i = 0; i < self->learner_count; i++) {
        g_autoptr(rf_answers) answers = outcomes[i].answers;
        tally *sums = &self->tallies[i];
        rf_scores_add(sums->scores, fold->test.classes, fold->test.weights, answers, rows);
        sums->seconds += outcomes[i].seconds;
        if (self->request->costs)
            sums->cost +=
                rf_costs_of_choices(self->request->costs, fold->test_rows, answers->classes, rows);
    }
}

static json_t *learner_document(const run *self, const tally *sums, size_t repeats) {
    json_t *document = rf_scores_document(sums->scores);
    if (!self->request->costs)
        return document;
    double chosen = sums->cost / (double)repeats;
    double deciding = sums->seconds * self->request->cost_of_a_second / (double)repeats;
    json_object_set_new(document, "cost",
                        json_pack("{so so so}", "total", rf_json_number(chosen + deciding),
                                  "chosen", rf_json_number(chosen), "deciding",
                                  rf_json_number(deciding)));
    return document;
}

static void add_text(json_t *document, const char *key, const rf_learner *learner,
                     void (*write)(void *, GString *)) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (write)
        write(learner->state, text);
    if (text->len)
        json_object_set_new(document, key, json_string(text->str));
}

void rf_crossval_show_model(const rf_crossval *self, const rf_learner *learner, json_t *document) {
    add_text(document, "model", learner, self->describes ? learner->kind->describe : NULL);
    add_text(document, "dot", learner, self->draws ? learner->kind->draw : NULL);
}

static void add_models(const rf_crossval *request, const rf_study *study, json_t *learners) {
    g_autoptr(rf_whole_fold) whole = rf_whole_fold_new(study, request->choice);
    size_t count = json_object_size(learners);
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < count; i++) {
        const char *name = request->learners[i];
        g_autoptr(rf_learner) learner = rf_fold_train(&whole->fold, name);
        rf_crossval_show_model(request, learner, json_object_get(learners, name));
    }
}

json_t *rf_crossval_run(const rf_crossval *self, const rf_study *study, GError **error) {
    if (!rf_folds_check(study, error) || !rf_study_check_learners(study, self->learners, error))
        return NULL;
    size_t count = g_strv_length((char **)self->learners);
    g_autofree tally *tallies = g_new0(tally, count);
    for (size_t i = 0; i < count; i++)
        tallies[i].scores = rf_scores_new(study->schema);
    run state = {self, count, tallies};
    rf_folds_run(study, &(rf_fold_job){work, collect, &state});

    json_t *learners = json_object();
    for (size_t i = 0; i < count; i++) {
        json_object_set_new(learners, self->learners[i],
                            learner_document(&state, &tallies[i], study->repeats));
        rf_scores_free(tallies[i].scores);
    }
    if (self->describes || self->draws)
        add_models(self, study, learners);
    json_t *report = rf_folds_document(study);
    json_int_t tested = (json_int_t)study->rows.block.rows * (json_int_t)study->repeats;
    json_object_update_new(
        report, json_pack("{si sI so}", "eras", 0, "tested", tested, "learners", learners));
    if (self->costs)
        json_object_set_new(report, "cost", rf_costs_document(self->costs, study->schema->classes));
    return report;
}
