#include "engine/project/operations/forecast_list.h"

#include "engine/learning/evaluation/pooling.h"
#include "engine/project/operations/operations.h"

enum { CURVE_STEPS = 100, YEAR_DAYS = 366, FEW_DEFECTS = 20, FEWEST_DAYS_IN_MONTHS = 45 };

static const int64_t YEAR_10000_MS = 253402300800000;
static const double SHARES[] = {0.05, 0.1, 0.2}, TENTH = 0.1, MONTH_DAYS = 30.44;

bool rf_check_forecast_time(const rf_turn *turn, GError **error) {
    return rf_optional_integer(turn->request->fields, "time") < YEAR_10000_MS ||
           rf_fail(error, RF_ERROR_INVALID, "time: expected milliseconds since 1970");
}

static size_t repeats_in(const rf_forecast *forecast) {
    rf_hits hits = rf_forecast_hits(forecast);
    size_t repeats = 0;
    for (size_t h = 0; h < hits.count; h++)
        repeats += hits.items[h].is_repeat;
    return repeats;
}

/* Why an outcome is left out of the pooled figures, or NULL if it is not. */
static const char *why_left_out(const rf_forecast *forecast) {
    if (!(forecast->heading.flags & RF_FORECAST_ANSWERED))
        return "the model had nothing to go on yet, so the forecast has no risks";
    if (forecast->heading.flags & RF_FORECAST_HINDSIGHT)
        return "the model already knew the outcome of a later forecast";
    if (repeats_in(forecast) * 2 > forecast->hits->len)
        return "most of its modules were known to be defective from an earlier outcome or label";
    return NULL;
}

/* Some outcomes, taken together. */
typedef struct {
    GArray *hits; /* an rf_hits for each */
    bool has_risks, has_sizes, is_per_line;
    double defects, auc_sum, auc_weight;
    int64_t from_ms, to_ms;
} pooled;

static pooled start_pool(void) {
    return (pooled){g_array_new(false, false, sizeof(rf_hits)), true, true, true,
                    .from_ms = INT64_MAX};
}

static void clear_pool(pooled *self) {
    g_array_unref(self->hits);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pooled, clear_pool)

static void pool_in(pooled *self, const rf_forecast *forecast) {
    rf_hits hits = rf_forecast_hits(forecast);
    double defects = rf_hits_defects(hits), auc = forecast->outcome.aucs.of_risks;
    g_array_append_val(self->hits, hits);
    self->has_risks &= (forecast->heading.flags & RF_FORECAST_ANSWERED) != 0;
    self->has_sizes &= (forecast->heading.flags & RF_FORECAST_SIZED) != 0;
    self->is_per_line &= (forecast->heading.flags & RF_FORECAST_PER_LINE) != 0;
    self->defects += defects;
    self->auc_sum += isnan(auc) ? 0 : defects * auc;
    self->auc_weight += isnan(auc) ? 0 : defects;
    self->from_ms = MIN(self->from_ms, forecast->heading.time_ms);
    self->to_ms = MAX(self->to_ms, forecast->outcome.time_ms);
}

static pooled pool_since(const rf_forecasts *forecasts, int64_t from_ms) {
    pooled self = start_pool();
    for (size_t number = 0; number < forecasts->len; number++) {
        const rf_forecast *forecast = rf_forecast_at(forecasts, number);
        if (rf_forecast_is_resolved(forecast) && !why_left_out(forecast) &&
            (forecast->heading.time_ms + forecast->outcome.time_ms) / 2 >= from_ms)
            pool_in(&self, forecast);
    }
    return self;
}

/* The periods that lie mostly in the year before the last one ended. It reaches back by more years,
 * doubling them, while they have too few defects to quote. */
static pooled pool_of_year(const rf_forecasts *forecasts) {
    g_auto(pooled) all = pool_since(forecasts, 0);
    for (double days = YEAR_DAYS;; days *= 2) {
        pooled recent = pool_since(forecasts, all.to_ms - (int64_t)(days * RF_DAY_MS));
        if (recent.defects >= FEW_DEFECTS || recent.hits->len == all.hits->len)
            return recent;
        clear_pool(&recent);
    }
}

static rf_estimate share_of(const pooled *self, rf_scale scale, double share) {
    if (!(scale == RF_IN_LARGEST ? self->has_sizes : self->has_risks))
        return (rf_estimate){NAN, NAN, NAN};
    return rf_pooled_share((const rf_hits *)self->hits->data, self->hits->len, scale, share);
}

static json_t *describe_share(const pooled *self, double share) {
    rf_estimate found = share_of(self, RF_IN_LINES, share);
    return json_pack("{sf so so so so sf}", "lines", share, "found", rf_json_number(found.value),
                     "low", rf_json_number(found.low), "high", rf_json_number(found.high), "size",
                     rf_json_number(share_of(self, RF_IN_LARGEST, share).value), "chance", share);
}

static json_t *describe_shares(const pooled *self) {
    json_t *shares = json_array();
    for (size_t s = 0; s < G_N_ELEMENTS(SHARES); s++)
        json_array_append_new(shares, describe_share(self, SHARES[s]));
    return shares;
}

json_t *rf_describe_past_share(const rf_forecasts *forecasts, double share) {
    g_auto(pooled) year = pool_of_year(forecasts);
    return year.defects > 0 && year.is_per_line ? describe_share(&year, share) : json_null();
}

