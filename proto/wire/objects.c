#include "proto/wire/objects.h"

#include "proto/limits.h"

/* Room for a full batch of cells with its ids and notes. msgpack-c takes 24 bytes an object. */
enum { MOST_OBJECTS = 2 * RF_MAX_MESSAGE_CELLS };

/* The types 0xc0 to 0xdf: the bytes of the length that follows the type, the bytes that follow in
 * any case, and the objects that each unit of the length stands for, or 0 if it counts bytes. */
static const struct {
    uint8_t length_bytes, fixed_bytes, objects;
} LAYOUTS[32] = {
    [0x04] = {1, 0, 0}, {2, 0, 0}, {4, 0, 0},                        /* bin */
    [0x07] = {1, 1, 0}, {2, 1, 0}, {4, 1, 0},                        /* ext */
    [0x0a] = {0, 4, 0}, {0, 8, 0},                                   /* float */
    [0x0c] = {0, 1, 0}, {0, 2, 0}, {0, 4, 0}, {0, 8, 0},             /* unsigned */
    [0x10] = {0, 1, 0}, {0, 2, 0}, {0, 4, 0}, {0, 8, 0},             /* signed */
    [0x14] = {0, 2, 0}, {0, 3, 0}, {0, 5, 0}, {0, 9, 0}, {0, 17, 0}, /* fixed ext */
    [0x19] = {1, 0, 0}, {2, 0, 0}, {4, 0, 0},                        /* str */
    [0x1c] = {2, 0, 1}, {4, 0, 1},                                   /* array */
    [0x1e] = {2, 0, 2}, {4, 0, 2},                                   /* map */
};

/* msgpack-c reserves memory for what a header declares before it sees whether the frame holds it,
 * so the headers are walked first. */
static bool check_declared_counts(const uint8_t *frame, size_t length, GError **error) {
    size_t at = 0;
    size_t declared = 1;
    size_t seen = 0;
    for (; seen < declared && at < length && declared <= MIN(length, MOST_OBJECTS); seen++) {
        uint8_t type = frame[at++];
        if (type < 0x80 || type >= 0xe0)
            continue;
        if (type < 0xa0) {
            declared += (size_t)(type & 0x0f) << (type < 0x90);
        } else if (type < 0xc0) {
            at += type & 0x1f;
        } else {
            size_t count = 0;
            for (size_t i = 0; i < LAYOUTS[type - 0xc0].length_bytes; i++, at++)
                count = count << 8 | (at < length ? frame[at] : 0);
            declared += count * LAYOUTS[type - 0xc0].objects;
            at += LAYOUTS[type - 0xc0].fixed_bytes + (LAYOUTS[type - 0xc0].objects ? 0 : count);
        }
    }
    if (declared > MOST_OBJECTS && declared <= length)
        return rf_fail(error, RF_ERROR_LIMIT, "the frame holds more than the limit of %d cells",
                       RF_MAX_MESSAGE_CELLS);
    if (seen < declared || at > length)
        return rf_fail(error, RF_ERROR_MALFORMED,
                       "the frame of %zu bytes is not msgpack, or is cut short", length);
    if (at < length)
        return rf_fail(error, RF_ERROR_MALFORMED,
                       "the frame is not one msgpack map: %zu bytes follow its first value",
                       length - at);
    return true;
}

bool rf_objects_read(const void *frame, size_t length, msgpack_unpacked *unpacked, GError **error) {
    msgpack_unpacked_init(unpacked);
    if (!check_declared_counts(frame, length, error))
        return false;
    size_t offset = 0;
    if (msgpack_unpack_next(unpacked, frame, length, &offset) != MSGPACK_UNPACK_SUCCESS)
        return rf_fail(error, RF_ERROR_MALFORMED, "the frame is not msgpack, or nests too deep");
    if (unpacked->data.type != MSGPACK_OBJECT_MAP)
        return rf_fail(error, RF_ERROR_MALFORMED, "the frame holds %s, not a map",
                       rf_object_kind(&unpacked->data));
    return true;
}

bool rf_object_text(const msgpack_object *object, rf_text *text) {
    if (object->type != MSGPACK_OBJECT_STR)
        return false;
    *text = (rf_text){object->via.str.ptr, object->via.str.size};
    return rf_text_is_valid(*text);
}

