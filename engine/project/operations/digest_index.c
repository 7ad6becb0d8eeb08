#include "engine/project/operations/digest_index.h"

/* This bounds the work where thousands of modules are equal, such as empty functions. */
enum { MOST_COMPARED = 64 };

struct rf_digest_index {
    const rf_modules *table;
    GHashTable *modules; /* digest to a GQueue of them */
    GHashTable *excluded;
};

rf_digest_index *rf_digest_index_new(const rf_modules *table) {
    rf_digest_index *self = g_new(rf_digest_index, 1);
    *self = (rf_digest_index){
        table,
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)g_queue_free),
        g_hash_table_new(NULL, NULL)};
    return self;
}

void rf_digest_index_free(rf_digest_index *self) {
    if (!self)
        return;
    g_hash_table_unref(self->modules);
    g_hash_table_unref(self->excluded);
    g_free(self);
}

void rf_digest_index_want(rf_digest_index *self, uint64_t digest) {
    if (digest && !g_hash_table_contains(self->modules, &digest))
        g_hash_table_insert(self->modules, g_memdup2(&digest, sizeof digest), g_queue_new());
}

void rf_digest_index_fill(rf_digest_index *self, const uint32_t *modules, size_t count) {
    size_t end = modules ? count : self->table->modules->len;
    for (uint32_t i = 0; i < end && g_hash_table_size(self->modules) > 0; i++) {
        uint32_t module = modules ? modules[i] : i;
        uint64_t digest = rf_module_origin(self->table, module).digest;
        GQueue *equals = g_hash_table_lookup(self->modules, &digest);
        if (equals && !rf_module_at(self->table, module)->removed)
            g_queue_push_tail(equals, GUINT_TO_POINTER(module));
    }
}

void rf_digest_index_exclude(rf_digest_index *self, uint32_t module) {
    g_hash_table_add(self->excluded, GUINT_TO_POINTER(module));
}

static size_t common_end(rf_text one, rf_text other) {
    size_t length = 0;
    while (length < MIN(one.length, other.length) &&
           one.bytes[one.length - 1 - length] == other.bytes[other.length - 1 - length])
        length++;
    return length;
}

static bool may_take(const rf_digest_index *self, uint32_t module, uint32_t stamped_after) {
    return !g_hash_table_contains(self->excluded, GUINT_TO_POINTER(module)) &&
           (!stamped_after || (rf_module_stamp(self->table, module) > stamped_after &&
                               rf_current_version(self->table, module)->class == RF_NO_CLASS));
}

uint32_t rf_digest_index_take(rf_digest_index *self, uint64_t digest, rf_text id,
                              uint32_t stamped_after) {
    GQueue *equals = g_hash_table_lookup(self->modules, &digest);
    GList *best = NULL;
    size_t longest = 0;
    size_t compared = 0;
    for (GList *link = equals ? equals->head : NULL, *next; link && compared < MOST_COMPARED;
         link = next) {
        next = link->next;
        uint32_t module = GPOINTER_TO_UINT(link->data);
        if (!may_take(self, module, stamped_after)) {
            g_queue_delete_link(equals, link);
            continue;
        }
        compared++;
        size_t length = common_end(id, rf_names_text(self->table->ids, module));
        if (!best || length > longest) {
            best = link;
            longest = length;
        }
    }
    if (!best)
        return RF_NONE;
    uint32_t taken = GPOINTER_TO_UINT(best->data);
    g_queue_delete_link(equals, best);
    return taken;
}

uint32_t rf_digest_index_find(rf_digest_index *self, rf_text id, uint64_t digest) {
    uint32_t module = rf_names_find(self->table->ids, id);
    if (module == RF_NONE || rf_module_at(self->table, module)->removed)
        return rf_digest_index_take(self, digest, id, 0);
    uint64_t held = rf_module_origin(self->table, module).digest;
    return !digest || !held || digest == held ? module : RF_NONE;
}
