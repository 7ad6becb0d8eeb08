/* The columns of a table and its goal. Read the fields freely; change them through the calls. */
#pragma once

#include "proto/document.h"
#include "proto/error.h"
#include "proto/names.h"

typedef uint16_t rf_class;
#define RF_NO_CLASS UINT16_MAX

#define RF_DEFAULT_EXTRACTOR "default"
#define RF_SCAN_EXTRACTOR "scan"

typedef enum { RF_NUMERIC, RF_DISCRETE } rf_column_type;

typedef struct {
    char *name;
    rf_column_type type;
    uint32_t extractor; /* a number in the schema's `extractors` */
    rf_names *values;   /* of a discrete column, whose cells are numbers in this list; else NULL */
    bool retired;       /* a project no longer takes its cells; may be set directly */
} rf_column;

typedef struct {
    rf_column *columns;
    size_t column_count;
    rf_names *column_names;
    rf_names *extractors;
    uint32_t size_column; /* or RF_NONE; may be set directly */
    char *goal;           /* its name, or NULL; may be set directly, and is freed with the schema */
    char **id_columns;    /* of the tables that were fed, joined into ids; or NULL */
    rf_names *classes;
    size_t class_count;
    rf_class target; /* or RF_NO_CLASS while there is no class; may be set directly */
} rf_schema;

rf_schema *rf_schema_new(void);
void rf_schema_free(rf_schema *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_schema, rf_schema_free)

/* The same schema, which now lasts until it is freed once more. */
rf_schema *rf_schema_share(rf_schema *self);

/* Adds a column whose name is new, and returns its number. */
uint32_t rf_schema_add_column(rf_schema *self, const char *name, rf_column_type type,
                              const char *extractor);

/* The class's number, after adding it if it is new. The caller minds RF_MAX_CLASSES. */
rf_class rf_schema_add_class(rf_schema *self, rf_text name);

/* The fields of a `define` request for this schema. */
json_t *rf_schema_document(const rf_schema *self);

/* Adds what the fields of a `define` request bring. A failure can leave a part of them added, so
 * try them on a copy first. */
bool rf_schema_define(rf_schema *self, const json_t *definition, GError **error);
