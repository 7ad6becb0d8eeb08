/* How the cells of a file's goal become classes: as names, as counts, or through bins. */
#pragma once

#include "clients/formats/reading/file.h"

typedef struct rf_goal rf_goal;

/* Gives the schema its goal, classes and target, and tells of them in the reader's remarks. */
rf_goal *rf_goal_new(rf_file *reader, const rf_file_column *column, rf_schema *schema,
                     const rf_source_options *options, GError **error);
void rf_goal_free(rf_goal *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_goal, rf_goal_free)

/* The classes of the reader's records. New ones are added to the schema. */
bool rf_goal_read(rf_goal *self, rf_class *classes, GError **error);

/* See rf_source_goal_class_count. */
size_t rf_goal_class_count(const rf_goal *self);
