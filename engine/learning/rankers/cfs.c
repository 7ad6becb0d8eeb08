/* Hall's correlation-based feature selection: measures that go with the class, not with each other.
 *
 * With r the symmetrical uncertainty, k measures have the merit Σ r(measure, class) / √(k + 2·Σ
 * r(measure, measure)). Best-first search finds the subset; then each other measure joins it if it
 * goes better with the class than with any member. */
#include "engine/learning/rankers/ranker.h"

/* The search ends after this many steps in a row without a gain, and keeps as many subsets. */
enum { PATIENCE = 5 };
/* Each place in the order costs a table for every other measure, so only so many are searched for.
 */
enum { MOST_ORDERED = 64 };
static const double LEAST_GAIN = 1e-5;

/* A subset, as its parent and one more column. */
typedef struct subset {
    const struct subset *parent; /* NULL for the empty one */
    uint32_t column;
    double size, relevance, redundancy, merit;
} subset;

typedef struct {
    rf_contingency *tables;
    size_t count;
    const double *relevance; /* by column */
    double *pairs;           /* count by count: r + 1, or 0 while unknown */
} search;

static double uncertainty(rf_contingency *tables, uint32_t first, uint32_t second) {
    rf_dependence found = rf_contingency_dependence(tables, first, second);
    return found.information > 0
               ? 2 * found.information / (found.first_entropy + found.second_entropy)
               : 0;
}

static void weigh(rf_contingency *tables, double *merits) {
    for (size_t c = 0; c < tables->schema->column_count; c++)
        merits[c] = uncertainty(tables, c, RF_GOAL_COLUMN);
}

static double overlap(const search *self, uint32_t first, uint32_t second) {
    /* A measure that says nothing of the class adds nothing to any other. */
    if (self->relevance[first] == 0 || self->relevance[second] == 0)
        return 1;
    double *known = &self->pairs[MIN(first, second) * self->count + MAX(first, second)];
    if (*known == 0)
        *known = 1 + uncertainty(self->tables, MIN(first, second), MAX(first, second));
    return *known - 1;
}

static subset extend(const search *self, const subset *parent, uint32_t column, double overlaps) {
    subset child = {parent,
                    column,
                    parent->size + 1,
                    parent->relevance + self->relevance[column],
                    parent->redundancy + overlaps,
                    0};
    child.merit = child.relevance / sqrt(child.size + 2 * child.redundancy);
    return child;
}

/* Adds a member's overlap with each other column. Members' sums are NAN. */
static void add_overlaps(const search *self, uint32_t member, double *overlaps) {
    overlaps[member] = NAN;
    for (size_t c = 0; c < self->count; c++)
        if (!isnan(overlaps[c]))
            overlaps[c] += overlap(self, member, c);
}

/* The queue is in falling order of merit, and has room for one more than it keeps. */
static void enqueue(subset *queue, size_t *length, subset entry) {
    size_t place = *length;
    for (; place && entry.merit > queue[place - 1].merit + 1e-12; place--)
        queue[place] = queue[place - 1];
    queue[place] = entry;
    *length = MIN(*length + 1, PATIENCE);
}

static void search_best_first(const search *self, bool *chosen) {
    g_autoptr(GPtrArray) expanded = g_ptr_array_new_with_free_func(g_free);
    g_autofree double *overlaps = g_new(double, self->count);
    subset queue[PATIENCE + 1] = {0};
    subset best = {0};
    for (size_t length = 1, stale = 0; length && stale < PATIENCE;) {
        subset *parent = g_memdup2(queue, sizeof *queue);
        g_ptr_array_add(expanded, parent);
        memmove(queue, queue + 1, --length * sizeof *queue);
        memset(overlaps, 0, self->count * sizeof *overlaps);
        for (const subset *member = parent; member->parent; member = member->parent)
            add_overlaps(self, member->column, overlaps);
        stale++;
        for (size_t c = 0; c < self->count; c++) {
            if (isnan(overlaps[c]))
                continue;
            subset child = extend(self, parent, c, overlaps[c]);
            enqueue(queue, &length, child);
            if (child.merit > best.merit + LEAST_GAIN) {
                best = child;
                stale = 0;
            }
        }
    }
    for (const subset *member = &best; member->parent; member = member->parent)
        chosen[member->column] = true;
}

static void add_locally_predictive(const search *self, const uint32_t *by_relevance, bool *chosen) {
    for (size_t i = 0; i < self->count; i++) {
        uint32_t column = by_relevance[i];
        bool distinct = !chosen[column] && self->relevance[column] > 0;
        for (size_t c = 0; c < self->count && distinct; c++)
            distinct = !chosen[c] || overlap(self, c, column) <= self->relevance[column];
        chosen[column] |= distinct;
    }
}

/* The chosen measures and then the rest, each time the one that leaves the highest merit. */
static void order_greedily(const search *self, const bool *chosen, rf_measure_ranking *ranking) {
    g_autofree double *overlaps = g_new0(double, self->count);
    g_autofree uint32_t *by_relevance = g_memdup2(ranking->order, self->count * sizeof(uint32_t));
    subset so_far = {0};
    size_t place = 0;
    for (; place < CLAMP(MOST_ORDERED, ranking->selected, self->count); place++) {
        subset best = {.merit = -1};
        for (size_t c = 0; c < self->count; c++) {
            if (isnan(overlaps[c]) || (place < ranking->selected && !chosen[c]))
                continue;
            subset child = extend(self, &so_far, c, overlaps[c]);
            best = child.merit > best.merit ? child : best;
        }
        so_far = best;
        ranking->order[place] = best.column;
        add_overlaps(self, best.column, overlaps);
        if (place < ranking->selected)
            ranking->merit = best.merit;
    }
    for (size_t i = 0; i < self->count; i++)
        if (!isnan(overlaps[by_relevance[i]]))
            ranking->order[place++] = by_relevance[i];
}

static void select_subset(rf_contingency *tables, rf_measure_ranking *ranking) {
    size_t count = ranking->count;
    g_autofree double *pairs = g_new0(double, count *count);
    g_autofree bool *chosen = g_new0(bool, count);
    search self = {tables, count, ranking->merits, pairs};
    search_best_first(&self, chosen);
    add_locally_predictive(&self, ranking->order, chosen);
    for (size_t c = 0; c < count; c++)
        ranking->selected += chosen[c];
    order_greedily(&self, chosen, ranking);
}

const rf_ranker rf_cfs_ranker = {"cfs", "symmetrical uncertainty with the class", weigh,
                                 select_subset};
