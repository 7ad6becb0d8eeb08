/* Line charts made of characters. */
#pragma once

#include <stddef.h>

/* A borrowed view. `x` rises, and a NAN in `y` leaves a gap. */
typedef struct {
    const char *name;
    const double *x, *y;
    size_t count;
} rf_text_line;

/* To stdout, with a legend. Where lines meet, the earlier one shows. */
void rf_print_text_plot(const char *x_name, const rf_text_line *lines, size_t count);
