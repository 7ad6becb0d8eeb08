/* Fayyad and Irani's recursive splits by class entropy, with their minimum description length stop.
 *
 * The best cut never parts two values whose rows are all of one class, so the column is first
 * reduced to the runs between the other boundaries. */
#include "engine/learning/discretizers/methods.h"
#include "engine/learning/numeric/sort.h"
#include "engine/learning/numeric/statistics.h"

/* Where a run starts, counted in rows, in distinct values and in parts. */
typedef struct {
    uint32_t row, value, part;
} run;

/* The weight of one class in one run. */
typedef struct {
    double weight;
    rf_class class;
} part;

typedef struct {
    size_t class_count;
    size_t run_count;
    run *runs; /* and one more, which marks the end */
    part *parts;
    double *below, *above; /* by class: the weights on each side of a cut */
    double *terms;         /* by class: w·log w on both sides together */
} column;

/* The runs from `first` up to `end`. */
typedef struct {
    size_t first, end;
} stretch;

static void find_runs(column *self, const rf_observations *sorted) {
    g_autofree size_t *part_of = g_new0(size_t, self->class_count); /* its latest, plus one */
    size_t part_count = 0;
    size_t values = 0;
    rf_class run_class = RF_NO_CLASS;
    for (size_t first = 0, end; first < sorted->count; first = end, values++) {
        rf_class only = sorted->classes[first];
        for (end = first; end < sorted->count && sorted->values[end] == sorted->values[first];
             end++)
            only = sorted->classes[end] == only ? only : RF_NO_CLASS;
        if (only == RF_NO_CLASS || only != run_class)
            self->runs[self->run_count++] = (run){first, values, part_count};
        run_class = only;
        for (size_t row = first; row < end; row++) {
            rf_class class = sorted->classes[row];
            if (part_of[class] <= self->runs[self->run_count - 1].part) {
                self->parts[part_count++] = (part){0, class};
                part_of[class] = part_count;
            }
            self->parts[part_of[class] - 1].weight += sorted->weights[row];
        }
    }
    self->runs[self->run_count] = (run){sorted->count, values, part_count};
}

/* Fills in the weight of each class, and returns their sum. */
static double weigh(const column *self, stretch runs, double *weights) {
    memset(weights, 0, self->class_count * sizeof *weights);
    for (size_t p = self->runs[runs.first].part; p < self->runs[runs.end].part; p++)
        weights[self->parts[p].class] += self->parts[p].weight;
    return rf_sum(weights, self->class_count);
}

/* The run before which a cut leaves the least entropy; of equals, the first. A side of weight W
 * costs W·log W − Σ w·log w bits. */
static size_t best_cut(column *self, stretch runs) {
    double total = weigh(self, runs, self->above);
    double terms = 0;
    for (size_t k = 0; k < self->class_count; k++) {
        self->below[k] = 0;
        terms += self->terms[k] = rf_x_log2_x(self->above[k]);
    }
    double rounding = total * 1e-12;
    double least = INFINITY;
    double below = 0;
    size_t best = runs.first + 1;
    for (size_t cut = runs.first + 1; cut < runs.end; cut++) {
        for (size_t p = self->runs[cut - 1].part; p < self->runs[cut].part; p++) {
            part moved = self->parts[p];
            double term = rf_x_log2_x(self->below[moved.class] += moved.weight) +
                          rf_x_log2_x(self->above[moved.class] -= moved.weight);
            terms += term - self->terms[moved.class];
            self->terms[moved.class] = term;
            below += moved.weight;
        }
        double bits = rf_x_log2_x(below) + rf_x_log2_x(total - below) - terms;
        if (bits < least - rounding) {
            least = bits;
            best = cut;
        }
    }
    return best;
}

typedef struct {
    double weight, entropy, classes;
} side;

static side side_of(column *self, stretch runs) {
    side result = {weigh(self, runs, self->below), 0, 0};
    result.entropy = rf_entropy(self->below, self->class_count);
    for (size_t k = 0; k < self->class_count; k++)
        result.classes += self->below[k] > 0;
    return result;
}

/* Whether N·gain > log(places) + log(3ᵏ − 2) − (k·H − k₁·H₁ − k₂·H₂). */
static bool repays(column *self, stretch runs, size_t cut, size_t places) {
    side whole = side_of(self, runs);
    side low = side_of(self, (stretch){runs.first, cut});
    side high = side_of(self, (stretch){cut, runs.end});
    double saved =
        whole.weight * whole.entropy - low.weight * low.entropy - high.weight * high.entropy;
    double cost = log2((double)places) + log2(pow(3, whole.classes) - 2) -
                  whole.classes * whole.entropy + low.classes * low.entropy +
                  high.classes * high.entropy;
    return saved > 0 && saved > cost;
}

static rf_bins *split(const rf_observations *sorted, bool priced_by_values) {
    g_autofree run *runs = g_new(run, sorted->count + 1);
    g_autofree part *parts = g_new(part, sorted->count);
    size_t classes = sorted->class_count;
    g_autofree double *room = g_new(double, 3 * classes);
    column self = {classes, 0, runs, parts, room, room + classes, room + 2 * classes};
    find_runs(&self, sorted);

    g_autofree double *cuts = g_new(double, self.run_count + 1);
    g_autofree stretch *waiting = g_new(stretch, self.run_count + 1);
    size_t cut_count = 0;
    size_t waiting_count = 1;
    waiting[0] = (stretch){0, self.run_count};
    while (waiting_count) {
        stretch next = waiting[--waiting_count];
        if (next.end - next.first < 2)
            continue;
        run first = runs[next.first];
        run end = runs[next.end];
        size_t places = (priced_by_values ? end.value - first.value : end.row - first.row) - 1;
        size_t cut = best_cut(&self, next);
        if (!repays(&self, next, cut, places))
            continue;
        const double *above = sorted->values + runs[cut].row;
        cuts[cut_count++] = rf_cut_between(above[-1], above[0]);
        waiting[waiting_count++] = (stretch){next.first, cut};
        waiting[waiting_count++] = (stretch){cut, next.end};
    }
    rf_sort(cuts, cut_count);
    return rf_bins_new(cuts, cut_count);
}

rf_bins *rf_entropy_bins(G_GNUC_UNUSED const rf_discretizer *self, const rf_observations *sorted) {
    return split(sorted, false);
}

rf_bins *rf_distinct_entropy_bins(G_GNUC_UNUSED const rf_discretizer *self,
                                  const rf_observations *sorted) {
    return split(sorted, true);
}
