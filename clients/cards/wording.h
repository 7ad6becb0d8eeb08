/* The question that a project asks its labelers, and the words and keys of its answers. */
#pragma once

#include "proto/document.h"

/* From a `schema` reply, and the `module` reply that is asked about or else NULL:
 * {noun, question, target, classes}. `noun` is what a module is called. A
 * class is {name, key, answer, said, takes_note}: `answer` is what one chooses, `said` is how a
 * list of past answers tells of it, and `takes_note` is whether a note is asked for first. */
json_t *rf_wording(const json_t *schema, const json_t *module);

/* The entry of the wording's `classes` that has this name, or NULL. */
const json_t *rf_wording_class(const json_t *wording, const char *name);
