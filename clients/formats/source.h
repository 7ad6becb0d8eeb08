/* A table in a file or a pipe, read as blocks of columns, with what each column is for guessed. */
#pragma once

#include "engine/learning/table/frame.h"
#include "proto/batch.h"

/* Every pointer may be NULL. Lists end with NULL, and an item may hold names parted by commas. */
typedef struct {
    char *format; /* or guessed from the content */
    char *goal, *target, *id, *size;
    char *weight;    /* the column of row weights, which is then no measure */
    char *goal_bins; /* a discretizer that turns a numeric goal into classes */
    char *decimal;   /* "point" or "comma" */
    char *per;       /* "file" or "function": what a module is in a parser's output */
    char **ignore, **discrete, **numeric;
    char **aside;           /* numeric columns that are read but are no measures, such as costs */
    const char *extractor;  /* of the columns */
    const rf_schema *known; /* a project's schema, whose names, types and classes come first;
                               one whose goal has no name has only the default classes,
 which stand if that name is empty rather than NULL */
    const char *home;       /* the folder that a file is named from, in ids made of row numbers */
    bool reference;         /* the rows may have classes that are not the project's */
    bool unlabelled;        /* withhold the goal */
    bool needs_ids;         /* else no ids are made, and memory does not grow with the file */
    bool rewinds;           /* a pipe is spooled, so that rf_source_rewind works */
} rf_source_options;

/* Valid until the next call on the source. */
typedef struct {
    rf_block block;          /* the measures; no rows at the end of the input */
    const rf_class *classes; /* RF_NO_CLASS where there is no label; NULL with no goal */
    const double *weights;   /* or NULL */
    rf_block aside;          /* the columns set aside, in the options' order */
    rf_batch batch;          /* the same rows, for a request; only with `needs_ids` */
} rf_source_rows;

typedef struct rf_source rf_source;

/* Opens `path`, or standard input for "-", and guesses from its first rows. */
rf_source *rf_source_new(const char *path, const rf_source_options *options, GError **error);
void rf_source_free(rf_source *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_source, rf_source_free)

/* Its columns and target are fixed. Classes and discrete values are added as they are read. */
const rf_schema *rf_source_schema(const rf_source *self);

/* How many of the schema's first classes are a project's goal's. The rest are reference rows'. */
size_t rf_source_goal_class_count(const rf_source *self);

/* Whether the rows are whole files that a parser measured. */
bool rf_source_has_parsed_files(const rf_source *self);

/* The ids of the rows read so far, with `needs_ids`. */
const rf_names *rf_source_ids(const rf_source *self);

/* What was guessed, as lines for people. */
const char *rf_source_guesses(const rf_source *self);

/* Reads RF_BLOCK_ROWS rows, or the rest. An error names the file, line, column and value. */
bool rf_source_read(rf_source *self, rf_source_rows *rows, GError **error);

bool rf_source_rewind(rf_source *self, GError **error);

/* The share of the input that has been read, or NAN if its length is unknown. */
double rf_source_progress(const rf_source *self);

/* All the labelled rows that are left. `aside`, unless NULL, gets the columns set aside.
 * No goal is guessed beside such columns, and without one all the rows are returned. */
rf_frame *rf_source_read_labelled(rf_source *self, rf_frame **aside, GError **error);
