/* Reads model files whose checksum is right whatever they hold. */
#include "tests/support/forged_model.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    rf_try_forged_model(data, size);
    return 0;
}
