#include "clients/connection/put_buffer.h"

#include "engine/learning/table/frame.h"

enum { FULL_BYTES = 2 << 20, ROW_OVERHEAD_BYTES = 16 };

struct rf_put_buffer {
    rf_feeder *feeder;
    size_t column_count;
    rf_frame *cells; /* the columns, and then the notes */
    rf_series *series;
    rf_names *words[RF_NOTE_COUNT]; /* of the notes whose words last only for one block */
    rf_names *ids;
    size_t bytes;
};

static void empty(rf_put_buffer *self) {
    for (rf_note note = 0; note < RF_NOTE_COUNT; note++) {
        g_clear_pointer(&self->words[note], rf_names_free);
        self->series[self->column_count + note] = (rf_series){0};
    }
    g_clear_pointer(&self->ids, rf_names_free);
    rf_frame_resize(self->cells, 0);
    self->bytes = 0;
}

rf_put_buffer *rf_put_buffer_new(rf_feeder *feeder, size_t column_count) {
    rf_put_buffer *self = g_new(rf_put_buffer, 1);
    *self = (rf_put_buffer){.feeder = feeder,
                            .column_count = column_count,
                            .cells = rf_frame_new(column_count + RF_NOTE_COUNT),
                            .series = g_new0(rf_series, column_count + RF_NOTE_COUNT)};
    return self;
}

void rf_put_buffer_free(rf_put_buffer *self) {
    if (!self)
        return;
    empty(self);
    rf_frame_free(self->cells);
    g_free(self->series);
    g_free(self);
}

static bool dispatch(rf_put_buffer *self, GError **error) {
    size_t count = self->cells->rows;
    g_autofree rf_text *ids = g_new(rf_text, count);
    for (size_t row = 0; row < count; row++)
        ids[row] = rf_names_text(self->ids, row);
    for (size_t s = 0; s < self->cells->columns; s++)
        if (self->series[s].values)
            self->series[s].values = rf_frame_column(self->cells, s);
    rf_batch batch = {count, ids, self->series, self->column_count, {{0}}};
    memcpy(batch.notes, self->series + self->column_count, sizeof batch.notes);
    bool sent = !count || rf_feeder_put(self->feeder, &batch, error);
    empty(self);
    return sent;
}

static size_t word_bytes(const rf_series *series, size_t row) {
    return series->words && !isnan(series->values[row])
               ? rf_names_text(series->words, (uint32_t)series->values[row]).length
               : 0;
}

static void add_note(rf_put_buffer *self, rf_note note, const rf_series *from, size_t first,
                     size_t count) {
    rf_series *series = &self->series[self->column_count + note];
    size_t held = self->cells->rows - count;
    double *values = rf_frame_column(self->cells, self->column_count + note);
    /* Weights are absent from a block in which all are 1. */
    size_t unweighted = note == RF_WEIGHTS && !series->values ? 0 : held;
    for (size_t row = unweighted; note == RF_WEIGHTS && row < held + count; row++)
        values[row] = 1;
    if (!from->values)
        return;
    *series = *from;
    memcpy(values + held, from->values + first, count * sizeof *values);
    if (!from->words || note == RF_LABELS)
        return;
    if (!self->words[note])
        self->words[note] = rf_names_new();
    series->words = self->words[note];
    for (size_t row = held; row < held + count; row++)
        if (!isnan(values[row]))
            values[row] = rf_names_intern(self->words[note],
                                          rf_names_text(from->words, (uint32_t)values[row]));
}

/* How many rows from `first` on fill the buffer, at most. It counts their bytes in. */
static size_t count_fitting(rf_put_buffer *self, const rf_batch *rows, size_t first) {
    g_autofree const rf_series **worded = g_new(const rf_series *, self->cells->columns);
    size_t worded_count = 0;
    for (size_t s = 0; s < self->cells->columns; s++) {
        worded[worded_count] =
            s < self->column_count ? &rows->columns[s] : &rows->notes[s - self->column_count];
        worded_count += worded[worded_count]->words != NULL;
    }
    size_t row = first;
    for (; row < rows->rows && self->bytes < FULL_BYTES; row++) {
        self->bytes +=
            rows->ids[row].length + self->column_count * sizeof(double) + ROW_OVERHEAD_BYTES;
        for (size_t s = 0; s < worded_count; s++)
            self->bytes += word_bytes(worded[s], row);
    }
    return row - first;
}

bool rf_put_buffer_add(rf_put_buffer *self, const rf_batch *rows, GError **error) {
    for (size_t first = 0, count; first < rows->rows; first += count) {
        size_t held = self->cells->rows;
        count = count_fitting(self, rows, first);
        rf_frame_resize(self->cells, held + count);
        if (!self->ids)
            self->ids = rf_names_new();
        for (size_t row = first; row < first + count; row++)
            rf_names_append(self->ids, rows->ids[row]);
        for (size_t c = 0; c < self->column_count; c++) {
            self->series[c] = rows->columns[c];
            memcpy(rf_frame_column(self->cells, c) + held, rows->columns[c].values + first,
                   count * sizeof(double));
        }
        for (rf_note note = 0; note < RF_NOTE_COUNT; note++)
            add_note(self, note, &rows->notes[note], first, count);
        if (self->bytes >= FULL_BYTES && !dispatch(self, error))
            return false;
    }
    return true;
}

bool rf_put_buffer_finish(rf_put_buffer *self, GError **error) {
    return dispatch(self, error) && rf_feeder_finish(self->feeder, error);
}
