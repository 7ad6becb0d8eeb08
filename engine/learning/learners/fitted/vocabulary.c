#include "engine/learning/learners/fitted/vocabulary.h"

#include <math.h>

#include "engine/learning/numeric/sort.h"

rf_vocabulary *rf_vocabulary_new(const double *cells, size_t rows) {
    size_t bound = 0;
    for (size_t r = 0; r < rows; r++)
        if (cells[r] >= (double)bound)
            bound = (size_t)cells[r] + 1;
    /* Counted downwards, so that the most frequent value sorts first. */
    g_autofree double *tallies = g_new0(double, bound + 1);
    size_t count = 0;
    for (size_t r = 0; r < rows; r++)
        if (!isnan(cells[r]))
            count += tallies[(size_t)cells[r]]-- == 0;
    rf_vocabulary *self = g_new(rf_vocabulary, 1);
    *self = (rf_vocabulary){count, g_new(uint32_t, bound + 1), g_new(uint32_t, bound + 1),
                            g_new(uint32_t, bound + 1), bound};
    rf_argsort(tallies, bound, self->values);
    for (size_t i = 0; i < bound; i++) {
        self->rows[i] = (uint32_t)-tallies[self->values[i]];
        self->numbers[self->values[i]] = MIN(i, count);
    }
    return self;
}

void rf_vocabulary_free(rf_vocabulary *self) {
    if (!self)
        return;
    g_free(self->values);
    g_free(self->rows);
    g_free(self->numbers);
    g_free(self);
}

void rf_vocabulary_freeze(const rf_vocabulary *self, rf_writer *out) {
    rf_write_count(out, self->count);
    RF_WRITE_ARRAY(out, self->values, self->count);
}

rf_vocabulary *rf_vocabulary_thaw(const rf_names *known, rf_reader *in) {
    rf_vocabulary *self = g_new0(rf_vocabulary, 1);
    self->count = rf_read_count(in, sizeof *self->values);
    self->values = rf_read_copy(in, self->count, sizeof *self->values);
    self->bound = rf_names_count(known);
    self->numbers = g_new(uint32_t, self->bound);
    for (size_t cell = 0; cell < self->bound; cell++)
        self->numbers[cell] = self->count;
    for (size_t i = 0; i < self->count && !in->failed; i++) {
        in->failed = self->values[i] >= self->bound;
        if (!in->failed)
            self->numbers[self->values[i]] = i;
    }
    return self;
}
