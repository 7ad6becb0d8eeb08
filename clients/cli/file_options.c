#include "clients/cli/file_options.h"

static rf_source_options given;

const GOptionEntry RF_FILE_OPTIONS[] = {
    {"from", 0, 0, G_OPTION_ARG_FILENAME, &given.format, "The file's format", "FORMAT"},
    {"goal", 0, 0, G_OPTION_ARG_FILENAME, &given.goal, "The column to predict", "COLUMN"},
    {"target", 0, 0, G_OPTION_ARG_FILENAME, &given.target, "The class to find", "CLASS"},
    {0},
};

rf_source_options rf_file_options(void) {
    return given;
}
