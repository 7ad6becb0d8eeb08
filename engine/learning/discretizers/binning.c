#include "engine/learning/discretizers/binning.h"

typedef enum { LEFT, NUMBERED, SCALED } treatment;

rf_binning *rf_binning_new(size_t columns) {
    rf_binning *self = g_new(rf_binning, 1);
    *self = (rf_binning){columns, g_new0(rf_bins *, columns), g_new0(double *, columns)};
    return self;
}

static void clear_column(rf_binning *self, size_t column) {
    g_clear_pointer(&self->bins[column], rf_bins_free);
    g_clear_pointer(&self->typical[column], g_free);
}

void rf_binning_free(rf_binning *self) {
    if (!self)
        return;
    for (size_t c = 0; c < self->columns; c++)
        clear_column(self, c);
    g_free(self->bins);
    g_free(self->typical);
    g_free(self);
}

/* The mean on a log scale, which one outlier cannot carry off. An empty bin has its upper cut. */
static double *typical_values(const rf_bins *bins, const double *values, size_t count) {
    g_autofree double *numbers = g_new(double, count + 1);
    g_autofree double *sizes = g_new0(double, bins->count);
    double *typical = g_new0(double, bins->count);
    rf_bins_apply(bins, values, count, numbers);
    for (size_t r = 0; r < count; r++) {
        if (isnan(numbers[r]))
            continue;
        typical[(size_t)numbers[r]] += rf_signed_log(values[r]);
        sizes[(size_t)numbers[r]]++;
    }
    for (size_t b = 0; b < bins->count; b++) {
        double cut = bins->bin_of_span ? NAN : bins->cuts[b];
        double value = sizes[b] ? rf_signed_exp(typical[b] / sizes[b]) : cut;
        typical[b] = isfinite(value) ? value : NAN;
    }
    return typical;
}

void rf_binning_fit(rf_binning *self, size_t column, const rf_discretizer *discretizer,
                    const rf_examples *rows, size_t class_count, bool keeps_scale) {
    rf_observations cells = {rf_block_column(&rows->block, column), rows->block.rows, rows->weights,
                             rows->classes, class_count};
    clear_column(self, column);
    self->bins[column] = rf_discretizer_fit(discretizer, &cells);
    if (keeps_scale)
        self->typical[column] = typical_values(self->bins[column], cells.values, cells.count);
}

rf_block rf_binning_apply(const rf_binning *self, const rf_block *block, rf_frame *frame) {
    rf_frame_resize(frame, 0);
    rf_frame_resize(frame, block->rows);
    for (size_t c = 0; c < self->columns && block->rows; c++) {
        double *cells = rf_frame_column(frame, c);
        if (self->bins[c])
            rf_bins_apply(self->bins[c], rf_block_column(block, c), block->rows, cells);
        else
            memcpy(cells, rf_block_column(block, c), block->rows * sizeof *cells);
        for (size_t r = 0; self->typical[c] && r < block->rows; r++)
            cells[r] = isnan(cells[r]) ? NAN : self->typical[c][(size_t)cells[r]];
    }
    return rf_frame_block(frame);
}

void rf_binning_save(const rf_binning *self, rf_writer *out) {
    for (size_t c = 0; c < self->columns; c++) {
        const rf_bins *bins = self->bins[c];
        rf_write_count(out, !bins ? LEFT : self->typical[c] ? SCALED : NUMBERED);
        if (!bins)
            continue;
        rf_bins_save(bins, out);
        if (self->typical[c])
            RF_WRITE_ARRAY(out, self->typical[c], bins->count);
    }
}

void rf_binning_load(rf_binning *self, const rf_discretizer *discretizer, rf_reader *in) {
    for (size_t c = 0; c < self->columns; c++) {
        size_t saved = rf_read_count(in, 0);
        if (saved == LEFT)
            continue;
        clear_column(self, c);
        g_autoptr(rf_bins) cut = rf_bins_load(in);
        self->bins[c] = discretizer->kind->fixed ? rf_discretizer_fit(discretizer, NULL)
                                                 : g_steal_pointer(&cut);
        if (saved != SCALED)
            continue;
        self->typical[c] = rf_read_copy(in, self->bins[c]->count, sizeof(double));
        for (size_t b = 0; self->typical[c] && b < self->bins[c]->count; b++)
            in->failed |= isinf(self->typical[c][b]) != 0;
    }
}
