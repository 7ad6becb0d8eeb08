/* The page's files, which the build embeds in the program. */
#pragma once

typedef struct {
    const char *name, *text;
} rf_asset;

/* Ends with a NULL name. */
extern const rf_asset RF_ASSETS[];
