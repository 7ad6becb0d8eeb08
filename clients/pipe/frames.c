#include "clients/pipe/frames.h"

#include <stdio.h>

#include "proto/huge_pages.h"

GBytes *rf_pipe_receive(uint64_t most_bytes, GError **error) {
    uint64_t length;
    if (fread(&length, sizeof length, 1, stdin) != 1)
        return NULL;
    g_autofree char *bytes = length <= most_bytes ? g_try_malloc(length + 1) : NULL;
    if (!bytes) {
        g_set_error(error, RF_ERROR, RF_ERROR_LIMIT,
                    "a frame of %" G_GUINT64_FORMAT " bytes is too large", length);
        return NULL;
    }
    rf_prefer_huge_pages(bytes);
    if (fread(bytes, 1, length, stdin) != length) {
        g_set_error(error, RF_ERROR, RF_ERROR_MALFORMED, "the input ends inside a frame");
        return NULL;
    }
    return g_bytes_new_take(g_steal_pointer(&bytes), length);
}

void rf_pipe_send(GBytes *frame) {
    uint64_t length = frame ? g_bytes_get_size(frame) : 0;
    fwrite(&length, sizeof length, 1, stdout);
    if (length)
        fwrite(g_bytes_get_data(frame, NULL), 1, length, stdout);
}
