#include "engine/learning/folds/study.h"

#include "engine/learning/folds/cleansing.h"
#include "engine/learning/numeric/statistics.h"

static bool is_heavy_enough(const rf_study *self, size_t row) {
    double weight = self->rows.weights ? self->rows.weights[row] : 1;
    return weight > 0 && weight >= self->min_weight;
}

bool rf_study_check(const rf_study *self, GError **error) {
    if (!self->rows.block.rows)
        return rf_fail(error, RF_ERROR_INVALID, "there are no labelled rows");
    if (!self->schema->column_count)
        return rf_fail(error, RF_ERROR_INVALID, "there are no measures to learn from");
    rf_class seen = RF_NO_CLASS;
    bool dropped = false;
    for (size_t r = 0; r < self->rows.block.rows; r++) {
        if (!is_heavy_enough(self, r))
            dropped = true;
        else if (seen == RF_NO_CLASS)
            seen = self->rows.classes[r];
        else if (seen != self->rows.classes[r])
            return true;
    }
    if (seen == RF_NO_CLASS)
        return rf_fail(error, RF_ERROR_INVALID, "no row has enough weight to train on");
    return rf_fail(error, RF_ERROR_INVALID,
                   "every row%s is \"%s\": one class leaves nothing to learn",
                   dropped ? " with enough weight" : "", rf_names_get(self->schema->classes, seen));
}

bool rf_study_check_learners(const rf_study *self, const char *const *learners, GError **error) {
    for (const char *const *name = learners; *name; name++) {
        if (g_strv_contains(name + 1, *name))
            return rf_fail(error, RF_ERROR_INVALID, "the learner %s is named twice", *name);
        g_autoptr(rf_learner) learner = rf_learner_new(*name, self->schema, &self->options, error);
        if (!learner)
            return false;
    }
    return true;
}

rf_examples rf_plain_examples(const rf_frame *frame) {
    rf_examples examples = {rf_frame_block(frame), .classes = frame->classes};
    for (size_t r = 0; r < frame->rows && !examples.weights; r++)
        if (frame->weights[r] != 1)
            examples.weights = frame->weights;
    return examples;
}

static void rescale(double *weights, size_t count) {
    /* Dividing by the greatest first keeps the sum finite, and makes equal weights exactly 1. */
    double greatest = 0;
    for (size_t r = 0; r < count; r++)
        greatest = MAX(greatest, weights[r]);
    for (size_t r = 0; r < count; r++)
        weights[r] /= greatest;
    double mean = rf_mean(weights, count);
    for (size_t r = 0; r < count; r++)
        weights[r] /= mean;
}

rf_examples rf_study_training(const rf_study *self, const uint32_t *picks, size_t count,
                              rf_frame *frame) {
    g_autofree uint32_t *kept = g_new(uint32_t, count + 1);
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        kept[kept_count] = picks ? picks[i] : i;
        kept_count += is_heavy_enough(self, kept[kept_count]);
    }
    if (self->cleanses)
        kept_count = rf_cleanse(&self->rows, self->schema->column_count, kept, kept_count);
    rf_frame_resize(frame, 0);
    rf_frame_append(frame, &self->rows, kept, kept_count);
    if (self->rescales)
        rescale(frame->weights, frame->rows);
    return rf_plain_examples(frame);
}
