/* Frames on standard input and output. Each is its length, in eight little-endian bytes, and then
 * that many bytes. */
#pragma once

#include <stdint.h>

#include "proto/error.h"

/* NULL with no error at the end of the input. */
GBytes *rf_pipe_receive(uint64_t most_bytes, GError **error);

/* Frames leave when standard output is flushed. NULL is an empty frame. */
void rf_pipe_send(GBytes *frame);
