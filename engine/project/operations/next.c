/* The operation `next`. */
#include "engine/project/operations/forecast_list.h"
#include "engine/project/operations/next_groups.h"
#include "engine/project/operations/operations.h"
#include "engine/project/operations/own_rows.h"

enum { DEFAULT_COUNT = 10 };

static const char *const PER_NAMES[RF_PER_COUNT] = {
    [RF_PER_MODULE] = "module", [RF_PER_FILE] = "file", [RF_PER_FOLDER] = "folder"};

static bool read_wish(rf_turn *turn, rf_wish *wish, GError **error) {
    const rf_ledger *ledger = turn->ledger;
    const char *per = rf_turn_text(turn, "per", PER_NAMES[RF_PER_MODULE]);
    double budget = rf_optional_number(turn->request->fields, "budget");
    bool has_budget = !isnan(budget);
    *wish = (rf_wish){has_budget ? RF_BY_DENSITY : rf_turn_pool(turn, NULL, 0).order, RF_PER_MODULE,
                      rf_turn_count(turn, "n", has_budget ? RF_MAX_RANKED : DEFAULT_COUNT),
                      has_budget ? budget : INFINITY};
    while (wish->per < RF_PER_COUNT && !g_str_equal(per, PER_NAMES[wish->per]))
        wish->per++;
    if (wish->per == RF_PER_COUNT)
        return rf_fail(error, RF_ERROR_INVALID, "per: \"%s\" is none of module, file and folder",
                       per);
    if (budget <= 0)
        return rf_fail(error, RF_ERROR_INVALID, "budget: must be above 0 lines");
    if (!rf_order_named(rf_turn_text(turn, "by", rf_order_name(wish->order)), &wish->order, error))
        return false;
    if ((has_budget || wish->order == RF_BY_DENSITY) && ledger->schema->size_column == RF_NONE &&
        ledger->local->pool->len > 0)
        return rf_fail(error, RF_ERROR_INVALID, "%s, and no column is named as the size",
                       has_budget ? "budget: it counts lines" : "by: density is risk per line");
    return true;
}

static bool contains(const char *id, const char *folded_part) {
    if (g_str_is_ascii(id))
        return strcasestr(id, folded_part);
    g_autofree char *folded = g_utf8_casefold(id, -1);
    return strstr(folded, folded_part);
}

/* The versions that the request's `search`, `under` and `labelled` let through. */
static GArray *matching_versions(const rf_turn *turn) {
    const rf_modules *table = turn->ledger->local;
    g_autofree char *search = g_strstrip(g_utf8_casefold(rf_turn_text(turn, "search", ""), -1));
    const char *under = rf_turn_text(turn, "under", "");
    bool with_labelled = rf_turn_flag(turn, "labelled");
    if (!*search && !*under && !with_labelled)
        return g_array_ref(table->pool);
    g_autoptr(rf_folder_tree) tree = *under ? rf_folder_tree_new(turn->ledger) : NULL;
    GArray *matching = rf_versions_under(
        table, tree, tree ? rf_folder_find(tree, under) : RF_ROOT_FOLDER, with_labelled);
    uint32_t *versions = (uint32_t *)matching->data;
    size_t kept = 0;
    for (size_t i = 0; i < matching->len; i++)
        if (contains(rf_names_get(table->ids, rf_version_at(table, versions[i])->module), search))
            versions[kept++] = versions[i];
    return g_array_set_size(matching, kept);
}

/* The current versions of the modules that the request names. */
static GArray *named_versions(const rf_turn *turn, GError **error) {
    const rf_modules *table = turn->ledger->local;
    g_autofree uint32_t *modules = rf_turn_modules(turn, table, error);
    if (!modules)
        return NULL;
    GArray *versions = g_array_new(false, false, sizeof(uint32_t));
    for (size_t r = 0; r < turn->request->batch.rows; r++)
        g_array_append_val(versions, rf_module_at(table, modules[r])->version);
    return versions;
}

/* A detail of one of the request's own rows, or null. */
static json_t *detail_at(const rf_batch *batch, rf_detail detail, size_t row) {
    const rf_series *series = &batch->details[detail];
    if (!series->values || isnan(series->values[row]))
        return json_null();
    return series->words ? json_string(rf_names_get(series->words, (uint32_t)series->values[row]))
                         : json_integer((json_int_t)CLAMP(series->values[row], 0, UINT32_MAX));
}

static json_t *describe_own_row(const rf_batch *batch, const rf_assessment *all,
                                const rf_ranked *ranked, rf_reasons *reasons) {
    size_t r = ranked->row;
    g_autoptr(json_t) why = detail_at(batch, RF_REASONS, r);
    json_t *module = json_pack("{ss% sn so so so sn}", "id", batch->ids[r].bytes,
                               batch->ids[r].length, "version", "path",
                               detail_at(batch, RF_PATHS, r), "line", detail_at(batch, RF_LINES, r),
                               "end_line", detail_at(batch, RF_END_LINES, r), "label");
    return rf_with_assessment(module, all, ranked, reasons, json_string_value(why));
}

