#include "clients/scan/priors/shipped.h"

static const unsigned char FOR_FUNCTIONS[] = {
#include "function.model.inc"
};

static const unsigned char FOR_FILES[] = {
#include "file.model.inc"
};

GBytes *rf_shipped_prior(bool per_file) {
    return per_file ? g_bytes_new_static(FOR_FILES, sizeof FOR_FILES)
                    : g_bytes_new_static(FOR_FUNCTIONS, sizeof FOR_FUNCTIONS);
}
