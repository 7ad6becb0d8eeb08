#include "proto/wire/batch_codec.h"

#include "proto/limits.h"

struct rf_batch_decoder {
    rf_batch *batch;
    const char *first_field; /* the one that set the number of rows */
    GPtrArray *memory, *word_lists;
};

rf_batch_decoder *rf_batch_decoder_new(rf_batch *batch) {
    rf_batch_decoder *self = g_new(rf_batch_decoder, 1);
    *self = (rf_batch_decoder){batch, NULL, g_ptr_array_new_with_free_func(g_free),
                               g_ptr_array_new_with_free_func((GDestroyNotify)rf_names_free)};
    return self;
}

void rf_batch_decoder_free(rf_batch_decoder *self) {
    if (!self)
        return;
    g_ptr_array_unref(self->memory);
    g_ptr_array_unref(self->word_lists);
    g_free(self);
}

static void *keep(rf_batch_decoder *self, void *memory) {
    g_ptr_array_add(self->memory, memory);
    return memory;
}

static bool agree_on_rows(rf_batch_decoder *self, const char *name, size_t rows, GError **error) {
    if (rows > RF_MAX_MESSAGE_ROWS || rows * self->batch->column_count > RF_MAX_MESSAGE_CELLS)
        return rf_fail(error, RF_ERROR_LIMIT,
                       "%s: a message holds at most %d rows and %d cells; send several", name,
                       RF_MAX_MESSAGE_ROWS, RF_MAX_MESSAGE_CELLS);
    if (self->first_field && rows != self->batch->rows)
        return rf_fail(error, RF_ERROR_INVALID,
                       "unequal lengths: \"%s\" has %zu and \"%s\" has %zu", self->first_field,
                       self->batch->rows, name, rows);
    if (!self->first_field)
        self->first_field = name;
    self->batch->rows = rows;
    return true;
}

static bool decode_ids(rf_batch_decoder *self, const msgpack_object *value, GError **error) {
    if (value->type != MSGPACK_OBJECT_ARRAY)
        return rf_fail(error, RF_ERROR_INVALID, "ids: expected an array, not %s",
                       rf_object_kind(value));
    if (!agree_on_rows(self, "ids", value->via.array.size, error))
        return false;
    rf_text *ids = keep(self, g_new(rf_text, self->batch->rows + 1));
    for (size_t r = 0; r < self->batch->rows; r++) {
        const msgpack_object *id = &value->via.array.ptr[r];
        if (!rf_object_text(id, &ids[r]))
            return rf_fail(error, RF_ERROR_INVALID, "ids[%zu]: expected a string, not %s", r,
                           rf_object_kind(id));
        if (ids[r].length == 0)
            return rf_fail(error, RF_ERROR_INVALID, "ids[%zu] is empty", r);
        if (ids[r].length > RF_MAX_ID_BYTES)
            return rf_fail(error, RF_ERROR_LIMIT, "ids[%zu] is longer than the limit of %d bytes",
                           r, RF_MAX_ID_BYTES);
    }
    self->batch->ids = ids;
    return true;
}

/* Reads an array in which some value is no number. Its numbers become words too. */
static bool decode_words(rf_batch_decoder *self, const msgpack_object *items, double *values,
                         rf_series *series, GError **error) {
    rf_names *words = rf_names_new();
    g_ptr_array_add(self->word_lists, words);
    series->words = words;
    for (size_t r = 0; r < self->batch->rows; r++) {
        char digits[RF_NUMBER_WORD_BYTES];
        double number = NAN;
        rf_text word;
        if (items[r].type == MSGPACK_OBJECT_NIL || rf_object_number(&items[r], &number)) {
            values[r] = NAN;
            if (!isfinite(number))
                continue;
            word = rf_number_word(number, digits);
        } else if (items[r].type == MSGPACK_OBJECT_BOOLEAN) {
            word = rf_text_of(items[r].via.boolean ? "true" : "false");
        } else if (!rf_object_text(&items[r], &word)) {
            return rf_fail(error, RF_ERROR_INVALID,
                           "%s[%zu]: expected a number, a string or nil, not %s", series->name, r,
                           rf_object_kind(&items[r]));
        }
        if (word.length > RF_MAX_ID_BYTES)
            return rf_fail(error, RF_ERROR_LIMIT, "%s[%zu] is longer than the limit of %d bytes",
                           series->name, r, RF_MAX_ID_BYTES);
        values[r] = rf_names_intern(words, word);
    }
    return true;
}

