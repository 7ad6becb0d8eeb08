/* The operation `next`. */
#include "engine/learning/selection/ranking.h"
#include "engine/learning/selection/reasons.h"
#include "engine/project/operations/operations.h"
#include "engine/project/operations/outline.h"

enum { DEFAULT_COUNT = 10 };

static bool contains(const char *id, const char *folded_part) {
    if (g_str_is_ascii(id))
        return strcasestr(id, folded_part);
    g_autofree char *folded = g_utf8_casefold(id, -1);
    return strstr(folded, folded_part);
}

/* The versions in the pool that the request's `search` and `under` let through. */
static GArray *matching_pool(const rf_turn *turn) {
    const rf_modules *table = turn->ledger->local;
    g_autofree char *search = g_utf8_casefold(rf_turn_text(turn, "search", ""), -1);
    rf_text under = rf_text_of(rf_turn_text(turn, "under", ""));
    if (!*search && under.length == 0)
        return g_array_ref(table->pool);
    g_autoptr(rf_outline) outline = rf_outline_new(turn->ledger);
    GArray *matching = g_array_new(false, false, sizeof(uint32_t));
    for (size_t i = 0; i < table->pool->len; i++) {
        uint32_t version = g_array_index(table->pool, uint32_t, i);
        uint32_t module = rf_version_at(table, version)->module;
        if (rf_outline_is_under(outline, module, under) &&
            contains(rf_names_get(table->ids, module), search))
            g_array_append_val(matching, version);
    }
    return matching;
}

static json_t *describe_ranking(const rf_ledger *ledger, const rf_pool *pool, rf_order order,
                                size_t count) {
    json_t *modules = json_array();
    if (count == 0)
        return modules;
    g_autofree rf_ranked *top = g_new(rf_ranked, count);
    rf_pool_rank(pool, order, count, top);
    g_autoptr(rf_reasons) reasons = rf_reasons_new(pool);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *why = rf_reasons_why(reasons, top[i].row);
        json_t *module = rf_describe_version(ledger, ledger->local, top[i].row);
        json_object_update_new(module, json_pack("{so so ss}", "risk", rf_json_number(top[i].risk),
                                                 "size", rf_json_number(top[i].size), "why", why));
        json_array_append_new(modules, module);
    }
    return modules;
}

bool rf_handle_next(rf_turn *turn, GError **error) {
    const rf_ledger *ledger = turn->ledger;
    const rf_schema *schema = ledger->schema;
    const char *by = rf_turn_text(turn, "by", rf_order_name(rf_turn_pool(turn, NULL, 0).order));
    rf_order order;
    if (!rf_order_named(by, &order, error))
        return false;
    if (order == RF_BY_DENSITY && schema->size_column == RF_NONE && ledger->local->pool->len > 0)
        return rf_fail(error, RF_ERROR_INVALID,
                       "by: density is risk per line, and no column is named as the size");
    g_autoptr(GArray) matching = matching_pool(turn);
    rf_pool pool = rf_turn_pool(turn, (const uint32_t *)matching->data, matching->len);
    size_t count = MIN(rf_turn_count(turn, "n", DEFAULT_COUNT), pool.count);
    if (count > RF_MAX_RANKED)
        return rf_fail(error, RF_ERROR_LIMIT,
                       "n: more than the limit of %d modules; `export` gives every risk",
                       RF_MAX_RANKED);
    rf_turn_reply(turn, "{so si ss ss ss}", "modules",
                  describe_ranking(ledger, &pool, order, count), "matched", (int)pool.count, "by",
                  by, "mode", rf_turn_mode(turn), "target",
                  rf_names_get(schema->classes, schema->target));
    return true;
}
