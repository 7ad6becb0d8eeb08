/* Asks nearest the model's threshold, and spreads a batch out. With rare defects a risk of one half
 * lies among the outliers, so asking there would lose to asking at random. */
#include "engine/learning/numeric/sort.h"
#include "engine/learning/selection/strategy.h"

enum {
    CANDIDATES = 2048, /* drawn from a larger pool, besides two for each query */
    NEIGHBOURS = 64,   /* how many of the latest picks and leases a pick keeps away from */
    JUDGED_COLUMNS = 64,
};

/* The distances that picks keep, tried in turn. At last even equal modules will do. */
static const double APART[] = {0.15, 0.05, 0, -1};

/* A difference from 0 to 1 that needs no scale. */
static double difference(const rf_column *column, double a, double b) {
    if (isnan(a) || isnan(b))
        return isnan(a) != isnan(b);
    if (a == b)
        return 0;
    return column->values ? 1 : fabs(a / 2 - b / 2) / (fabs(a / 2) + fabs(b / 2));
}

/* Whether two rows differ by more than `least` on average. Some columns are enough to judge that,
 * but it takes all to find the rows equal. */
static bool are_apart(const rf_schema *schema, const rf_frame *frame, size_t one, size_t other,
                      double least) {
    size_t step = least > 0 ? 1 + frame->columns / JUDGED_COLUMNS : 1;
    double left = least * (frame->columns + 0.01) / step;
    for (size_t c = 0; c < frame->columns && left >= 0; c += step)
        left -= difference(&schema->columns[c], rf_frame_column(frame, c)[one],
                           rf_frame_column(frame, c)[other]);
    return left < 0;
}

/* A learner that does not state its threshold shows it in the classes that it gives. */
static double threshold_of(const rf_pool *pool, const rf_block *block, const rf_answers *answers) {
    rf_belief belief;
    rf_block none = rf_block_slice(block, 0, 0);
    g_autofree double *features = rf_pool_believe(pool, &none, &belief);
    if (features)
        return belief.threshold;
    double lowest_flagged = NAN, highest_cleared = NAN;
    for (size_t r = 0; r < block->rows; r++) {
        double risk = rf_pool_risks_in(pool, answers)[r];
        if (answers->classes[r] == pool->schema->target)
            lowest_flagged = fmin(lowest_flagged, risk);
        else
            highest_cleared = fmax(highest_cleared, risk);
    }
    return isnan(lowest_flagged + highest_cleared) ? 0.5 : (lowest_flagged + highest_cleared) / 2;
}

static char *why(double risk, double threshold) {
    if (isnan(risk))
        return g_strdup("a first look, as the model has no answer yet");
    return g_strdup_printf("among the nearest to the model's threshold: risk %.0f%% against %.0f%%",
                           100 * risk, 100 * threshold);
}

static void choose(const rf_asking *asking, size_t count, rf_choice *choices) {
    const rf_pool *pool = &asking->pool;
    size_t drawn = MIN(pool->count, CANDIDATES + 2 * count);
    size_t leased = MIN(asking->leased_count, NEIGHBOURS);
    g_autofree uint32_t *rows =
        g_renew(uint32_t, rf_asking_draw(asking, drawn), drawn + leased + 1);
    g_autofree uint32_t *taken = g_new(uint32_t, leased + count + 1);
    for (size_t i = 0; i < leased; i++) {
        rows[drawn + i] = asking->leased[asking->leased_count - leased + i];
        taken[i] = drawn + i;
    }
    g_autoptr(rf_frame) frame = rf_pool_gather(pool, rows, drawn + leased);
    rf_block candidates = {frame->cells, frame->stride, drawn};
    g_autoptr(rf_answers) answers = rf_pool_answers(pool, &candidates);
    const double *risks = rf_pool_risks_in(pool, answers);
    double threshold = threshold_of(pool, &candidates, answers);

    g_autofree double *margins = g_new(double, drawn + 1);
    g_autofree uint32_t *order = g_new(uint32_t, drawn + 1);
    for (size_t i = 0; i < drawn; i++)
        margins[i] = fabs(risks[i] - threshold);
    rf_argsort(margins, drawn, order);

    /* Only an equal module is reason enough to look beyond the nearest few. */
    size_t chosen = 0, nearest = MIN(drawn, 4 * (count + leased));
    for (size_t pass = 0; chosen < count; pass++)
        for (size_t n = 0; n < (APART[pass] > 0 ? nearest : drawn) && chosen < count; n++) {
            uint32_t i = order[n];
            size_t end = leased + chosen, t = end - MIN(end, NEIGHBOURS);
            while (i != RF_NONE && t < end &&
                   are_apart(pool->schema, frame, i, taken[t], APART[pass]))
                t++;
            if (i == RF_NONE || t < end)
                continue;
            taken[end] = i;
            order[n] = RF_NONE;
            choices[chosen++] = (rf_choice){rows[i], why(risks[i], threshold)};
        }
}

const rf_strategy rf_uncertainty_strategy = {
    .name = "uncertainty",
    .summary = "the modules nearest the model's threshold, spread out",
    .choose = choose,
};
