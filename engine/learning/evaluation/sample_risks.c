#include "engine/learning/evaluation/sample_risks.h"

#include "engine/learning/numeric/random.h"
#include "engine/learning/numeric/statistics.h"

enum {
    SAMPLE_ROWS = 256,
    SPAN_LABELS = 50,
    PICKS_STREAM = 0x6f75746c,
};

static void drop_mark(rf_sample_risks *self) {
    self->looked_at = UINT64_MAX;
    self->marked_at = 0;
    for (size_t r = 0; r < SAMPLE_ROWS; r++)
        self->marked[r] = NAN;
}

void rf_sample_risks_reset(rf_sample_risks *self) {
    drop_mark(self);
    self->mean_risk = self->movement = NAN;
    self->span = 0;
}

rf_sample_risks rf_sample_risks_make(const rf_schema *schema) {
    rf_sample_risks self = {.schema = schema,
                            .sample = rf_frame_new(schema->column_count),
                            .marked = g_new(double, SAMPLE_ROWS)};
    rf_sample_risks_reset(&self);
    return self;
}

void rf_sample_risks_clear(rf_sample_risks *self) {
    rf_frame_free(self->sample);
    g_free(self->marked);
}

void rf_sample_risks_see(rf_sample_risks *self, const rf_block *sample) {
    uint32_t picks[SAMPLE_ROWS];
    size_t count = MIN(sample->rows, SAMPLE_ROWS);
    rf_random_sample(&(rf_random){0, PICKS_STREAM, 0}, sample->rows, count, picks);
    rf_frame_resize(self->sample, 0);
    rf_frame_append(self->sample, &(rf_examples){.block = *sample}, picks, count);
    drop_mark(self);
}

static double share_reordered(const double *before, const double *after, size_t count) {
    size_t reordered = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            reordered += ((before[i] > before[j]) != (after[i] > after[j])) |
                         ((before[i] < before[j]) != (after[i] < after[j]));
    return 2.0 * reordered / count / (count - 1.0);
}

/* A look costs as much as testing SAMPLE_ROWS rows, so looks grow rare as the model settles. */
static bool is_fresh(const rf_sample_risks *self, uint64_t labels, uint64_t allowed) {
    return self->looked_at != UINT64_MAX && labels + self->unseen <= self->looked_at + allowed;
}

static rf_answers *look(const rf_sample_risks *self, rf_learner *learner) {
    rf_block block = rf_frame_block(self->sample);
    rf_answers *answers = rf_answers_new(self->schema->class_count, block.rows);
    rf_learner_predict(learner, &block, answers);
    return answers;
}

double rf_sample_risks_mean(const rf_sample_risks *self, rf_learner *learner, uint64_t labels) {
    if (labels == 0 || is_fresh(self, labels, 1 + labels / 32))
        return self->mean_risk;
    g_autoptr(rf_answers) answers = look(self, learner);
    return rf_mean(answers->chances + self->schema->target * answers->stride, self->sample->rows);
}

void rf_sample_risks_refresh(rf_sample_risks *self, rf_learner *learner, uint64_t labels,
                             bool needs_mean) {
    if (is_fresh(self, labels, needs_mean ? labels / 32 : MAX(labels / 3, (uint64_t)SPAN_LABELS)))
        return;
    rf_block block = rf_frame_block(self->sample);
    g_autoptr(rf_answers) answers = look(self, learner);
    const double *risks = answers->chances + self->schema->target * answers->stride;
    self->mean_risk = rf_mean(risks, block.rows);
    self->looked_at = labels;
    self->unseen = 0;

    bool is_marked = !isnan(self->marked[0]);
    if (is_marked && labels < self->marked_at + SPAN_LABELS)
        return;
    if (is_marked) {
        self->movement = share_reordered(self->marked, risks, block.rows);
        self->span = labels - self->marked_at;
    }
    memcpy(self->marked, risks, block.rows * sizeof *risks);
    self->marked_at = labels;
}

void rf_sample_risks_save(const rf_sample_risks *self, rf_writer *out) {
    rf_frame_save(self->sample, out);
    RF_WRITE(out, self->mean_risk);
    RF_WRITE(out, self->movement);
    RF_WRITE(out, self->span);
    RF_WRITE(out, self->looked_at);
    RF_WRITE(out, self->unseen);
    RF_WRITE(out, self->marked_at);
    RF_WRITE_ARRAY(out, self->marked, SAMPLE_ROWS);
}

void rf_sample_risks_load(rf_sample_risks *self, rf_reader *in) {
    rf_frame_load(self->sample, in);
    if (self->sample->rows > SAMPLE_ROWS)
        in->failed = true;
    RF_READ(in, self->mean_risk);
    RF_READ(in, self->movement);
    RF_READ(in, self->span);
    RF_READ(in, self->looked_at);
    RF_READ(in, self->unseen);
    RF_READ(in, self->marked_at);
    RF_READ_ARRAY(in, self->marked, SAMPLE_ROWS);
}
