/* Messages to msgpack and back. */
#pragma once

#include "proto/request.h"

/* A decoded frame. It borrows the frame's bytes, and owns what its request points to. */
typedef struct rf_message rf_message;

/* Never NULL: a frame that is no valid request still has a tag to echo, if one could be read. */
rf_message *rf_message_new(const void *frame, size_t length);
void rf_message_free(rf_message *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rf_message, rf_message_free)

/* The request, checked against RF_OPERATIONS. A `labeler` that is not NULL replaces the request's
 * own, for a caller whose key gives its name. Call it once. */
rf_request *rf_message_request(rf_message *self, const char *labeler, GError **error);

/* What can be told of a message even if it is no valid request: whether it is meant as a put, and
 * the feed that it names, which the caller frees, or NULL. */
bool rf_message_is_put(const rf_message *self);
char *rf_message_feed(const rf_message *self);

/* The frame that answers this message: the reply, with the message's tag. */
GBytes *rf_message_pack_reply(const rf_message *self, const json_t *reply);

/* The frame of a map, joined by the fields of `batch` unless that is NULL. */
GBytes *rf_pack(const json_t *map, const rf_batch *batch);

/* The map in the frame of a reply or an event. */
json_t *rf_unpack(const void *frame, size_t length, GError **error);
