/* Runs another program to its end, with no shell. Threads may do so side by side. */
#pragma once

#include "proto/error.h"

typedef struct {
    const char *const *arguments; /* the program first; ends with NULL */
    const char *directory;        /* or NULL for this process's */
    char **environment;           /* or NULL for this process's */
    const GString *input;         /* or NULL for none */
    unsigned cpu_seconds;         /* after which it is killed; 0 for no limit */
} rf_process;

/* What it printed, with a NUL after the last byte. If it fails, the error quotes its stderr. */
GBytes *rf_process_run(const rf_process *process, GError **error);

/* The next piece of output, up to `separator`, as a string that the caller frees. Moves `at` past
 * the separator. NULL if there is no whole piece before `end`. */
char *rf_next_piece(const char **at, const char *end, char separator);
