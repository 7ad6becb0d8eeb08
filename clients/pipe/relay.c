#include "clients/pipe/relay.h"

#include <stdio.h>

#include "clients/pipe/frames.h"
#include "proto/limits.h"
#include "proto/wire/codec.h"

static json_t *answer(rf_connection **connection, rf_address address, rf_message *message,
                      GError **error) {
    const rf_request *request = rf_message_request(message, NULL, error);
    if (!request)
        return NULL;
    address.creates = RF_OPERATIONS[request->op].writes;
    if (!*connection && !(*connection = rf_connection_new(&address, error)))
        return NULL;
    json_t *fields = json_pack("{ss}", "op", RF_OPERATIONS[request->op].name);
    json_object_update(fields, request->fields);
    return rf_connection_call(*connection, fields, &request->batch, error);
}

bool rf_relay_requests(const rf_address *address, GError **error) {
    g_autoptr(rf_connection) connection = NULL;
    while (true) {
        g_autoptr(GBytes) frame = rf_pipe_receive(RF_MAX_MESSAGE_BYTES, error);
        if (!frame)
            return !*error;
        g_autoptr(rf_message) message =
            rf_message_new(g_bytes_get_data(frame, NULL), g_bytes_get_size(frame));
        g_autoptr(GError) cause = NULL;
        g_autoptr(json_t) reply = answer(&connection, *address, message, &cause);
        if (!reply)
            reply = rf_refusal(cause);
        g_autoptr(GBytes) packed = rf_message_pack_reply(message, reply);
        rf_pipe_send(packed);
        fflush(stdout);
    }
}
