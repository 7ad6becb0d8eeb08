/* The columns that `export` writes around a project's measures and goal, and their reading back. */
#pragma once

#include "clients/formats/reading/file.h"

/* Goes before all these names if a measure or the goal has one of them. */
#define RF_EXPORT_PREFIX "riffle."

typedef struct {
    const char *name;
    const char *list; /* of a `rows` reply; NULL for the schema, which is in the first row */
    bool is_number;
    rf_use use;
    rf_detail detail;
} rf_exported_column;

/* The first two are the id, and the goal under the name that it has if it was never given one. */
enum { RF_EXPORTED_ID, RF_EXPORTED_GOAL, RF_EXPORTED_COUNT = 15 };
extern const rf_exported_column RF_EXPORTED_COLUMNS[RF_EXPORTED_COUNT];

/* If the reader's columns are an export's, gives them their uses, and `stated` the schema that the
 * export holds, if it still does. */
bool rf_recognise_export(rf_file *reader, rf_schema **stated, GError **error);
