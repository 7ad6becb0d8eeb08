/* One request to an engine that has no store, no clock and no monitors. */
#pragma once

#include "engine/project/engine.h"

/* Takes `fields`; `batch` may be NULL. Returns the reply if it is ok, and else sets the error. */
static inline json_t *rf_engine_call(rf_engine *engine, rf_op op, json_t *fields,
                                     const rf_batch *batch, GError **error) {
    g_autoptr(json_t) taken = fields;
    rf_request request = {.op = op, .fields = taken, .batch = batch ? *batch : (rf_batch){0}};
    g_auto(rf_response) response = rf_engine_handle(engine, &request, 0);
    return rf_reply_check(response.reply, error) ? json_incref(response.reply) : NULL;
}
