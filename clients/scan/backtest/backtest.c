#include "clients/scan/backtest/backtest.h"

#include "clients/formats/writing/csv_writer.h"
#include "clients/scan/backtest/baselines.h"
#include "clients/scan/stream/requests.h"
#include "clients/scan/stream/summary.h"
#include "engine/learning/evaluation/payoff.h"
#include "engine/learning/numeric/statistics.h"

static const struct {
    const char *name;
    double lines;
} SHARES[] = {{"found_in_twentieth_of_lines", 0.05},
              {"found_in_tenth_of_lines", 0.1},
              {"found_in_fifth_of_lines", 0.2}};

enum { SHARE_COUNT = G_N_ELEMENTS(SHARES), RANKING_COUNT = 1 + RF_BASELINE_COUNT };

/* The fixes that riffle, and then each baseline, found in each share of the lines. */
typedef struct {
    double fixes;
    double found[RANKING_COUNT][SHARE_COUNT];
} scores;

/* A forecast of all the modules, where a scan sends a sample, is scored and then withdrawn. */
static bool score_riffle(const rf_recipient *engine, const rf_period *period,
                         const rf_module_table *table, scores *sum, GError **error) {
    g_autoptr(json_t) reply = rf_send_period(engine, period, "whole", NULL, table, NULL, error);
    for (size_t s = 0; reply && s < SHARE_COUNT; s++) {
        double share = rf_number_at(json_array_get(rf_field_at(reply, "shares"), s), "found");
        sum->found[0][s] = sum->fixes * (isnan(share) ? SHARES[s].lines : share);
    }
    return reply && rf_recipient_tell(engine, RF_OP_WITHDRAW,
                                      json_pack("{s[s]}", "forecasts", "whole"), NULL, error);
}

static void score_baselines(const rf_module_table *table, const double *merits, scores *sum) {
    double lines = rf_sum(table->cells, table->rows);
    for (size_t b = 0; b < RF_BASELINE_COUNT; b++)
        for (size_t s = 0; s < SHARE_COUNT; s++)
            sum->found[1 + b][s] =
                rf_gained_within(merits + b * table->rows, table->fixes, table->cells, table->rows,
                                 SHARES[s].lines * lines);
}

static json_t *describe(const scores *sum) {
    json_t *rankings = json_object();
    for (size_t r = 0; r < RANKING_COUNT; r++) {
        json_t *shares = json_object();
        for (size_t s = 0; s < SHARE_COUNT; s++)
            json_object_set_new(shares, SHARES[s].name,
                                rf_json_number(sum->found[r][s] / sum->fixes));
        json_object_set_new(rankings, r ? rf_baseline_name(r - 1) : "riffle", shares);
    }
    return json_pack("{sI so}", "fixes", (json_int_t)round(sum->fixes), "rankings", rankings);
}

static void write_rows(GString *out, const char *period, const rf_module_table *table,
                       const double *weights) {
    if (!out->len) {
        g_string_append(out, "period,id,weight,later_fixes");
        for (size_t column = 0; column < RF_COLUMN_COUNT; column++)
            g_string_append_printf(out, ",%s", rf_measure_name(column));
        g_string_append_c(out, '\n');
    }
    for (size_t row = 0; row < table->rows; row++) {
        if (!weights[row])
            continue;
        g_autofree char *id = rf_table_id(table, row);
        rf_csv_add_text(out, period);
        rf_csv_add_text(out, id);
        rf_csv_add_number(out, weights[row]);
        rf_csv_add_number(out, table->fixes[row]);
        for (size_t column = 0; column < RF_COLUMN_COUNT; column++)
            rf_csv_add_number(out, table->cells[column * table->rows + row]);
        rf_csv_end_row(out);
    }
}

/* Leaves `found` at 0 unless the period is scored. */
static bool run_period(const rf_recipient *engine, const rf_scan *scan, size_t number,
                       const rf_backtest_options *options, scores *found, GError **error) {
    const rf_period *period = rf_scan_period(scan, number);
    g_autoptr(rf_module_table) table = rf_replay_next(scan->replay);
    if (!table->rows)
        return true;
    g_autofree double *merits = rf_baseline_merits(scan->replay, table);
    rf_replay_await(scan->replay, table, period->until);
    found->fixes = number >= options->first_scored ? rf_sum(table->fixes, table->rows) : 0;
    if (found->fixes > 0) {
        score_baselines(table, merits, found);
        if (!score_riffle(engine, period, table, found, error))
            return false;
    }
    g_autofree double *weights = rf_sample_weights(table);
    g_autofree char *start = rf_date_text(period->start, "%FT%T");
    if (options->rows)
        write_rows(options->rows, start, table, weights);
    g_autoptr(json_t) reply = rf_send_period(engine, period, start, NULL, table, weights, error);
    return reply;
}

json_t *rf_scan_backtest(const rf_scan *scan, const rf_backtest_options *options, GError **error) {
    g_autoptr(rf_engine) own = rf_engine_new();
    rf_recipient engine = rf_engine_recipient(own);
    if (!rf_recipient_tell(&engine, RF_OP_CONFIGURE,
                           json_pack("{sI}", "seed", (json_int_t)options->seed), NULL, error) ||
        !rf_send_setup(&engine, scan, NULL, json_pack("{ss}", "order", "density"), options->prior,
                       error))
        return NULL;
    g_autoptr(json_t) periods = json_array();
    scores sum = {0};
    for (size_t i = 0; i < scan->periods->len; i++) {
        scores found = {0};
        if (!run_period(&engine, scan, i, options, &found, error))
            return NULL;
        if (scan->access.progress)
            scan->access.progress("Replaying periods", i + 1, (double)(i + 1) / scan->periods->len);
        if (i < options->first_scored)
            continue;
        json_t *period =
            json_pack("{so so}", "at", rf_point_document(scan->log, rf_scan_period(scan, i)->stand),
                      "until", rf_point_document(scan->log, rf_scan_period(scan, i)->until));
        json_object_update_new(period, describe(&found));
        json_array_append_new(periods, period);
        sum.fixes += found.fixes;
        for (size_t r = 0; r < RANKING_COUNT; r++)
            for (size_t s = 0; s < SHARE_COUNT; s++)
                sum.found[r][s] += found.found[r][s];
    }
    json_t *result = describe(&sum);
    json_object_set(result, "periods", periods);
    return result;
}
