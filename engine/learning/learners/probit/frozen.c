/* `probit` in a model file: the features, and the weights that give the answers. */
#include "engine/learning/learners/probit/model.h"

typedef enum { NO_TIER, LOCAL_TIER, REFERENCE_TIER, TIER_CHOICES } tier_choice;

void rf_probit_freeze(const void *state, rf_writer *out) {
    const rf_probit *self = state;
    const rf_tier *tier = rf_probit_answering(self);
    rf_write_count(out, !tier ? NO_TIER : tier == &self->local ? LOCAL_TIER : REFERENCE_TIER);
    if (!tier)
        return;
    rf_write_count(out, tier->examples.offered);
    rf_write_count(out, tier->prior);
    rf_write_count(out, self->doubtful);
    RF_WRITE(out, self->threshold);
    for (size_t k = 0; k < self->schema->class_count; k++)
        rf_write_count(out, self->seen[k]);
    rf_features_freeze(self->map, out);
    for (size_t i = 0; i < self->class_count; i++)
        rf_posterior_freeze(tier->beliefs[self->classes[i]], out);
}

void rf_probit_thaw(void *state, rf_reader *in) {
    rf_probit *self = state;
    tier_choice choice = rf_read_below(in, TIER_CHOICES);
    if (choice == NO_TIER)
        return;
    rf_tier *tier = choice == LOCAL_TIER ? &self->local : &self->reference;
    tier->examples.offered = rf_read_count(in, 0);
    tier->prior = rf_read_below(in, RF_PRIOR_COUNT);
    self->doubtful = rf_read_below(in, 2);
    rf_read_finite(in, &self->threshold, 1);
    for (size_t k = 0; k < self->schema->class_count; k++)
        self->seen[k] = rf_read_below(in, 2);
    rf_probit_list_classes(self);
    rf_features_free(self->map);
    self->map = rf_features_thaw(self->schema, in);
    self->has_basis = true;
    for (size_t i = 0; i < self->class_count && !in->failed; i++) {
        rf_posterior_free(tier->beliefs[self->classes[i]]);
        tier->beliefs[self->classes[i]] = rf_posterior_thaw(rf_features_width(self->map), in);
    }
    in->failed |= rf_probit_answering(self) != tier;
}

size_t rf_probit_rows_held(const void *state) {
    return rf_features_landmark_count(((const rf_probit *)state)->map);
}
