#include "tests/fuzz/reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    return rf_fuzz_reading("pmccabe", bytes, length);
}
