#include "engine/learning/selection/rollup.h"

#include <float.h>

#include "engine/learning/numeric/elementary.h"

void rf_rollup_add(rf_rollup *self, const rf_assessment *modules, size_t place) {
    double risk = modules->risks[place], size = modules->sizes[place];
    self->count++;
    self->size += fmax(size, 0);
    if (isnan(risk))
        return;
    self->answered++;
    self->expected += rf_expected_defects(risk);
    self->highest = MAX(self->highest, risk);
    self->weight += fmax(size, 1);
    self->weighted_risk += fmax(size, 1) * risk;
    double effort = rf_effort_of(&modules->efforts, size);
    if (isinf(effort))
        return;
    self->effort += effort;
    self->yield += effort * rf_merit_of(RF_BY_DENSITY, &modules->efforts, risk, size);
}

void rf_rollup_merge(rf_rollup *self, const rf_rollup *other) {
    self->count += other->count;
    self->answered += other->answered;
    self->size += other->size;
    self->expected += other->expected;
    self->highest = MAX(self->highest, other->highest);
    self->weight += other->weight;
    self->weighted_risk += other->weighted_risk;
    self->effort += other->effort;
    self->yield += other->yield;
}

double rf_rollup_risk(const rf_rollup *self) {
    return self->answered > 1 ? 1 - rf_exp(-self->expected) : rf_rollup_highest_risk(self);
}

double rf_rollup_mean_risk(const rf_rollup *self) {
    return self->weighted_risk / self->weight;
}

double rf_rollup_highest_risk(const rf_rollup *self) {
    return self->answered ? self->highest : NAN;
}

double rf_rollup_density(const rf_rollup *self) {
    return self->answered ? self->yield / MAX(self->effort, DBL_MIN) : NAN;
}

double rf_rollup_merit(const rf_rollup *self, rf_order order) {
    if (order == RF_BY_DENSITY)
        return rf_rollup_density(self);
    return self->answered ? self->expected : NAN;
}
