/* A table in a file or a pipe, read as blocks of columns, with what each column is for guessed. */
#pragma once

#include "clients/formats/reading/options.h"
#include "engine/learning/table/frame.h"
#include "proto/batch.h"

/* Valid until the next call on the source. */
typedef struct {
    rf_block block;          /* the measures; no rows at the end of the input */
    const rf_class *classes; /* RF_NO_CLASS where there is no label; NULL with no goal */
    const double *counts;    /* the goal's own numbers, if it is a count; else NULL */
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

/* Whether the rows are the measures of whole files, with no labels. */
bool rf_source_measures_files(const rf_source *self);

/* The ids of the rows read so far, with `needs_ids`. */
const rf_names *rf_source_ids(const rf_source *self);

/* The names of the columns that the ids were made of, with `needs_ids`, for a project to keep. NULL
 * if there are none, or the format has its own. The caller frees it. */
char **rf_source_id_columns(const rf_source *self);

/* Whether `export` wrote it. */
bool rf_source_is_export(const rf_source *self);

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
