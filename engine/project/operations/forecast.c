/* The operations `forecast` and `withdraw`. */
#include <xxhash.h>

#include "engine/learning/codecs/packed_cells.h"
#include "engine/learning/selection/ranking.h"
#include "engine/project/operations/forecast_list.h"
#include "engine/project/operations/operations.h"
#include "engine/project/operations/own_rows.h"
#include "engine/project/operations/sequence.h"
#include "proto/huge_pages.h"

static const double LEAST_WEIGHT = 1e-6, MOST_WEIGHT = 1e9, MOST_DAYS = 36500;

/* A forecast while it is made. */
typedef struct {
    rf_forecast_heading heading;
    GArray *versions; /* of the current modules; empty if it brings its own rows */
    uint64_t *ids;
    double *weights, *known;
} draft;

static void clear_draft(draft *self) {
    g_clear_pointer(&self->versions, g_array_unref);
    g_free(self->ids);
    g_free(self->weights);
    g_free(self->known);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(draft, clear_draft)

static void make_room(draft *self, size_t rows) {
    self->heading.rows = rows;
    self->ids = g_new(uint64_t, rows + 1);
    self->weights = g_new(double, rows + 1);
    self->known = g_new0(double, rows + 1);
}

static void draft_own_rows(draft *self, const rf_batch *batch) {
    const double *weights = batch->details[RF_WEIGHTS].values;
    make_room(self, batch->rows);
    for (size_t r = 0; r < batch->rows; r++) {
        self->ids[r] = rf_id_hash(batch->ids[r]);
        self->weights[r] = weights && !isnan(weights[r]) ? weights[r] : 1;
    }
    self->heading.digest = rf_put_digest(batch, RF_ROLE_KEPT, NULL);
}

static void draft_current_modules(draft *self, const rf_ledger *ledger) {
    const rf_modules *table = ledger->local;
    make_room(self, table->current);
    for (uint32_t module = 0; module < table->modules->len; module++) {
        if (rf_module_at(table, module)->removed)
            continue;
        size_t r = self->versions->len;
        g_array_append_val(self->versions, rf_module_at(table, module)->version);
        self->ids[r] = rf_id_hash(rf_names_text(table->ids, module));
        self->weights[r] = 1;
        self->known[r] = rf_current_version(table, module)->class == ledger->schema->target;
    }
    size_t rows = self->heading.rows;
    uint64_t digest = XXH3_64bits(self->ids, rows * sizeof *self->ids);
    g_autofree double *cells = g_new(double, rows + 1);
    for (size_t c = 0; c < ledger->schema->column_count; c++) {
        rf_sheet_read(table->sheet, c, (const uint32_t *)self->versions->data, rows, cells);
        digest = XXH3_64bits_withSeed(cells, rows * sizeof *cells, digest);
    }
    self->heading.digest = digest;
}

static void date(draft *self, const rf_turn *turn) {
    const json_t *fields = turn->request->fields;
    bool is_dated = json_object_get(fields, "time");
    double days = rf_optional_number(fields, "days");
    self->heading.flags = is_dated ? RF_FORECAST_DATED : 0;
    self->heading.time_ms = is_dated ? rf_integer_at(fields, "time") : rf_turn_today_ms(turn);
    self->heading.days = isnan(days) ? 0 : days;
    const double said[] = {(double)rf_optional_integer(fields, "time"), self->heading.days};
    const char *note = rf_turn_text(turn, "note", "");
    self->heading.digest = XXH3_64bits_withSeed(said, sizeof said, self->heading.digest);
    self->heading.digest = XXH3_64bits_withSeed(note, strlen(note), self->heading.digest);
}

static bool has_hindsight(const rf_forecasts *forecasts, int64_t time_ms) {
    for (size_t number = 0; number < forecasts->len; number++) {
        const rf_forecast *other = rf_forecast_at(forecasts, number);
        if (rf_forecast_is_resolved(other) && other->heading.time_ms > time_ms)
            return true;
    }
    return false;
}

/* Makes the sizes fit to be summed. Says whether they are real: if not, each is 1. */
static bool settle_sizes(double *sizes, size_t count, const rf_efforts *efforts) {
    bool is_sized = false;
    for (size_t r = 0; r < count; r++)
        is_sized |= sizes[r] > 0;
    for (size_t r = 0; r < count; r++)
        sizes[r] = !is_sized ? 1 : isnan(sizes[r]) ? efforts->typical : MAX(sizes[r], 0);
    return is_sized;
}

static void record(rf_turn *turn, draft *self, const rf_pool *pool) {
    rf_ledger *ledger = turn->ledger;
    size_t rows = pool->count;
    g_autofree double *risks = g_new(double, rows);
    g_autofree double *merits = g_new(double, rows);
    g_autofree double *sizes = rf_pool_sizes(pool);
    rf_efforts efforts = rf_pool_efforts(pool);
    rf_pool_risks(pool, risks);
    for (size_t r = 0; r < rows; r++) {
        double merit = rf_merit_of(pool->order, &efforts, risks[r], sizes[r]);
        merits[r] = isnan(merit) ? -1 : merit;
        self->heading.flags |= isnan(risks[r]) ? 0 : RF_FORECAST_ANSWERED;
    }
    if (settle_sizes(sizes, rows, &efforts))
        self->heading.flags |=
            RF_FORECAST_SIZED | (pool->order == RF_BY_DENSITY ? RF_FORECAST_PER_LINE : 0);
    if (has_hindsight(ledger->forecasts, self->heading.time_ms))
        self->heading.flags |= RF_FORECAST_HINDSIGHT;
    self->heading.columns = ledger->schema->column_count;

    rf_writer *out = rf_begin_forecast(ledger);
    size_t written = out->len,
           row_bytes = (1 + RF_SERIES_CELLS) * sizeof(double) + rf_sheet_row_bytes(pool->sheet);
    rf_prefer_huge_pages(g_string_set_size(out, written + rows * row_bytes)->str);
    g_string_truncate(out, written);
    rf_forecast_begin(out, &self->heading, rf_turn_text(turn, "name", ""),
                      rf_turn_text(turn, "note", ""), pool->learner->name, self->ids);
    const double *series[RF_SERIES_CELLS] = {[RF_SERIES_RISKS] = risks,
                                             [RF_SERIES_MERITS] = merits,
                                             [RF_SERIES_SIZES] = sizes,
                                             [RF_SERIES_WEIGHTS] = self->weights,
                                             [RF_SERIES_KNOWN] = self->known};
    for (size_t s = 0; s < RF_SERIES_CELLS; s++)
        rf_write_packed(out, series[s], rows);
    g_autofree double *cells = g_new(double, rows);
    for (size_t c = 0; c < self->heading.columns; c++) {
        rf_sheet_read(pool->sheet, c, pool->rows, rows, cells);
        rf_write_packed(out, cells, rows);
    }
    rf_end_forecast(ledger);
}

static void rank_and_record(rf_turn *turn, draft *self, rf_intake *intake) {
    if (!intake->batch->ids) {
        rf_pool pool =
            rf_turn_model_pool(turn, (uint32_t *)self->versions->data, self->versions->len);
        record(turn, self, &pool);
        return;
    }
    rf_intake_cells(intake, turn->ledger, true);
    g_autoptr(rf_own_rows) rows = rf_own_rows_new(turn, intake);
    rf_own_rows_stand_alone(rows, turn, self->weights);
    record(turn, self, rf_own_rows_pool(rows));
}

static bool check_request(const rf_turn *turn, rf_intake *intake, GError **error) {
    const rf_batch *batch = intake->batch;
    double days = rf_optional_number(turn->request->fields, "days");
    if (days <= 0 || days > MOST_DAYS)
        return rf_fail(error, RF_ERROR_INVALID, "days: must be above 0, and at most %g", MOST_DAYS);
    if (!rf_check_forecast_time(turn, error))
        return false;
    if (!batch->ids && batch->column_count == 0 && !batch->details[RF_WEIGHTS].values)
        return turn->ledger->local->current > 0 ||
               rf_fail(error, RF_ERROR_INVALID, "there are no modules to forecast yet");
    if (!batch->ids || batch->column_count == 0 || batch->rows == 0)
        return rf_fail(error, RF_ERROR_INVALID,
                       "a forecast with rows of its own needs ids and columns, of one row or more");
    return rf_intake_check_ids(intake, error) &&
           rf_intake_check_values(intake, turn->ledger->schema, error) &&
           rf_intake_check_range(intake, RF_WEIGHTS, LEAST_WEIGHT, MOST_WEIGHT, error);
}

static bool check_room(const rf_forecasts *forecasts, GError **error) {
    size_t standing = 0;
    for (size_t number = 0; number < forecasts->len; number++)
        standing += rf_forecast_at(forecasts, number) != NULL;
    return standing < RF_MAX_FORECASTS ||
           rf_fail(error, RF_ERROR_LIMIT, "more than the limit of %d forecasts; withdraw some",
                   RF_MAX_FORECASTS);
}

bool rf_handle_forecast(rf_turn *turn, GError **error) {
    rf_ledger *ledger = turn->ledger;
    const rf_batch *batch = &turn->request->batch;
    const char *name = rf_turn_text(turn, "name", "");
    g_autoptr(rf_intake) intake = rf_intake_new(ledger->schema, batch, error);
    uint32_t number = rf_forecasts_find(ledger->forecasts, name);
    const rf_forecast *held = rf_forecast_at(ledger->forecasts, number);
    if (!intake || !check_request(turn, intake, error) ||
        !(held || check_room(ledger->forecasts, error)))
        return false;
    g_auto(draft) made = {.versions = g_array_new(false, false, sizeof(uint32_t))};
    if (batch->ids)
        draft_own_rows(&made, batch);
    else
        draft_current_modules(&made, ledger);
    date(&made, turn);
    bool replaces = held && rf_turn_flag(turn, "replace");
    bool is_duplicate = held && !replaces;
    if (is_duplicate && held->heading.digest != made.heading.digest)
        return rf_fail(error, RF_ERROR_CONFLICT,
                       "there is already a forecast \"%s\", of other rows or another date; choose "
                       "another name, or replace it",
                       name);
    /* The old outcome goes first, so that the new risks owe it nothing. */
    if (replaces)
        rf_record_forecast_withdrawal(ledger, number, false);
    if (!is_duplicate)
        rank_and_record(turn, &made, intake);
    held = rf_forecast_at(ledger->forecasts, rf_forecasts_find(ledger->forecasts, name));
    if (!is_duplicate)
        rf_publish_forecast(turn, "record", held);
    json_object_update_new(turn->reply, rf_describe_forecast(held));
    rf_turn_reply(turn, "{sb sb}", "replaced", replaces, "duplicate", is_duplicate);
    return true;
}

bool rf_handle_withdraw(rf_turn *turn, GError **error) {
    const rf_forecasts *forecasts = turn->ledger->forecasts;
    const json_t *names = json_object_get(turn->request->fields, "forecasts");
    bool outcomes_only = rf_turn_flag(turn, "outcomes_only");
    for (size_t i = 0; i < json_array_size(names); i++)
        if (!json_is_string(json_array_get(names, i)))
            return rf_fail(error, RF_ERROR_INVALID, "forecasts[%zu]: expected a string", i);
    /* A name that is not there is no error, so that the request is safe to resend. */
    json_t *withdrawn = json_array();
    for (size_t i = 0; i < json_array_size(names); i++) {
        uint32_t number = rf_forecasts_find(forecasts, json_string_value(json_array_get(names, i)));
        const rf_forecast *forecast = rf_forecast_at(forecasts, number);
        if (outcomes_only ? !rf_forecast_is_resolved(forecast) : !forecast)
            continue;
        json_array_append_new(withdrawn, json_string(forecast->name));
        rf_publish_forecast(turn, outcomes_only ? "reopen" : "withdraw", forecast);
        rf_record_forecast_withdrawal(turn->ledger, number, outcomes_only);
    }
    rf_turn_reply(turn, "{so}", "withdrawn", withdrawn);
    return true;
}
