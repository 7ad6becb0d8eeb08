#include "engine/learning/learners/wild_cells.h"

#include <math.h>

enum {
    FEW_CELLS = 3,
    ENOUGH_CELLS = 16,
    MOST_WILD = 32, /* after so many, it is the column's scale that has changed */
};

/* A wild cell is so many times the next greatest. */
static double wild_ratio(const rf_reach *self) {
    return self->met < FEW_CELLS ? INFINITY : self->met < ENOUGH_CELLS ? 1e7 : 1e3;
}

double rf_reach_calm(const rf_reach *self) {
    return self->met < ENOUGH_CELLS ? 0 : self->second;
}

rf_wildness rf_reach_meet(rf_reach *self, double magnitude) {
    if (magnitude > wild_ratio(self) * self->greatest && self->wild < MOST_WILD) {
        self->wild++;
        return RF_THIS_IS_WILD;
    }
    self->met++;
    self->second = fmax(self->second, fmin(magnitude, self->greatest));
    self->greatest = fmax(self->greatest, magnitude);
    if (self->met > ENOUGH_CELLS || !(self->greatest > wild_ratio(self) * self->second))
        return RF_NOT_WILD;
    self->greatest = self->second;
    return RF_SOME_WAS_WILD;
}