static json_t *list_modules(const rf_turn *turn, const rf_assessment *all, rf_reasons *reasons,
                            const rf_wish *wish) {
    const rf_batch *batch = &turn->request->batch;
    g_autoptr(GArray) list = rf_assessment_list(all, wish->most, wish->budget);
    json_t *modules = json_array();
    for (size_t i = 0; i < list->len; i++) {
        const rf_ranked *ranked = &g_array_index(list, rf_ranked, i);
        json_array_append_new(
            modules, batch->column_count ? describe_own_row(batch, all, ranked, reasons)
                                         : rf_describe_ranked(turn->ledger, all, ranked, reasons));
    }
    return modules;
}

static double lines_at_hand(rf_turn *turn) {
    g_autoptr(GArray) versions = rf_versions_under(turn->ledger->local, NULL, RF_ROOT_FOLDER, true);
    rf_pool all = rf_turn_pool(turn, (const uint32_t *)versions->data, versions->len);
    g_autofree double *sizes = rf_pool_sizes(&all);
    double lines = 0;
    for (size_t i = 0; i < all.count; i++)
        lines += fmax(sizes[i], 0);
    return lines;
}

/* Only a list that is made as forecasts' lists were has a past to speak of. */
static void reply_budget(rf_turn *turn, const rf_wish *wish, const json_t *modules) {
    double used = 0;
    for (size_t i = 0; i < json_array_size(modules); i++)
        used += fmax(rf_number_at(json_array_get(modules, i), "size"), 0);
    double share = used / lines_at_hand(turn);
    bool is_like_a_forecast = used > 0 && wish->order == RF_BY_DENSITY &&
                              wish->per == RF_PER_MODULE && !turn->request->batch.ids &&
                              !*rf_turn_text(turn, "search", "") &&
                              !*rf_turn_text(turn, "under", "");
    rf_turn_reply(turn, "{s{sf sf so so}}", "budget", "lines", wish->budget, "used", used, "share",
                  rf_json_number(share), "past",
                  is_like_a_forecast ? rf_describe_past_share(turn->ledger->forecasts, share)
                                     : json_null());
}

static bool reply_list(rf_turn *turn, const rf_pool *pool, const rf_wish *wish, GError **error) {
    const rf_schema *schema = pool->schema;
    if (MIN(wish->most, pool->count) > RF_MAX_RANKED)
        return rf_fail(error, RF_ERROR_LIMIT,
                       "n: more than the limit of %d modules; `export` gives every risk",
                       RF_MAX_RANKED);
    g_auto(rf_assessment) all = rf_pool_assess(pool, wish->order);
    g_autoptr(rf_reasons) reasons = rf_reasons_new(pool);
    size_t matched = pool->count;
    json_t *modules = wish->per == RF_PER_MODULE
                          ? list_modules(turn, &all, reasons, wish)
                          : rf_list_groups(turn->ledger, &all, reasons, wish, &matched);
    rf_turn_reply(turn, "{so si ss ss ss}", "modules", modules, "matched", (int)matched, "per",
                  PER_NAMES[wish->per], "mode", rf_turn_mode(turn), "target",
                  rf_names_get(schema->classes, schema->target));
    rf_turn_reply(turn, "{so}", "evidence", rf_trainer_evidence(rf_models_trainer(turn->models)));
    rf_reply_order(turn, wish->order);
    if (isfinite(wish->budget))
        reply_budget(turn, wish, modules);
    return true;
}

static bool check_given(const rf_turn *turn, const rf_intake *intake, const rf_wish *wish,
                        GError **error) {
    const rf_batch *batch = intake->batch;
    if (batch->column_count > 0 && (!batch->ids || wish->per != RF_PER_MODULE))
        return rf_fail(error, RF_ERROR_INVALID,
                       "columns: they need ids, and are listed per module");
    if (batch->ids && (*rf_turn_text(turn, "search", "") || *rf_turn_text(turn, "under", "")))
        return rf_fail(error, RF_ERROR_INVALID,
                       "ids: give them, or `search` and `under`, not both");
    return rf_intake_check_ids(intake, error) &&
           rf_intake_check_range(intake, RF_LINES, 0, UINT32_MAX, error) &&
           rf_intake_check_range(intake, RF_END_LINES, 0, UINT32_MAX, error);
}

bool rf_handle_next(rf_turn *turn, GError **error) {
    const rf_batch *batch = &turn->request->batch;
    rf_wish wish;
    g_autoptr(rf_intake) intake = rf_intake_new(turn->ledger->schema, batch, error);
    if (!intake || !read_wish(turn, &wish, error) || !check_given(turn, intake, &wish, error))
        return false;
    if (batch->ids)
        wish.most = rf_turn_count(turn, "n", batch->rows);
    if (batch->column_count > 0) {
        rf_intake_cells(intake, turn->ledger, false);
        g_autoptr(rf_own_rows) rows = rf_own_rows_new(turn, intake);
        return reply_list(turn, rf_own_rows_pool(rows), &wish, error);
    }
    g_autoptr(GArray) versions = batch->ids ? named_versions(turn, error) : matching_versions(turn);
    if (!versions)
        return false;
    rf_pool pool = rf_turn_pool(turn, (const uint32_t *)versions->data, versions->len);
    return reply_list(turn, &pool, &wish, error);
}
