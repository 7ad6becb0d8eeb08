#include "engine/learning/selection/ranking.h"

#include <float.h>

#include "engine/learning/numeric/elementary.h"
#include "engine/learning/numeric/ranks.h"
#include "engine/learning/numeric/statistics.h"

/* Any module takes some time to open and understand, so none counts as smaller than this share of
 * the modules are. */
static const double SMALL_SHARE = 0.15;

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

static entry entry_of(rf_order order, const rf_efforts *bounds, double risk, double size) {
    if (order == RF_BY_SMALLNESS)
        return (entry){.merit = -INFINITY, .fallback = last_if_unknown(-size)};
    if (!isnan(risk))
        return (entry){.merit = rf_merit_of(order, bounds, risk, size)};
    return (entry){-INFINITY, .fallback = order == RF_BY_RISK ? last_if_unknown(size)
                                                              : -rf_effort_of(bounds, size)};
}

void rf_pool_rank(const rf_pool *pool, rf_order order, size_t count, rf_ranked *top) {
    if (!count)
        return;
    g_autofree double *sizes = rf_pool_sizes(pool);
    g_autofree double *risks = order == RF_BY_SMALLNESS ? NULL : g_new(double, pool->count);
    if (risks)
        rf_pool_risks(pool, risks);
    rf_efforts bounds = rf_pool_efforts(pool);

    /* The best so far, cut back to `count` when full. Most modules then fail one comparison. */
    size_t room = 2 * count + 64, held = 0;
    g_autofree entry *best = g_new(entry, room);
    for (size_t i = 0; i < pool->count; i++) {
        entry next = entry_of(order, &bounds, risks ? risks[i] : NAN, sizes[i]);
        next.row = pool->rows[i];
        next.index = i;
        if (i >= room && compare_entries(&next, &best[count - 1]) > 0)
            continue;
        best[held++] = next;
        if (held == room) {
            qsort(best, held, sizeof *best, compare_entries);
            held = count;
        }
    }
    qsort(best, held, sizeof *best, compare_entries);
    for (size_t n = 0; n < count; n++)
        top[n] = (rf_ranked){best[n].row, risks ? risks[best[n].index] : NAN, sizes[best[n].index],
                             best[n].merit == -INFINITY ? NAN : best[n].merit};
}
