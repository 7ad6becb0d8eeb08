/* The command table, written out for other programs to read. Each prints to stdout. */
#pragma once

#include "clients/commands/commands.h"

void rf_print_manual(void);
void rf_print_bash_completion(void);
