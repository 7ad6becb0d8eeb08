/* The cells of all versions of all modules, in pages of columns. */
#pragma once

#include "engine/learning/table/frame.h"

typedef struct rf_sheet rf_sheet;

rf_sheet *rf_sheet_new(void);
void rf_sheet_free(rf_sheet *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_sheet, rf_sheet_free)

/* Grows to at least this many rows and columns. New cells are missing. */
void rf_sheet_grow(rf_sheet *self, size_t rows, size_t columns);

double rf_sheet_cell(const rf_sheet *self, uint32_t row, size_t column);

/* Copies a row into a new one, of this sheet or of another with as many columns. */
void rf_sheet_copy_row(const rf_sheet *self, uint32_t from, rf_sheet *into, uint32_t to);

/* The memory that a row in the middle takes. */
size_t rf_sheet_row_bytes(const rf_sheet *self);

/* Sets one column of the listed rows. */
void rf_sheet_write(rf_sheet *self, size_t column, const uint32_t *rows, size_t count,
                    const double *values);

/* Copies one column of the listed rows. */
void rf_sheet_read(const rf_sheet *self, size_t column, const uint32_t *rows, size_t count,
                   double *values);

/* Replaces the frame's rows with the listed ones. */
void rf_sheet_gather(const rf_sheet *self, const uint32_t *rows, size_t count, rf_frame *frame);
