#include "engine/project/operations/own_rows.h"

#include "engine/project/outcome_lesson.h"

struct rf_own_rows {
    rf_pool pool;
    rf_sheet *sheet;
    uint32_t *rows;
    rf_frame *sample;
    rf_learner *copy;
};

rf_own_rows *rf_own_rows_new(rf_turn *turn, const rf_intake *intake) {
    size_t count = intake->batch->rows;
    rf_own_rows *self = g_new0(rf_own_rows, 1);
    self->rows = g_new(uint32_t, count + 1);
    for (size_t r = 0; r < count; r++)
        self->rows[r] = r;
    self->sheet = rf_sheet_new();
    rf_sheet_grow(self->sheet, count, turn->ledger->schema->column_count);
    for (size_t c = 0; c < intake->batch->column_count; c++)
        rf_sheet_write(self->sheet, intake->columns[c], self->rows, count, intake->values[c]);
    self->pool = rf_turn_model_pool(turn, self->rows, count);
    self->pool.sheet = self->sheet;
    return self;
}

void rf_own_rows_free(rf_own_rows *self) {
    if (!self)
        return;
    rf_sheet_free(self->sheet);
    g_free(self->rows);
    rf_frame_free(self->sample);
    rf_learner_free(self->copy);
    g_free(self);
}

void rf_own_rows_stand_alone(rf_own_rows *self, rf_turn *turn, const double *weights) {
    uint32_t picks[RF_SAMPLE_ROWS];
    size_t count = rf_draw_sample(weights, self->pool.count, picks);
    self->sample = rf_pool_gather(&self->pool, picks, count);
    self->pool.sample = rf_frame_block(self->sample);

    self->pool.learner = self->copy = rf_trainer_copy_learner(rf_models_trainer(turn->models));
    rf_learner_see_sample(self->copy, &self->pool.sample);
}

const rf_pool *rf_own_rows_pool(const rf_own_rows *self) {
    return &self->pool;
}