const char *rf_object_kind(const msgpack_object *object) {
    static const char *const KINDS[] = {
        [MSGPACK_OBJECT_NIL] = "nil",
        [MSGPACK_OBJECT_BOOLEAN] = "a boolean",
        [MSGPACK_OBJECT_POSITIVE_INTEGER] = "a whole number",
        [MSGPACK_OBJECT_NEGATIVE_INTEGER] = "a negative number",
        [MSGPACK_OBJECT_FLOAT32] = "a float",
        [MSGPACK_OBJECT_FLOAT64] = "a float",
        [MSGPACK_OBJECT_STR] = "a string",
        [MSGPACK_OBJECT_ARRAY] = "an array",
        [MSGPACK_OBJECT_MAP] = "a map",
        [MSGPACK_OBJECT_BIN] = "a bin",
        [MSGPACK_OBJECT_EXT] = "an ext",
    };
    rf_text text;
    if (object->type == MSGPACK_OBJECT_STR && !rf_object_text(object, &text))
        return "a string that is not UTF-8 or holds a NUL";
    return KINDS[object->type];
}

static json_t *array_document(const msgpack_object_array *items, bool drops_nil, GError **error) {
    g_autoptr(json_t) array = json_array();
    for (size_t i = 0; i < items->size; i++)
        if (json_array_append_new(array, rf_object_document(&items->ptr[i], drops_nil, error)) != 0)
            return NULL;
    return g_steal_pointer(&array);
}

static json_t *map_document(const msgpack_object_map *entries, bool drops_nil, GError **error) {
    g_autoptr(json_t) map = json_object();
    for (const msgpack_object_kv *entry = entries->ptr; entry != entries->ptr + entries->size;
         entry++) {
        rf_text key;
        if (!rf_object_text(&entry->key, &key) || json_object_getn(map, key.bytes, key.length)) {
            g_set_error(error, RF_ERROR, RF_ERROR_INVALID, "a map's keys must be distinct strings");
            return NULL;
        }
        if (drops_nil && entry->val.type == MSGPACK_OBJECT_NIL)
            continue;
        json_t *value = rf_object_document(&entry->val, drops_nil, error);
        if (json_object_setn_new_nocheck(map, key.bytes, key.length, value) != 0)
            return NULL;
    }
    return g_steal_pointer(&map);
}

json_t *rf_object_document(const msgpack_object *object, bool drops_nil, GError **error) {
    rf_text text;
    double number;
    if (object->type == MSGPACK_OBJECT_NEGATIVE_INTEGER ||
        (object->type == MSGPACK_OBJECT_POSITIVE_INTEGER && object->via.u64 <= INT64_MAX))
        return json_integer(object->via.i64);
    if (rf_object_number(object, &number))
        return rf_json_number(number);
    if (rf_object_text(object, &text))
        return json_stringn_nocheck(text.bytes, text.length);
    switch (object->type) {
    case MSGPACK_OBJECT_NIL:
        return json_null();
    case MSGPACK_OBJECT_BOOLEAN:
        return json_boolean(object->via.boolean);
    case MSGPACK_OBJECT_ARRAY:
        return array_document(&object->via.array, drops_nil, error);
    case MSGPACK_OBJECT_MAP:
        return map_document(&object->via.map, drops_nil, error);
    default:
        g_set_error(error, RF_ERROR, RF_ERROR_INVALID, "%s has no place here",
                    rf_object_kind(object));
        return NULL;
    }
}

void rf_pack_text(msgpack_packer *packer, rf_text text) {
    msgpack_pack_str_with_body(packer, text.bytes, text.length);
}

void rf_pack_entries(msgpack_packer *packer, const json_t *map) {
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)map, key, value) {
        rf_pack_text(packer, rf_text_of(key));
        rf_pack_document(packer, value);
    }
}

void rf_pack_document(msgpack_packer *packer, const json_t *document) {
    switch (json_typeof(document)) {
    case JSON_OBJECT:
        msgpack_pack_map(packer, json_object_size(document));
        rf_pack_entries(packer, document);
        break;
    case JSON_ARRAY:
        msgpack_pack_array(packer, json_array_size(document));
        for (size_t i = 0; i < json_array_size(document); i++)
            rf_pack_document(packer, json_array_get(document, i));
        break;
    case JSON_STRING:
        rf_pack_text(packer, (rf_text){json_string_value(document), json_string_length(document)});
        break;
    case JSON_INTEGER:
        msgpack_pack_int64(packer, json_integer_value(document));
        break;
    case JSON_REAL:
        msgpack_pack_double(packer, json_real_value(document));
        break;
    case JSON_TRUE:
        msgpack_pack_true(packer);
        break;
    case JSON_FALSE:
        msgpack_pack_false(packer);
        break;
    case JSON_NULL:
        msgpack_pack_nil(packer);
        break;
    }
}
