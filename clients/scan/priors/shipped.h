/* The model files that a scan starts from. `./dev prior` refits them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The caller unrefs it. */
GBytes *rf_shipped_prior(bool per_file);
