/* A learner that has learned the whole of a specimen, with its model and its answers to the rows.
 */
#pragma once

#include "tests/support/specimen.h"

typedef struct {
    rf_learner *learner;
    char *model;
    rf_answers *answers;
    double accuracy;
} rf_taught;

/* It learns the rows before `tested`, and `accuracy` is of the rest. With 0, all rows serve both.
 */
rf_taught *rf_taught_new(const rf_specimen *table, const char *learner, size_t tested);
void rf_taught_free(rf_taught *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_taught, rf_taught_free)

/* Two numeric columns, uniform on [−1, 1), and the class that a rule gives each point. */
rf_specimen *rf_specimen_plane(size_t rows, size_t classes, rf_class (*rule)(double x, double y));
