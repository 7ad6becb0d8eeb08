#include "engine/learning/learners/probit/priors.h"

/* The priors compete on this many labels at most; only the winner learns the rest. */
enum { TRIAL_ROWS = 256 };

#define NEVER (-INFINITY)

static const struct {
    const char *words;
    double constant, bigness; /* the mean weights */
    rf_spread spread;
    double log_odds[RF_STANCE_COUNT]; /* before any label: usual, doubtful, neutral */
} PRIORS[RF_PRIOR_COUNT] = {
    [RF_PRIOR_BIGGER] = {"\"bigger is riskier\"", -1, 1, {1.5, 0.25, 0.7, 3.5, 0}, {0, 0, NEVER}},
    [RF_PRIOR_SMALLER] = {"\"smaller is riskier\"", 0, -1, {3, 0.7, 0.7, 3.5, 0}, {-4, -3, NEVER}},
    [RF_PRIOR_OPEN] = {"\"any measure may matter\"", -1, 0, {3, 2, 5, 4, 3}, {-4, -3, 0}},
    [RF_PRIOR_SHARP] = {"\"the measures decide\"", -1, 0, {20, 20, 60, 60, 60}, {-4, -3, 0}},
    /* Its mean is the reference rows', and its spread is how far this project may differ. */
    [RF_PRIOR_REFERENCE] = {"the reference rows", 0, 0, {1.5, 0.1, 0.4, 2, 0}, {1, -0.5, 1}},
};

const char *rf_prior_words(rf_prior prior) {
    return PRIORS[prior].words;
}

static rf_posterior *start_from(const rf_class_task *self, rf_prior prior) {
    rf_posterior *belief = prior == RF_PRIOR_REFERENCE
                               ? rf_posterior_copy(self->reference)
                               : rf_posterior_new(rf_features_width(self->map));
    belief->mean[RF_CONSTANT_FEATURE] += PRIORS[prior].constant;
    belief->mean[RF_BIGNESS_FEATURE] += PRIORS[prior].bigness;
    rf_features_add_spread(self->map, &PRIORS[prior].spread, belief->covariance);
    return belief;
}

/* Returns the log likelihood of the rows, each predicted before it is learned. */
static double learn_rows(const rf_class_task *self, rf_posterior *belief, size_t first,
                         size_t end) {
    double evidence = 0;
    for (size_t r = first; r < end; r++) {
        bool in_class = self->examples.classes[r] == self->class;
        double weight = self->examples.weights[r];
        double share = rf_share_learned(in_class, r + self->class, self->rest_step);
        if (share == 0)
            continue;
        evidence += MIN(weight, 1) * share *
                    rf_posterior_update(belief, self->features + r * belief->width, in_class,
                                        weight * share);
    }
    return evidence;
}

rf_posterior *rf_fit_class(const rf_class_task *self, rf_prior *chosen) {
    size_t rows = self->examples.block.rows, trial_rows = MIN(rows, TRIAL_ROWS);
    rf_posterior *best = NULL;
    double best_odds = NEVER;
    for (rf_prior prior = 0; prior < RF_PRIOR_COUNT; prior++) {
        double odds = PRIORS[prior].log_odds[self->stance];
        /* Labels can only lower a prior's odds. */
        if (odds <= best_odds || (prior == RF_PRIOR_REFERENCE && !self->reference))
            continue;
        rf_posterior *belief = start_from(self, prior);
        odds += learn_rows(self, belief, 0, trial_rows);
        if (best && !(odds > best_odds)) {
            rf_posterior_free(belief);
            continue;
        }
        rf_posterior_free(best);
        best = belief;
        best_odds = odds;
        *chosen = prior;
    }
    learn_rows(self, best, trial_rows, rows);
    return best;
}
