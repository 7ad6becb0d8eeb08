/* Estimates with 95% intervals. */
#pragma once

#include <stddef.h>

typedef struct {
    double value, low, high;
} rf_estimate;

/* The t that Student's variable exceeds in size with a chance of 5%, to three digits. */
double rf_student_95(size_t freedom);

/* The mean of those values that are not NAN. The interval is NAN unless there are two. */
rf_estimate rf_estimate_mean(const double *values, size_t count);
