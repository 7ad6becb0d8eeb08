/* The numbers by which users know the items of a list, which stay when compaction drops some. */
#pragma once

#include "engine/learning/codecs/bytes.h"

/* The places in the list at which the numbers jump. */
typedef GArray rf_numbering;

rf_numbering *rf_numbering_new(void);

/* An index just past the list gives the number of the next item. */
uint64_t rf_number_of(const rf_numbering *self, size_t index);

/* The index of the first of `count` items whose number is at least this, or `count`. */
size_t rf_index_from(const rf_numbering *self, uint64_t number, size_t count);

/* Writes, for rf_read_items, what it is once the items for which `map` has RF_NONE are dropped. */
void rf_numbering_save(const rf_numbering *self, const uint32_t *map, size_t count, rf_writer *out);
