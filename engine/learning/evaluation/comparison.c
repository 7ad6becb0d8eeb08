#include "engine/learning/evaluation/comparison.h"

#include "engine/learning/evaluation/nearest.h"
#include "engine/learning/numeric/ranks.h"
#include "engine/learning/numeric/sort.h"
#include "engine/learning/numeric/statistics.h"

enum { QUANTILE_STEPS = 20, COMMONEST_VALUES = 10 };

/* One column's cells in some rows, rising, without the missing ones. */
typedef struct {
    double *cells;
    size_t count;
} sample;

/* The reference rows of one class. */
typedef struct {
    const char *name;
    GArray *rows;
    sample column; /* the one in hand */
} group;

static void clear_group(void *held) {
    g_array_unref(((group *)held)->rows);
    g_free(((group *)held)->column.cells);
}

static const char *class_name(const rf_comparison *self, rf_class class) {
    return class < rf_names_count(self->class_names) ? rf_names_get(self->class_names, class)
                                                     : "unlabelled";
}

static GArray *group_by_class(const rf_comparison *self) {
    size_t class_count = rf_names_count(self->class_names);
    GArray *groups = g_array_new(false, false, sizeof(group));
    g_array_set_clear_func(groups, clear_group);
    for (size_t k = 0; k <= class_count; k++) {
        group added = {class_name(self, k), g_array_new(false, false, sizeof(uint32_t)), {0}};
        g_array_append_val(groups, added);
    }
    for (size_t i = 0; i < self->reference.count; i++)
        g_array_append_val(g_array_index(groups, group, MIN(self->classes[i], class_count)).rows,
                           self->reference.rows[i]);
    for (size_t k = groups->len; k > 0; k--)
        if (g_array_index(groups, group, k - 1).rows->len == 0)
            g_array_remove_index(groups, k - 1);
    return groups;
}

static sample take_sample(const rf_sheet *sheet, size_t column, const uint32_t *rows,
                          size_t count) {
    double *cells = g_new(double, count + 1);
    rf_sheet_read(sheet, column, rows, count, cells);
    return (sample){cells, rf_sort(cells, count)};
}

static size_t count_equal(sample among, double value) {
    return rf_count_below(among.cells, among.count, value, true) -
           rf_count_below(among.cells, among.count, value, false);
}

static bool is_outside(sample known, const rf_column *column, double value) {
    if (isnan(value) || known.count == 0)
        return false;
    return column->values ? count_equal(known, value) == 0
                          : value < known.cells[0] || value > known.cells[known.count - 1];
}

/* The shares of the commonest values among those that `known` does not have. */
static json_t *describe_shares(sample cells, const rf_names *values, sample known) {
    size_t value_count = rf_names_count(values);
    g_autofree double *minus_counts = g_new0(double, value_count + 1);
    g_autofree uint32_t *order = g_new(uint32_t, value_count + 1);
    for (size_t i = 0; i < cells.count; i++)
        minus_counts[(size_t)cells.cells[i]] -= count_equal(known, cells.cells[i]) == 0;
    rf_argsort(minus_counts, value_count, order);
    json_t *shares = json_object();
    for (size_t i = 0; i < MIN(value_count, (size_t)COMMONEST_VALUES) && minus_counts[order[i]] < 0;
         i++)
        json_object_set_new(shares, rf_names_get(values, order[i]),
                            json_real(-minus_counts[order[i]] / cells.count));
    return shares;
}

/* From 0 for equal distributions to 1 for ones that do not overlap. For numbers it is Kolmogorov
 * and Smirnov's, max |F(x) - G(x)|; for discrete values the total variation, sum |p - q| / 2. */
static double distance_between(sample one, sample other, bool is_discrete) {
    if (one.count == 0 || other.count == 0)
        return NAN;
    double gap = 0, widest = 0, variation = 0;
    for (size_t i = 0, j = 0; i < one.count || j < other.count;) {
        double value =
            fmin(i < one.count ? one.cells[i] : NAN, j < other.count ? other.cells[j] : NAN);
        while (i < one.count && one.cells[i] == value)
            i++;
        while (j < other.count && other.cells[j] == value)
            j++;
        double before = gap;
        gap = (double)i / one.count - (double)j / other.count;
        widest = fmax(widest, fabs(gap));
        variation += fabs(gap - before);
    }
    return is_discrete ? variation / 2 : widest;
}

