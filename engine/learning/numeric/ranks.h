/* Where a value stands among values that are sorted and hold no NAN. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* How many are below the value, or also equal to it. */
static inline size_t rf_count_below(const double *sorted, size_t count, double value,
                                    bool or_equal) {
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (sorted[middle] < value || (or_equal && sorted[middle] == value))
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}
