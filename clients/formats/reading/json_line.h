/* The members of one line of JSON Lines, as RapidJSON finds them in place. */
#pragma once

#include <glib.h>
#include <stdbool.h>

G_BEGIN_DECLS

typedef enum { RF_JSON_BARE, RF_JSON_STRING, RF_JSON_NULL, RF_JSON_LIST } rf_json_kind;

typedef struct {
    const char *key; /* with the keys of the objects around it before it, parted by dots */
    size_t key_length;
    const char *value; /* it lies in the line */
    size_t length;
    rf_json_kind kind;
} rf_json_member;

/* Returns false to stop. */
typedef bool rf_member_taker(void *data, const rf_json_member *member);

/* Gives `take` each member of the line's object, and writes over the line and the byte after it.
 * Python's bare NaN and Infinity pass as numbers. `path` is scratch. Returns NULL, or what is wrong
 * at the offset `*place`; that is "" if `take` stopped it. */
const char *rf_json_line_walk(char *line, size_t length, GString *path, rf_member_taker *take,
                              void *data, size_t *place);

G_END_DECLS
