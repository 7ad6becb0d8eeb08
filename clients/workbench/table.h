/* The table that a workbench command works on: a file's, or a project's labelled rows. */
#pragma once

#include "clients/cli/command.h"
#include "engine/learning/table/schema_view.h"

typedef struct {
    const char
        *costs; /* columns, parted by commas, that replace the goal and the weights; or NULL */
    bool keeps_unlabelled; /* of a file */
    bool keeps_ids;
} rf_table_request;

/* Read the fields freely. */
typedef struct {
    rf_schema_view *schema; /* the measures, and the goal */
    rf_frame *rows;
    rf_frame *aside; /* the cost columns, if there are any */
    GPtrArray *ids;  /* empty unless they were asked for */

    /* What the schema borrows from. */
    rf_source *source;
    rf_schema *project;
    rf_names *alternatives; /* the cost columns' names */
} rf_study_table;

/* Reads the file that the call names, or else its project. */
rf_study_table *rf_study_table_new(const rf_call *call, const rf_table_request *request,
                                   GError **error);
void rf_study_table_free(rf_study_table *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_study_table, rf_study_table_free)
