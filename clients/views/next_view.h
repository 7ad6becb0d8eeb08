/* Prints the reply to `next` for people. */
#pragma once

#include "proto/document.h"

/* The table of modules, and in commissioning a line on stderr that says the model is unproven. */
void rf_print_next(const json_t *reply);
