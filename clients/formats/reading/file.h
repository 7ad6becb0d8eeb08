/* A file in any format, as named columns and records of text, which can be read more than once. */
#pragma once

#include "clients/formats/reading/input.h"
#include "clients/formats/reading/options.h"
#include "clients/formats/reading/records.h"
#include "proto/batch.h"

typedef enum {
    RF_USE_UNDECIDED,
    RF_USE_NOTHING,
    RF_USE_NUMERIC,
    RF_USE_DISCRETE,
    RF_USE_GOAL,
    RF_USE_ID, /* it names the module, and is no measure */
    RF_USE_DETAIL,
    RF_USE_ASIDE,
} rf_use;

typedef enum { RF_HOLDS_UNKNOWN, RF_HOLDS_NUMBERS, RF_HOLDS_TEXT } rf_holds;

/* What the first rows of a column hold. */
typedef struct {
    size_t filled, distinct;
    size_t paths, dates, sided, booleans;        /* among its distinct words */
    size_t fractions, negatives, rises, changes; /* among its numbers, each against the last */
    double least, most;
    bool is_last; /* of the columns that a person would see */
} rf_profile;

/* A format says what it knows of a column. The profile and the layout fill in the rest. */
typedef struct {
    char *name;
    char *folded, *key; /* without its letter case, and also without its punctuation */
    rf_holds holds;
    rf_names *declared; /* the only values that it may have, or NULL */
    char mark;          /* the decimal mark */
    rf_use use;
    rf_detail detail;  /* with RF_USE_DETAIL */
    uint32_t number;   /* among the measures, or among the columns set aside */
    uint32_t id_place; /* from 1, if it is a part of the id */
    bool names_files;  /* as a part of the id */
    bool is_size;
    bool are_names;         /* an option says that its numbers are names */
    const char *option;     /* the one that named it, or NULL */
    const rf_column *known; /* the project's column of this name, while the source is opened */
    bool optional;          /* a weight that rows need not have */
    const char *reason;     /* why it is of no use, if that is worth saying */
    rf_profile seen;
    GError *doubt; /* why its numbers cannot be read safely, or NULL */
} rf_file_column;

typedef struct rf_file rf_file;

typedef struct {
    const char *name;
    bool is_parser; /* it is a program's output, and the program is the columns' extractor */
    /* Is given the start of the input. */
    bool (*recognises)(rf_text head);
    /* Adds the columns, and leaves the input at the first row. */
    bool (*open)(rf_file *reader, const rf_source_options *options, GError **error);
    /* Adds from 1 to `most` rows to the empty records, or none at the end. */
    bool (*read)(rf_file *reader, size_t most, GError **error);
} rf_format;

struct rf_file {
    const rf_format *format;
    rf_input *input;
    rf_file_column *columns;
    size_t width;
    rf_records records;
    rf_place first_row;
    size_t rows_read;   /* since the last rewind, with the records */
    size_t sample_rows; /* guesses rest on this many rows, unless those leave them open */
    char separator;     /* of CSV, and else 0 */
    bool exact;         /* only a bare "?" or nothing is missing, and letter case counts */
    bool laid_out;      /* the format has told the goal and details, and all else is a measure */
    bool is_export, failed;
    bool functions;   /* a parser's rows are functions, not files */
    GString *remarks; /* lines for people, on how the file is read */
};

/* The rows of empty cells that follow the records. */
enum { RF_SPARE_ROWS = 3 };

void rf_file_free(rf_file *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_file, rf_file_free)

/* For formats. The column moves when another is added. */
rf_file_column *rf_file_add_column(rf_file *self, rf_text name, size_t line, GError **error);

/* Replaces the records with the next ones: at most `most` of them, and none at the end. */
bool rf_file_read(rf_file *self, size_t most, GError **error);

/* The same for a loop: false at the end, and after an error, which sets `failed`. */
bool rf_file_next(rf_file *self, GError **error);
bool rf_file_rewind(rf_file *self, GError **error);

/* Appends a column's name, with its position if the name does not tell which it is. */
void rf_file_append_name(GString *out, const rf_file *self, const rf_file_column *column);

/* The first column with this use, or NULL. */
rf_file_column *rf_file_find(const rf_file *self, rf_use use);
rf_file_column *rf_file_find_detail(const rf_file *self, rf_detail detail);
