/* The --withdraw of `riffle forecast` and `riffle outcome`. */
#pragma once

#include "clients/cli/command.h"

/* Withdraws the forecast that the call's first argument names, or only its outcome. */
bool rf_withdraw_forecast(const rf_call *call, bool outcome_only, GError **error);
