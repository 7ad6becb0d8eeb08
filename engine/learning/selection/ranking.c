#include "engine/learning/selection/ranking.h"

#include <float.h>

#include "engine/learning/numeric/elementary.h"
#include "engine/learning/numeric/ranks.h"
#include "engine/learning/numeric/statistics.h"

/* Any module takes some time to open and understand, so none counts as smaller than this share of
 * the modules are. */
static const double SMALL_SHARE = 0.15;

/* What is left of a budget is not worth filling, from far down the order, once it is this slight.
 */
static const double SLIGHT_SHARE = 0.02;

enum { FIRST_TRIED = 512 };

/* Sorts by merit, then by the fallback, greatest first, and then by row. */
typedef struct {
    double merit, fallback;
    uint32_t row, index;
} entry;

void rf_pool_risks(const rf_pool *pool, double *risks) {
    g_autoptr(rf_frame) frame = rf_frame_new(pool->schema->column_count);
    g_autoptr(rf_answers) answers = rf_answers_new(pool->schema->class_count, RF_BLOCK_ROWS);
    for (size_t first = 0; first < pool->count; first += RF_BLOCK_ROWS) {
        size_t count = MIN(RF_BLOCK_ROWS, pool->count - first);
        rf_sheet_gather(pool->sheet, pool->rows + first, count, frame);
        rf_block block = rf_frame_block(frame);
        rf_learner_predict(pool->learner, &block, answers);
        memcpy(risks + first, rf_pool_risks_in(pool, answers), count * sizeof *risks);
    }
}

rf_efforts rf_efforts_among(const double *sizes, size_t count) {
    size_t empty = rf_count_below(sizes, count, 0, true);
    if (empty == count)
        return (rf_efforts){1, 1, 0};
    return (rf_efforts){rf_quantile(sizes + empty, count - empty, SMALL_SHARE),
                        rf_quantile(sizes + empty, count - empty, 0.5), 0};
}

double rf_effort_of(const rf_efforts *self, double size) {
    if (isnan(size))
        return self->typical + self->opening;
    if (size <= 0)
        return INFINITY;
    return self->opening > 0 ? size + self->opening : MAX(size, self->least);
}

double rf_expected_defects(double risk) {
    return isnan(risk) ? NAN : rf_log1p(risk / MAX(1 - risk, DBL_EPSILON));
}

double rf_merit_of(rf_order order, const rf_efforts *efforts, double risk, double size) {
    if (order == RF_BY_RISK)
        return risk;
    return (efforts->opening > 0 ? rf_expected_defects(risk) : risk) / rf_effort_of(efforts, size);
}

rf_efforts rf_pool_efforts(const rf_pool *pool) {
    size_t count = 0, column = pool->schema->size_column;
    g_autofree double *sizes =
        column == RF_NONE ? NULL : rf_pool_sorted_sample(pool, column, &count);
    rf_efforts efforts = rf_efforts_among(sizes, count);
    efforts.opening = pool->opening_cost;
    return efforts;
}

static double last_if_unknown(double value) {
    return isnan(value) ? -INFINITY : value;
}

static int compare_entries(const void *first, const void *second) {
    const entry *a = first, *b = second;
    if (a->merit != b->merit)
        return a->merit > b->merit ? -1 : 1;
    if (a->fallback != b->fallback)
        return a->fallback > b->fallback ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

rf_assessment rf_assessment_like(const rf_assessment *other, const uint32_t *rows, size_t count) {
    return (rf_assessment){
        other->order, other->efforts,           other->is_sized,          rows,
        count,        g_new(double, count + 1), g_new(double, count + 1), g_new(double, count + 1)};
}

void rf_assessment_clear(rf_assessment *self) {
    g_free(self->risks);
    g_free(self->sizes);
    g_free(self->merits);
}

rf_assessment rf_pool_assess(const rf_pool *pool, rf_order order) {
    rf_assessment self = {order,
                          rf_pool_efforts(pool),
                          pool->schema->size_column != RF_NONE,
                          pool->rows,
                          pool->count,
                          g_new(double, pool->count + 1),
                          rf_pool_sizes(pool),
                          g_new(double, pool->count + 1)};
    if (order != RF_BY_SMALLNESS)
        rf_pool_risks(pool, self.risks);
    for (size_t i = 0; i < self.count; i++) {
        if (order == RF_BY_SMALLNESS)
            self.risks[i] = NAN;
        self.merits[i] = rf_merit_of(order, &self.efforts, self.risks[i], self.sizes[i]);
    }
    return self;
}

static entry entry_at(const rf_assessment *self, size_t place) {
    entry made = {self->merits[place], 0, self->rows[place], place};
    if (!isnan(made.merit))
        return made;
    double size = self->sizes[place];
    made.merit = -INFINITY;
    made.fallback = self->order == RF_BY_DENSITY
                        ? -rf_effort_of(&self->efforts, size)
                        : last_if_unknown(self->order == RF_BY_RISK ? size : -size);
    return made;
}

/* The first `count` in order, which the caller frees. */
static entry *first_entries(const rf_assessment *self, size_t count) {
    /* The best so far, cut back to `count` when full. Most modules then fail one comparison. */
    size_t room = 2 * count + 64, held = 0;
    entry *best = g_new(entry, room);
    for (size_t i = 0; i < self->count && count > 0; i++) {
        entry next = entry_at(self, i);
        if (i >= room && compare_entries(&next, &best[count - 1]) > 0)
            continue;
        best[held++] = next;
        if (held == room) {
            qsort(best, held, sizeof *best, compare_entries);
            held = count;
        }
    }
    qsort(best, held, sizeof *best, compare_entries);
    return best;
}

/* Lists what fits among the first `count`, and says whether that settles the list. */
static bool list_among(const rf_assessment *self, size_t count, size_t most, double budget,
                       GArray *list) {
    g_autofree entry *first = first_entries(self, count);
    double left = budget;
    for (size_t n = 0; n < count && list->len < most; n++) {
        rf_ranked module = rf_assessed_at(self, first[n].index);
        double size = isnan(module.size) ? self->efforts.typical : MAX(module.size, 0);
        if (size > left && left <= SLIGHT_SHARE * budget)
            return true;
        if (size > left)
            continue;
        left -= size;
        g_array_append_val(list, module);
    }
    return list->len == most || count == self->count;
}

GArray *rf_assessment_list(const rf_assessment *self, size_t most, double budget) {
    GArray *list = g_array_new(false, false, sizeof(rf_ranked));
    size_t count = isinf(budget) ? most : FIRST_TRIED;
    while (!list_among(self, MIN(count, self->count), most, budget, list)) {
        g_array_set_size(list, 0);
        count *= 8;
    }
    return list;
}

void rf_pool_rank(const rf_pool *pool, rf_order order, size_t count, rf_ranked *top) {
    if (!count)
        return;
    g_auto(rf_assessment) all = rf_pool_assess(pool, order);
    g_autoptr(GArray) list = rf_assessment_list(&all, count, INFINITY);
    memcpy(top, list->data, count * sizeof *top);
}
