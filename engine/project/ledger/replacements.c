#include "engine/project/ledger/replacements.h"

#include "engine/project/ledger/codecs.h"

static const int64_t REMEMBERED_MS = 7LL * 24 * 3600 * 1000;

static void free_replacement(void *held) {
    rf_replacement *self = held;
    g_ptr_array_unref(self->puts);
    json_decref(self->reply);
    g_free(self);
}

static int compare_names(const void *one, const void *other, G_GNUC_UNUSED void *data) {
    return strcmp(one, other);
}

rf_replacements *rf_replacements_new(void) {
    return g_tree_new_full(compare_names, NULL, g_free, free_replacement);
}

rf_replacement *rf_replacements_enter(rf_replacements *self, rf_text name) {
    g_autofree char *key = g_strndup(name.bytes, name.length);
    rf_replacement *found = g_tree_lookup(self, key);
    if (found)
        return found;
    found = g_new0(rf_replacement, 1);
    found->puts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_tree_insert(self, g_steal_pointer(&key), found);
    return found;
}

size_t rf_replacement_bytes(const rf_replacement *self) {
    size_t bytes = 0;
    for (size_t i = 0; i < self->puts->len; i++)
        bytes += g_bytes_get_size(self->puts->pdata[i]);
    return bytes;
}

size_t rf_replacements_bytes(rf_replacements *self, int64_t now_ms) {
    size_t bytes = 0;
    for (GTreeNode *node = g_tree_node_first(self); node; node = g_tree_node_next(node))
        if (rf_replacement_is_open(g_tree_node_value(node), now_ms))
            bytes += rf_replacement_bytes(g_tree_node_value(node));
    return bytes;
}

void rf_replacements_save(rf_replacements *self, int64_t now_ms, rf_writer *out) {
    for (GTreeNode *node = g_tree_node_first(self); node; node = g_tree_node_next(node)) {
        const rf_replacement *held = g_tree_node_value(node);
        if (now_ms - held->time_ms > REMEMBERED_MS)
            continue;
        size_t count = rf_replacement_is_open(held, now_ms) ? held->puts->len : 0;
        rf_write_text(out, rf_text_of(g_tree_node_key(node)));
        RF_WRITE(out, held->time_ms);
        rf_write_document(out, held->reply);
        rf_write_count(out, count);
        for (size_t i = 0; i < count; i++)
            rf_write_bytes(out, held->puts->pdata[i]);
    }
    rf_write_text(out, rf_text_of(""));
}

void rf_replacements_load(rf_replacements *self, rf_reader *in) {
    for (rf_text name; (name = rf_read_text(in)).length > 0;) {
        rf_replacement *held = rf_replacements_enter(self, name);
        RF_READ(in, held->time_ms);
        held->reply = rf_read_document(in);
        for (size_t left = rf_read_count(in, 1); left > 0; left--)
            g_ptr_array_add(held->puts, rf_read_bytes(in));
    }
}