static bool decode_series(rf_batch_decoder *self, const msgpack_object *value, rf_series *series,
                          GError **error) {
    bool packed = value->type == MSGPACK_OBJECT_BIN;
    if (!packed && value->type != MSGPACK_OBJECT_ARRAY)
        return rf_fail(error, RF_ERROR_INVALID, "%s: expected an array or a bin, not %s",
                       series->name, rf_object_kind(value));
    if (packed && value->via.bin.size % sizeof(double))
        return rf_fail(error, RF_ERROR_INVALID, "%s: a bin of %u bytes is not whole float64s",
                       series->name, value->via.bin.size);
    size_t rows = packed ? value->via.bin.size / sizeof(double) : value->via.array.size;
    if (!agree_on_rows(self, series->name, rows, error))
        return false;
    double *values = keep(self, g_new(double, rows + 1));
    series->values = values;
    if (packed)
        memcpy(values, value->via.bin.ptr, rows * sizeof(double));
    for (size_t r = 0; !packed && r < rows; r++) {
        const msgpack_object *item = &value->via.array.ptr[r];
        values[r] = NAN;
        if (!rf_object_number(item, &values[r]) && item->type != MSGPACK_OBJECT_NIL) {
            series->first_word_row = r;
            return decode_words(self, value->via.array.ptr, values, series, error);
        }
    }
    /* One NAN stands for all that is missing, and one zero for both, so equal cells have equal
     * bits. */
    for (size_t r = 0; r < rows; r++)
        values[r] = fabs(values[r]) < INFINITY ? values[r] + 0.0 : NAN;
    return true;
}

static bool decode_columns(rf_batch_decoder *self, const msgpack_object *value, GError **error) {
    if (value->type != MSGPACK_OBJECT_MAP)
        return rf_fail(error, RF_ERROR_INVALID,
                       "columns: expected a map of names to values, not %s", rf_object_kind(value));
    size_t count = value->via.map.size;
    if (count > RF_MAX_COLUMNS)
        return rf_fail(error, RF_ERROR_LIMIT, "more than the limit of %d columns", RF_MAX_COLUMNS);
    rf_series *columns = keep(self, g_new0(rf_series, count + 1));
    self->batch->columns = columns;
    self->batch->column_count = count;
    for (size_t c = 0; c < count; c++) {
        const msgpack_object_kv *entry = &value->via.map.ptr[c];
        rf_text name;
        if (!rf_object_text(&entry->key, &name) || name.length > RF_MAX_NAME_BYTES)
            return rf_fail(error, RF_ERROR_INVALID,
                           "columns: key %zu is not a string of at most %d bytes", c,
                           RF_MAX_NAME_BYTES);
        columns[c].name = keep(self, g_strndup(name.bytes, name.length));
        if (!decode_series(self, &entry->val, &columns[c], error))
            return false;
    }
    return true;
}

bool rf_batch_decode(rf_batch_decoder *self, const rf_field *field, const msgpack_object *value,
                     GError **error) {
    if (field->type == RF_FIELD_IDS)
        return decode_ids(self, value, error);
    if (field->type == RF_FIELD_COLUMNS)
        return decode_columns(self, value, error);
    rf_detail detail = 0;
    while (!g_str_equal(RF_DETAIL_NAMES[detail], field->name))
        detail++;
    self->batch->details[detail].name = field->name;
    return decode_series(self, value, &self->batch->details[detail], error);
}

size_t rf_batch_field_count(const rf_batch *batch) {
    size_t count = (batch->ids != NULL) + (batch->column_count > 0);
    for (rf_detail detail = 0; detail < RF_DETAIL_COUNT; detail++)
        count += batch->details[detail].values != NULL;
    return count;
}

static void pack_series(msgpack_packer *packer, const char *name, const rf_series *series,
                        size_t rows) {
    rf_pack_text(packer, rf_text_of(name));
    if (!series->words) {
        msgpack_pack_bin_with_body(packer, series->values, rows * sizeof(double));
        return;
    }
    msgpack_pack_array(packer, rows);
    for (size_t r = 0; r < rows; r++) {
        if (isnan(series->values[r]))
            msgpack_pack_nil(packer);
        else
            rf_pack_text(packer, rf_names_text(series->words, (uint32_t)series->values[r]));
    }
}

void rf_batch_pack(msgpack_packer *packer, const rf_batch *batch) {
    if (batch->ids) {
        rf_pack_text(packer, rf_text_of("ids"));
        msgpack_pack_array(packer, batch->rows);
        for (size_t r = 0; r < batch->rows; r++)
            rf_pack_text(packer, batch->ids[r]);
    }
    if (batch->column_count) {
        rf_pack_text(packer, rf_text_of("columns"));
        msgpack_pack_map(packer, batch->column_count);
        for (size_t c = 0; c < batch->column_count; c++)
            pack_series(packer, batch->columns[c].name, &batch->columns[c], batch->rows);
    }
    for (rf_detail detail = 0; detail < RF_DETAIL_COUNT; detail++)
        if (batch->details[detail].values)
            pack_series(packer, RF_DETAIL_NAMES[detail], &batch->details[detail], batch->rows);
}
