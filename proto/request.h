/* A request, and the table of operations and fields that every request is checked against. */
#pragma once

#include "proto/batch.h"
#include "proto/document.h"
#include "proto/error.h"

typedef enum {
    RF_OP_DEFINE,
    RF_OP_CONFIGURE,
    RF_OP_PUT,
    RF_OP_REPLACE,
    RF_OP_RETIRE,
    RF_OP_RENAME,
    RF_OP_REMOVE,
    RF_OP_FLUSH,
    RF_OP_ASK,
    RF_OP_LABEL,
    RF_OP_SKIP,
    RF_OP_UNDO,
    RF_OP_RELEASE,
    RF_OP_PREDICT,
    RF_OP_NEXT,
    RF_OP_FOLDERS,
    RF_OP_MODULE,
    RF_OP_ROWS,
    RF_OP_LABELS,
    RF_OP_COMPARE,
    RF_OP_SCHEMA,
    RF_OP_STATUS,
    RF_OP_REPORT,
    RF_OP_EVENTS,
    RF_OP_FORECAST,
    RF_OP_OUTCOME,
    RF_OP_WITHDRAW,
    RF_OP_FORECASTS,
    RF_OP_SCANNED,
    RF_OP_FINDINGS,
    RF_OP_COUNT
} rf_op;

/* The roles of keys, as bits. */
typedef enum {
    RF_ACCESS_FEED = 1,
    RF_ACCESS_LABEL = 2,
    RF_ACCESS_READ = 4,
    RF_ACCESS_ADMIN = 8,
} rf_access;

typedef enum {
    RF_FIELD_NAME,    /* a string of 1 to RF_MAX_NAME_BYTES */
    RF_FIELD_TEXT,    /* a string of up to RF_MAX_ID_BYTES */
    RF_FIELD_FILE,    /* a file in base64, of any length that a message can hold */
    RF_FIELD_COUNT,   /* a whole number, 0 or more */
    RF_FIELD_NUMBER,  /* a finite number */
    RF_FIELD_FLAG,    /* true or false */
    RF_FIELD_LIST,    /* an array, which the operation checks */
    RF_FIELD_MAP,     /* a map, which the operation checks */
    RF_FIELD_IDS,     /* the batch's ids */
    RF_FIELD_COLUMNS, /* the batch's columns */
    RF_FIELD_DETAIL,  /* one of the batch's details */
} rf_field_type;

typedef struct {
    const char *name;
    rf_field_type type;
    bool required;
} rf_field;

typedef struct {
    const char *name;
    unsigned access;        /* the roles that may send it */
    bool writes;            /* whether it can make facts */
    const rf_field *fields; /* ends with a NULL name */
} rf_operation;

extern const rf_operation RF_OPERATIONS[RF_OP_COUNT];
extern const char *const RF_DETAIL_NAMES[RF_DETAIL_COUNT];

/* Borrows all that it points to. */
typedef struct {
    rf_op op;
    json_t *fields; /* a map of all that is not in the batch; NULL if there is nothing */
    rf_batch batch;
    bool lossy;       /* it came by a path that can lose messages, so `seq` may jump or restart */
    bool is_in_flood; /* more puts follow at once, so its learning can wait for its commit */
} rf_request;

/* The reply that tells of an error. */
json_t *rf_refusal(const GError *error);

/* Whether a reply is ok. If not, sets the error that it tells of. */
bool rf_reply_check(const json_t *reply, GError **error);
