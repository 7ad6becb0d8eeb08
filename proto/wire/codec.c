#include "proto/wire/codec.h"

#include "proto/limits.h"
#include "proto/wire/batch_codec.h"

/* A list or a map among a request's settings is small; this bounds what its document can take. */
enum { MOST_NESTED_VALUES = 16 * RF_MAX_COLUMNS };

struct rf_message {
    msgpack_unpacked unpacked;
    GError *fault; /* of the frame as a whole */
    const msgpack_object *tag;
    rf_batch_decoder *batch_decoder;
    rf_request request;
};

static bool is_string(const msgpack_object *object, const char *string) {
    return object->type == MSGPACK_OBJECT_STR && object->via.str.size == strlen(string) &&
           memcmp(object->via.str.ptr, string, object->via.str.size) == 0;
}

static const msgpack_object *find_entry(const rf_message *self, const char *key) {
    if (self->unpacked.data.type != MSGPACK_OBJECT_MAP)
        return NULL;
    const msgpack_object_map *map = &self->unpacked.data.via.map;
    for (size_t i = 0; i < map->size; i++)
        if (is_string(&map->ptr[i].key, key))
            return &map->ptr[i].val;
    return NULL;
}

static size_t count_values(const msgpack_object *object) {
    size_t count = 1;
    for (size_t i = 0; object->type == MSGPACK_OBJECT_ARRAY && i < object->via.array.size; i++)
        count += count_values(&object->via.array.ptr[i]);
    for (size_t i = 0; object->type == MSGPACK_OBJECT_MAP && i < object->via.map.size; i++)
        count +=
            count_values(&object->via.map.ptr[i].key) + count_values(&object->via.map.ptr[i].val);
    return count;
}

rf_message *rf_message_new(const void *frame, size_t length) {
    rf_message *self = g_new0(rf_message, 1);
    if (length > RF_MAX_MESSAGE_BYTES)
        g_set_error(&self->fault, RF_ERROR, RF_ERROR_LIMIT,
                    "the message has %zu bytes, and the limit is %d", length, RF_MAX_MESSAGE_BYTES);
    else if (rf_objects_read(frame, length, &self->unpacked, &self->fault))
        self->tag = find_entry(self, "tag");
    if (self->tag && count_values(self->tag) > MOST_NESTED_VALUES) {
        self->tag = NULL;
        g_set_error(&self->fault, RF_ERROR, RF_ERROR_LIMIT, "tag: more than the limit of %d values",
                    MOST_NESTED_VALUES);
    }
    self->batch_decoder = rf_batch_decoder_new(&self->request.batch);
    self->request.fields = json_object();
    return self;
}

void rf_message_free(rf_message *self) {
    if (!self)
        return;
    json_decref(self->request.fields);
    rf_batch_decoder_free(self->batch_decoder);
    g_clear_error(&self->fault);
    msgpack_unpacked_destroy(&self->unpacked);
    g_free(self);
}

static bool decode_op(rf_message *self, GError **error) {
    const msgpack_object *op = find_entry(self, "op");
    rf_text name;
    if (!op || !rf_object_text(op, &name))
        return rf_fail(error, RF_ERROR_MALFORMED, "the map has no \"op\" that is a string");
    for (self->request.op = 0; self->request.op < RF_OP_COUNT; self->request.op++)
        if (is_string(op, RF_OPERATIONS[self->request.op].name))
            return true;
    g_autoptr(GString) known = g_string_new(NULL);
    for (rf_op other = 0; other < RF_OP_COUNT; other++)
        g_string_append_printf(known, "%s%s", other ? ", " : "", RF_OPERATIONS[other].name);
    name.length = MIN(name.length, 40U);
    return rf_fail(error, RF_ERROR_UNKNOWN, "there is no op \"%.*s\"; the ops are %s",
                   RF_TEXT_ARGS(name), known->str);
}

static bool refuse_type(const char *expected, const msgpack_object *value, GError **error) {
    return rf_fail(error, RF_ERROR_INVALID, "expected %s, not %s", expected, rf_object_kind(value));
}

static bool check_text(const msgpack_object *value, size_t least, size_t most, GError **error) {
    rf_text text;
    if (!rf_object_text(value, &text))
        return refuse_type("a string", value, error);
    if (text.length > most)
        return rf_fail(error, RF_ERROR_LIMIT, "longer than the limit of %zu bytes", most);
    return text.length >= least || rf_fail(error, RF_ERROR_INVALID, "must not be empty");
}

static bool check_nested(const msgpack_object *value, msgpack_object_type type, GError **error) {
    if (value->type != type)
        return refuse_type(type == MSGPACK_OBJECT_MAP ? "a map" : "an array", value, error);
    return count_values(value) <= MOST_NESTED_VALUES ||
           rf_fail(error, RF_ERROR_LIMIT, "more than the limit of %d values", MOST_NESTED_VALUES);
}

static bool check_setting(rf_field_type type, const msgpack_object *value, GError **error) {
    double number;
    bool numeric = rf_object_number(value, &number) && isfinite(number);
    switch (type) {
    case RF_FIELD_NAME:
        return check_text(value, 1, RF_MAX_NAME_BYTES, error);
    case RF_FIELD_TEXT:
        return check_text(value, 0, RF_MAX_ID_BYTES, error);
    case RF_FIELD_FILE:
        return check_text(value, 0, RF_MAX_MESSAGE_BYTES, error);
    case RF_FIELD_COUNT:
        return (numeric && number >= 0 && number < 0x1p63 && number == floor(number)) ||
               refuse_type("a whole number from 0 to 2^63", value, error);
    case RF_FIELD_NUMBER:
        return numeric || refuse_type("a finite number", value, error);
    case RF_FIELD_FLAG:
        return value->type == MSGPACK_OBJECT_BOOLEAN || refuse_type("true or false", value, error);
    default:
        return check_nested(value, type == RF_FIELD_MAP ? MSGPACK_OBJECT_MAP : MSGPACK_OBJECT_ARRAY,
                            error);
    }
}

