/* Asks about the reading list itself, at a pace that a person can keep up. */
#include "engine/learning/selection/ranking.h"
#include "engine/learning/selection/reasons.h"
#include "engine/learning/selection/strategy.h"

/* Each query earns this many lines, and a labeler starts with some in hand. So the first 20 come to
 * under 1,500 lines, and a long module waits until shorter ones have made room for it. */
enum { LINES_A_QUERY = 60, LINES_IN_HAND = 290, MOST_PASSED_OVER = 256 };

/* The first that is not taken and fits; failing that, the shortest. */
static size_t first_within(const rf_ranked *list, size_t count, double lines) {
    size_t shortest = count;
    for (size_t i = 0; i < count; i++) {
        if (list[i].row == RF_NONE)
            continue;
        if (!(list[i].size > lines))
            return i;
        if (shortest == count || list[i].size < list[shortest].size)
            shortest = i;
    }
    return shortest;
}

static void choose(const rf_asking *asking, size_t count, rf_choice *choices) {
    const rf_pool *pool = &asking->pool;
    size_t listed = MIN(pool->count, count + MOST_PASSED_OVER);
    g_autofree rf_ranked *list = g_new(rf_ranked, listed);
    rf_pool_rank(pool, pool->order, listed, list);
    g_autoptr(rf_reasons) reasons = rf_reasons_new(pool);
    double in_hand = LINES_IN_HAND + LINES_A_QUERY * (double)asking->asked - asking->asked_lines;
    for (size_t i = 0; i < count; i++) {
        in_hand = MAX(in_hand, 0) + LINES_A_QUERY;
        rf_ranked *chosen = &list[first_within(list, listed, in_hand)];
        choices[i] = (rf_choice){chosen->row, rf_reasons_why(reasons, chosen->row)};
        in_hand -= fmax(chosen->size, 0);
        chosen->row = RF_NONE;
    }
}

const rf_strategy rf_reading_strategy = {
    .name = "reading",
    .summary = "the list of `next`, but for modules too long to read in one sitting",
    .gives_reasons = true,
    .longest_audit = LINES_A_QUERY,
    .choose = choose,
};
