/* Turns a row of any table into standard scores: one for each numeric column that varies, and one
 * for each common value of a discrete column. */
#pragma once

#include "engine/learning/table/block.h"

typedef struct {
    size_t count;
    size_t numeric_count; /* these come first */
    uint32_t size;        /* the size column's coordinate, or RF_NONE */
    uint32_t *columns;    /* of the schema */
    double *values;       /* the discrete value that a coordinate stands for */
    double *centres, *scales;
} rf_coordinates;

/* Standardised over the rows of `basis`. */
rf_coordinates rf_coordinates_of(const rf_schema *schema, const rf_block *basis);
void rf_coordinates_clear(rf_coordinates *self);

/* Fills `z` with a row's coordinates. A numeric one is NAN where the cell is missing. */
void rf_coordinates_read(const rf_coordinates *self, const rf_block *block, size_t row, double *z);
