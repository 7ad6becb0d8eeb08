#include "engine/workbench/simulation/simulation.h"

#include "engine/learning/evaluation/payoff.h"
#include "engine/learning/numeric/interval.h"
#include "engine/learning/numeric/sort.h"
#include "engine/learning/numeric/statistics.h"
#include "engine/learning/selection/ranking.h"
#include "engine/learning/selection/strategy.h"

const char *const RF_POINT_MEASURE_NAMES[] = {"auc", "g", "found", "lines", "management"};

/* The share of the held-out modules, or of their lines, that there is time to read. */
static const double READING_SHARE = 0.2;

/* What an order achieves at the end of the budget. */
enum { AUC, FOUND, LINES, SHARE_IN_MODULES, SHARE_IN_LINES, PAYOFF_COUNT };
static const char *const PAYOFF_NAMES[] = {"auc", "found", "lines", "share_in_modules",
                                           "share_in_lines"};

/* Orders that need no labels. A module's merit is its size times the sign. */
static const struct {
    const char *name;
    double sign;
} BASELINES[] = {{"random", 0}, {"largest", 1}, {"smallest", -1}};

enum { BASELINE_COUNT = G_N_ELEMENTS(BASELINES) };

/* One repeat of a learner and a strategy, or of a baseline, which has no run. */
typedef struct {
    rf_run run;
    double payoffs[PAYOFF_COUNT];
    GError *error;
} result;

static void score_reading(const rf_part *part, const double *by_module, const double *by_line,
                          double *payoffs) {
    size_t rows = part->rows->rows;
    double hits = rf_sum(part->hits, rows);
    double lines = part->sizes ? rf_sum(part->sizes, rows) : 0;
    payoffs[SHARE_IN_MODULES] =
        rf_gained_within(by_module, part->hits, NULL, rows, READING_SHARE * rows) / hits;
    if (lines > 0)
        payoffs[SHARE_IN_LINES] =
            rf_gained_within(by_line, part->hits, part->sizes, rows, READING_SHARE * lines) / hits;
}

/* The held-out rows are read as `next` would list them, by risk and by density. */
static void score_run(const rf_part *held_out, result *out) {
    const rf_curve_point *last =
        &g_array_index(out->run.points, rf_curve_point, out->run.points->len - 1);
    out->payoffs[AUC] = last->measures[RF_POINT_AUC];
    out->payoffs[FOUND] = last->measures[RF_POINT_FOUND];
    out->payoffs[LINES] = last->measures[RF_POINT_LINES];
    size_t rows = held_out->rows->rows;
    g_autofree double *risks = g_memdup2(out->run.risks, rows * sizeof(double));
    if (!rf_fill_with_median(risks, rows))
        return;
    g_autofree double *densities =
        held_out->sizes ? g_memdup2(held_out->sizes, rows * sizeof(double)) : NULL;
    if (densities) {
        rf_efforts efforts = rf_efforts_among(densities, rf_sort(densities, rows));
        for (size_t r = 0; r < rows; r++)
            densities[r] = risks[r] / rf_effort_of(&efforts, held_out->sizes[r]);
    }
    score_reading(held_out, risks, densities, out->payoffs);
}

static double *merits_by_size(const rf_part *part, double sign) {
    double *merits = g_new0(double, part->rows->rows);
    for (size_t r = 0; part->sizes && r < part->rows->rows; r++)
        merits[r] = sign * part->sizes[r];
    return merits;
}

static void score_baseline(const rf_split *split, double sign, size_t budget, double *payoffs) {
    const rf_part *pool = &split->pool, *held_out = &split->held_out;
    if (sign && !pool->sizes)
        return;
    g_autofree double *asked = merits_by_size(pool, sign);
    g_autofree double *read = merits_by_size(held_out, sign);
    payoffs[AUC] = rf_exact_auc(read, held_out->hits, held_out->rows->rows);
    payoffs[FOUND] = rf_gained_within(asked, pool->hits, NULL, pool->rows->rows, budget);
    if (pool->sizes)
        payoffs[LINES] = rf_gained_within(asked, pool->sizes, NULL, pool->rows->rows, budget);
    score_reading(held_out, read, read, payoffs);
}

/* Orders are numbered: the baselines, and then each learner with each strategy. */
static size_t order_count(const rf_simulation *self) {
    return BASELINE_COUNT +
           g_strv_length((char **)self->learners) * g_strv_length((char **)self->strategies);
}

static const char *learner_of(const rf_simulation *self, size_t order) {
    return self->learners[(order - BASELINE_COUNT) / g_strv_length((char **)self->strategies)];
}

static const char *strategy_of(const rf_simulation *self, size_t order) {
    return self->strategies[(order - BASELINE_COUNT) % g_strv_length((char **)self->strategies)];
}

