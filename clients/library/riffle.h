/* A client of `riffle serve`, for parsers and other programs in C or C++.
 *
 * A call that fails returns false or NULL, and riffle_error says why. A client, with its feeds, is
 * for one thread at a time. Strings are UTF-8, and are copied. */
#ifndef RIFFLE_H
#define RIFFLE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct riffle_client riffle_client;

/* `place` is an endpoint such as "tcp://host:5555", the directory of a project that is being
 * served, or NULL for the project that the `riffle` command finds from the working directory.
 * `key_file` is from `riffle key add`, or NULL. It connects at the first request. */
riffle_client *riffle_client_new(const char *place, const char *key_file);

/* Free its feeds first. Accepts NULL. */
void riffle_client_free(riffle_client *client);

/* The longest wait for a reply; 60 s unless the environment's RIFFLE_WAIT says otherwise. */
void riffle_client_set_wait(riffle_client *client, double seconds);

/* Sends any request of the protocol, written as JSON, and returns its reply as JSON, which lasts
 * until the client's next call. A refusal is a failure. */
const char *riffle_call(riffle_client *client, const char *request);

/* This thread's latest failure: in words, and as the protocol's code, such as "forbidden", or
 * "away" if no reply came. Both are empty before any failure. */
const char *riffle_error(void);
const char *riffle_error_code(void);

/* What a feed's rows hold. Lists end with NULL, and every pointer but `name` may be NULL. */
typedef struct {
    const char *name;            /* of the feed, and of the extractor that its columns belong to */
    const char *const *numeric;  /* the names of the columns of numbers */
    const char *const *discrete; /* the names of the columns of words */
    const char *size;            /* the numeric column that says how much there is to read */
    const char *role;            /* "bulk" (the default), "test" or "reference" */
} riffle_layout;

/* One module. */
typedef struct {
    const char *id;
    const double *numbers;    /* one for each numeric column; NAN if missing */
    const char *const *words; /* one for each discrete column; NULL if missing */
    const char *label;        /* a class, by default "good" or "bad"; or NULL */
    const char *path;         /* where it is, or NULL */
    unsigned long line;       /* or 0 */
} riffle_row;

typedef struct riffle_feed riffle_feed;

/* Defines the columns, if the project lacks them. */
riffle_feed *riffle_feed_new(riffle_client *client, const riffle_layout *layout);

/* Rows added since the last riffle_feed_sync may be lost. Accepts NULL. */
void riffle_feed_free(riffle_feed *feed);

/* Rows leave in blocks, many in flight, and are sent again if the connection breaks. A row with no
 * id, or with one that was added since the last sync, is refused alone. Any other failure can be
 * about earlier rows: then add again all those since the last sync, which doubles none. */
bool riffle_feed_add(riffle_feed *feed, const riffle_row *row);

/* Waits until all the rows added are on the server's disk. */
bool riffle_feed_sync(riffle_feed *feed);

/* Records every current module's risk under a name. */
bool riffle_forecast(riffle_client *client, const char *name);

/* Says which `count` modules of a forecast turned out defective. `defects` gives each one's count
 * of them, or is NULL. Returns the forecast's scores as JSON, as riffle_call does. */
const char *riffle_outcome(riffle_client *client, const char *forecast, const char *const *ids,
                           const double *defects, size_t count);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
