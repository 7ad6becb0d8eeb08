#include "engine/learning/learners/neighbours/window.h"

#include "engine/learning/codecs/packed_cells.h"

/* Rounding leaves a trace of about 1e-16 of the greatest sum so far, such as that of an outlier
 * that has left. When the spread falls below this share of it, the column is summed afresh. */
static const double LEAST_SHARE_OF_PEAK = 1e-6;

rf_window *rf_window_new(const rf_schema *schema, size_t most) {
    rf_window *self = g_new0(rf_window, 1);
    self->numeric = rf_lanes_of(schema, RF_NUMERIC);
    self->discrete = rf_lanes_of(schema, RF_DISCRETE);
    self->vectors = self->numeric.vectors + self->discrete.vectors;
    self->most = most ? most : SIZE_MAX;
    self->sums = g_new0(rf_window_sums, self->numeric.vectors + 1);
    self->means = g_new0(rf_f64x4, self->vectors + 1);
    self->says = g_new0(rf_f64x4, self->vectors + 1);
    for (size_t lane = 0; lane < self->discrete.count; lane++)
        self->says[self->numeric.vectors + lane / 4][lane % 4] = 1;
    return self;
}

void rf_window_free(rf_window *self) {
    if (!self)
        return;
    g_free(self->numeric.columns);
    g_free(self->discrete.columns);
    g_free(self->cells);
    g_free(self->classes);
    g_free(self->weights);
    g_free(self->sums);
    g_free(self->means);
    g_free(self->says);
    g_free(self);
}

static void reserve(rf_window *self, size_t rows) {
    if (MIN(rows, self->most) <= self->room)
        return;
    self->room = MIN(2 * rows, self->most);
    self->cells = g_renew(rf_f64x4, self->cells, self->room * self->vectors + 1);
    self->classes = g_renew(rf_class, self->classes, self->room);
    self->weights = g_renew(double, self->weights, self->room);
}

/* The shift becomes the cell nearest the mean, so a constant column's sums are exactly 0. */
static void sum_afresh(rf_window *self, size_t vector, size_t lane) {
    rf_window_sums *sums = &self->sums[vector];
    size_t held = self->end - self->first;
    double mean = 0;
    for (size_t slot = 0; slot < held; slot++) {
        double cell = self->cells[slot * self->vectors + vector][lane];
        mean += isnan(cell) ? 0 : cell / sums->count[lane];
    }
    double shift = 0;
    double nearest = INFINITY;
    for (size_t slot = 0; slot < held; slot++) {
        double cell = self->cells[slot * self->vectors + vector][lane];
        if (fabs(cell - mean) < nearest) {
            nearest = fabs(cell - mean);
            shift = cell;
        }
    }
    double sum = 0;
    double squares = 0;
    for (size_t slot = 0; slot < held; slot++) {
        double offset = self->cells[slot * self->vectors + vector][lane] - shift;
        sum += isnan(offset) ? 0 : offset;
        squares += isnan(offset) ? 0 : offset * offset;
    }
    sums->shift[lane] = shift;
    sums->sum[lane] = sum;
    sums->squares[lane] = sums->peak[lane] = squares;
}

RF_INLINE void tally(rf_window *self, const rf_f64x4 *cells, double sign) {
    for (size_t v = 0; v < self->numeric.vectors; v++) {
        rf_window_sums *sums = &self->sums[v];
        rf_i64x4 present = rf_numbers(cells[v]);
        rf_f64x4 offset = rf_or_zero(present, cells[v] - sums->shift);
        sums->count += rf_or_zero(present, (rf_f64x4){0} + sign);
        sums->sum += sign * offset;
        sums->squares += sign * offset * offset;
        sums->peak = rf_choose(sums->squares > sums->peak, sums->squares, sums->peak);
    }
}

/* The variance times the count squared. */
RF_INLINE rf_f64x4 spread(const rf_window_sums *sums) {
    return sums->count * sums->squares - sums->sum * sums->sum;
}

RF_INLINE void keep_sums_precise(rf_window *self) {
    for (size_t v = 0; v < self->numeric.vectors; v++) {
        const rf_window_sums *sums = &self->sums[v];
        rf_i64x4 blurred = spread(sums) < sums->count * sums->peak * LEAST_SHARE_OF_PEAK;
        for (size_t lane = 0; rf_any_lane(blurred) && lane < 4; lane++)
            if (blurred[lane])
                sum_afresh(self, v, lane);
    }
}

RF_VECTORISED static void add_rows(rf_window *self, const rf_examples *examples) {
    for (size_t r = 0; r < examples->block.rows; r++) {
        double weight = examples->weights ? examples->weights[r] : 1;
        if (weight == 0)
            continue;
        size_t slot = rf_window_slot(self, self->end);
        rf_f64x4 *cells = self->cells + slot * self->vectors;
        if (self->end++ >= self->most) {
            tally(self, cells, -1);
            self->first++;
        }
        rf_window_gather(self, &examples->block, r, cells);
        self->classes[slot] = examples->classes[r];
        self->weights[slot] = weight;
        tally(self, cells, 1);
        keep_sums_precise(self);
    }
}

