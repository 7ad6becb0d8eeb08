#include "engine/project/operations/following.h"

#include "engine/project/operations/digest_index.h"
#include "engine/project/operations/offers.h"

bool rf_follow_own_content(rf_ledger *ledger, uint32_t version) {
    const rf_modules *table = ledger->local;
    const rf_module *module = rf_module_at(table, rf_version_at(table, version)->module);
    bool follows = rf_version_is_orphan(table, version) && !module->removed &&
                   rf_version_at(table, module->version)->class == RF_NO_CLASS &&
                   rf_version_origin(table, module->version).digest ==
                       rf_version_origin(table, version).digest;
    if (follows)
        rf_record_carrying(ledger, version, module->version);
    return follows;
}

/* The module must have got the content in this request if `at_once`, and else after the label. */
static size_t carry(rf_ledger *ledger, rf_digest_index *index, const GArray *orphans,
                    bool at_once) {
    const rf_modules *table = ledger->local;
    size_t carried = 0;
    for (size_t i = 0; i < orphans->len; i++) {
        uint32_t orphan = g_array_index(orphans, uint32_t, i);
        uint32_t owner = rf_version_at(table, orphan)->module;
        uint32_t heir = rf_digest_index_take(
            index, rf_version_origin(table, orphan).digest, rf_names_text(table->ids, owner),
            at_once ? rf_ledger_stamp(ledger) - 1 : rf_module_stamp(table, owner));
        if (heir != RF_NONE)
            rf_record_carrying(ledger, orphan, rf_module_at(table, heir)->version);
        carried += heir != RF_NONE;
    }
    return carried;
}

static size_t carry_to(rf_ledger *ledger, const GArray *orphans, const uint32_t *modules,
                       size_t count, bool at_once) {
    g_autoptr(rf_digest_index) index = rf_digest_index_new(ledger->local);
    for (size_t i = 0; i < orphans->len; i++)
        rf_digest_index_want(
            index, rf_version_origin(ledger->local, g_array_index(orphans, uint32_t, i)).digest);
    rf_digest_index_fill(index, modules, count);
    return carry(ledger, index, orphans, at_once);
}

static int newest_first(const void *left, const void *right) {
    uint32_t one = *(const uint32_t *)left;
    uint32_t other = *(const uint32_t *)right;
    return (one < other) - (one > other);
}

static GArray *list_orphans(const rf_modules *table) {
    GArray *orphans = g_array_new(false, false, sizeof(uint32_t));
    GHashTableIter all;
    g_hash_table_iter_init(&all, table->orphans);
    for (void *key; g_hash_table_iter_next(&all, &key, NULL);) {
        uint32_t version = GPOINTER_TO_UINT(key);
        if (rf_version_is_orphan(table, version))
            g_array_append_val(orphans, version);
    }
    g_array_sort(orphans, newest_first);
    return orphans;
}

static void end_waiting(rf_ledger *ledger, const uint32_t *modules, size_t count,
                        rf_put_counts *counts) {
    g_autoptr(rf_digest_index) index = rf_digest_index_new(ledger->local);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (GTreeNode *node = g_tree_node_first(ledger->waiting); node;
         node = g_tree_node_next(node)) {
        rf_waiting_label *waiting = g_tree_node_key(node);
        g_ptr_array_add(all, waiting);
        rf_digest_index_want(index, waiting->digest);
    }
    rf_digest_index_fill(index, modules, count);
    for (size_t i = 0; i < all->len; i++) {
        rf_waiting_label waiting = *(rf_waiting_label *)all->pdata[i];
        uint32_t module = rf_digest_index_find(index, rf_text_of(waiting.id), waiting.digest);
        if (module == RF_NONE || rf_module_origin(ledger->local, module).digest != waiting.digest ||
            rf_module_stamp(ledger->local, module) != rf_ledger_stamp(ledger))
            continue;
        rf_label label = waiting.label;
        label.version = rf_module_at(ledger->local, module)->version;
        rf_text note = rf_text_of(waiting.note);
        rf_offer_labels(ledger, &label, &note, 1, counts);
        waiting.label.class = RF_NO_CLASS;
        rf_record_waiting_label(ledger, &waiting);
    }
}

void rf_follow_arrivals(rf_ledger *ledger, const uint32_t *modules, size_t count,
                        rf_put_counts *counts) {
    g_autoptr(GArray) orphans = list_orphans(ledger->local);
    size_t left = 0;
    for (size_t i = 0; i < orphans->len; i++) {
        uint32_t orphan = g_array_index(orphans, uint32_t, i);
        if (rf_follow_own_content(ledger, orphan))
            counts->carried++;
        else
            g_array_index(orphans, uint32_t, left++) = orphan;
    }
    counts->carried += carry_to(ledger, g_array_set_size(orphans, left), modules, count, true);
    end_waiting(ledger, modules, count, counts);
}

size_t rf_follow_removals(rf_ledger *ledger, const uint32_t *modules, size_t count) {
    g_autoptr(GArray) orphans = g_array_new(false, false, sizeof(uint32_t));
    for (size_t i = 0; i < count; i++)
        if (rf_version_is_orphan(ledger->local, rf_module_at(ledger->local, modules[i])->version))
            g_array_append_val(orphans, rf_module_at(ledger->local, modules[i])->version);
    return carry_to(ledger, orphans, NULL, 0, false);
}
