/* A few rows of a file, split into cells of text. Every format is read into these. */
#pragma once

#include "proto/limits.h"
#include "proto/names.h"

enum {
    RF_RECORD_ROWS = 64,                  /* one bit each in a word */
    RF_WIDEST_ROW = RF_MAX_COLUMNS + 32,  /* the measures, and what else a file says of a row */
    RF_CELL_LENGTH = (1 << 28) - 1,       /* the bits of `size` that hold the length */
    RF_CELL_QUOTED = 1 << 28,             /* its spaces count */
    RF_CELL_OMITTED = RF_CELL_QUOTED * 2, /* from a sparse row: zero, or the first value */
};

typedef struct {
    uint32_t end; /* the offset after its last byte */
    uint32_t size;
} rf_cell;

/* Valid until the input is next read. */
typedef struct {
    const char *text;
    rf_cell *cells; /* row after row, with room for twice the widest row after the last */
    size_t width, rows;
    size_t lines[RF_RECORD_ROWS];
} rf_records;

static inline rf_cell rf_records_cell(const rf_records *self, size_t row, size_t column) {
    return self->cells[row * self->width + column];
}

static inline rf_text rf_cell_text(rf_cell cell, const char *text) {
    size_t length = cell.size & RF_CELL_LENGTH;
    return (rf_text){text + cell.end - length, length};
}

/* The cell for a piece of `text`. */
static inline rf_cell rf_cell_of(rf_text piece, const char *text, uint32_t flags) {
    return (rf_cell){piece.bytes + piece.length - text, piece.length | flags};
}
