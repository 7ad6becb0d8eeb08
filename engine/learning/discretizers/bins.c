#include "engine/learning/discretizers/bins.h"

#include <float.h>
#include <math.h>

enum { SEARCHES_AT_ONCE = 128 };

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

void rf_bins_save(const rf_bins *self, rf_writer *out) {
    rf_write_count(out, self->cut_count);
    RF_WRITE_ARRAY(out, self->cuts, self->cut_count);
}

rf_bins *rf_bins_load(rf_reader *in) {
    size_t count = rf_read_count(in, sizeof(double));
    g_autofree double *cuts = rf_read_copy(in, count, sizeof(double));
    for (size_t i = 0; i < count; i++)
        in->failed |= isnan(cuts[i]) || (i > 0 && cuts[i] <= cuts[i - 1]);
    return rf_bins_new(cuts, in->failed ? 0 : count);
}

/* Binary searches whose steps depend on the number of cuts alone. No branch is mispredicted, and
 * those of different values go side by side. */
static void find_spans(const rf_bins *self, const double *values, size_t count, uint32_t *spans) {
    memset(spans, 0, count * sizeof *spans);
    for (uint32_t left = self->cut_count + 1; left > 1; left -= left / 2) {
        const double *middles = self->cuts + left / 2 - 1;
        for (size_t i = 0; i < count; i++)
            spans[i] += (middles[spans[i]] < values[i]) * (left / 2);
    }
}

void rf_bins_apply(const rf_bins *self, const double *values, size_t count, double *numbers) {
    uint32_t spans[SEARCHES_AT_ONCE];
    for (size_t first = 0; first < count; first += SEARCHES_AT_ONCE) {
        size_t length = MIN(count - first, SEARCHES_AT_ONCE);
        find_spans(self, values + first, length, spans);
        for (size_t i = 0; i < length; i++) {
            double number = self->bin_of_span ? self->bin_of_span[spans[i]] : spans[i];
            numbers[first + i] = isnan(values[first + i]) ? NAN : number;
        }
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
