/* An owned, growing block of rows, with room for each row's class, weight and marks. */
#pragma once

#include "engine/learning/codecs/bytes.h"
#include "engine/learning/table/block.h"

/* The fields may be read, and the arrays' elements written. They move when the frame grows. */
typedef struct {
    size_t columns, rows;
    size_t stride; /* and the number of rows that there is room for */
    double *cells;
    rf_class *classes;
    double *weights;
    uint8_t *marks;
} rf_frame;

rf_frame *rf_frame_new(size_t columns);
void rf_frame_free(rf_frame *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_frame, rf_frame_free)

/* Keeps the first rows. New ones have undefined cells, no class, a weight of 1 and no marks. */
void rf_frame_resize(rf_frame *self, size_t rows);

/* Appends the `count` rows listed in `picks`, or the first `count` if that is NULL. The examples'
 * `classes` may be NULL here. */
void rf_frame_append(rf_frame *self, const rf_examples *from, const uint32_t *picks, size_t count);

void rf_frame_save(const rf_frame *self, rf_writer *out);
void rf_frame_load(rf_frame *self, rf_reader *in);

static inline double *rf_frame_column(const rf_frame *self, size_t column) {
    return self->cells + column * self->stride;
}

static inline rf_block rf_frame_block(const rf_frame *self) {
    return (rf_block){self->cells, self->stride, self->rows};
}

static inline rf_examples rf_frame_examples(const rf_frame *self) {
    return (rf_examples){rf_frame_block(self), self->classes, self->weights, .marks = self->marks};
}
