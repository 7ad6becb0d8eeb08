/* The operation `outcome`. */
#include "engine/project/operations/forecast_list.h"
#include "engine/project/operations/intake.h"
#include "engine/project/operations/operations.h"

enum { MOST_OUTCOMES_COMPARED = 100, MOST_UNKNOWN_NAMED = 3 };

static const double LEAST_COUNT = 1e-9, MOST_COUNT = 1e9;

/* A list repeats another if it shares this much of the shorter one. */
static const double REPEATED_SHARE = 0.8;

static int compare_ids(const void *left, const void *right) {
    uint64_t first = ((const rf_hit *)left)->id, second = ((const rf_hit *)right)->id;
    return (first > second) - (first < second);
}

static rf_hit *find_hit(const GArray *hits, uint64_t id) {
    return hits->len
               ? bsearch(&(rf_hit){.id = id}, hits->data, hits->len, sizeof(rf_hit), compare_ids)
               : NULL;
}

/* The request's modules by rising id, with no row yet. One that is named twice has the sum of its
 * counts, and one that its label calls clean has none. */
static GArray *named_modules(const rf_batch *batch, const double *counts) {
    GArray *hits = g_array_sized_new(false, false, sizeof(rf_hit), batch->rows);
    for (size_t r = 0; r < batch->rows; r++) {
        rf_hit hit = {rf_id_hash(batch->ids[r]), RF_NONE, .count = counts[r]};
        g_array_append_val(hits, hit);
    }
    g_array_sort(hits, compare_ids);
    rf_hit *items = (rf_hit *)hits->data;
    size_t kept = 0;
    for (size_t h = 0; h < hits->len; h++) {
        if (kept > 0 && items[kept - 1].id == items[h].id)
            items[kept - 1].count += items[h].count;
        else
            items[kept++] = items[h];
    }
    return g_array_set_size(hits, kept);
}

static bool refuse_unknown(const rf_batch *batch, const GArray *hits, const char *forecast,
                           GError **error) {
    g_autoptr(GString) named = g_string_new(NULL);
    size_t unknown = 0;
    for (size_t r = 0; r < batch->rows; r++)
        if (find_hit(hits, rf_id_hash(batch->ids[r]))->row == RF_NONE &&
            ++unknown <= MOST_UNKNOWN_NAMED)
            g_string_append_printf(named, "%s\"%.*s\"", unknown > 1 ? ", " : "",
                                   RF_TEXT_ARGS(batch->ids[r]));
    if (unknown > MOST_UNKNOWN_NAMED)
        g_string_append_printf(named, " and %zu more", unknown - MOST_UNKNOWN_NAMED);
    return rf_fail(error, RF_ERROR_UNKNOWN,
                   "the forecast \"%s\" has no module %s; name modules as they were then", forecast,
                   named->str);
}

/* Returns how many of them are the forecast's. */
static size_t find_rows(const rf_forecast *forecast, GArray *hits) {
    size_t found = 0;
    for (size_t r = 0; r < forecast->heading.rows; r++) {
        rf_hit *hit = find_hit(hits, rf_forecast_id(forecast, r));
        if (hit && hit->row == RF_NONE) {
            hit->row = r;
            found++;
        }
    }
    return found;
}

/* Leaves the hits, and returns how many defective modules were unknown. */
static size_t drop_all_but_hits(GArray *named) {
    rf_hit *items = (rf_hit *)named->data;
    size_t kept = 0, unknown = 0;
    for (size_t i = 0; i < named->len; i++) {
        unknown += items[i].count > 0 && items[i].row == RF_NONE;
        if (items[i].count > 0 && items[i].row != RF_NONE)
            items[kept++] = items[i];
    }
    g_array_set_size(named, kept);
    return unknown;
}

static bool is_repeated(size_t shared, size_t one, size_t other) {
    return (double)shared >= REPEATED_SHARE * (double)MIN(one, other);
}

/* Marks the hits that an earlier outcome told of, if the two speak of the same defects: their
 * periods mostly overlap, or one list is much the same as the other. A scan counts each commit in
 * one period only, so its lists may be alike. */
