/* Puts that are held back, to be applied in one step by a `replace`. */
#pragma once

#include "engine/learning/codecs/bytes.h"
#include "proto/document.h"

enum { RF_REPLACEMENT_PATIENCE_MS = 3600 * 1000 };

/* Read the fields freely. Only facts change them. */
typedef struct {
    int64_t time_ms; /* of its latest put, or of its end */
    GPtrArray *puts; /* each as bytes, which only the operations read; none once it has ended */
    json_t *reply;   /* NULL until it ends */
} rf_replacement;

/* By name. */
typedef GTree rf_replacements;

rf_replacements *rf_replacements_new(void);

/* The replacement of that name, after adding it if it is new. */
rf_replacement *rf_replacements_enter(rf_replacements *self, rf_text name);

/* Whether it has not ended, and its sender has not fallen silent. */
static inline bool rf_replacement_is_open(const rf_replacement *self, int64_t now_ms) {
    return self->puts->len > 0 && now_ms - self->time_ms < RF_REPLACEMENT_PATIENCE_MS;
}

size_t rf_replacement_bytes(const rf_replacement *self);

/* Of all that are open. */
size_t rf_replacements_bytes(rf_replacements *self, int64_t now_ms);

/* Leaves out the puts of those that are not open, and in time their names too. */
void rf_replacements_save(rf_replacements *self, int64_t now_ms, rf_writer *out);
void rf_replacements_load(rf_replacements *self, rf_reader *in);
