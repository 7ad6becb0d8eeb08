#include "engine/learning/learners/trees/splits.h"

#include "engine/learning/numeric/elementary.h"

/* Loops go on to a multiple of this: most lists are short, and their ends would take most time. */
enum { LANES = 4 };

static size_t padded_runs(const rf_splits *self) {
    return (self->runs + LANES - 1) / LANES * LANES;
}

rf_splits *rf_splits_new(const rf_training_set *set, const double *weights) {
    rf_splits *self = g_new0(rf_splits, 1);
    self->set = set;
    self->weights = weights;
    self->yes = g_new(rf_pair, set->rows + LANES);
    self->yes_weight = g_new(double, set->rows + LANES);
    self->yes_impurity = g_new(double, set->rows + LANES);
    self->no_impurity = g_new(double, set->rows + LANES);
    return self;
}

void rf_splits_free(rf_splits *self) {
    if (!self)
        return;
    g_free(self->yes);
    g_free(self->yes_weight);
    g_free(self->yes_impurity);
    g_free(self->no_impurity);
    g_free(self);
}

/* Writes the running sum at the end of each run, and returns the number of runs. Every entry
 * writes its run's place, which costs less than a branch that cannot be predicted. */
RF_VECTORISED static size_t accumulate(const rf_entry *list, size_t count, const double *weights,
                                       const rf_pair *counts_as, rf_pair *sums) {
    rf_pair sum = {0, 0};
    size_t run = 0;
    size_t rank = rf_entry_rank(list[0]);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        rf_entry entry = list[i];
        run += rf_entry_rank(entry) > rank;
        rank = rf_entry_rank(entry);
        sum += counts_as[rf_entry_class(entry)] * weights[rf_entry_row(entry)];
        sums[run] = sum;
    }
    return run + 1;
}

void rf_splits_tally(rf_splits *self, const rf_sorted *rows, size_t column) {
    size_t known = rf_sorted_known(rows, column);
    self->runs = 0;
    self->all = (rf_pair){0, 0};
    if (!known)
        return;
    self->runs =
        accumulate(rf_sorted_list(rows, column), known, self->weights, self->counts_as, self->yes);
    self->all = self->yes[self->runs - 1];
    if (rf_training_set_is_discrete(self->set, column))
        for (size_t run = self->runs - 1; run > 0; run--)
            self->yes[run] -= self->yes[run - 1];
}

RF_INLINE double x_log_x(double x) {
    return x * rf_log_of_normal(MAX(x, DBL_MIN));
}

/* Weights wₖ that sum to W have the impurity W·ln W − Σ wₖ·ln wₖ. This takes two of the terms. */
RF_VECTORISED static void add_classes(rf_splits *self) {
    const double *restrict yes = (const double *)self->yes;
    double *restrict yes_weight = self->yes_weight;
    double *restrict yes_impurity = self->yes_impurity;
    double *restrict no_impurity = self->no_impurity;
    double first = self->all[0];
    double second = self->all[1];
    for (size_t run = 0, end = padded_runs(self); run < end; run++) {
        yes_weight[run] += yes[2 * run] + yes[2 * run + 1];
        yes_impurity[run] -= x_log_x(yes[2 * run]) + x_log_x(yes[2 * run + 1]);
        no_impurity[run] -= x_log_x(first - yes[2 * run]) + x_log_x(second - yes[2 * run + 1]);
    }
    self->weight += first + second;
    self->impurity -= x_log_x(first) + x_log_x(second);
}

RF_VECTORISED static void add_totals(rf_splits *self) {
    double weight = self->weight;
    for (size_t run = 0, end = padded_runs(self); run < end; run++) {
        self->yes_impurity[run] += x_log_x(self->yes_weight[run]);
        self->no_impurity[run] += x_log_x(weight - self->yes_weight[run]);
    }
    self->impurity += x_log_x(weight);
}

void rf_splits_measure(rf_splits *self, const rf_sorted *rows, size_t column,
                       const rf_class *classes, size_t class_count) {
    self->weight = self->impurity = 0;
    for (size_t k = 0; k < class_count; k += 2) {
        size_t second = MIN(k + 1, class_count - 1);
        self->counts_as[classes[second]] = (rf_pair){0, 1};
        self->counts_as[classes[k]] = (rf_pair){1, 0};
        rf_splits_tally(self, rows, column);
        self->counts_as[classes[k]] = self->counts_as[classes[second]] = (rf_pair){0, 0};
        memset(self->yes + self->runs, 0, LANES * sizeof(rf_pair));
        if (k == 0) {
            memset(self->yes_weight, 0, padded_runs(self) * sizeof(double));
            memset(self->yes_impurity, 0, padded_runs(self) * sizeof(double));
            memset(self->no_impurity, 0, padded_runs(self) * sizeof(double));
        }
        add_classes(self);
    }
    add_totals(self);
}

size_t rf_splits_purest(const rf_splits *self, size_t first, size_t end) {
    /* Rounding must not choose between questions that are equally good. */
    double margin = 1e-11 * self->weight;
    size_t purest = first;
    double least = INFINITY;
    for (size_t run = first; run < end; run++) {
        double impurity = self->yes_impurity[run] + self->no_impurity[run];
        if (impurity < least) {
            least = impurity - margin;
            purest = run;
        }
    }
    return purest;
}
