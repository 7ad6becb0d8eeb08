#include "engine/workbench/predictor.h"

#include "engine/learning/evaluation/scores.h"
#include "engine/learning/table/matching.h"
#include "proto/limits.h"

struct rf_predictor {
    rf_model *model;
    const rf_schema *table;
    rf_matching *matching;
    rf_class classes[RF_MAX_CLASSES]; /* the model's, for each of the table's first `class_count` */
    size_t class_count;
    rf_answers *answers;
    rf_scores *scores;
    size_t tested;
};

rf_predictor *rf_predictor_new(rf_model *model, const rf_schema *table) {
    rf_predictor *self = g_new(rf_predictor, 1);
    *self = (rf_predictor){model, table, rf_matching_new(table, model->schema),
                           .scores = rf_scores_new(model->schema)};
    return self;
}

void rf_predictor_free(rf_predictor *self) {
    if (!self)
        return;
    rf_matching_free(self->matching);
    rf_answers_free(self->answers);
    rf_scores_free(self->scores);
    g_free(self);
}

rf_names *rf_predictor_absent(const rf_predictor *self) {
    const rf_schema *schema = self->model->schema;
    rf_names *absent = rf_names_new();
    for (size_t c = 0; c < schema->column_count; c++)
        if (rf_matching_column(self->matching, c) == RF_NONE)
            rf_names_append(absent, rf_text_of(schema->columns[c].name));
    return absent;
}

static void match_new_classes(rf_predictor *self) {
    rf_schema *own = self->model->schema;
    for (; self->class_count < self->table->class_count; self->class_count++) {
        rf_class class = rf_matching_class(self->matching, self->class_count);
        if (class == RF_NO_CLASS && own->class_count < RF_MAX_CLASSES)
            class =
                rf_schema_add_class(own, rf_names_text(self->table->classes, self->class_count));
        self->classes[self->class_count] = class;
    }
}

/* Each run of labelled rows is scored at once. */
static void score(rf_predictor *self, const rf_examples *rows) {
    size_t count = rows->block.rows;
    g_autofree rf_class *actual = g_new(rf_class, count);
    for (size_t r = 0; r < count; r++)
        actual[r] = rows->classes[r] == RF_NO_CLASS ? RF_NO_CLASS : self->classes[rows->classes[r]];
    for (size_t first = 0, end = 0; first < count; first = ++end) {
        while (end < count && actual[end] != RF_NO_CLASS)
            end++;
        rf_answers answers = rf_answers_from(self->answers, first);
        rf_scores_add(self->scores, actual + first, rows->weights ? rows->weights + first : NULL,
                      &answers, end - first);
        self->tested += end - first;
    }
}

const rf_answers *rf_predictor_answer(rf_predictor *self, const rf_examples *rows) {
    if (rows->classes)
        match_new_classes(self);
    rf_answers_free(self->answers);
    self->answers = rf_answers_new(self->model->schema->class_count, rows->block.rows);
    for (size_t first = 0; first < rows->block.rows; first += RF_BLOCK_ROWS) {
        rf_block part =
            rf_block_slice(&rows->block, first, MIN(RF_BLOCK_ROWS, rows->block.rows - first));
        rf_block matched = rf_matching_apply(self->matching, &part);
        rf_answers answers = rf_answers_from(self->answers, first);
        rf_learner_predict(self->model->learner, &matched, &answers);
    }
    if (rows->classes)
        score(self, rows);
    return self->answers;
}

size_t rf_predictor_tested(const rf_predictor *self) {
    return self->tested;
}

json_t *rf_predictor_scores(const rf_predictor *self) {
    return rf_scores_document(self->scores);
}
