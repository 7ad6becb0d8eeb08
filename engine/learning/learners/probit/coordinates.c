#include "engine/learning/learners/probit/coordinates.h"

#include "engine/learning/numeric/elementary.h"
#include "engine/learning/numeric/sort.h"

/* A column gets coordinates for this many values at most, and all columns together for about this
 * many, so that a table of many discrete columns stays cheap. */
enum { MOST_VALUES = 24, MOST_VALUES_IN_ALL = 4096 };

/* In standard deviations: one wild cell cannot decide a fit. */
static const double FURTHEST = 8;

RF_VECTORISED static void take_logs(double *restrict logs, const double *cells, size_t count) {
    for (size_t i = 0; i < count; i++)
        logs[i] = rf_signed_log(cells[i]);
}

RF_VECTORISED static void standardise(double *restrict z, const double *centres,
                                      const double *scales, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double score = (rf_signed_log(z[i]) - centres[i]) * scales[i];
        score = score > FURTHEST ? FURTHEST : score;
        z[i] = score < -FURTHEST ? -FURTHEST : score;
    }
}

static void append(rf_coordinates *self, size_t column, double value, double centre, double scale) {
    self->columns[self->count] = column;
    self->values[self->count] = value;
    self->centres[self->count] = centre;
    self->scales[self->count++] = scale;
}

static void add_numeric(rf_coordinates *self, const rf_block *basis, size_t column, double *logs) {
    take_logs(logs, rf_block_column(basis, column), basis->rows);
    size_t present = 0;
    for (size_t r = 0; r < basis->rows; r++)
        if (!isnan(logs[r]))
            logs[present++] = logs[r];
    /* Measured from the first value, a constant column has a variance of exactly 0. */
    double sum = 0, squares = 0;
    for (size_t r = 0; r < present; r++) {
        sum += logs[r] - logs[0];
        squares += (logs[r] - logs[0]) * (logs[r] - logs[0]);
    }
    double mean = sum / present, variance = squares / present - mean * mean;
    if (present && variance > 0)
        append(self, column, NAN, logs[0] + mean, 1 / sqrt(variance));
}

static void add_discrete(rf_coordinates *self, const rf_block *basis, size_t column, size_t most,
                         double *values) {
    memcpy(values, rf_block_column(basis, column), basis->rows * sizeof *values);
    size_t present = rf_sort(values, basis->rows), distinct = 0;
    g_autofree double *rarities = g_new(double, present + 1);
    g_autofree uint32_t *order = g_new(uint32_t, present + 1);
    for (size_t r = 0; r < present; r++) {
        if (!distinct || values[r] != values[distinct - 1]) {
            values[distinct] = values[r];
            rarities[distinct++] = 0;
        }
        rarities[distinct - 1]--;
    }
    rf_argsort(rarities, distinct, order);
    /* Among many values, one that was seen once is a name rather than a kind. */
    double fewest = distinct > most ? 2 : 1;
    for (size_t i = 0; distinct > 1 && i < MIN(distinct, most); i++)
        if (-rarities[order[i]] >= fewest)
            append(self, column, values[order[i]], -rarities[order[i]] / present, M_SQRT2);
}

rf_coordinates rf_coordinates_of(const rf_schema *schema, const rf_block *basis) {
    size_t discrete_count = 0;
    for (size_t c = 0; c < schema->column_count; c++)
        discrete_count += schema->columns[c].type == RF_DISCRETE;
    size_t most = CLAMP(MOST_VALUES_IN_ALL / MAX(discrete_count, 1U), 2, MOST_VALUES);
    size_t room = schema->column_count + discrete_count * most + 1;
    rf_coordinates self = {.size = RF_NONE,
                           .columns = g_new(uint32_t, room),
                           .values = g_new(double, room),
                           .centres = g_new(double, room),
                           .scales = g_new(double, room)};
    g_autofree double *scratch = g_new(double, basis->rows + 1);
    for (size_t c = 0; c < schema->column_count; c++)
        if (schema->columns[c].type == RF_NUMERIC)
            add_numeric(&self, basis, c, scratch);
    self.numeric_count = self.count;
    for (size_t i = 0; i < self.count; i++)
        if (self.columns[i] == schema->size_column)
            self.size = i;
    for (size_t c = 0; c < schema->column_count; c++)
        if (schema->columns[c].type == RF_DISCRETE)
            add_discrete(&self, basis, c, most, scratch);
    return self;
}

void rf_coordinates_clear(rf_coordinates *self) {
    g_free(self->columns);
    g_free(self->values);
    g_free(self->centres);
    g_free(self->scales);
}

void rf_coordinates_read(const rf_coordinates *self, const rf_block *block, size_t row, double *z) {
    for (size_t i = 0; i < self->count; i++)
        z[i] = rf_block_column(block, self->columns[i])[row];
    standardise(z, self->centres, self->scales, self->numeric_count);
    for (size_t i = self->numeric_count; i < self->count; i++)
        z[i] = isnan(z[i]) ? 0 : ((z[i] == self->values[i]) - self->centres[i]) * self->scales[i];
}
