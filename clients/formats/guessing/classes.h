/* The classes of a goal while they are chosen and read: what the goal's own files share. */
#pragma once

#include "clients/formats/guessing/goal.h"
#include "clients/formats/reading/memo.h"
#include "clients/formats/text/lexicon.h"
#include "clients/formats/text/vocabulary.h"
#include "engine/learning/discretizers/bins.h"

struct rf_goal {
    rf_file *reader;
    const rf_file_column *column;
    rf_schema *schema;
    rf_lexicon *spellings;
    rf_class of_side[RF_SIDE_NEITHER + 1]; /* the class that takes a side's synonyms, if any */
    bool counts;
    rf_bins *bins;
    rf_class of_bin[RF_MAX_CLASSES];
    bool foreign;       /* its classes are those of reference rows alone */
    size_t most_shared; /* of its classes with the project's goal */
    rf_memo memo;
    GString *mapped; /* the synonyms met, for people */
};

/* The class that a name is or stands for, after adding it if it is new. */
bool rf_goal_class_named(rf_goal *self, rf_text name, rf_class *class, GError **error);

/* Adds a class under exactly this name. */
rf_class rf_goal_add_class(rf_goal *self, const char *name);

/* Takes a project's classes and target. */
void rf_goal_adopt(rf_goal *self, const rf_schema *known, bool reference);

/* Makes the classes with the options' discretizer. `known` may be NULL. */
bool rf_goal_fit_bins(rf_goal *self, const rf_source_options *options, const rf_schema *known,
                      GError **error);

/* The first class on a side, or RF_NO_CLASS. */
rf_class rf_first_on_side(const rf_names *classes, rf_side side);

/* Puts the file and the column before the error's message. Its value is false. */
bool rf_goal_blame(const rf_goal *self, GError **error);
