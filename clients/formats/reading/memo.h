/* What the short cells of one column were last found to mean, as most of them recur. */
#pragma once

#include "clients/formats/reading/records.h"

enum { RF_MEMO_BITS = 7, RF_MEMO_CELL_BYTES = 16 };

typedef struct {
    uint64_t bytes[2];
    uint32_t size;
    uint32_t meaning; /* RF_NONE until the caller sets it */
} rf_memo_entry;

/* Starts as all zeros. */
typedef struct {
    rf_memo_entry entries[1 << RF_MEMO_BITS];
} rf_memo;

/* The place for the cell's meaning, which is RF_NONE if that is not remembered. */
static inline uint32_t *rf_memo_meaning(rf_memo *self, const rf_records *records, size_t row,
                                        size_t column) {
    static const uint8_t KEPT[2 * RF_MEMO_CELL_BYTES] = {
        [16] = 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255};
    rf_cell cell = rf_records_cell(records, row, column);
    size_t length = cell.size & RF_CELL_LENGTH;
    uint64_t bytes[2];
    uint64_t kept[2];
    memcpy(bytes, records->text + cell.end - sizeof bytes, sizeof bytes);
    memcpy(kept, KEPT + MIN(length, sizeof bytes), sizeof kept);
    rf_memo_entry wanted = {{bytes[0] & kept[0], bytes[1] & kept[1]}, ~cell.size, RF_NONE};
    uint64_t hash =
        (wanted.bytes[0] * 3 ^ __builtin_bswap64(wanted.bytes[1])) * 0x9e3779b97f4a7c15U;
    rf_memo_entry *entry = &self->entries[hash >> (64 - RF_MEMO_BITS)];
    if (entry->bytes[0] != wanted.bytes[0] || entry->bytes[1] != wanted.bytes[1] ||
        entry->size != wanted.size || length > sizeof bytes)
        *entry = wanted;
    return &entry->meaning;
}
