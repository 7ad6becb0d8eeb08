#include "clients/cli/file_options.h"

static rf_source_options given;

const GOptionEntry RF_FILE_OPTIONS[] = {
    {"from", 0, 0, G_OPTION_ARG_FILENAME, &given.format,
     "The format, if not guessed: csv, tsv, arff, jsonl, lizard, pmccabe or cloc", "FORMAT"},
    {"goal", 0, 0, G_OPTION_ARG_FILENAME, &given.goal, "The column to predict, or none", "COLUMN"},
    {"target", 0, 0, G_OPTION_ARG_FILENAME, &given.target, "The class to find", "CLASS"},
    {"goal-bins", 0, 0, G_OPTION_ARG_FILENAME, &given.goal_bins,
     "Make classes of a numeric goal: frequency:3, width:4, 0=good,*=bad", "BINS"},
    {"id", 0, 0, G_OPTION_ARG_FILENAME, &given.id, "The columns that together name each module",
     "A,B"},
    {"size", 0, 0, G_OPTION_ARG_FILENAME, &given.size,
     "The column that says how much there is to read, or none", "COLUMN"},
    {"weight", 0, 0, G_OPTION_ARG_FILENAME, &given.weight,
     "The column that says how much each row counts", "COLUMN"},
    {"digest", 0, 0, G_OPTION_ARG_FILENAME, &given.digest,
     "The column that changes only when a module's content does", "COLUMN"},
    {"ignore", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.ignore, "Columns to leave out", "A,B"},
    {"discrete", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.discrete,
     "Columns to read as measures whose values are names", "A,B"},
    {"numeric", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.numeric,
     "Columns to read as measures whose values are numbers", "A,B"},
    {"decimal", 0, 0, G_OPTION_ARG_FILENAME, &given.decimal,
     "The decimal mark, if not guessed: point or comma", "MARK"},
    {"per", 0, 0, G_OPTION_ARG_FILENAME, &given.per,
     "What a module is in a parser's output: function or file", "UNIT"},
    {0},
};

rf_source_options rf_file_options(void) {
    return given;
}
