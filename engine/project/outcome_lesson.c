#include "engine/project/outcome_lesson.h"

#include "engine/learning/numeric/draw.h"
#include "engine/learning/numeric/statistics.h"

/* Past these, more rows tell a learner little, so a weighted sample stands for them. */
enum { MOST_HITS = 4096, MOST_CLEAN = 8192 };
enum { OUTCOME_STREAM = 0x6f757463 };

size_t rf_draw_sample(const double *weights, size_t rows, uint32_t picks[RF_SAMPLE_ROWS]) {
    size_t count = (size_t)fmin(fmax(round(rf_sum(weights, rows)), rows), RF_SAMPLE_ROWS);
    rf_draw_by_mass(&(rf_random){0, OUTCOME_STREAM, 0}, weights, rows, count, picks);
    return count;
}

typedef struct {
    size_t rows;
    const double *sizes, *counts;
    double *weights; /* 0 for a row that is left out */
    rf_random random;
} thinning;

/* Leaves at most `most` of the hits, or of the clean rows, with weights that stand for them all.
 * Half of the draws go by lines, so that the rare large modules are not missed. */
static void thin_out(thinning *self, bool of_hits, size_t most) {
    g_autofree double *masses = g_new(double, self->rows);
    size_t members = 0;
    double lines = 0;
    for (size_t r = 0; r < self->rows; r++) {
        masses[r] = (self->counts[r] > 0) == of_hits ? self->weights[r] : 0;
        members += masses[r] > 0;
        lines += masses[r] * self->sizes[r];
    }
    if (members <= most)
        return;
    double mean_size = lines > 0 ? lines / rf_sum(masses, self->rows) : 1;
    for (size_t r = 0; r < self->rows; r++) {
        self->weights[r] -= masses[r];
        masses[r] *= mean_size + self->sizes[r];
    }
    g_autofree uint32_t *picks = g_new(uint32_t, most);
    rf_draw_by_mass(&self->random, masses, self->rows, most, picks);
    double step = rf_sum(masses, self->rows) / (double)most;
    for (size_t i = 0; i < most; i++)
        self->weights[picks[i]] += step / (mean_size + self->sizes[picks[i]]);
}

/* The rows to learn, in random order, as a table may be sorted. Sets their weights. */
static GArray *choose_rows(const rf_forecast *forecast, const double *counts, double *weights) {
    g_autofree double *sizes = rf_forecast_values(forecast, RF_SERIES_SIZES);
    thinning rows = {forecast->heading.rows, sizes, counts, weights,
                     (rf_random){forecast->heading.digest, OUTCOME_STREAM, 0}};
    thin_out(&rows, true, MOST_HITS);
    thin_out(&rows, false, MOST_CLEAN);
    GArray *chosen = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t r = 0; r < rows.rows; r++)
        if (weights[r] > 0)
            g_array_append_val(chosen, r);
    rf_random_shuffle(&rows.random, (uint32_t *)chosen->data, chosen->len);
    return chosen;
}

/* A count for each row, which the caller frees. */
static double *counts_of(const rf_forecast *forecast) {
    double *counts = g_new0(double, forecast->heading.rows);
    rf_hits hits = rf_forecast_hits(forecast);
    for (size_t h = 0; h < hits.count; h++)
        counts[hits.items[h].row] = hits.items[h].count;
    return counts;
}

static double *values_at(const double *values, const GArray *rows) {
    double *picked = g_new(double, rows->len);
    for (size_t i = 0; i < rows->len; i++)
        picked[i] = values[g_array_index(rows, uint32_t, i)];
    return picked;
}

static rf_frame *sample_of(const rf_forecast *forecast, const double *weights, size_t columns) {
    uint32_t picks[RF_SAMPLE_ROWS];
    size_t count = rf_draw_sample(weights, forecast->heading.rows, picks);
    rf_frame *sample = rf_frame_new(columns);
    rf_forecast_gather(forecast, picks, count, sample);
    return sample;
}

static void gather(rf_outcome_lesson *self, const rf_forecast *forecast, const rf_schema *schema) {
    g_autofree double *weights = rf_forecast_values(forecast, RF_SERIES_WEIGHTS);
    g_autofree double *risks = rf_forecast_values(forecast, RF_SERIES_RISKS);
    g_autofree double *counts = counts_of(forecast);
    self->sample = sample_of(forecast, weights, schema->column_count);
    g_autoptr(GArray) rows = choose_rows(forecast, counts, weights);
    self->risks = values_at(risks, rows);
    self->counts = values_at(counts, rows);
    rf_frame *frame = self->examples = rf_frame_new(schema->column_count);
    rf_forecast_gather(forecast, (const uint32_t *)rows->data, rows->len, frame);
    for (size_t i = 0; i < rows->len; i++) {
        /* With more than two classes, the clean rows take the first that is not the target. */
        frame->classes[i] = self->counts[i] > 0 ? schema->target : schema->target == 0;
        frame->weights[i] = weights[g_array_index(rows, uint32_t, i)];
        frame->marks[i] = RF_MARK_FAIR;
    }
}

rf_outcome_lesson *rf_outcome_lesson_new(const rf_ledger *ledger, uint32_t number,
                                         const char *learner) {
    const rf_forecast *forecast = rf_forecast_at(ledger->forecasts, number);
    rf_outcome_lesson *self = g_new(rf_outcome_lesson, 1);
    gather(self, forecast, ledger->schema);
    bool is_own = g_str_equal(forecast->learner, learner);
    self->era = (rf_outcome_era){
        .sample = rf_frame_block(self->sample),
        .examples = rf_frame_examples(self->examples),
        .risks = is_own ? self->risks : NULL,
        .hits = is_own && rf_forecast_foresaw(forecast) ? rf_forecast_hits(forecast) : (rf_hits){0},
        .time_ms = forecast->outcome.time_ms,
    };
    double period_days = rf_number_at(ledger->settings, "period_days");
    self->era.examples.counts = self->counts;
    self->era.examples.periods = period_days > 0 ? rf_forecast_days(forecast) / period_days : 0;
    return self;
}

void rf_outcome_lesson_free(rf_outcome_lesson *self) {
    if (!self)
        return;
    rf_frame_free(self->sample);
    rf_frame_free(self->examples);
    g_free(self->risks);
    g_free(self->counts);
    g_free(self);
}
