#include "engine/project/ledger/codecs.h"

void rf_write_document(rf_writer *out, const json_t *document) {
    char *text = json_dumps(document, JSON_COMPACT);
    rf_write_text(out, rf_text_of(text ? text : ""));
    free(text);
}

json_t *rf_read_document(rf_reader *in) {
    rf_text text = rf_read_text(in);
    return json_loadb(text.bytes, text.length, 0, NULL);
}

void rf_write_bytes(rf_writer *out, GBytes *bytes) {
    rf_write_text(out, (rf_text){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)});
}

GBytes *rf_read_bytes(rf_reader *in) {
    rf_text text = rf_read_text(in);
    return g_bytes_new(text.bytes, text.length);
}

size_t rf_count_kept(const uint32_t *map, size_t count) {
    while (count > 0 && map[count - 1] == RF_NONE)
        count--;
    return count > 0 ? map[count - 1] + 1 : 0;
}

void rf_write_mapped(rf_writer *out, const GArray *numbers, const uint32_t *map) {
    rf_write_count(out, numbers->len);
    for (size_t i = 0; i < numbers->len; i++)
        RF_WRITE(out, map[g_array_index(numbers, uint32_t, i)]);
}

void rf_write_names(rf_writer *out, const rf_names *names, const uint32_t *map) {
    size_t count = rf_names_count(names);
    rf_write_count(out, map ? rf_count_kept(map, count) : count);
    for (size_t i = 0; i < count; i++)
        if (!map || map[i] != RF_NONE)
            rf_write_text(out, rf_names_text(names, i));
}

void rf_read_names(rf_reader *in, rf_names *names) {
    for (size_t left = rf_read_count(in, sizeof(uint32_t)); left > 0; left--)
        rf_names_append(names, rf_read_text(in));
}

void rf_write_items(rf_writer *out, GArray *array) {
    rf_write_count(out, array->len);
    if (array->len > 0)
        rf_write(out, array->data, (size_t)array->len * g_array_get_element_size(array));
}

void rf_read_items(rf_reader *in, GArray *array) {
    size_t size = g_array_get_element_size(array);
    g_array_set_size(array, rf_read_count(in, size));
    rf_read(in, array->data, array->len * size);
}
