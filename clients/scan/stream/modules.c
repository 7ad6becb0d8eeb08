#include "clients/scan/stream/modules.h"

#include <inttypes.h>

#include "clients/connection/feeder.h"
#include "clients/scan/stream/reasons.h"

/* A file's is its blob, as in the projects of release 0.1.0. */
char *rf_module_digest(const rf_scan *scan, const rf_module_table *table, size_t row) {
    return scan->per_file ? g_strdup(table->places[row].file->blob)
                          : g_strdup_printf("%016" PRIx64, rf_table_module(table, row)->digest);
}

void rf_add_place_and_reason(rf_batch_builder *builder, const rf_module_table *table, size_t row,
                             const rf_file_past *past) {
    g_autofree char *path =
        rf_path_text(rf_names_get(table->history->paths, table->places[row].file->path));
    rf_batch_builder_set_word(builder, RF_PATHS, path);
    rf_batch_builder_set_number(builder, RF_LINES, rf_table_module(table, row)->line);
    rf_batch_builder_set_number(builder, RF_END_LINES, rf_table_module(table, row)->end_line);
    g_autofree char *reason = past ? rf_reason_of(past, table->places[row].module) : NULL;
    if (reason)
        rf_batch_builder_set_word(builder, RF_REASONS, reason);
}

static void add_fix_time(rf_batch_builder *builder, rf_touches touches) {
    int64_t fixed_at = rf_last_fix_time(touches);
    rf_batch_builder_set_number(builder, RF_FIXED_AT, fixed_at ? (double)fixed_at * 1000 : NAN);
}

static bool put_all(rf_feeder *feeder, const rf_scan *scan, const rf_module_table *table,
                    bool history, GError **error) {
    g_autoptr(rf_names) columns = rf_scan_columns(history);
    g_autoptr(rf_batch_builder) builder = rf_batch_builder_new(columns);
    rf_file_past past = {0};
    for (size_t row = 0; row < table->rows; row++) {
        if (rf_table_starts_file(table, row))
            past = rf_replay_past(scan->replay, table, row);
        rf_add_table_row(builder, columns, table, row);
        rf_add_place_and_reason(builder, table, row, history ? &past : NULL);
        g_autofree char *digest = rf_module_digest(scan, table, row);
        rf_batch_builder_set_word(builder, RF_DIGESTS, digest);
        if (history)
            add_fix_time(builder, past.modules[table->places[row].module]);
        if (rf_batch_builder_is_full(builder) && !rf_feeder_put_built(feeder, builder, error))
            return false;
    }
    return rf_feeder_put_built(feeder, builder, error);
}

json_t *rf_put_modules(rf_connection *connection, const rf_scan *scan, const rf_module_table *table,
                       bool history, GError **error) {
    g_autoptr(rf_feeder) feeder = rf_feeder_new(connection, RF_SCAN_EXTRACTOR, "bulk", error);
    if (!feeder)
        return NULL;
    g_autofree char *replacement = g_uuid_string_random();
    rf_feeder_set_field(feeder, "replacement", json_string(replacement));
    rf_feeder_set_field(feeder, "time", json_integer(rf_log_tip(scan->log)->time * 1000));
    if (!put_all(feeder, scan, table, history, error) || !rf_feeder_finish(feeder, error))
        return NULL;
    json_t *request = json_pack("{ss ss sI sb}", "op", "replace", "replacement", replacement,
                                "rows", (json_int_t)table->rows, "force", true);
    g_autoptr(json_t) reply = rf_connection_call(connection, request, NULL, error);
    static const char *const COUNTS[] = {"added", "changed", "removed", "outdated"};
    json_t *counts = reply ? json_object() : NULL;
    for (size_t i = 0; reply && i < G_N_ELEMENTS(COUNTS); i++)
        json_object_set_new(counts, COUNTS[i], json_integer(rf_integer_at(reply, COUNTS[i])));
    return counts;
}
