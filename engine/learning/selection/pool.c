#include "engine/learning/selection/pool.h"

#include "engine/learning/numeric/sort.h"

static const char *const ORDER_NAMES[] = {[RF_BY_RISK] = "risk", [RF_BY_DENSITY] = "density"};

bool rf_order_named(const char *name, rf_order *order, GError **error) {
    for (*order = 0; *order < G_N_ELEMENTS(ORDER_NAMES); ++*order)
        if (g_strcmp0(name, ORDER_NAMES[*order]) == 0)
            return true;
    return rf_fail(error, RF_ERROR_INVALID, "the order \"%s\" is neither risk nor density", name);
}

const char *rf_order_name(rf_order order) {
    return ORDER_NAMES[order];
}

rf_answers *rf_pool_answers(const rf_pool *pool, const rf_block *block) {
    rf_answers *answers = rf_answers_new(pool->schema->class_count, block->rows);
    rf_learner_predict(pool->learner, block, answers);
    return answers;
}

double *rf_pool_believe(const rf_pool *pool, const rf_block *block, rf_belief *belief) {
    const rf_learner *learner = pool->learner;
    return learner->kind->believe ? learner->kind->believe(learner->state, block, belief) : NULL;
}

rf_frame *rf_pool_gather(const rf_pool *pool, const uint32_t *rows, size_t count) {
    rf_frame *frame = rf_frame_new(pool->schema->column_count);
    rf_sheet_gather(pool->sheet, rows, count, frame);
    return frame;
}

double *rf_pool_sizes(const rf_pool *pool) {
    double *sizes = g_new(double, pool->count + 1);
    if (pool->schema->size_column != RF_NONE)
        rf_sheet_read(pool->sheet, pool->schema->size_column, pool->rows, pool->count, sizes);
    else
        for (size_t i = 0; i < pool->count; i++)
            sizes[i] = NAN;
    return sizes;
}

double *rf_pool_sorted_sample(const rf_pool *pool, size_t column, size_t *count) {
    double *cells = g_new(double, pool->sample.rows + 1);
    for (size_t r = 0; r < pool->sample.rows; r++)
        cells[r] = rf_block_column(&pool->sample, column)[r];
    *count = rf_sort(cells, pool->sample.rows);
    return cells;
}
