/* Forecasts beside what happened. */
#pragma once

#include "proto/document.h"

/* Of a `forecasts` or `report` reply. */
void rf_print_forecasts(const json_t *reply);

/* Of an `outcome` reply. */
void rf_print_outcome(const json_t *reply);
