/* A labelled table, parted at random into a pool to ask about and rows held out to score on. */
#pragma once

#include "engine/learning/table/frame.h"

enum { RF_MOST_SPLIT_ROWS = 50000 }; /* in each part; a larger table is sampled */

/* One part. The arrays have one entry a row. */
typedef struct {
    rf_frame *rows;
    uint32_t *numbers; /* in the table */
    double *hits;      /* 1 for the target class, else 0 */
    double *sizes;     /* never negative, and the median where unknown; NULL with no size column */
} rf_part;

typedef struct {
    uint64_t seed;
    rf_part pool, held_out;
} rf_split;

size_t rf_pool_rows_of(size_t table_rows);
size_t rf_held_out_rows_of(size_t table_rows);

/* `shuffles` first deals the labels out at random, which leaves nothing to learn. */
rf_split rf_split_draw(const rf_schema *schema, const rf_frame *table, uint64_t seed,
                       bool shuffles);
void rf_split_clear(rf_split *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rf_split, rf_split_clear)
