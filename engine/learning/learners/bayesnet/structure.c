#include "engine/learning/learners/bayesnet/structure.h"

#include "engine/learning/numeric/elementary.h"
#include "engine/learning/numeric/sort.h"
#include "engine/learning/numeric/statistics.h"

/* Parents are sought among this many of the variables just before, which keeps the time linear in
 * the number of columns. */
enum { MOST_CANDIDATES = 32, MOST_TABLE_CELLS = 1 << 16 };

size_t rf_context_count(const rf_variable *variables, const rf_variable *child) {
    size_t count = 1;
    for (size_t p = 0; p < child->parent_count; p++)
        count *= variables[child->parents[p]].state_count + 1;
    return count;
}

/* numbers = numbers·base + digits */
RF_VECTORISED static void append_digits(uint32_t *restrict numbers, uint32_t base,
                                        const uint32_t *digits, size_t count) {
    for (size_t r = 0; r < count; r++)
        numbers[r] = numbers[r] * base + digits[r];
}

void rf_find_contexts(const rf_variable *variables, const rf_variable *child, size_t rows,
                      uint32_t *contexts) {
    memset(contexts, 0, rows * sizeof *contexts);
    for (size_t p = 0; p < child->parent_count; p++) {
        const rf_variable *parent = &variables[child->parents[p]];
        append_digits(contexts, parent->state_count + 1, parent->states, rows);
    }
}

static size_t table_cells(const rf_variable *variables, const rf_variable *child,
                          const rf_training_set *set) {
    return rf_context_count(variables, child) * (child->state_count + 1) * set->class_count;
}

double *rf_count_family(const rf_variable *variables, const rf_variable *child,
                        const rf_training_set *set) {
    g_autofree uint32_t *places = g_new(uint32_t, set->rows);
    rf_find_contexts(variables, child, set->rows, places);
    append_digits(places, child->state_count + 1, child->states, set->rows);
    double *table = g_new0(double, table_cells(variables, child, set));
    for (size_t r = 0; r < set->rows; r++)
        table[places[r] * set->class_count + set->classes[r]] += set->weights[r];
    return table;
}

/* The bits that the known states in a table take to tell, given their context and class. */
static double state_length(const double *table, size_t contexts, size_t states,
                           size_t class_count) {
    double bits = 0;
    for (size_t context = 0; context < contexts; context++)
        for (size_t k = 0; k < class_count; k++) {
            const double *cells = table + context * (states + 1) * class_count + k;
            double sum = 0;
            for (size_t s = 0; s < states; s++) {
                sum += cells[s * class_count];
                bits -= rf_x_log2_x(cells[s * class_count]);
            }
            bits += rf_x_log2_x(sum);
        }
    return bits;
}

/* Adds ½·log₂N bits for each free chance in the table. */
static double description_length(const rf_variable *variables, const rf_variable *child,
                                 const rf_training_set *set) {
    double chances = (double)(child->state_count - 1) * set->class_count;
    for (size_t p = 0; p < child->parent_count; p++)
        chances *= variables[child->parents[p]].state_count;
    g_autofree double *table = rf_count_family(variables, child, set);
    return chances * rf_log(set->weight) * M_LOG2E / 2 +
           state_length(table, rf_context_count(variables, child), child->state_count,
                        set->class_count);
}

/* The bits that the variable tells of the class, over the rows where it is known. */
static double information(const rf_variable *variables, const rf_variable *child,
                          const rf_training_set *set) {
    size_t states = child->state_count;
    g_autofree double *table = rf_count_family(variables, child, set);
    g_autofree double *pooled = g_new(double, states);
    for (size_t s = 0; s < states; s++)
        pooled[s] = rf_sum(table + s * set->class_count, set->class_count);
    return state_length(pooled, 1, states, 1) - state_length(table, 1, states, set->class_count);
}

/* Adds the candidate that most shortens the description, and so on while one does. */
static void choose_parents(const rf_variable *variables, rf_variable *child,
                           const uint32_t *candidates, size_t count, const rf_training_set *set) {
    double shortest = description_length(variables, child, set);
    for (size_t p = 0; p == child->parent_count && p < RF_MOST_PARENTS; p++) {
        rf_variable trial = *child;
        trial.parent_count++;
        for (size_t i = 0; i < count; i++) {
            trial.parents[p] = candidates[i];
            if (table_cells(variables, &trial, set) > MOST_TABLE_CELLS)
                continue;
            double length = description_length(variables, &trial, set);
            if (length < shortest - 1e-11 * set->weight) {
                shortest = length;
                *child = trial;
            }
        }
    }
}

void rf_find_parents(rf_variable *variables, const rf_training_set *set) {
    /* K2 needs an order. The most telling variables come first, and so keep their full say. */
    g_autofree double *keys = g_new(double, set->columns + 1);
    for (size_t c = 0; c < set->columns; c++)
        keys[c] = variables[c].state_count < 2
                      ? NAN
                      : -round(1e9 * information(variables, &variables[c], set) / set->weight);
    g_autofree uint32_t *order = g_new(uint32_t, set->columns + 1);
    size_t count = rf_argsort(keys, set->columns, order);
    for (size_t i = 1; i < count; i++) {
        size_t candidates = MIN(i, MOST_CANDIDATES);
        choose_parents(variables, &variables[order[i]], order + i - candidates, candidates, set);
    }
}
