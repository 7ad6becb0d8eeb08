/* The classes of a file's goal, and its target. */
#pragma once

#include "clients/formats/reading/file.h"
#include "clients/formats/text/vocabulary.h"
#include "engine/learning/discretizers/bins.h"

/* Its cells are counts, or numbers for bins, or else names. */
typedef struct {
    rf_file *reader;
    const rf_file_column *column;
    rf_schema *schema;
    const rf_source_options *options; /* only while this is made */
    const rf_schema *known;           /* theirs, if it has a goal */
    bool counts;
    rf_bins *bins;
    rf_names *values; /* that were seen, up to one more than the limit; or the bins' names */
    size_t rows, rows_of[RF_MAX_CLASSES + 1];
    rf_class class_of[RF_MAX_CLASSES + 1];
    bool has_side[RF_SIDE_NEITHER + 1], has_minus_one, has_known_class; /* among the values */
    rf_class of_side[RF_SIDE_NEITHER + 1]; /* the class that takes a side's synonyms, if any */
    char clean_numeral;                    /* the first byte of the 0 or -1 read as clean */
    bool foreign;                          /* its classes are those of reference rows alone */
    size_t most_shared;                    /* of its classes with the project's goal */
} rf_goal;

/* Gives the schema its goal, classes and target, and tells of them in the reader's remarks. */
rf_goal *rf_goal_new(rf_file *reader, const rf_file_column *column, rf_schema *schema,
                     const rf_source_options *options, GError **error);
void rf_goal_free(rf_goal *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_goal, rf_goal_free)

/* The class that a name is or stands for, after adding it if it is new. */
bool rf_goal_class_named(rf_goal *self, rf_text name, rf_class *class, GError **error);

/* See rf_source_goal_class_count. */
static inline size_t rf_goal_class_count(const rf_goal *self) {
    return MIN(self->schema->class_count, self->most_shared);
}
