/* A table of aligned text, filled cell by cell and row by row. Cells are made harmless. */
#pragma once

#include "proto/document.h"

typedef struct rf_grid rf_grid;

/* Headings are parted by '|', and one that starts with '>' is aligned right: "module|>risk". */
rf_grid *rf_grid_new(const char *headings);
void rf_grid_free(rf_grid *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_grid, rf_grid_free)

void rf_grid_add(rf_grid *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A number in a printf format such as "%.3f", or a dash for NAN. */
void rf_grid_add_number(rf_grid *self, const char *format, double value);

/* To stdout. Empty headings print no line. */
void rf_grid_print(const rf_grid *self);

/* The columns of a terminal that harmless text takes. */
size_t rf_display_width(const char *text);
