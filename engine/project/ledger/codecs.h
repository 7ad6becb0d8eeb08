/* Documents, lists and arrays to bytes and back, for facts and the image. */
#pragma once

#include "engine/learning/codecs/bytes.h"
#include "proto/document.h"

/* NULL is written too, and read back. */
void rf_write_document(rf_writer *out, const json_t *document);
json_t *rf_read_document(rf_reader *in);

void rf_write_bytes(rf_writer *out, GBytes *bytes);
GBytes *rf_read_bytes(rf_reader *in);

/* Writes the names for which `map` does not have RF_NONE; all, if it is NULL. */
void rf_write_names(rf_writer *out, const rf_names *names, const uint32_t *map);
void rf_read_names(rf_reader *in, rf_names *names);

void rf_write_items(rf_writer *out, GArray *array);
void rf_read_items(rf_reader *in, GArray *array);

/* A map gives each item's new number, or RF_NONE if it goes. This passes RF_NONE through. */
static inline uint32_t rf_mapped(const uint32_t *map, uint32_t number) {
    return number == RF_NONE ? RF_NONE : map[number];
}

/* How many of the first `count` items stay. */
size_t rf_count_kept(const uint32_t *map, size_t count);

/* Writes an array of numbers as the map changes them, for rf_read_items. */
void rf_write_mapped(rf_writer *out, const GArray *numbers, const uint32_t *map);
