#include "engine/learning/table/frame.h"

#include "engine/learning/codecs/packed_cells.h"

static void reserve(rf_frame *self, size_t rows) {
    /* An odd number of cache lines, so that the cells of a row do not compete for one cache set. */
    size_t stride = ((MAX(rows, self->stride * 2) + 7) / 8 | 1) * 8;
    double *cells = g_new(double, stride *MAX(self->columns, 1U));
    for (size_t c = 0; c < self->columns && self->rows; c++)
        memcpy(cells + c * stride, rf_frame_column(self, c), self->rows * sizeof *cells);
    g_free(self->cells);
    self->cells = cells;
    self->stride = stride;
    self->classes = g_renew(rf_class, self->classes, stride);
    self->weights = g_renew(double, self->weights, stride);
    self->marks = g_renew(uint8_t, self->marks, stride);
}

rf_frame *rf_frame_new(size_t columns) {
    rf_frame *self = g_new0(rf_frame, 1);
    self->columns = columns;
    reserve(self, 1);
    return self;
}

void rf_frame_free(rf_frame *self) {
    if (!self)
        return;
    g_free(self->cells);
    g_free(self->classes);
    g_free(self->weights);
    g_free(self->marks);
    g_free(self);
}

void rf_frame_resize(rf_frame *self, size_t rows) {
    if (rows > self->stride)
        reserve(self, rows);
    for (size_t r = self->rows; r < rows; r++) {
        self->classes[r] = RF_NO_CLASS;
        self->weights[r] = 1;
        self->marks[r] = 0;
    }
    self->rows = rows;
}

static inline void copy_picked(void *to, const void *from, size_t width, const uint32_t *picks,
                               size_t count) {
    if (!from)
        return;
    if (!picks)
        memcpy(to, from, count * width);
    for (size_t i = 0; picks && i < count; i++)
        memcpy((char *)to + i * width, (const char *)from + picks[i] * width, width);
}

void rf_frame_append(rf_frame *self, const rf_examples *from, const uint32_t *picks, size_t count) {
    size_t first = self->rows;
    rf_frame_resize(self, first + count);
    for (size_t c = 0; c < self->columns && count; c++)
        copy_picked(rf_frame_column(self, c) + first, rf_block_column(&from->block, c),
                    sizeof(double), picks, count);
    copy_picked(self->classes + first, from->classes, sizeof(rf_class), picks, count);
    copy_picked(self->weights + first, from->weights, sizeof(double), picks, count);
    copy_picked(self->marks + first, from->marks, sizeof(uint8_t), picks, count);
}

void rf_frame_save(const rf_frame *self, rf_writer *out) {
    rf_write_count(out, self->rows);
    for (size_t c = 0; c < self->columns && self->rows; c++)
        rf_write_packed(out, rf_frame_column(self, c), self->rows);
    RF_WRITE_ARRAY(out, self->classes, self->rows);
    RF_WRITE_ARRAY(out, self->weights, self->rows);
    RF_WRITE_ARRAY(out, self->marks, self->rows);
}

void rf_frame_load(rf_frame *self, rf_reader *in) {
    rf_frame_resize(self, rf_read_count(in, self->columns + sizeof(double)));
    for (size_t c = 0; c < self->columns && self->rows; c++)
        rf_read_packed(in, rf_frame_column(self, c), self->rows);
    RF_READ_ARRAY(in, self->classes, self->rows);
    RF_READ_ARRAY(in, self->weights, self->rows);
    RF_READ_ARRAY(in, self->marks, self->rows);
}
