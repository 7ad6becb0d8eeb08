#include "engine/learning/learners/value_counts.h"

#include "engine/learning/codecs/packed_cells.h"

void rf_value_counts_clear(rf_value_counts *self) {
    g_free(self->weights);
    *self = (rf_value_counts){0};
}

void rf_value_counts_grow(rf_value_counts *self, size_t class_count, size_t value_count) {
    if (class_count > self->class_count || value_count > self->room) {
        size_t room = value_count > self->room ? MAX(value_count, 2 * self->room) : self->room;
        double *weights = g_new0(double, (room + 1) * (class_count + 1));
        for (size_t line = 0; self->weights && line <= self->value_count; line++) {
            const double *from = self->weights + line * (self->class_count + 1);
            double *to = weights + line * (class_count + 1);
            memcpy(to, from, self->class_count * sizeof *to);
            to[class_count] = from[self->class_count];
        }
        g_free(self->weights);
        self->weights = weights;
        self->room = room;
        self->class_count = class_count;
    }
    self->value_count = MAX(self->value_count, value_count);
}

static size_t weight_count(const rf_value_counts *self) {
    return self->class_count ? (self->value_count + 1) * (self->class_count + 1) : 0;
}

void rf_value_counts_save(const rf_value_counts *self, rf_writer *out) {
    rf_write_count(out, self->distinct);
    rf_write_count(out, self->rows);
    rf_write_count(out, self->value_count);
    rf_write_packed(out, self->weights, weight_count(self));
}

void rf_value_counts_load(rf_value_counts *self, size_t class_count, size_t most_values,
                          rf_reader *in) {
    self->distinct = rf_read_below(in, most_values + 1);
    self->rows = rf_read_count(in, 0);
    size_t value_count = rf_read_count(in, class_count + 1);
    in->failed |= value_count > most_values || (value_count && !class_count);
    rf_value_counts_grow(self, class_count, in->failed ? 0 : value_count);
    rf_read_packed(in, self->weights, weight_count(self));
    for (size_t i = 0; i < weight_count(self); i++)
        in->failed |= !(self->weights[i] >= 0 && isfinite(self->weights[i]));
}
