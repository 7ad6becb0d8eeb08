/* The signals that ask a command which stays open to end. */
#pragma once

#include <stdbool.h>

/* From now on these signals end a wait, not the process. */
void rf_catch_stop_signals(void);
bool rf_stop_wanted(void);

/* Forgets a Ctrl-C that was meant for another program on the terminal. */
void rf_forget_interrupt(void);
