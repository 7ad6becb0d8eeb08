/* Prints the reply to `next` for people. */
#pragma once

#include "proto/document.h"

/* The table of modules, and in commissioning a line on stderr that says the model is unproven. */
void rf_print_next(const json_t *reply);

/* Only the table, of the entries of a `next` reply. */
void rf_print_modules(const json_t *modules);

/* Such as "4.2% within 30 days", which the caller frees. `days` may be NAN. NULL with no risk. */
char *rf_risk_words(double risk, double days);
