/* One request on its way through the engine, and what most handlers need to read it. */
#pragma once

#include "engine/learning/selection/pool.h"
#include "engine/project/ledger/facts.h"
#include "engine/project/models.h"
#include "proto/request.h"

typedef struct {
    rf_ledger *ledger;
    rf_models *models;
    const rf_request *request;
    json_t *reply, *events;
    rf_frame *sample; /* of rf_turn_pool */
} rf_turn;

/* The streams of random numbers under the project's seed. */
enum { RF_STREAM_QUERIES = 0x71756572 };

/* The request's field, or `otherwise`. */
const char *rf_turn_text(const rf_turn *self, const char *field, const char *otherwise);
size_t rf_turn_count(const rf_turn *self, const char *field, size_t otherwise);
bool rf_turn_flag(const rf_turn *self, const char *field);

/* The request's `as`. */
bool rf_turn_role(const rf_turn *self, rf_role *role, GError **error);

/* Sets `bits` to that of the request's `extractor`, if it names one. An unknown one fails. */
bool rf_turn_extractor(const rf_turn *self, uint32_t *bits, GError **error);

/* The modules that the request's `ids` name, which the caller frees. An unknown id fails. */
uint32_t *rf_turn_modules(const rf_turn *self, const rf_modules *table, GError **error);

/* The request's labeler, or RF_NONE for a new one. Fails if there is no room for a new one. */
bool rf_turn_labeler(const rf_turn *self, uint32_t *labeler, GError **error);

/* The same, after recording it if it is new. */
uint32_t rf_turn_enrol_labeler(rf_turn *self);

/* These local versions, with the deciding learner. Valid for this turn. */
rf_pool rf_turn_pool(rf_turn *self, const uint32_t *versions, size_t count);

/* The same with the model even while size decides, for what must go on teaching or testing it. */
rf_pool rf_turn_model_pool(rf_turn *self, const uint32_t *versions, size_t count);

/* Whether `riffle scan` feeds the project. */
bool rf_turn_is_scanned(const rf_turn *self);

/* The date of the scanned commit, or the time now if there is none. */
int64_t rf_turn_today_ms(const rf_turn *self);

/* The name of the mode, after all that has been recorded. */
const char *rf_turn_mode(rf_turn *self);

/* Adds to the reply. The arguments are those of json_pack, for a map. */
void rf_turn_reply(rf_turn *self, const char *format, ...);

/* Records an event with these fields, which it takes. */
void rf_turn_publish(rf_turn *self, const char *topic, json_t *fields);

/* A new map of a version's `id`, `version`, `path`, `line` and `end_line`. */
json_t *rf_describe_version(const rf_ledger *ledger, const rf_modules *table, uint32_t version);

json_t *rf_describe_settings(const json_t *settings);

/* The version's digest, or null. */
json_t *rf_describe_digest(const rf_modules *table, uint32_t version);

/* The name of a class in that table, or null. */
json_t *rf_describe_class(const rf_ledger *ledger, const rf_modules *table, rf_class class);

/* The local version's size, or NAN. */
double rf_version_size(const rf_ledger *ledger, uint32_t version);
