#include "engine/learning/learners/probit/tier.h"

static void drop_beliefs(rf_tier *self) {
    for (size_t k = 0; k < RF_MAX_CLASSES; k++)
        g_clear_pointer(&self->beliefs[k], rf_posterior_free);
}

void rf_tier_clear(rf_tier *self) {
    drop_beliefs(self);
    rf_reservoir_clear(&self->examples);
}

bool rf_tier_outgrew_fit(const rf_tier *self) {
    uint64_t allowed = self->fitted < 256 ? self->fitted / 4 : self->fitted;
    return self->examples.offered > self->fitted + allowed;
}

static void fit_classes(rf_tier *self, const rf_fitting *fitting, size_t first, size_t end) {
    rf_lesson lesson = {.map = fitting->map, .examples = rf_frame_examples(self->examples.kept)};
    size_t cells = lesson.examples.block.rows * rf_features_width(fitting->map);
    g_autofree double *features = g_new(double, cells + 1);
    rf_features_compute(fitting->map, &lesson.examples.block, features);
    lesson.features = features;
    for (size_t i = first; i < end; i++) {
        rf_prior others;
        lesson.class = fitting->classes[i];
        lesson.stance = fitting->doubtful ? RF_STANCE_DOUBTFUL : RF_STANCE_USUAL;
        lesson.stance = i ? RF_STANCE_NEUTRAL : lesson.stance;
        lesson.reference = fitting->reference ? fitting->reference->beliefs[lesson.class] : NULL;
        self->beliefs[lesson.class] = rf_lesson_fit(&lesson, i ? &others : &self->prior);
    }
}

void rf_tier_fit(rf_tier *self, const rf_fitting *fitting) {
    drop_beliefs(self);
    fit_classes(self, fitting, 0, fitting->class_count);
    self->fitted = self->examples.offered;
}

void rf_tier_add_class(rf_tier *self, const rf_fitting *fitting, size_t place) {
    fit_classes(self, fitting, place, place + 1);
}

void rf_tier_update(rf_tier *self, const rf_fitting *fitting, const rf_examples *examples,
                    size_t row) {
    double *features = g_newa(double, rf_features_width(fitting->map));
    rf_block block = rf_block_slice(&examples->block, row, 1);
    rf_features_compute(fitting->map, &block, features);
    for (size_t i = 0; i < fitting->class_count; i++)
        rf_posterior_update(self->beliefs[fitting->classes[i]], features,
                            examples->classes[row] == fitting->classes[i],
                            examples->weights ? examples->weights[row] : 1);
}

void rf_tier_save(const rf_tier *self, const rf_fitting *fitting, rf_writer *out) {
    rf_reservoir_save(&self->examples, out);
    RF_WRITE(out, self->fitted);
    rf_write_count(out, self->prior);
    for (size_t i = 0; i < fitting->class_count; i++)
        rf_posterior_save(self->beliefs[fitting->classes[i]], out);
}

void rf_tier_load(rf_tier *self, const rf_fitting *fitting, rf_reader *in) {
    rf_reservoir_load(&self->examples, in);
    RF_READ(in, self->fitted);
    self->prior = rf_read_count(in, 0) % RF_PRIOR_COUNT;
    drop_beliefs(self);
    for (size_t i = 0; i < fitting->class_count; i++)
        self->beliefs[fitting->classes[i]] = rf_posterior_load(rf_features_width(fitting->map), in);
}
