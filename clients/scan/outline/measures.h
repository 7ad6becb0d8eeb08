/* The columns that a scan gives a module, from its code and its past. docs/ranking.md defines them
 * for users. */
#pragma once

#include "clients/scan/outline/outline.h"

/* A commit of the main line, as it bears on one module or file. */
typedef struct {
    int64_t time;    /* in seconds */
    uint32_t author; /* equal numbers are the same person */
    uint32_t files;  /* the source files that it changed */
    bool is_fix;
    /* Of a module: the lines that this commit was the last to write, which may be none.
     * Of a file: the lines that it added and deleted there. */
    uint32_t lines;
} rf_touch;

/* Each commit at most once, in any order. */
typedef struct {
    const rf_touch *touches;
    size_t count;
} rf_touches;

typedef struct {
    const char *path;
    const rf_outline *outline;
    int64_t now; /* the date of the commit that is measured, in seconds */
    rf_touches file;
    const rf_touches *modules; /* for each of the outline's, the commits that shaped its lines */
} rf_file_past;

/* Commits that are older than this need not be given. */
enum { RF_HISTORY_DAYS = 4 * 365 };

/* The first column is the size, in lines. */
extern const size_t RF_COLUMN_COUNT;
const char *rf_measure_name(size_t column);
bool rf_measure_is_from_history(size_t column);

/* Writes the cell of module m and column c at cells[c * stride + m]; NAN if it is unknown. */
void rf_measure_file(const rf_file_past *past, double *cells, size_t stride);

/* Completes a table that rf_measure_file has filled with all the modules of one commit, each of
 * which has some lines. Its stride is `rows`, and `paths` has each row's file. */
void rf_measure_folders(const char *const *paths, double *cells, size_t rows);