static bool decode_field(rf_message *self, const rf_field *field, const msgpack_object *value,
                         GError **error) {
    if (field->type >= RF_FIELD_IDS)
        return rf_batch_decode(self->batch_decoder, field, value, error);
    json_t *document =
        check_setting(field->type, value, error) ? rf_object_document(value, true, error) : NULL;
    if (!document) {
        g_prefix_error(error, "%s: ", field->name);
        return false;
    }
    if (field->type == RF_FIELD_COUNT && json_is_real(document)) {
        json_decref(document);
        document = json_integer((json_int_t)value->via.f64);
    }
    json_object_set_new(self->request.fields, field->name, document);
    return true;
}

static bool refuse_key(const rf_operation *operation, const msgpack_object *key, GError **error) {
    rf_text name;
    if (!rf_object_text(key, &name))
        return rf_fail(error, RF_ERROR_MALFORMED, "a key is %s", rf_object_kind(key));
    g_autoptr(GString) known = g_string_new("op, tag");
    for (const rf_field *field = operation->fields; field->name; field++)
        g_string_append_printf(known, ", %s", field->name);
    name.length = MIN(name.length, 40U);
    return rf_fail(error, RF_ERROR_UNKNOWN, "%s has no field \"%.*s\"; its fields are %s",
                   operation->name, RF_TEXT_ARGS(name), known->str);
}

static bool decode_fields(rf_message *self, const char *labeler, GError **error) {
    const rf_operation *operation = &RF_OPERATIONS[self->request.op];
    const msgpack_object_map *map = &self->unpacked.data.via.map;
    uint32_t given = 0; /* a bit for each of the operation's fields */
    for (const msgpack_object_kv *entry = map->ptr; entry < map->ptr + map->size; entry++) {
        size_t f = 0;
        while (operation->fields[f].name && !is_string(&entry->key, operation->fields[f].name))
            f++;
        const rf_field *field = &operation->fields[f];
        bool is_envelope = is_string(&entry->key, "op") || is_string(&entry->key, "tag");
        if (!field->name && !is_envelope)
            return refuse_key(operation, &entry->key, error);
        const char *name =
            is_envelope ? (entry->key.via.str.size == 2 ? "op" : "tag") : field->name;
        if (find_entry(self, name) != &entry->val)
            return rf_fail(error, RF_ERROR_MALFORMED, "\"%s\" is given twice", name);
        if (is_envelope || entry->val.type == MSGPACK_OBJECT_NIL)
            continue;
        if (!decode_field(self, field, &entry->val, error))
            return false;
        given |= 1U << f;
    }
    for (size_t f = 0; operation->fields[f].name; f++) {
        const rf_field *field = &operation->fields[f];
        if (labeler && g_str_equal(field->name, "labeler"))
            json_object_set_new(self->request.fields, "labeler", json_string(labeler));
        else if (field->required && !(given >> f & 1))
            return rf_fail(error, RF_ERROR_INVALID, "%s needs the field \"%s\"", operation->name,
                           field->name);
    }
    return true;
}

rf_request *rf_message_request(rf_message *self, const char *labeler, GError **error) {
    if (self->fault) {
        g_propagate_error(error, g_steal_pointer(&self->fault));
        return NULL;
    }
    return decode_op(self, error) && decode_fields(self, labeler, error) ? &self->request : NULL;
}

bool rf_message_is_put(const rf_message *self) {
    const msgpack_object *op = find_entry(self, "op");
    return op && is_string(op, RF_OPERATIONS[RF_OP_PUT].name);
}

char *rf_message_feed(const rf_message *self) {
    const msgpack_object *feed = find_entry(self, "feed");
    return feed && check_setting(RF_FIELD_NAME, feed, NULL)
               ? g_strndup(feed->via.str.ptr, feed->via.str.size)
               : NULL;
}

static int append(void *frame, const char *bytes, size_t length) {
    g_string_append_len(frame, bytes, (gssize)length);
    return 0;
}

static GBytes *pack(const json_t *map, const rf_batch *batch, const msgpack_object *tag) {
    size_t cell_bytes = batch ? batch->rows * (batch->column_count + 8) * sizeof(double) : 0;
    GString *frame = g_string_sized_new(256 + cell_bytes);
    msgpack_packer packer = {frame, append};
    size_t batch_fields = batch ? rf_batch_field_count(batch) : 0;
    msgpack_pack_map(&packer, json_object_size(map) + batch_fields + (tag != NULL));
    rf_pack_entries(&packer, map);
    if (batch)
        rf_batch_pack(&packer, batch);
    if (tag) {
        rf_pack_text(&packer, rf_text_of("tag"));
        msgpack_pack_object(&packer, *tag);
    }
    return g_string_free_to_bytes(frame);
}

GBytes *rf_message_pack_reply(const rf_message *self, const json_t *reply) {
    return pack(reply, NULL, self->tag);
}

GBytes *rf_pack(const json_t *map, const rf_batch *batch) {
    return pack(map, batch, NULL);
}

json_t *rf_unpack(const void *frame, size_t length, GError **error) {
    msgpack_unpacked unpacked;
    json_t *document = rf_objects_read(frame, length, &unpacked, error)
                           ? rf_object_document(&unpacked.data, false, error)
                           : NULL;
    msgpack_unpacked_destroy(&unpacked);
    return document;
}
