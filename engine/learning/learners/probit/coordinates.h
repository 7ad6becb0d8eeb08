/* Turns a row of any table into standard scores: one for each numeric column that varies, and one
 * for each common value of a discrete column. */
#pragma once

#include "engine/learning/codecs/bytes.h"
#include "engine/learning/table/block.h"

enum { RF_COORDINATES_SLACK = 8 };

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

/* Whether they would do for these rows as well: no other column varies, and no centre lies far off.
 */
bool rf_coordinates_suit(const rf_coordinates *self, const rf_schema *schema, const rf_block *rows);

/* Fills `z` with `count` coordinates for each row. A numeric one is NAN where the cell is missing.
 * `z` needs room for RF_COORDINATES_SLACK more. */
void rf_coordinates_read(const rf_coordinates *self, const rf_block *block, double *z);

void rf_coordinates_freeze(const rf_coordinates *self, rf_writer *out);
rf_coordinates rf_coordinates_thaw(const rf_schema *schema, rf_reader *in);
