/* What the fuzzers of the file formats share. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Reads the bytes as a file in this format, twice, as `feed` does, and checks what comes out. */
int rf_fuzz_reading(const char *format, const uint8_t *bytes, size_t length);