void rf_window_add(rf_window *self, const rf_examples *examples) {
    reserve(self, self->end + examples->block.rows);
    add_rows(self, examples);
}

RF_VECTORISED static void measure(rf_window *self) {
    for (size_t v = 0; v < self->numeric.vectors; v++) {
        const rf_window_sums *sums = &self->sums[v];
        rf_f64x4 squared_count = sums->count * sums->count;
        rf_i64x4 varies = spread(sums) > squared_count * RF_LEAST_VARIANCE;
        self->means[v] = sums->shift + rf_or_zero(sums->count > 0, sums->sum / sums->count);
        self->says[v] = rf_or_zero(varies & (sums->count > 1) & rf_lanes_used(&self->numeric, v),
                                   squared_count / spread(sums));
    }
}

void rf_window_measure(rf_window *self) {
    measure(self);
}

/* The schema's column for a lane of a row. */
static uint32_t column_of(const rf_window *self, size_t lane) {
    size_t numeric = 4 * self->numeric.vectors;
    return lane < numeric ? self->numeric.columns[lane] : self->discrete.columns[lane - numeric];
}

/* Column by column, as most hold small counts, which pack well. */
void rf_window_save(const rf_window *self, rf_writer *out) {
    size_t held = self->end - self->first;
    RF_WRITE(out, self->first);
    rf_write_count(out, held);
    if (held == 0)
        return;
    g_autofree double *cells = g_new(double, held);
    for (size_t lane = 0; lane < 4 * self->vectors; lane++) {
        for (size_t slot = 0; slot < held; slot++)
            cells[slot] = self->cells[slot * self->vectors + lane / 4][lane % 4];
        rf_write_packed(out, cells, held);
    }
    RF_WRITE_ARRAY(out, self->classes, held);
    rf_write_packed(out, self->weights, held);
    RF_WRITE_ARRAY(out, self->sums, self->numeric.vectors);
}

static bool cell_fits(double cell, const rf_names *values) {
    if (isnan(cell))
        return true;
    return values ? cell >= 0 && cell < (double)rf_names_count(values) && cell == floor(cell)
                  : fabs(cell) <= RF_GREATEST_CELL;
}

/* Whether the sums are those of the cells, but for rounding. */
static bool sums_fit(const rf_window *self, size_t vector) {
    const rf_window_sums *given = &self->sums[vector];
    rf_f64x4 count = {0}, sum = {0}, squares = {0};
    for (size_t slot = 0; slot < self->end - self->first; slot++) {
        rf_f64x4 cells = self->cells[slot * self->vectors + vector];
        rf_f64x4 offset = rf_or_zero(rf_numbers(cells), cells - given->shift);
        count += rf_or_zero(rf_numbers(cells), (rf_f64x4){1, 1, 1, 1});
        sum += offset;
        squares += offset * offset;
    }
    rf_f64x4 slack = given->peak * 1e-6 + RF_LEAST_VARIANCE, error = sum - given->sum;
    rf_i64x4 fits = (count == given->count) & rf_cells_present(given->shift) &
                    (rf_magnitudes(squares - given->squares) <= slack) & (error * error <= slack) &
                    (given->peak < INFINITY);
    return !rf_any_lane(~fits);
}

void rf_window_load(rf_window *self, const rf_schema *schema, rf_reader *in) {
    uint64_t first = rf_read_below(in, INT64_MAX);
    size_t held = rf_read_count(in, 4 * self->vectors + sizeof(rf_class));
    in->failed |= held != MIN(first + held, self->most);
    if (in->failed || held == 0)
        return;
    reserve(self, held);
    self->first = first;
    self->end = first + held;
    g_autofree double *cells = g_new0(double, held);
    for (size_t lane = 0; lane < 4 * self->vectors; lane++) {
        rf_read_packed(in, cells, held);
        for (size_t slot = 0; slot < held; slot++) {
            in->failed |= !cell_fits(cells[slot], schema->columns[column_of(self, lane)].values);
            self->cells[slot * self->vectors + lane / 4][lane % 4] = cells[slot];
        }
    }
    RF_READ_ARRAY(in, self->classes, held);
    rf_read_packed(in, self->weights, held);
    for (size_t slot = 0; slot < held && !in->failed; slot++)
        in->failed = self->classes[slot] >= schema->class_count ||
                     !(self->weights[slot] > 0 && isfinite(self->weights[slot]));
    RF_READ_ARRAY(in, self->sums, self->numeric.vectors);
    for (size_t v = 0; v < self->numeric.vectors && !in->failed; v++)
        in->failed = !sums_fit(self, v);
}
