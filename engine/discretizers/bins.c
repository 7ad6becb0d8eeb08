#include "engine/discretizers/bins.h"

#include <float.h>
#include <math.h>

rf_bins *rf_bins_new(const double *cuts, size_t count) {
    rf_bins *self = g_new0(rf_bins, 1);
    self->cuts = g_new(double, count + 1);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || cuts[i] > cuts[i - 1])
            self->cuts[self->cut_count++] = cuts[i];
    self->cuts[self->cut_count] = INFINITY;
    self->count = self->cut_count + 1;
    return self;
}

void rf_bins_free(rf_bins *self) {
    if (!self)
        return;
    g_free(self->cuts);
    g_free(self->bin_of_span);
    g_strfreev(self->names);
    g_free(self);
}

/* A binary search whose steps depend on the number of cuts alone, so no branch is mispredicted. */
static size_t span_of(const rf_bins *self, double value) {
    size_t first = 0;
    for (size_t left = self->cut_count + 1; left > 1; left -= left / 2)
        first += (size_t)(self->cuts[first + left / 2 - 1] < value) * (left / 2);
    return first;
}

void rf_bins_apply(const rf_bins *self, const double *values, size_t count, double *numbers) {
    for (size_t i = 0; i < count; i++) {
        size_t span = span_of(self, values[i]);
        double number = self->bin_of_span ? self->bin_of_span[span] : (double)(int64_t)span;
        numbers[i] = isnan(values[i]) ? NAN : number;
    }
}

/* The fewest digits, from 6 on, that leave a cut much nearer to itself than to its neighbours. */
char *rf_bins_cut_text(const rf_bins *self, size_t cut) {
    double value = self->cuts[cut];
    double below = cut ? self->cuts[cut - 1] : -INFINITY;
    double slack = fmin(fmin(value - below, self->cuts[cut + 1] - value) / 1000, 0.001);
    char format[16];
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (int digits = 6; digits <= DBL_DECIMAL_DIG; digits++) {
        g_snprintf(format, sizeof format, "%%.%dg", digits);
        g_ascii_formatd(text, sizeof text, format, value);
        if (fabs(g_ascii_strtod(text, NULL) - value) <= slack)
            break;
    }
    return g_strdup(text);
}

char **rf_bins_names(const rf_bins *self) {
    if (self->names)
        return g_strdupv(self->names);
    char **names = g_new0(char *, self->count + 1);
    char *low = g_strdup("-inf");
    for (size_t i = 0; i < self->cut_count; i++) {
        char *high = rf_bins_cut_text(self, i);
        names[i] = g_strdup_printf("(%s..%s]", low, high);
        g_free(low);
        low = high;
    }
    names[self->cut_count] = g_strdup_printf("(%s..inf)", low);
    g_free(low);
    return names;
}
