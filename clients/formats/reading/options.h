/* What a caller says about a file, which is then not guessed. */
#pragma once

#include "clients/formats/reading/input.h"
#include "proto/schema.h"

/* Every pointer may be NULL. Lists end with NULL, and an item may hold names parted by commas. */
typedef struct {
    char *format;      /* or guessed from the content */
    char *goal, *size; /* a column, or "none" */
    char *target;
    char *id;        /* the columns that are joined, parted by commas */
    char *digest;    /* the column that stands for a module's content */
    char *weight;    /* the column of row weights, which is then no measure */
    char *goal_bins; /* a discretizer that turns a numeric goal into classes */
    char *decimal;   /* "point" or "comma" */
    char *per;       /* "file" or "function": what a module is in a parser's output */
    char **ignore, **discrete, **numeric;
    char **aside;          /* numeric columns that are read but are no measures, such as costs */
    const char *extractor; /* of the columns */
    /* A project's schema, whose names, types and classes come first. If its goal has no name, it
     * has only the default classes; they stand if that name is empty rather than NULL. */
    const rf_schema *known;
    const char *known_from;    /* what messages call its owner, if not "project" */
    const rf_names *known_ids; /* of a project that does not say how its ids are made */
    rf_input *input;  /* open and at its start, to be taken and read in place of the path */
    const char *home; /* the folder that a file is named from, in ids made of row numbers */
    bool reference;   /* the rows may have classes that are not the project's */
    bool unlabelled;  /* withhold the goal */
    bool needs_ids;   /* else no ids are made, and memory does not grow with the file */
    bool rewinds;     /* a pipe is spooled, so that rf_source_rewind works */
} rf_source_options;
