#include "engine/learning/numeric/minimize.h"

#include <glib.h>
#include <math.h>

#include "engine/learning/numeric/matrix.h"

enum { MEMORY = 10, PATIENCE = 3 };

/* The latest steps, and the change in the gradient that came with each, in a ring. */
typedef struct {
    size_t size, count;
    double *steps, *changes;
    double curvatures[MEMORY]; /* step · change */
} history;

/* The gradient times the estimate of the inverse Hessian, by the two-loop recursion. */
static void find_ascent(const history *past, const double *gradient, double *ascent) {
    size_t size = past->size;
    size_t oldest = past->count - MIN(past->count, MEMORY);
    double amounts[MEMORY] = {0};
    memcpy(ascent, gradient, size * sizeof *ascent);
    for (size_t i = past->count; i > oldest; i--) {
        size_t at = (i - 1) % MEMORY;
        amounts[at] = rf_dot(past->steps + at * size, ascent, size) / past->curvatures[at];
        rf_add_scaled(ascent, -amounts[at], past->changes + at * size, size);
    }
    double scale = 1 / sqrt(rf_dot(gradient, gradient, size) + DBL_MIN);
    if (past->count) {
        size_t at = (past->count - 1) % MEMORY;
        const double *change = past->changes + at * size;
        scale = past->curvatures[at] / rf_dot(change, change, size);
    }
    for (size_t i = 0; i < size; i++)
        ascent[i] *= scale;
    for (size_t i = oldest; i < past->count; i++) {
        size_t at = i % MEMORY;
        double back = rf_dot(past->changes + at * size, ascent, size) / past->curvatures[at];
        rf_add_scaled(ascent, amounts[at] - back, past->steps + at * size, size);
    }
}

/* A step along which the function did not curve upwards would spoil the estimate. */
static void remember(history *past, const double *point, const double *next_point,
                     const double *gradient, const double *next_gradient) {
    double curvature = 0;
    for (size_t i = 0; i < past->size; i++)
        curvature += (next_point[i] - point[i]) * (next_gradient[i] - gradient[i]);
    if (!(curvature > 1e-100))
        return;
    size_t at = past->count++ % MEMORY;
    past->curvatures[at] = curvature;
    for (size_t i = 0; i < past->size; i++) {
        past->steps[at * past->size + i] = next_point[i] - point[i];
        past->changes[at * past->size + i] = next_gradient[i] - gradient[i];
    }
}

void rf_minimize(const rf_objective *objective, double *point, size_t budget, double tolerance) {
    size_t size = objective->size;
    g_autofree double *room = g_new(double, (2 * MEMORY + 4) * size);
    double *gradient = room;
    double *next_gradient = room + size;
    double *next_point = room + 2 * size;
    double *ascent = room + 3 * size;
    history past = {size, 0, room + 4 * size, room + (4 + MEMORY) * size, {0}};
    double value = objective->evaluate(objective->context, point, gradient);
    find_ascent(&past, gradient, ascent);
    double length = 1;
    for (size_t spent = 1, idle = 0; spent < budget && idle < PATIENCE; spent++) {
        memcpy(next_point, point, size * sizeof *point);
        rf_add_scaled(next_point, -length, ascent, size);
        double next_value = objective->evaluate(objective->context, next_point, next_gradient);
        /* Armijo's rule: a step must gain a part of what its slope promised. */
        if (!(next_value <= value - 1e-4 * length * rf_dot(gradient, ascent, size))) {
            length /= 3;
            idle += length < 1e-4;
            continue;
        }
        idle = value - next_value <= tolerance * fabs(value) ? idle + 1 : 0;
        remember(&past, point, next_point, gradient, next_gradient);
        memcpy(point, next_point, size * sizeof *point);
        memcpy(gradient, next_gradient, size * sizeof *gradient);
        value = next_value;
        find_ascent(&past, gradient, ascent);
        length = 1;
    }
}
