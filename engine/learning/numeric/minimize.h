/* Finds a least value of a smooth function, by limited-memory BFGS (Nocedal, 1980). */
#pragma once

#include <stddef.h>

typedef struct {
    /* The value at a point. It also fills the gradient. */
    double (*evaluate)(void *context, const double *point, double *gradient);
    void *context;
    size_t size; /* of a point */
} rf_objective;

/* Moves `point` downhill, until it has evaluated the function `budget` times, or several steps in
 * a row have each gained less than `tolerance` of the value. */
void rf_minimize(const rf_objective *objective, double *point, size_t budget, double tolerance);