static void mark_told_by(const rf_forecast *earlier, rf_stretch period, bool is_from_scan,
                         GArray *hits) {
    rf_stretch own = {(double)earlier->heading.time_ms, (double)earlier->outcome.time_ms};
    double overlap = MIN(own.to, period.to) - MAX(own.from, period.from);
    rf_hits told = rf_forecast_hits(earlier);
    g_autoptr(GPtrArray) shared = g_ptr_array_new();
    for (size_t h = 0; h < told.count; h++) {
        rf_hit *hit = find_hit(hits, told.items[h].id);
        if (hit)
            g_ptr_array_add(shared, hit);
    }
    if (overlap > MIN(own.to - own.from, period.to - period.from) / 2 ||
        (!is_from_scan && is_repeated(shared->len, told.count, hits->len)))
        for (size_t i = 0; i < shared->len; i++)
            ((rf_hit *)shared->pdata[i])->is_repeat = true;
}

/* The same, for the labels that the learner had when it made the forecast. */
static void mark_labelled(const rf_forecast *forecast, GArray *hits) {
    g_autofree double *known = rf_forecast_values(forecast, RF_SERIES_KNOWN);
    rf_hit *items = (rf_hit *)hits->data;
    size_t labelled = 0, shared = 0;
    for (size_t r = 0; r < forecast->heading.rows; r++)
        labelled += known[r] > 0;
    for (size_t h = 0; h < hits->len; h++)
        shared += known[items[h].row] > 0;
    for (size_t h = 0; h < hits->len && is_repeated(shared, labelled, hits->len); h++)
        items[h].is_repeat |= known[items[h].row] > 0;
}

static void mark_repeats(const rf_turn *turn, const rf_forecast *forecast, int64_t end_ms,
                         GArray *hits) {
    const rf_forecasts *forecasts = turn->ledger->forecasts;
    bool is_from_scan = rf_turn_is_scanned(turn) && forecast->heading.flags & RF_FORECAST_DATED;
    rf_stretch period = {(double)forecast->heading.time_ms, (double)end_ms};
    size_t compared = 0;
    for (size_t number = forecasts->len; number > 0 && compared < MOST_OUTCOMES_COMPARED;) {
        const rf_forecast *other = rf_forecast_at(forecasts, --number);
        if (rf_forecast_is_resolved(other) && other->lesson < forecast->lesson) {
            mark_told_by(other, period, is_from_scan, hits);
            compared++;
        }
    }
    mark_labelled(forecast, hits);
}

static rf_aucs place(const rf_forecast *forecast, GArray *hits) {
    g_autofree double *risks = rf_forecast_values(forecast, RF_SERIES_RISKS);
    g_autofree double *merits = rf_forecast_values(forecast, RF_SERIES_MERITS);
    g_autofree double *sizes = rf_forecast_values(forecast, RF_SERIES_SIZES);
    g_autofree double *weights = rf_forecast_values(forecast, RF_SERIES_WEIGHTS);
    rf_hit *items = (rf_hit *)hits->data;
    for (size_t h = 0; h < hits->len; h++)
        items[h].weight = weights[items[h].row];
    rf_ranking ranking = {forecast->heading.rows,
                          risks,
                          merits,
                          sizes,
                          weights,
                          forecast->heading.flags & RF_FORECAST_PER_LINE};
    return rf_place_hits(&ranking, items, hits->len);
}

/* When the period ended. A correction keeps the time that the outcome had. */
static int64_t end_of_period(const rf_turn *turn, const rf_forecast *forecast) {
    const rf_forecast_heading *heading = &forecast->heading;
    if (json_object_get(turn->request->fields, "time"))
        return rf_integer_at(turn->request->fields, "time");
    if (rf_forecast_is_resolved(forecast))
        return forecast->outcome.time_ms;
    if (heading->flags & RF_FORECAST_DATED && heading->days > 0)
        return heading->time_ms + (int64_t)(heading->days * RF_DAY_MS);
    return MAX(rf_turn_today_ms(turn), heading->time_ms);
}

