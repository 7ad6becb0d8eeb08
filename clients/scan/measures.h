/* The columns that a scan gives a file. docs/scan.md defines them for users. */
#pragma once

typedef enum {
    RF_FILE_LINES,
    /* From a parser, which gives some of them. */
    RF_FILE_FUNCTIONS,
    RF_FILE_COMPLEXITY,
    RF_FILE_MAX_COMPLEXITY,
    RF_FILE_CODE_LINES,
    RF_FILE_COMMENT_LINES,
    /* From the history. */
    RF_FILE_COMMITS,
    RF_FILE_CHURN,
    RF_FILE_AUTHORS,
    RF_FILE_AGE,
    RF_FILE_FIXES,
    RF_FILE_RECENT_COMMITS,
    RF_FILE_RECENT_CHURN,
    RF_FILE_RECENT_FIXES,
    RF_FILE_FRESHNESS,
    RF_MEASURE_COUNT
} rf_measure;

enum { RF_CONTENT_MEASURE_COUNT = RF_FILE_COMMITS };
