#include "engine/project/operations/listing.h"

enum { PARTS_LISTED = 50 };

GArray *rf_versions_under(const rf_modules *table, const rf_folder_tree *tree, uint32_t folder,
                          bool with_labelled) {
    GArray *versions = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t module = 0; folder != RF_NONE && module < table->modules->len; module++) {
        const rf_module *held = rf_module_at(table, module);
        if ((with_labelled ? rf_module_is_at_hand(table, module) : held->pool_place != RF_NONE) &&
            (!tree || rf_folder_holds(tree, folder, module)))
            g_array_append_val(versions, held->version);
    }
    return versions;
}

const char *rf_fed_reason(const rf_ledger *ledger, uint32_t version) {
    uint32_t reason_plus_one = rf_version_origin(ledger->local, version).reason_plus_one;
    const char *reason = reason_plus_one ? rf_names_get(ledger->reasons, reason_plus_one - 1) : "";
    return *reason ? reason : NULL;
}

json_t *rf_with_assessment(json_t *module, const rf_assessment *all, const rf_ranked *ranked,
                           rf_reasons *reasons, const char *why) {
    g_autofree char *worded = why ? NULL : rf_reasons_why(reasons, ranked->row);
    double density = rf_merit_of(RF_BY_DENSITY, &all->efforts, ranked->risk, ranked->size);
    json_object_update_new(module, json_pack("{so so so ss}", "risk", rf_json_number(ranked->risk),
                                             "size", rf_json_number(ranked->size), "density",
                                             rf_json_number(all->is_sized ? density : NAN), "why",
                                             why ? why : worded));
    return module;
}

json_t *rf_describe_ranked(const rf_ledger *ledger, const rf_assessment *all,
                           const rf_ranked *ranked, rf_reasons *reasons) {
    const rf_modules *table = ledger->local;
    json_t *module = rf_describe_version(ledger, table, ranked->row);
    json_object_set_new(module, "label",
                        rf_describe_class(ledger, table, rf_version_at(table, ranked->row)->class));
    return rf_with_assessment(module, all, ranked, reasons, rf_fed_reason(ledger, ranked->row));
}

json_t *rf_describe_rollup(const rf_rollup *sum, bool is_sized) {
    return json_pack("{so so so si}", "risk", rf_json_number(rf_rollup_risk(sum)), "size",
                     rf_json_number(is_sized ? sum->size : NAN), "density",
                     rf_json_number(is_sized ? rf_rollup_density(sum) : NAN), "count",
                     (int)sum->count);
}

void rf_reply_order(rf_turn *turn, rf_order order) {
    double days = rf_number_at(turn->ledger->settings, "period_days");
    rf_turn_reply(turn, "{ss so}", "by", rf_order_name(order), "days",
                  rf_json_number(days > 0 ? days : NAN));
}

bool rf_reply_whole(rf_turn *turn, const char *id) {
    const rf_ledger *ledger = turn->ledger;
    g_autoptr(rf_folder_tree) tree = rf_folder_tree_new(ledger);
    uint32_t folder = rf_folder_find(tree, id);
    g_autoptr(GArray) members = rf_versions_under(ledger->local, tree, folder, true);
    if (members->len == 0)
        return false;
    rf_pool pool = rf_turn_pool(turn, (const uint32_t *)members->data, members->len);
    g_auto(rf_assessment) all = rf_pool_assess(&pool, pool.order);
    rf_rollup sum = {0};
    for (size_t i = 0; i < all.count; i++)
        rf_rollup_add(&sum, &all, i);
    g_autoptr(GArray) first = rf_assessment_list(&all, PARTS_LISTED, INFINITY);
    g_autoptr(rf_reasons) reasons = rf_reasons_new(&pool);
    json_t *modules = json_array();
    for (size_t i = 0; i < first->len; i++)
        json_array_append_new(
            modules,
            rf_describe_ranked(ledger, &all, &g_array_index(first, rf_ranked, i), reasons));
    json_t *whole = rf_describe_rollup(&sum, all.is_sized);
    json_object_update_new(whole, json_pack("{ss ss so}", "id", id, "kind",
                                            rf_folder_is_file(tree, folder) ? "file" : "folder",
                                            "modules", modules));
    rf_turn_reply(turn, "{ss so}", "id", id, "whole", whole);
    rf_reply_order(turn, pool.order);
    return true;
}