static json_t *describe_distribution(sample cells, const rf_column *column) {
    if (column->values)
        return json_pack("{si so}", "count", (int)cells.count, "shares",
                         describe_shares(cells, column->values, (sample){0}));
    json_t *quantiles = json_array();
    for (size_t step = 0; step <= QUANTILE_STEPS; step++)
        json_array_append_new(
            quantiles,
            rf_json_number(rf_quantile(cells.cells, cells.count, (double)step / QUANTILE_STEPS)));
    return json_pack("{si so}", "count", (int)cells.count, "quantiles", quantiles);
}

static json_t *describe_percentiles(const GArray *groups, const rf_column *column, double value) {
    json_t *percentiles = json_object();
    for (size_t k = 0; k < groups->len && !column->values; k++) {
        const group *class = &g_array_index(groups, group, k);
        sample among = class->column;
        double below = rf_count_below(among.cells, among.count, value, false) +
                       count_equal(among, value) / 2.0;
        json_object_set_new(percentiles, class->name,
                            rf_json_number(isnan(value) ? NAN : 100 * below / among.count));
    }
    return percentiles;
}

/* Also adds the column's part to the descriptions of the `detailed` modules. */
static json_t *describe_measure(const rf_comparison *self, size_t c, GArray *groups,
                                const rf_frame *detailed, json_t *modules) {
    const rf_column *column = &self->schema->columns[c];
    json_t *reference = json_object();
    for (size_t k = 0; k < groups->len; k++) {
        group *class = &g_array_index(groups, group, k);
        g_free(class->column.cells);
        class->column = take_sample(self->reference.sheet, c, (const uint32_t *)class->rows->data,
                                    class->rows->len);
        json_object_set_new(reference, class->name, describe_distribution(class->column, column));
    }
    sample known =
        take_sample(self->reference.sheet, c, self->reference.rows, self->reference.count);
    for (size_t r = 0; r < detailed->rows; r++) {
        json_t *module = json_array_get(modules, r);
        double value = rf_frame_column(detailed, c)[r];
        json_object_set_new(json_object_get(module, "percentiles"), column->name,
                            describe_percentiles(groups, column, value));
        if (is_outside(known, column, value))
            json_array_append_new(json_object_get(module, "outside"), json_string(column->name));
    }
    sample test = take_sample(self->test.sheet, c, self->test.rows, self->test.count);
    int outside = 0;
    for (size_t i = 0; i < test.count; i++)
        outside += is_outside(known, column, test.cells[i]);
    json_t *measure =
        json_pack("{ss ss so so so si}", "name", column->name, "type",
                  column->values ? "discrete" : "numeric", "test",
                  describe_distribution(test, column), "reference", reference, "percentiles",
                  describe_percentiles(groups, column, rf_quantile(test.cells, test.count, 0.5)),
                  "outside", outside);
    json_object_set_new(measure, "distance",
                        rf_json_number(distance_between(test, known, column->values)));
    json_object_set_new(measure, "unseen",
                        column->values && outside ? describe_shares(test, column->values, known)
                                                  : json_object());
    g_free(test.cells);
    g_free(known.cells);
    return measure;
}

/* The furthest first, and last those that one side lacks. */
static json_t *in_order_of_distance(const json_t *measures) {
    size_t count = json_array_size(measures);
    g_autofree double *keys = g_new(double, count + 1);
    g_autofree uint32_t *order = g_new(uint32_t, count + 1);
    for (size_t m = 0; m < count; m++)
        keys[m] = fmin(-rf_number_at(json_array_get(measures, m), "distance"), 1);
    rf_argsort(keys, count, order);
    json_t *sorted = json_array();
    for (size_t m = 0; m < count; m++)
        json_array_append(sorted, json_array_get(measures, order[m]));
    return sorted;
}

