/* The outside programs that measure source code, and how to run them. */
#pragma once

#include "clients/scan/listing.h"
#include "clients/scan/measures.h"
#include "clients/scan/workspace.h"

typedef struct {
    const char *name;             /* of its program, and of the format that it prints */
    const char *const *arguments; /* before the files */
    const char *extensions;       /* that it knows, for rf_word_listed; NULL for all */
    const char *columns[RF_CONTENT_MEASURE_COUNT]; /* by measure: the format's column, or NULL */
} rf_code_parser;

/* Runs nothing, and gives no measure. */
extern const rf_code_parser RF_NO_PARSER;

/* The parser called `name`, or for NULL the best installed one for the code in this tree. */
const rf_code_parser *rf_code_parser_choose(const char *name, const rf_listing *tree,
                                            GError **error);

bool rf_code_parser_knows(const rf_code_parser *self, const char *extension);

/* A file in the workspace folder, under a name that no parser can take for an option. */
typedef struct {
    char name[32];
    size_t bytes;
    double *measures; /* by rf_measure */
} rf_parsed_file;

/* Sets the files' measures. A file that the parser fails on, or takes far too long over, keeps
 * those that it had. It is an error only if the parser does not work at all. */
bool rf_code_parser_run(const rf_code_parser *self, const rf_workspace *workspace,
                        const rf_parsed_file *files, size_t count, GError **error);
