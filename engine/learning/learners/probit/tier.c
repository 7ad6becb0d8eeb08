#include "engine/learning/learners/probit/tier.h"

/* With more classes than this, each learns only some of the rows of the others. */
enum { FEW_CLASSES = 16 };

static const double DRIFT_ODDS = 1.25, DRIFT_Z = 3;

static void drop_beliefs(rf_tier *self) {
    for (size_t k = 0; k < RF_MAX_CLASSES; k++)
        g_clear_pointer(&self->beliefs[k], rf_posterior_free);
}

void rf_tier_clear(rf_tier *self) {
    drop_beliefs(self);
    rf_reservoir_clear(&self->examples);
}

size_t rf_tier_offer(rf_tier *self, const rf_examples *examples, size_t row) {
    self->counts[examples->classes[row]]++;
    return rf_reservoir_offer(&self->examples, examples, row);
}

void rf_tier_empty(rf_tier *self) {
    rf_reservoir_empty(&self->examples);
    memset(self->counts, 0, sizeof self->counts);
}

bool rf_tier_is_settled(const rf_tier *self) {
    return self->fitted > 0 && self->fitted >= self->examples.capacity;
}

bool rf_tier_outgrew_fit(const rf_tier *self) {
    uint64_t allowed = self->fitted < 256 ? self->fitted / 4 : self->fitted;
    return self->examples.offered > self->fitted + allowed && !rf_tier_is_settled(self);
}

bool rf_tier_drifted(const rf_tier *self, rf_class class, double least_change) {
    double fitted = (double)self->fitted, later = (double)self->examples.offered - fitted;
    double then = ((double)self->fitted_counts[class] + 0.5) / (fitted + 1);
    double since = (double)(self->counts[class] - self->fitted_counts[class]) / later;
    double change = (since - then) * self->favour * later / (fitted + self->favour * later);
    if (!(fabs(change) > least_change))
        return false;
    double now = then + change, odds = now * (1 - then) / (then * (1 - now));
    double variance = now * (1 - now) * (1 / fitted + 1 / later);
    return MAX(odds, 1 / odds) > DRIFT_ODDS && fabs(since - then) > DRIFT_Z * sqrt(variance);
}

static double rows_per_kept(const rf_tier *self) {
    return (double)MAX(self->examples.offered, 1U) / (double)MAX(self->examples.kept->rows, 1U);
}

/* The target, which is first, learns every row. */
static size_t rest_step(const rf_fitting *fitting, size_t place) {
    return place ? MAX(fitting->class_count / FEW_CLASSES, 1U) : 1;
}

static void fit_classes(rf_tier *self, const rf_fitting *fitting, size_t first, size_t end) {
    rf_class_task task = {.map = fitting->map, .examples = rf_frame_examples(self->examples.kept)};
    size_t cells = task.examples.block.rows * rf_features_width(fitting->map);
    g_autofree double *features = g_new(double, cells + 1);
    rf_features_compute(fitting->map, &task.examples.block, features);
    task.features = features;
    for (size_t i = first; i < end; i++) {
        rf_prior others;
        task.class = fitting->classes[i];
        task.stance = fitting->doubtful ? RF_STANCE_DOUBTFUL : RF_STANCE_USUAL;
        task.stance = i ? RF_STANCE_NEUTRAL : task.stance;
        task.reference = fitting->reference ? fitting->reference->beliefs[task.class] : NULL;
        task.rest_step = rest_step(fitting, i);
        self->beliefs[task.class] = rf_fit_class(&task, i ? &others : &self->prior);
        /* The rows kept stand for all that were offered, or the next ones would outweigh them. */
        if (self->examples.offered > task.examples.block.rows)
            rf_posterior_sharpen(self->beliefs[task.class], rows_per_kept(self));
    }
}

void rf_tier_fit(rf_tier *self, const rf_fitting *fitting) {
    drop_beliefs(self);
    fit_classes(self, fitting, 0, fitting->class_count);
    self->fitted = self->examples.offered;
    self->favour = 1;
    memcpy(self->fitted_counts, self->counts, sizeof self->counts);
}

void rf_tier_favour_next(rf_tier *self) {
    self->favour = rows_per_kept(self);
    for (size_t k = 0; k < RF_MAX_CLASSES; k++)
        if (self->beliefs[k])
            rf_posterior_sharpen(self->beliefs[k], 1 / self->favour);
}

void rf_tier_add_class(rf_tier *self, const rf_fitting *fitting, size_t place) {
    fit_classes(self, fitting, place, place + 1);
}

void rf_tier_update(rf_tier *self, const rf_fitting *fitting, const rf_examples *examples,
                    size_t row, double share, size_t draw) {
    double *features = g_newa(double, rf_features_width(fitting->map));
    rf_block block = rf_block_slice(&examples->block, row, 1);
    rf_features_compute(fitting->map, &block, features);
    double weight = share * (examples->weights ? examples->weights[row] : 1);
    for (size_t i = 0; i < fitting->class_count; i++) {
        bool in_class = examples->classes[row] == fitting->classes[i];
        double own_share = rf_share_learned(in_class, draw + i, rest_step(fitting, i));
        if (own_share > 0)
            rf_posterior_update(self->beliefs[fitting->classes[i]], features, in_class,
                                weight * own_share);
    }
}

void rf_tier_save(const rf_tier *self, const rf_fitting *fitting, rf_writer *out) {
    rf_reservoir_save(&self->examples, out);
    RF_WRITE(out, self->fitted);
    RF_WRITE(out, self->favour);
    RF_WRITE(out, self->counts);
    RF_WRITE(out, self->fitted_counts);
    rf_write_count(out, self->prior);
    for (size_t i = 0; i < fitting->class_count; i++)
        rf_posterior_save(self->beliefs[fitting->classes[i]], out);
}

void rf_tier_load(rf_tier *self, const rf_fitting *fitting, rf_reader *in) {
    rf_reservoir_load(&self->examples, in);
    RF_READ(in, self->fitted);
    RF_READ(in, self->favour);
    RF_READ(in, self->counts);
    RF_READ(in, self->fitted_counts);
    self->prior = rf_read_below(in, RF_PRIOR_COUNT);
    drop_beliefs(self);
    for (size_t i = 0; i < fitting->class_count; i++)
        self->beliefs[fitting->classes[i]] = rf_posterior_load(rf_features_width(fitting->map), in);
}
