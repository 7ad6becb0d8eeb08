/* Herbster and Warmuth's fixed share: Bayes's rule over shares that may jump at any label. */
#include "engine/learning/evaluation/drift.h"

#include <stddef.h>

static const double SHARES[RF_DRIFT_SHARES] = {0.002, 0.03, 0.1, 0.25, 0.5, 0.75, 0.9, 0.97, 0.998};

/* The chances, at each label, of a jump to any of those, and of one back to the usual share. */
static const double JUMP = 0.003, RETURN = 0.01;

double rf_drift_follow(rf_drift *self, double usual_share, bool in_class) {
    double share = usual_share;
    for (size_t s = 0; s < RF_DRIFT_SHARES; s++) {
        self->chances[s] = self->chances[s] * (1 - JUMP - RETURN) + JUMP / RF_DRIFT_SHARES;
        share += self->chances[s] * (SHARES[s] - usual_share);
    }
    double scale = 1 / (in_class ? share : 1 - share);
    for (size_t s = 0; s < RF_DRIFT_SHARES; s++)
        self->chances[s] *= scale * (in_class ? SHARES[s] : 1 - SHARES[s]);
    return share;
}
