#include "engine/project/operations/held_put.h"

#include "engine/learning/codecs/packed_cells.h"
#include "engine/project/ledger/codecs.h"
#include "proto/request.h"

static void write_series(rf_writer *out, const char *name, const rf_series *series, size_t rows) {
    rf_write_text(out, rf_text_of(name));
    rf_write_count(out, series->words != NULL);
    if (series->words)
        rf_write_names(out, series->words, NULL);
    rf_write_packed(out, series->values, rows);
}

GBytes *rf_held_put_bytes(rf_put_terms terms, const rf_batch *batch) {
    rf_writer *out = g_string_new(NULL);
    RF_WRITE(out, terms);
    rf_write_count(out, batch->rows);
    rf_write_count(out, batch->ids != NULL);
    for (size_t r = 0; batch->ids && r < batch->rows; r++)
        rf_write_text(out, batch->ids[r]);
    rf_write_count(out, batch->column_count);
    for (size_t c = 0; c < batch->column_count; c++)
        write_series(out, batch->columns[c].name, &batch->columns[c], batch->rows);
    for (rf_detail note = 0; note < RF_DETAIL_COUNT; note++)
        if (batch->details[note].values)
            write_series(out, RF_DETAIL_NAMES[note], &batch->details[note], batch->rows);
    return g_string_free_to_bytes(out);
}

static void *keep(rf_held_put *self, void *memory) {
    g_ptr_array_add(self->memory, memory);
    return memory;
}

static rf_series read_series(rf_held_put *self, rf_reader *in) {
    rf_series series = {.name = keep(self, rf_read_string(in))};
    if (rf_read_count(in, 0)) {
        rf_names *words = rf_names_new();
        g_ptr_array_add(self->word_lists, words);
        rf_read_names(in, words);
        series.words = words;
    }
    double *values = keep(self, g_new(double, self->batch.rows + 1));
    rf_read_packed(in, values, self->batch.rows);
    series.values = values;
    return series;
}

rf_held_put *rf_held_put_new(GBytes *bytes) {
    rf_held_put *self = g_new(rf_held_put, 1);
    *self =
        (rf_held_put){.bytes = g_bytes_ref(bytes),
                      .memory = g_ptr_array_new_with_free_func(g_free),
                      .word_lists = g_ptr_array_new_with_free_func((GDestroyNotify)rf_names_free)};
    rf_batch *batch = &self->batch;
    rf_reader in = {g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), false};
    RF_READ(&in, self->terms);
    batch->rows = rf_read_count(&in, 1);
    rf_text *ids = rf_read_count(&in, 0) ? keep(self, g_new(rf_text, batch->rows + 1)) : NULL;
    for (size_t r = 0; ids && r < batch->rows; r++)
        ids[r] = rf_read_text(&in);
    batch->ids = ids;
    batch->column_count = rf_read_count(&in, 1);
    rf_series *columns = keep(self, g_new(rf_series, batch->column_count + 1));
    for (size_t c = 0; c < batch->column_count; c++)
        columns[c] = read_series(self, &in);
    batch->columns = columns;
    while (in.left > 0 && !in.failed) {
        rf_series series = read_series(self, &in);
        for (rf_detail note = 0; note < RF_DETAIL_COUNT; note++)
            if (g_str_equal(RF_DETAIL_NAMES[note], series.name))
                batch->details[note] = series;
    }
    return self;
}

void rf_held_put_free(rf_held_put *self) {
    if (!self)
        return;
    g_bytes_unref(self->bytes);
    g_ptr_array_unref(self->memory);
    g_ptr_array_unref(self->word_lists);
    g_free(self);
}