static bool is_as_held(const rf_forecast *forecast, int64_t end_ms, const GArray *hits) {
    return rf_forecast_is_resolved(forecast) && forecast->outcome.time_ms == end_ms &&
           forecast->hits->len == hits->len &&
           (hits->len == 0 ||
            memcmp(forecast->hits->data, hits->data, hits->len * sizeof(rf_hit)) == 0);
}

static bool check_request(const rf_turn *turn, const rf_forecast *forecast, GError **error) {
    const rf_schema *schema = turn->ledger->schema;
    if (!forecast)
        return rf_fail(error, RF_ERROR_UNKNOWN, "there is no forecast \"%s\"; `report` lists them",
                       rf_turn_text(turn, "forecast", ""));
    if (schema->class_count < 2)
        return rf_fail(error, RF_ERROR_INVALID, "the goal has no class besides its target");
    if (!rf_check_forecast_time(turn, error))
        return false;
    return end_of_period(turn, forecast) >= forecast->heading.time_ms ||
           rf_fail(error, RF_ERROR_INVALID, "time: the outcome is dated before its forecast");
}

/* The defects of each of the request's rows, which the caller frees. */
static double *read_counts(const rf_schema *schema, const rf_batch *batch, GError **error) {
    g_autoptr(rf_intake) intake = rf_intake_new(schema, batch, error);
    const double *given = batch->details[RF_COUNTS].values, *classes = NULL;
    if (!rf_intake_check_range(intake, RF_COUNTS, 0, MOST_COUNT, error) ||
        (batch->details[RF_LABELS].values && !(classes = rf_intake_classes(intake, schema, error))))
        return NULL;
    g_autofree double *counts = g_new0(double, batch->rows + 1);
    for (size_t r = 0; r < batch->rows; r++) {
        if (classes && classes[r] != schema->target)
            continue;
        counts[r] = given && !isnan(given[r]) ? given[r] : 1;
        if (counts[r] < LEAST_COUNT) {
            g_set_error(error, RF_ERROR, RF_ERROR_INVALID,
                        "counts[%zu]: a module that turned out defective needs a count above 0", r);
            return NULL;
        }
    }
    return g_steal_pointer(&counts);
}

bool rf_handle_outcome(rf_turn *turn, GError **error) {
    rf_ledger *ledger = turn->ledger;
    uint32_t number = rf_forecasts_find(ledger->forecasts, rf_turn_text(turn, "forecast", ""));
    const rf_forecast *forecast = rf_forecast_at(ledger->forecasts, number);
    if (!check_request(turn, forecast, error))
        return false;
    const rf_batch *batch = &turn->request->batch;
    g_autofree double *counts = read_counts(ledger->schema, batch, error);
    if (!counts)
        return false;
    g_autoptr(GArray) hits = named_modules(batch, counts);
    size_t found = find_rows(forecast, hits);
    /* If none is known, the ids are of another kind, and skipping them all would hide that. */
    if (found < hits->len && !(found > 0 && rf_turn_flag(turn, "skip_unknown")))
        return refuse_unknown(batch, hits, forecast->name, error);
    size_t skipped = drop_all_but_hits(hits);
    rf_outcome_heading heading = {.time_ms = end_of_period(turn, forecast)};
    mark_repeats(turn, forecast, heading.time_ms, hits);
    heading.aucs = place(forecast, hits);
    bool is_duplicate = is_as_held(forecast, heading.time_ms, hits);
    bool corrects = rf_forecast_is_resolved(forecast) && !is_duplicate;
    if (!is_duplicate) {
        rf_record_outcome(ledger, number, &heading, (rf_hits){(rf_hit *)hits->data, hits->len});
        rf_publish_forecast(turn, "outcome", forecast);
    }
    json_object_update_new(turn->reply, rf_describe_forecast(forecast));
    rf_turn_reply(turn, "{si sb sb}", "skipped", (int)skipped, "corrected", corrects, "duplicate",
                  is_duplicate);
    return true;
}
