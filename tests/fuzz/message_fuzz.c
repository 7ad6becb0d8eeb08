/* Decodes frames and hands them to an engine. A second engine follows by recalling the records, and
 * must end in the same state. An input is frames, parted by SEPARATOR. */
#include "engine/project/engine.h"
#include "proto/wire/codec.h"

/* msgpack never uses the byte 0xc1 as a type. */
static const char SEPARATOR[] = "\xc1\xc1";
enum { MOST_FRAMES = 32, STEP_MS = 1000 };

static void follow(rf_engine *follower, const rf_response *response) {
    gsize length;
    const void *record = response->record ? g_bytes_get_data(response->record, &length) : NULL;
    g_assert_true(!record || rf_engine_recall(follower, record, length, NULL));
}

static void settle(rf_engine *engine, rf_engine *follower, int64_t now_ms) {
    g_auto(rf_response) response = rf_engine_settle(engine, now_ms);
    follow(follower, &response);
}

static void handle(rf_engine *engine, rf_engine *follower, const char *bytes, size_t length,
                   int64_t now_ms) {
    /* A copy of its own, so that reading past the frame is caught. */
    g_autofree char *frame = g_memdup2(bytes, length);
    g_autoptr(rf_message) message = rf_message_new(frame, length);
    g_autoptr(GError) error = NULL;
    const rf_request *request = rf_message_request(message, NULL, &error);
    g_auto(rf_response) response = request ? rf_engine_handle(engine, request, now_ms)
                                           : (rf_response){.reply = rf_refusal(error)};
    g_assert_true(json_is_boolean(json_object_get(response.reply, "ok")));
    g_bytes_unref(rf_message_pack_reply(message, response.reply));
    follow(follower, &response);
}

static void compare(rf_engine *engine, rf_engine *follower, rf_op op, int64_t now_ms) {
    g_auto(rf_response) first = rf_engine_handle(engine, &(rf_request){.op = op}, now_ms);
    g_auto(rf_response) second = rf_engine_handle(follower, &(rf_request){.op = op}, now_ms);
    if (!json_equal(first.reply, second.reply))
        g_error("after a restart\n%s\nbecomes\n%s", json_dumps(first.reply, 0),
                json_dumps(second.reply, 0));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(rf_engine) engine = rf_engine_new();
    g_autoptr(rf_engine) follower = rf_engine_new();
    json_decref(rf_unpack(data, size, NULL));
    int64_t now_ms = 0;
    for (size_t start = 0, count = 0; start < size && count < MOST_FRAMES; count++) {
        const char *frame = (const char *)data + start;
        const char *end = memmem(frame, size - start, SEPARATOR, strlen(SEPARATOR));
        size_t length = end ? (size_t)(end - frame) : size - start;
        handle(engine, follower, frame, length, now_ms += STEP_MS);
        start += length + strlen(SEPARATOR);
    }
    settle(engine, follower, now_ms);
    static const rf_op VIEWS[] = {RF_OP_STATUS, RF_OP_REPORT, RF_OP_NEXT, RF_OP_LABELS};
    for (size_t i = 0; i < G_N_ELEMENTS(VIEWS); i++)
        compare(engine, follower, VIEWS[i], now_ms);
    return 0;
}
