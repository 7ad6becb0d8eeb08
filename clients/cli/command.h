/* What a command of `riffle` is. Its help, man page and completion all follow from this. */
#pragma once

#include "clients/connection/connection.h"
#include "clients/formats/source.h"

/* The groups of common options that a command takes, as bits. All take --json and --seed. */
typedef enum {
    RF_TAKES_PROJECT = 1, /* --dir, --connect, --key */
    RF_TAKES_FILE = 2,    /* --from, --goal, --target, --id, --size, --ignore and the like */
    RF_TAKES_LABELER = 4, /* --labeler */
} rf_takes;

/* One run of a command. */
typedef struct {
    char **arguments; /* ends with NULL */
    size_t argument_count;
    bool json;
    bool has_seed;
    uint64_t seed;
    rf_address address;          /* its directory is absolute, and may not exist yet */
    const char *given_directory; /* --dir as it was typed, or NULL */
    rf_source_options source;
    const char *labeler; /* the key's name, or else --labeler, or else the user's name */
} rf_call;

typedef struct {
    const char *name;
    const char *arguments; /* as in the usage line: "FILE" */
    const char *summary;   /* one short line */
    const char *details;   /* paragraphs and examples for --help, or NULL */
    size_t least_arguments, most_arguments;
    unsigned takes;
    bool scans;                  /* without --dir, its project is that of the repository's root */
    const GOptionEntry *options; /* its own, or NULL; use G_OPTION_ARG_FILENAME for any text */
    /* On failure the caller prints the error, and exits with 2 for RF_ERROR_USAGE and else 1. */
    bool (*run)(const rf_call *call, GError **error);
} rf_command;

/* The entries of one group of common options, or for 0 of those that all commands take. */
const GOptionEntry *rf_common_options(unsigned takes);

/* Opens the call's project, sends one request, which it takes, and returns the ok reply. */
json_t *rf_call_engine(const rf_call *call, json_t *request, GError **error);

/* Makes --seed, if it was given, the seed of the call's project. */
bool rf_call_apply_seed(const rf_call *call, GError **error);

/* Opens a file with the call's options for files, and prints its guesses to stderr. */
rf_source *rf_call_source(const char *path, const rf_source_options *options, GError **error);

typedef void rf_printer(const json_t *reply);

/* As rf_call_engine, and then prints the reply: as JSON if the call wants that, else by `print`. */
bool rf_call_and_print(const rf_call *call, json_t *request, rf_printer *print, GError **error);

/* The request, which it takes, with the call's arguments, if there are any, as its `ids`. */
json_t *rf_with_ids(json_t *request, const rf_call *call);
