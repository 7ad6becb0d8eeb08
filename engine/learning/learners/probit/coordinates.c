#include "engine/learning/learners/probit/coordinates.h"

#include "engine/learning/numeric/elementary.h"
#include "engine/learning/numeric/sort.h"

/* A column gets coordinates for this many values at most, and all columns together for about this
 * many, so that a table of many discrete columns stays cheap. */
enum { MOST_VALUES = 24, MOST_VALUES_IN_ALL = 4096 };

/* In standard deviations. */
static const double FURTHEST = 8; /* one wild cell cannot decide a fit */
static const double FAR_OFF = 0.3;

RF_VECTORISED static void take_logs(double *restrict logs, const double *cells, size_t count) {
    for (size_t i = 0; i < count; i++)
        logs[i] = rf_signed_log(cells[i]);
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

static rf_coordinates with_room(size_t room) {
    return (rf_coordinates){.size = RF_NONE,
                            .columns = g_new0(uint32_t, room + 1),
                            .values = g_new0(double, room + 1),
                            .centres = g_new0(double, room + 1),
                            .scales = g_new0(double, room + 1)};
}

rf_coordinates rf_coordinates_of(const rf_schema *schema, const rf_block *basis) {
    size_t discrete_count = 0;
    for (size_t c = 0; c < schema->column_count; c++)
        discrete_count += schema->columns[c].type == RF_DISCRETE && rf_block_has_cell(basis, c);
    size_t most = CLAMP(discrete_count ? MOST_VALUES_IN_ALL / discrete_count : 0, 2, MOST_VALUES);
    rf_coordinates self = with_room(schema->column_count + discrete_count * most);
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

bool rf_coordinates_suit(const rf_coordinates *self, const rf_schema *schema,
                         const rf_block *rows) {
    rf_coordinates other = rf_coordinates_of(schema, rows);
    g_autofree uint32_t *own = g_new0(uint32_t, schema->column_count + 1); /* its first, plus 1 */
    for (size_t i = self->count; i > 0; i--)
        own[self->columns[i - 1]] = i;
    bool suit = true;
    for (size_t o = 0; suit && o < other.count; o++) {
        size_t column = other.columns[o];
        double centre = 0, scale = other.scales[o];
        for (size_t i = own[column]; i > 0 && i <= self->count && self->columns[i - 1] == column;
             i++)
            if (o < other.numeric_count || self->values[i - 1] == other.values[o]) {
                centre = self->centres[i - 1];
                scale = MIN(scale, self->scales[i - 1]);
            }
        suit = own[column] > 0 && fabs(other.centres[o] - centre) * scale < FAR_OFF;
    }
    rf_coordinates_clear(&other);
    return suit;
}

RF_INLINE void standardise(const rf_coordinates *self, double *restrict z) {
    const double *centres = self->centres, *scales = self->scales;
    for (size_t i = 0; i < self->numeric_count; i++) {
        double score = (z[i] - centres[i]) * scales[i];
        score = score > FURTHEST ? FURTHEST : score;
        z[i] = score < -FURTHEST ? -FURTHEST : score;
    }
}

/* The logarithms of all rows are taken in one run, of whole vectors. */
RF_VECTORISED static void read_rows(const rf_coordinates *self, const rf_block *block, double *z) {
    size_t cells = block->rows * self->count;
    for (size_t r = 0; r < block->rows; r++)
        for (size_t i = 0; i < self->count; i++)
            z[r * self->count + i] = rf_block_column(block, self->columns[i])[r];
    memset(z + cells, 0, RF_COORDINATES_SLACK * sizeof *z);
    for (size_t n = 0; n < (cells + 7) / 8 * 8; n++)
        z[n] = rf_signed_log(z[n]);
    for (size_t r = 0; r < block->rows; r++, z += self->count) {
        standardise(self, z);
        for (size_t i = self->numeric_count; i < self->count; i++) {
            double cell = rf_block_column(block, self->columns[i])[r];
            z[i] =
                isnan(cell) ? 0 : ((cell == self->values[i]) - self->centres[i]) * self->scales[i];
        }
    }
}

void rf_coordinates_read(const rf_coordinates *self, const rf_block *block, double *z) {
    read_rows(self, block, z);
}

void rf_coordinates_freeze(const rf_coordinates *self, rf_writer *out) {
    rf_write_count(out, self->count);
    for (size_t i = 0; i < self->count; i++) {
        rf_write_count(out, self->columns[i]);
        if (i >= self->numeric_count)
            rf_write_count(out, (uint64_t)self->values[i]);
    }
    RF_WRITE_ARRAY(out, self->centres, self->count);
    RF_WRITE_ARRAY(out, self->scales, self->count);
}

rf_coordinates rf_coordinates_thaw(const rf_schema *schema, rf_reader *in) {
    size_t count = rf_read_count(in, 3 * sizeof(double));
    in->failed |= count > schema->column_count * MOST_VALUES;
    rf_coordinates self = with_room(count);
    while (self.count < count) {
        size_t column = rf_read_below(in, schema->column_count);
        const rf_names *values = in->failed ? NULL : schema->columns[column].values;
        double value = values ? (double)rf_read_below(in, rf_names_count(values)) : NAN;
        in->failed |= !values && self.numeric_count < self.count;
        if (in->failed)
            return self;
        if (!values && column == schema->size_column)
            self.size = self.count;
        self.numeric_count += !values;
        append(&self, column, value, 0, 0);
    }
    rf_read_finite(in, self.centres, count);
    rf_read_finite(in, self.scales, count);
    return self;
}
