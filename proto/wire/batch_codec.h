/* The fields of a request that hold one value a row, to msgpack and back. */
#pragma once

#include "proto/request.h"
#include "proto/wire/objects.h"

/* Fills a batch field by field, and owns what the batch points to, apart from the frame's bytes. */
typedef struct rf_batch_decoder rf_batch_decoder;

rf_batch_decoder *rf_batch_decoder_new(rf_batch *batch);
void rf_batch_decoder_free(rf_batch_decoder *self);

/* The field's type is RF_FIELD_IDS, RF_FIELD_COLUMNS or RF_FIELD_DETAIL. */
bool rf_batch_decode(rf_batch_decoder *self, const rf_field *field, const msgpack_object *value,
                     GError **error);

/* The number of map entries that rf_batch_pack writes. */
size_t rf_batch_field_count(const rf_batch *batch);
void rf_batch_pack(msgpack_packer *packer, const rf_batch *batch);
