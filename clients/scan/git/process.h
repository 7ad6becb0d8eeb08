/* Runs another program to its end, with no shell. Threads may do so side by side. */
#pragma once

#include "proto/error.h"

typedef struct {
    const char *const *arguments; /* the program first; ends with NULL */
    char **environment;           /* or NULL for this process's */
    const GString *input;         /* or NULL for none */
} rf_process;

/* What it printed, with a NUL after the last byte. If it fails, the error quotes its stderr. */
GBytes *rf_process_run(const rf_process *process, GError **error);

/* A program's output, which is taken a piece at a time. */
typedef struct {
    char *at, *end;
} rf_output;

/* Borrows the bytes, which must come from rf_process_run, and writes over their separators. */
rf_output rf_output_of(GBytes *printed);

/* The next piece, up to `separator`, as a string. NULL if no whole piece is left. */
char *rf_output_take(rf_output *self, char separator);
