#include "clients/cli/common_options.h"

#include "clients/cli/file_options.h"
#include "clients/cli/output.h"
#include "proto/wire/key.h"
#include "proto/wire/location.h"

static gboolean json;
static char *seed, *directory, *endpoint, *key_file, *labeler;
/* They own text that lasts as long as the process, so the compiler must not drop them. */
__attribute__((used)) static char *located, *key_holder;

static const GOptionEntry FOR_ALL[] = {
    {"seed", 0, 0, G_OPTION_ARG_FILENAME, &seed, "Seed of the random draws, if there are any", "N"},
    {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the result as one JSON object", NULL},
    {0},
};

static const GOptionEntry FOR_PROJECTS[] = {
    {"dir", 0, 0, G_OPTION_ARG_FILENAME, &directory, "The project's directory (see `riffle where`)",
     "DIR"},
    {"connect", 0, 0, G_OPTION_ARG_FILENAME, &endpoint, "Use the server at this endpoint", "EP"},
    {"key", 0, 0, G_OPTION_ARG_FILENAME, &key_file, "The key file that admits you there", "FILE"},
    {0},
};

const GOptionEntry RF_UNUSED_OPTIONS[] = {
    {"dir", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &directory, NULL, NULL},
    {0},
};

static const GOptionEntry FOR_LABELERS[] = {
    {"labeler", 0, 0, G_OPTION_ARG_FILENAME, &labeler, "Who is labelling (your user name)", "NAME"},
    {0},
};

const GOptionEntry *rf_common_options(unsigned takes) {
    switch (takes) {
    case RF_TAKES_PROJECT:
        return FOR_PROJECTS;
    case RF_TAKES_FILE:
        return RF_FILE_OPTIONS;
    case RF_TAKES_LABELER:
        return FOR_LABELERS;
    default:
        return FOR_ALL;
    }
}

bool rf_common_options_read(const rf_command *command, rf_call *call, GError **error) {
    guint64 seed_value = 1;
    call->json = json;
    if (seed && !g_ascii_string_to_unsigned(seed, 10, 0, INT64_MAX, &seed_value, NULL))
        return rf_fail(error, RF_ERROR_USAGE, "--seed takes a whole number, not \"%s\"", seed);
    call->has_seed = seed != NULL;
    call->seed = seed_value;
    call->given_directory = directory;
    located =
        command->scans && !directory ? rf_directory_for_scan() : rf_directory_locate(directory);
    call->address = (rf_address){located, endpoint, key_file, false};
    call->source = rf_file_options();
    key_holder = key_file ? rf_key_holder(key_file) : NULL;
    if (key_holder && labeler && !g_str_equal(key_holder, labeler))
        rf_tell("This key labels as %s, whatever --labeler says.\n", key_holder);
    call->labeler = key_holder ? key_holder : labeler ? labeler : g_get_user_name();
    return true;
}
