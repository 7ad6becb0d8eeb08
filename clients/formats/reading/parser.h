/* The output of a program that measures code, a line for each function or file. */
#pragma once

#include "clients/formats/reading/file.h"

enum { RF_MOST_PARSER_VALUES = 24 };

/* It borrows from its line. */
typedef struct {
    rf_text path;     /* empty for a banner or a total */
    rf_text function; /* empty for a whole file */
    rf_text language;
    double line;
    double values[RF_MOST_PARSER_VALUES];
} rf_measurement;

/* What a parser has learned from the lines so far. */
typedef struct {
    rf_names *names; /* of the values */
    char separator;
    bool begun, finished;
} rf_parser_state;

typedef struct {
    const char *const *names; /* of the values that it always has; ends with NULL */
    /* For functions rolled up to files: which value's maximum is kept, its name, and the name of
     * their count. NULL for a parser of whole files, which tells their language instead. */
    size_t complexity;
    const char *most_complex, *function_count;
    /* Whether the line is of a form that the program writes. */
    bool (*parse)(rf_parser_state *state, rf_text line, rf_measurement *found);
    const char *example; /* a command whose output it reads */
    /* Whether a line starts a record, and whether it ends one, if a record can have several. */
    bool (*starts_record)(rf_text line);
    bool (*ends_record)(rf_text line);
} rf_parser;

/* Reads all of the output, and puts a table of functions or files in the reader's input. */
bool rf_open_parsed(rf_file *reader, const rf_parser *parser, const rf_source_options *options,
                    GError **error);

/* Takes `count` numbers off the start of the text. */
bool rf_take_numbers(rf_text *text, char separator, double *values, size_t count);