static json_t *describe_predictions(const rf_comparison *self, const rf_answers *answers) {
    json_t *predicted = json_object();
    for (size_t k = 0; k < self->schema->class_count; k++) {
        json_int_t count = 0;
        for (size_t r = 0; r < self->test.count; r++)
            count += answers->classes[r] == k;
        json_object_set_new(predicted, rf_names_get(self->schema->classes, k), json_integer(count));
    }
    return predicted;
}

static json_t *describe_neighbours(const rf_comparison *self, const rf_neighbour *best) {
    const rf_module_list *reference = &self->reference;
    json_t *nearest = json_array();
    for (size_t i = 0; i < RF_NEAREST_COUNT && best[i].index != RF_NONE; i++)
        json_array_append_new(
            nearest, json_pack("{ss ss sf}", "id",
                               rf_names_get(reference->ids, reference->numbers[best[i].index]),
                               "class", class_name(self, self->classes[best[i].index]), "distance",
                               best[i].distance));
    return nearest;
}

/* Describes the riskiest test modules, all but their measures, and gathers them in `detailed`. */
static json_t *describe_riskiest(const rf_comparison *self, const rf_answers *answers,
                                 rf_frame *detailed) {
    const rf_module_list *test = &self->test;
    const double *risks = answers->chances + self->schema->target * answers->stride;
    g_autofree double *keys = g_new(double, test->count + 1);
    g_autofree uint32_t *order = g_new(uint32_t, test->count + 1);
    g_autofree uint32_t *rows = g_new0(uint32_t, self->detail_count + 1);
    for (size_t r = 0; r < test->count; r++)
        keys[r] = -risks[r];
    rf_argsort(keys, test->count, order);
    for (size_t i = 0; i < self->detail_count; i++)
        rows[i] = test->rows[order[i]];
    rf_sheet_gather(test->sheet, rows, self->detail_count, detailed);
    rf_block block = rf_frame_block(detailed);
    g_autofree rf_neighbour *best = rf_find_nearest(self->schema, &self->reference, &block);
    json_t *modules = json_array();
    for (size_t i = 0; i < self->detail_count; i++) {
        rf_class class = answers->classes[order[i]];
        json_array_append_new(
            modules,
            json_pack("{ss ss? so so s{} s[]}", "id",
                      rf_names_get(test->ids, test->numbers[order[i]]), "predicted",
                      class == RF_NO_CLASS ? NULL : rf_names_get(self->schema->classes, class),
                      "risk", rf_json_number(risks[order[i]]), "nearest",
                      describe_neighbours(self, best + i * RF_NEAREST_COUNT), "percentiles",
                      "outside"));
    }
    return modules;
}

json_t *rf_comparison_document(const rf_comparison *self) {
    const rf_schema *schema = self->schema;
    g_autoptr(rf_frame) frame = rf_frame_new(schema->column_count);
    g_autoptr(rf_answers) answers = rf_answers_new(schema->class_count, self->test.count);
    for (size_t first = 0; first < self->test.count; first += RF_BLOCK_ROWS) {
        rf_sheet_gather(self->test.sheet, self->test.rows + first,
                        MIN(self->test.count - first, (size_t)RF_BLOCK_ROWS), frame);
        rf_block block = rf_frame_block(frame);
        rf_answers rest = rf_answers_from(answers, first);
        rf_learner_predict(self->learner, &block, &rest);
    }
    json_t *modules = describe_riskiest(self, answers, frame);
    g_autoptr(GArray) groups = group_by_class(self);
    json_t *classes = json_object();
    for (size_t k = 0; k < groups->len; k++)
        json_object_set_new(classes, g_array_index(groups, group, k).name,
                            json_integer(g_array_index(groups, group, k).rows->len));
    g_autoptr(json_t) measures = json_array();
    for (size_t c = 0; c < schema->column_count; c++)
        json_array_append_new(measures, describe_measure(self, c, groups, frame, modules));
    return json_pack("{si si so so ss so so}", "test", (int)self->test.count, "reference",
                     (int)self->reference.count, "classes", classes, "predicted",
                     describe_predictions(self, answers), "target",
                     rf_names_get(schema->classes, schema->target), "measures",
                     in_order_of_distance(measures), "modules", modules);
}