/* Fills the results, which are by order and then by repeat. */
static void perform_runs(const rf_simulation *self, result *results) {
    size_t count = order_count(self) * self->repeats;
#pragma omp parallel for ordered schedule(dynamic)
    for (size_t n = 0; n < count; n++) {
        size_t order = n / self->repeats, repeat = n % self->repeats;
        uint64_t seed = rf_random_bits(&(rf_random){self->seed, repeat, 0}) >> 12;
        rf_split split = rf_split_draw(self->schema, self->table, seed, self->shuffles);
        result *out = &results[n];
        for (size_t p = 0; p < PAYOFF_COUNT; p++)
            out->payoffs[p] = NAN;
        if (order < BASELINE_COUNT)
            score_baseline(&split, BASELINES[order].sign, self->regime.budget, out->payoffs);
        else if (rf_run_perform(&out->run, self->schema, &split, &self->regime,
                                learner_of(self, order), strategy_of(self, order), &out->error))
            score_run(&split.held_out, out);
#pragma omp ordered
        if (self->observe && order >= BASELINE_COUNT && !out->error)
            self->observe(self->context, learner_of(self, order), strategy_of(self, order), repeat,
                          &split.held_out, &out->run);
        g_clear_pointer(&out->run.risks, g_free);
        rf_split_clear(&split);
    }
}

static json_t *estimate_of(const double *values, size_t count) {
    rf_estimate mean = rf_estimate_mean(values, count);
    return json_pack("{so so so}", "mean", rf_json_number(mean.value), "low",
                     rf_json_number(mean.low), "high", rf_json_number(mean.high));
}

static json_t *describe_payoffs(const result *repeats, size_t count) {
    json_t *map = json_object();
    g_autofree double *values = g_new(double, count);
    for (size_t p = 0; p < PAYOFF_COUNT; p++) {
        for (size_t r = 0; r < count; r++)
            values[r] = repeats[r].payoffs[p];
        json_object_set_new(map, PAYOFF_NAMES[p], estimate_of(values, count));
    }
    return map;
}

static json_t *describe_points(const result *repeats, size_t count) {
    json_t *points = json_array();
    g_autofree double *values = g_new(double, count);
    for (size_t i = 0; i < repeats->run.points->len; i++) {
        size_t labels = g_array_index(repeats->run.points, rf_curve_point, i).labels;
        json_t *point = json_pack("{sI}", "labels", (json_int_t)labels);
        for (size_t m = 0; m < RF_POINT_MEASURE_COUNT; m++) {
            for (size_t r = 0; r < count; r++)
                values[r] = g_array_index(repeats[r].run.points, rf_curve_point, i).measures[m];
            json_object_set_new(point, RF_POINT_MEASURE_NAMES[m], estimate_of(values, count));
        }
        json_array_append_new(points, point);
    }
    return points;
}

static json_t *describe_curve(const rf_simulation *self, size_t order, const result *repeats) {
    json_t *switches = json_array();
    for (size_t r = 0; r < self->repeats; r++)
        json_array_append(switches, repeats[r].run.switches);
    json_t *curve = json_pack("{ss ss so so}", "learner", learner_of(self, order), "strategy",
                              strategy_of(self, order), "points",
                              describe_points(repeats, self->repeats), "switches", switches);
    json_object_update_new(curve, describe_payoffs(repeats, self->repeats));
    return curve;
}

static double mean_auc(const json_t *map) {
    return rf_number_at(json_object_get(map, "auc"), "mean");
}

/* The count of labels from which the mean AUC stays at the level or above; null if it ends below.
 */
static json_t *labels_to_reach(const json_t *curve, double level) {
    const json_t *points = json_object_get(curve, "points");
    size_t first = json_array_size(points);
    while (first && mean_auc(json_array_get(points, first - 1)) >= level)
        first--;
    json_t *labels = json_object_get(json_array_get(points, first), "labels");
    return labels ? json_incref(labels) : json_null();
}

static json_t *describe(const rf_simulation *self, const result *results) {
    json_t *baselines = json_object(), *curves = json_array(), *curve;
    double quality = self->quality;
    for (size_t order = 0; order < order_count(self); order++) {
        const result *repeats = results + order * self->repeats;
        if (order < BASELINE_COUNT) {
            json_object_set_new(baselines, BASELINES[order].name,
                                describe_payoffs(repeats, self->repeats));
            continue;
        }
        json_array_append_new(curves, curve = describe_curve(self, order, repeats));
        if (isnan(quality) && g_str_equal(strategy_of(self, order), rf_random_strategy.name))
            quality = mean_auc(curve);
    }
    size_t index, rows = self->table->rows;
    json_array_foreach (curves, index, curve) {
        json_object_set_new(curve, "labels_to_quality", labels_to_reach(curve, quality));
        json_object_set_new(
            curve, "labels_to_size",
            labels_to_reach(curve, mean_auc(json_object_get(baselines, "largest"))));
    }
    return json_pack("{sI sI sI ss sI sI so so so}", "rows", (json_int_t)rows, "pool",
                     (json_int_t)rf_pool_rows_of(rows), "held_out",
                     (json_int_t)rf_held_out_rows_of(rows), "target",
                     rf_names_get(self->schema->classes, self->schema->target), "budget",
                     (json_int_t)self->regime.budget, "repeats", (json_int_t)self->repeats,
                     "quality", rf_json_number(quality), "curves", curves, "baselines", baselines);
}

json_t *rf_simulation_perform(const rf_simulation *self, GError **error) {
    size_t count = order_count(self) * self->repeats;
    g_autofree result *results = g_new0(result, count);
    perform_runs(self, results);
    GError *failure = NULL;
    for (size_t n = 0; n < count && !failure; n++)
        failure = g_steal_pointer(&results[n].error);
    json_t *document = failure ? NULL : describe(self, results);
    for (size_t n = 0; n < count; n++) {
        rf_run_clear(&results[n].run);
        g_clear_error(&results[n].error);
    }
    if (failure)
        g_propagate_error(error, failure);
    return document;
}