static json_t *describe_outcome(const rf_forecast *forecast) {
    g_auto(pooled) alone = start_pool();
    pool_in(&alone, forecast);
    rf_aucs aucs = forecast->outcome.aucs;
    return json_pack("{sI sI sf sI so so so ss?}", "outcome_time",
                     (json_int_t)forecast->outcome.time_ms, "defective",
                     (json_int_t)forecast->hits->len, "defects", alone.defects, "repeats",
                     (json_int_t)repeats_in(forecast), "auc",
                     rf_json_number(alone.has_risks ? aucs.of_risks : NAN), "size_auc",
                     rf_json_number(alone.has_sizes ? aucs.of_sizes : NAN), "shares",
                     describe_shares(&alone), "left_out", why_left_out(forecast));
}

json_t *rf_describe_forecast(const rf_forecast *forecast) {
    const rf_forecast_heading *heading = &forecast->heading;
    json_t *entry = json_pack(
        "{ss sI so ss? sI ss ss sb sb sn sn sn sn sn sn sn sn}", "name", forecast->name, "time",
        (json_int_t)heading->time_ms, "days", rf_json_number(heading->days ? heading->days : NAN),
        "note", *forecast->note ? forecast->note : NULL, "rows", (json_int_t)heading->rows,
        "learner", forecast->learner, "by",
        heading->flags & RF_FORECAST_PER_LINE ? "density" : "risk", "has_risks",
        (heading->flags & RF_FORECAST_ANSWERED) != 0, "resolved", rf_forecast_is_resolved(forecast),
        "outcome_time", "defective", "defects", "repeats", "auc", "size_auc", "shares", "left_out");
    if (rf_forecast_is_resolved(forecast))
        json_object_update_new(entry, describe_outcome(forecast));
    return entry;
}

void rf_publish_forecast(rf_turn *turn, const char *action, const rf_forecast *forecast) {
    double defects =
        rf_forecast_is_resolved(forecast) ? rf_hits_defects(rf_forecast_hits(forecast)) : NAN;
    rf_turn_publish(turn, "forecast",
                    json_pack("{ss ss sI so}", "name", forecast->name, "action", action, "rows",
                              (json_int_t)forecast->heading.rows, "defects",
                              rf_json_number(defects)));
}

static json_t *describe_curve(const pooled *self) {
    json_t *curve = json_array();
    for (int step = 0; step <= CURVE_STEPS; step++) {
        double share = (double)step / CURVE_STEPS;
        json_array_append_new(
            curve, json_pack("{sf so so}", "lines", share, "found",
                             rf_json_number(share_of(self, RF_IN_LINES, share).value), "size",
                             rf_json_number(share_of(self, RF_IN_LARGEST, share).value)));
    }
    return curve;
}

static char *summarise(const pooled *self, bool of_fixes) {
    double days = (double)(self->to_ms - self->from_ms) / RF_DAY_MS;
    g_autofree char *span =
        days >= FEWEST_DAYS_IN_MONTHS
            ? g_strdup_printf("Over the last %.0f months", days / MONTH_DAYS)
            : g_strdup_printf("In %u outcome%s", self->hits->len, self->hits->len > 1 ? "s" : "");
    rf_estimate found = share_of(self, RF_IN_LINES, TENTH);
    g_autofree char *count =
        self->defects < FEW_DEFECTS ? g_strdup_printf("%.2g ", self->defects) : g_strdup("");
    const char *what =
        self->defects == 1 ? (of_fixes ? "fix" : "defect") : (of_fixes ? "fixes" : "defects");
    return g_strdup_printf("%s, the first tenth of the %s that riffle listed held %.0f%% of the "
                           "%s%s (%.0f%% to %.0f%%)",
                           span, self->has_sizes ? "lines" : "modules", 100 * found.value, count,
                           what, 100 * found.low, 100 * found.high);
}

static json_t *describe_pool(const pooled *self, bool of_fixes) {
    if (self->defects == 0)
        return json_null();
    g_autofree char *summary = summarise(self, of_fixes);
    return json_pack("{sI sf sI sI so so so ss}", "forecasts", (json_int_t)self->hits->len,
                     "defects", self->defects, "from", (json_int_t)self->from_ms, "to",
                     (json_int_t)self->to_ms, "auc",
                     rf_json_number(self->auc_sum / self->auc_weight), "shares",
                     describe_shares(self), "curve", describe_curve(self), "summary", summary);
}

static int oldest_first(const void *left, const void *right) {
    int64_t first = (*(const rf_forecast *const *)left)->heading.time_ms;
    int64_t second = (*(const rf_forecast *const *)right)->heading.time_ms;
    return (first > second) - (first < second);
}

void rf_reply_forecasts(rf_turn *turn) {
    const rf_forecasts *forecasts = turn->ledger->forecasts;
    g_autoptr(GPtrArray) standing = g_ptr_array_new();
    for (size_t number = 0; number < forecasts->len; number++)
        if (rf_forecast_at(forecasts, number))
            g_ptr_array_add(standing, rf_forecast_at(forecasts, number));
    g_ptr_array_sort(standing, oldest_first);
    json_t *entries = json_array();
    for (size_t i = 0; i < standing->len; i++)
        json_array_append_new(entries, rf_describe_forecast(standing->pdata[i]));
    g_auto(pooled) all = pool_since(forecasts, 0);
    g_auto(pooled) year = pool_of_year(forecasts);
    bool of_fixes = rf_turn_is_scanned(turn);
    rf_turn_reply(turn, "{so so so}", "forecasts", entries, "pooled", describe_pool(&all, of_fixes),
                  "pooled_year", describe_pool(&year, of_fixes));
}

bool rf_handle_forecasts(rf_turn *turn, G_GNUC_UNUSED GError **error) {
    rf_reply_forecasts(turn);
    return true;
}
