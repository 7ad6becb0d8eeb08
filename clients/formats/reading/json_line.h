/* The members of one line of JSON Lines, found in place. A tree of values for each line would cost
 * ten times the rest of the reading, so Jansson is asked only for escapes and lists. */
#pragma once

#include "proto/error.h"
#include "proto/names.h"

typedef enum { RF_JSON_BARE, RF_JSON_STRING, RF_JSON_NULL, RF_JSON_LIST } rf_json_kind;

/* `key` has the keys of the objects around it before it, parted by dots. `value` lies in the line.
 */
typedef bool rf_member_taker(void *data, rf_text key, rf_text value, rf_json_kind kind,
                             GError **error);

/* Gives `take` each member of the line's object, and writes over the line. `path` is scratch. */
bool rf_json_line_walk(rf_text line, GString *path, rf_member_taker *take, void *data,
                       GError **error);
