#include "tests/support/codebase.h"

#include "engine/learning/evaluation/payoff.h"
#include "engine/learning/numeric/random.h"
#include "engine/learning/training/trainer.h"

static double normal(rf_random *random) {
    double radius = sqrt(-2 * log(1 - rf_random_unit(random)));
    return radius * cos(2 * M_PI * rf_random_unit(random));
}

rf_specimen *rf_codebase_drawn(size_t rows, rf_causes causes, uint64_t seed) {
    rf_specimen *self = rf_specimen_new("loc branches churn age language:",
                                        "0 0 0 0 c good, 0 0 0 0 py good, 0 0 0 0 go good");
    self->schema->size_column = RF_LOC;
    rf_frame_resize(self->rows, rows);
    rf_random random = {seed, 0, 0};
    for (size_t r = 0; r < rows; r++) {
        double size = normal(&random), churn = normal(&random), cells[RF_LANGUAGE + 1];
        cells[RF_LOC] = ceil(exp(5 + size));
        cells[RF_BRANCHES] = ceil(exp(3 + size + 0.3 * normal(&random)));
        cells[RF_CHURN] = ceil(exp(4 + 0.5 * size + churn));
        cells[RF_AGE] = ceil(1000 * rf_random_unit(&random));
        cells[RF_LANGUAGE] = (double)rf_random_below(&random, 3);
        for (size_t c = 0; c < G_N_ELEMENTS(cells); c++)
            rf_frame_column(self->rows, c)[r] = cells[c];
        double score = causes.base + causes.size * size + causes.churn * churn +
                       causes.language * (cells[RF_LANGUAGE] == 0);
        self->rows->classes[r] = score + normal(&random) > 0 ? RF_BAD : RF_GOOD;
    }
    return self;
}

double rf_codebase_auc(const rf_specimen *self, rf_learner *learner) {
    size_t rows = self->rows->rows;
    g_autoptr(rf_answers) answers = rf_specimen_answers(self, learner);
    g_autofree double *hits = g_new(double, rows);
    for (size_t r = 0; r < rows; r++)
        hits[r] = self->rows->classes[r] == RF_BAD;
    return rf_exact_auc(answers->chances + RF_BAD * answers->stride, hits, rows);
}

static rf_block sample_of(const rf_specimen *self) {
    return rf_specimen_slice(self, 0, MIN(self->rows->rows, RF_SAMPLE_ROWS)).block;
}

rf_test_pool rf_test_pool_of(const rf_specimen *specimen, rf_learner *learner) {
    const rf_frame *frame = specimen->rows;
    rf_sheet *sheet = rf_sheet_new();
    uint32_t *rows = g_new(uint32_t, frame->rows);
    for (size_t r = 0; r < frame->rows; r++)
        rows[r] = r;
    rf_sheet_grow(sheet, frame->rows, frame->columns);
    for (size_t c = 0; c < frame->columns; c++)
        rf_sheet_write(sheet, c, rows, frame->rows, rf_frame_column(frame, c));
    rf_random_shuffle(&(rf_random){1, 0, 0}, rows, frame->rows);
    rf_pool pool = {specimen->schema,   learner, sheet, rows, frame->rows, sample_of(specimen),
                    .order = RF_BY_RISK};
    return (rf_test_pool){pool, sheet, rows};
}

void rf_test_pool_clear(rf_test_pool *self) {
    rf_sheet_free(self->sheet);
    g_free(self->rows);
}

rf_learner *rf_codebase_teach(const rf_specimen *self, const char *learner, size_t labels) {
    rf_learner *taught = rf_specimen_teach(self, learner, 0, 1);
    rf_block sample = sample_of(self);
    rf_learner_see_sample(taught, &sample);
    for (size_t r = 0; r < labels; r++) {
        rf_examples example = rf_specimen_slice(self, r, 1);
        rf_learner_learn(taught, &example);
    }
    return taught;
}
