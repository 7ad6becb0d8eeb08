/* Plain values to bytes and back, little-endian, for facts and snapshots. */
#pragma once

#include <math.h>

#include "proto/names.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

typedef GString rf_writer;

/* Reading past the end gives zeros and sets `failed`, so one check at the end is enough. */
typedef struct {
    const char *next;
    size_t left;
    bool failed;
} rf_reader;

static inline void rf_write(rf_writer *out, const void *bytes, size_t length) {
    g_string_append_len(out, bytes, (gssize)length);
}

/* Borrows the next bytes, which are not aligned. NULL if there are too few. */
static inline const char *rf_read_view(rf_reader *in, size_t length) {
    if (in->failed || length > in->left) {
        in->failed = true;
        return NULL;
    }
    in->next += length;
    in->left -= length;
    return in->next - length;
}

static inline void rf_read(rf_reader *in, void *bytes, size_t length) {
    const char *view = rf_read_view(in, length);
    if (view && length)
        memcpy(bytes, view, length);
    else if (length)
        memset(bytes, 0, length);
}

/* Snapshots are compared byte for byte, so write no pointer and no struct that has padding. */
#define RF_WRITE(out, value) rf_write(out, &(value), sizeof(value))
#define RF_READ(in, value) rf_read(in, &(value), sizeof(value))
#define RF_WRITE_ARRAY(out, array, count) rf_write(out, array, (count) * sizeof *(array))
#define RF_READ_ARRAY(in, array, count) rf_read(in, array, (count) * sizeof *(array))

static inline void rf_write_count(rf_writer *out, uint64_t count) {
    RF_WRITE(out, count);
}

/* A count of items that follow. It fails, giving 0, if what is left cannot hold them. */
static inline size_t rf_read_count(rf_reader *in, size_t least_item_bytes) {
    uint64_t count;
    RF_READ(in, count);
    if (least_item_bytes && count > in->left / least_item_bytes)
        in->failed = true;
    return in->failed ? 0 : count;
}

/* A number that must be below `bound`. It fails, giving 0, if it is not. */
static inline size_t rf_read_below(rf_reader *in, size_t bound) {
    size_t number = rf_read_count(in, 0);
    in->failed |= number >= bound;
    return in->failed ? 0 : number;
}

/* A new array of `count` items, which the caller frees. NULL if there are too few bytes. */
static inline void *rf_read_copy(rf_reader *in, size_t count, size_t item_bytes) {
    in->failed |= count > in->left / item_bytes;
    const char *view = rf_read_view(in, count * item_bytes);
    return view ? g_memdup2(view, count * item_bytes) : NULL;
}

/* Numbers that must be finite. It fails, giving zeros for those that are not. */
static inline void rf_read_finite(rf_reader *in, double *values, size_t count) {
    RF_READ_ARRAY(in, values, count);
    for (size_t i = 0; i < count; i++) {
        in->failed |= !isfinite(values[i]);
        values[i] = isfinite(values[i]) ? values[i] : 0;
    }
}

static inline void rf_write_text(rf_writer *out, rf_text text) {
    uint32_t length = text.length;
    RF_WRITE(out, length);
    rf_write(out, text.bytes, length);
}

static inline rf_text rf_read_text(rf_reader *in) {
    uint32_t length;
    RF_READ(in, length);
    const char *bytes = rf_read_view(in, length);
    return bytes ? (rf_text){bytes, length} : (rf_text){"", 0};
}

/* A copy of the text, which the caller frees. */
static inline char *rf_read_string(rf_reader *in) {
    rf_text text = rf_read_text(in);
    return g_strndup(text.bytes, text.length);
}
