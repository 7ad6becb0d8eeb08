/* msgpack-c's objects: reading them from untrusted bytes, and to and from documents. */
#pragma once

#include <msgpack.h>

#include "proto/document.h"
#include "proto/error.h"
#include "proto/names.h"

/* Reads the one map that is the whole frame. The caller destroys `unpacked`, even after failure. */
bool rf_objects_read(const void *frame, size_t length, msgpack_unpacked *unpacked, GError **error);

/* Whether the object is a string of UTF-8 with no NUL. If so, `text` borrows it. */
bool rf_object_text(const msgpack_object *object, rf_text *text);

/* Whether the object is a number of any type. */
static inline bool rf_object_number(const msgpack_object *object, double *number) {
    switch (object->type) {
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        *number = (double)object->via.u64;
        return true;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        *number = (double)object->via.i64;
        return true;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        *number = object->via.f64;
        return true;
    default:
        return false;
    }
}

/* Such as "an array", for messages. */
const char *rf_object_kind(const msgpack_object *object);

/* With `drops_nil`, the entries of maps whose values are nil are left out. */
json_t *rf_object_document(const msgpack_object *object, bool drops_nil, GError **error);

void rf_pack_document(msgpack_packer *packer, const json_t *document);
void rf_pack_entries(msgpack_packer *packer, const json_t *map);
void rf_pack_text(msgpack_packer *packer, rf_text text);
