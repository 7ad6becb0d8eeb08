/* A table that another program has sent as arrays. */
#pragma once

#include "engine/learning/table/frame.h"

/* Read the fields freely. The rows borrow from the frames. */
typedef struct {
    rf_schema *schema;
    rf_examples rows;
} rf_sent_table;

/* `frames` are the cells, the classes and the weights. Infinite cells are made missing in place. */
bool rf_sent_table_read(rf_sent_table *self, const json_t *description, GBytes *const frames[3],
                        GError **error);
void rf_sent_table_clear(rf_sent_table *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rf_sent_table, rf_sent_table_clear)
