#include "engine/learning/rankers/contingency.h"

#include "engine/learning/discretizers/discretizer.h"
#include "engine/learning/numeric/sort.h"
#include "engine/learning/numeric/statistics.h"

/* Bounds a table's size. Beyond it, the rarest values share one level. */
enum { MOST_LEVELS = 1024 };

/* A column as small whole numbers. */
struct rf_levels {
    uint16_t *of_row; /* `count` for a missing cell; NULL until it is needed */
    size_t count;
};

rf_contingency *rf_contingency_new(const rf_schema *schema, const rf_examples *rows,
                                   uint64_t seed) {
    rf_contingency *self = g_new(rf_contingency, 1);
    *self = (rf_contingency){schema, *rows, seed, g_new0(rf_levels, schema->column_count + 1)};
    self->levels[schema->column_count] = (rf_levels){
        g_memdup2(rows->classes, rows->block.rows * sizeof(rf_class)), schema->class_count};
    return self;
}

void rf_contingency_free(rf_contingency *self) {
    if (!self)
        return;
    for (size_t c = 0; c <= self->schema->column_count; c++)
        g_free(self->levels[c].of_row);
    g_free(self->levels);
    g_free(self);
}

/* `cells` are numbers below `value_count`. */
static rf_levels levels_from(const double *cells, size_t rows, size_t value_count) {
    g_autofree double *rarity = g_new0(double, value_count + 1);
    g_autofree uint32_t *order = g_new(uint32_t, value_count + 1);
    g_autofree uint16_t *level_of = g_new(uint16_t, value_count + 1);
    for (size_t r = 0; r < rows && value_count > MOST_LEVELS; r++)
        if (!isnan(cells[r]))
            rarity[(uint32_t)cells[r]]--;
    rf_argsort(rarity, value_count, order);
    for (size_t i = 0; i < value_count; i++)
        level_of[order[i]] = MIN(i, MOST_LEVELS - 1);
    rf_levels levels = {g_new0(uint16_t, rows + 1), MIN(value_count, MOST_LEVELS)};
    for (size_t r = 0; r < rows; r++)
        levels.of_row[r] = isnan(cells[r]) ? levels.count : level_of[(uint32_t)cells[r]];
    return levels;
}

static const rf_levels *levels_of(rf_contingency *self, uint32_t column) {
    if (column == RF_GOAL_COLUMN)
        return &self->levels[self->schema->column_count];
    rf_levels *levels = &self->levels[column];
    if (levels->of_row)
        return levels;
    const rf_examples *rows = &self->rows;
    size_t count = rows->block.rows;
    const double *cells = rf_block_column(&rows->block, column);
    const rf_column *described = &self->schema->columns[column];
    if (described->type == RF_DISCRETE) {
        *levels = levels_from(cells, count, rf_names_count(described->values));
        return levels;
    }
    rf_observations observed = {cells, count, rows->weights, rows->classes,
                                self->schema->class_count};
    g_autoptr(rf_bins) bins = rf_discretize("entropy-distinct", &observed);
    g_autofree double *numbers = g_new(double, count + 1);
    rf_bins_apply(bins, cells, count, numbers);
    *levels = levels_from(numbers, count, bins->count);
    return levels;
}

/* The last row and the last column are for missing cells. */
typedef struct {
    size_t height, width; /* without those */
    double *cells;
    double *row_sums, *column_sums;
} table;

static double *cell_at(const table *self, size_t i, size_t j) {
    return &self->cells[i * (self->width + 1) + j];
}

static void sum_margins(const table *self) {
    memset(self->row_sums, 0, (self->height + self->width + 2) * sizeof(double));
    for (size_t i = 0; i <= self->height; i++) {
        for (size_t j = 0; j <= self->width; j++) {
            self->row_sums[i] += *cell_at(self, i, j);
            self->column_sums[j] += *cell_at(self, i, j);
        }
    }
}

static double share_of(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

static void spread_missing(const table *self) {
    size_t height = self->height;
    size_t width = self->width;
    sum_margins(self);
    double first_known = rf_sum(self->row_sums, height);
    double second_known = rf_sum(self->column_sums, width);
    double neither = *cell_at(self, height, width);
    double both_known = first_known - (self->column_sums[width] - neither);
    for (size_t i = 0; i < height; i++)
        for (size_t j = 0; j < width; j++)
            *cell_at(self, i, j) +=
                *cell_at(self, height, j) * share_of(self->row_sums[i], first_known) +
                *cell_at(self, i, width) * share_of(self->column_sums[j], second_known) +
                neither * share_of(*cell_at(self, i, j), both_known);
    for (size_t i = 0; i <= height; i++)
        *cell_at(self, i, width) = 0;
    memset(cell_at(self, height, 0), 0, width * sizeof(double));
    sum_margins(self);
}

static rf_dependence dependence_in(const table *self) {
    rf_dependence result = {rf_entropy(self->row_sums, self->height),
                            rf_entropy(self->column_sums, self->width), 0, 0};
    if (result.first_entropy == 0 || result.second_entropy == 0)
        return result;
    double total = rf_sum(self->row_sums, self->height);
    for (size_t i = 0; i < self->height; i++) {
        for (size_t j = 0; j < self->width; j++) {
            double seen = *cell_at(self, i, j);
            double expected = self->row_sums[i] / total * self->column_sums[j];
            result.chi_squared += share_of((seen - expected) * (seen - expected), expected);
            result.information += seen > 0 ? seen / total * log2(seen / expected) : 0;
        }
    }
    result.information = MAX(result.information, 0);
    return result;
}

rf_dependence rf_contingency_dependence(rf_contingency *self, uint32_t first, uint32_t second) {
    const rf_levels *down = levels_of(self, first);
    const rf_levels *across = levels_of(self, second);
    size_t size = (down->count + 1) * (across->count + 1);
    g_autofree double *room = g_new0(double, size + down->count + across->count + 2);
    table counts = {down->count, across->count, room, room + size, room + size + down->count + 1};
    const double *weights = self->rows.weights;
    for (size_t r = 0; r < self->rows.block.rows; r++)
        *cell_at(&counts, down->of_row[r], across->of_row[r]) += weights ? weights[r] : 1;
    spread_missing(&counts);
    return dependence_in(&counts);
}
