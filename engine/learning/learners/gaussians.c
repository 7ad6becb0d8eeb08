#include "engine/learning/learners/gaussians.h"

#include "engine/learning/learners/class_weights.h"
#include "engine/learning/learners/wild_cells.h"
#include "engine/learning/numeric/aligned.h"
#include "engine/learning/numeric/elementary.h"
#include "engine/learning/table/lanes.h"

enum { TILE_ROWS = RF_DENSITY_ROWS, NONE_STALE = RF_MAX_CLASSES, ALL_STALE };

/* A class with no variance of its own gets this share of the column's. */
static const double VARIANCE_FLOOR = 1e-9;

/* A variance below this share of the squared mean is only rounding. */
static const double ROUNDING_VARIANCE = 1e-28;

/* Of four columns in one class. */
typedef struct {
    rf_f64x4 weight, mean, squares;
} moments;

/* `precision` is the inverse variance, or 0 in a column that has no say. */
typedef struct {
    rf_f64x4 centre, precision;
} bell;

/* The density at the centre, as scale * e^power. */
typedef struct {
    double scale, power;
} peak;

struct rf_gaussians {
    const rf_schema *schema;
    rf_lanes lanes;
    size_t class_count;
    moments *moments;  /* at [class * lanes.vectors + vector], as are the bells */
    rf_reach *reaches; /* for each lane */
    /* The rest follows from those. */
    rf_f64x4 *calm; /* for each vector, its lanes' rf_reach_calm */
    size_t stale;   /* the one class whose bells are out of date, or one of the two constants */
    bool mended;    /* whether some bell rests on other classes' moments */
    bell *bells;
    peak *peaks;
    rf_densities *densities;
    rf_f64x4 *tile;
};

rf_gaussians *rf_gaussians_new(const rf_schema *schema) {
    rf_gaussians *self = g_new0(rf_gaussians, 1);
    self->schema = schema;
    self->lanes = rf_lanes_of(schema, RF_NUMERIC);
    self->tile = rf_aligned_resize(NULL, 0, TILE_ROWS * self->lanes.vectors, sizeof(rf_f64x4));
    self->reaches = g_new0(rf_reach, 4 * self->lanes.vectors + 1);
    self->calm = g_new0(rf_f64x4, self->lanes.vectors + 1);
    return self;
}

void rf_gaussians_free(rf_gaussians *self) {
    if (!self)
        return;
    g_free(self->lanes.columns);
    g_aligned_free(self->moments);
    g_aligned_free(self->bells);
    g_free(self->reaches);
    g_free(self->calm);
    g_free(self->peaks);
    g_aligned_free(self->densities);
    g_aligned_free(self->tile);
    g_free(self);
}

static void add_classes(rf_gaussians *self, size_t count) {
    size_t held = self->class_count * self->lanes.vectors;
    size_t needed = count * self->lanes.vectors;
    self->moments = rf_aligned_resize(self->moments, held, needed, sizeof(moments));
    memset(self->moments + held, 0, (needed - held) * sizeof(moments));
    self->bells = rf_aligned_resize(self->bells, 0, needed, sizeof(bell));
    self->peaks = g_renew(peak, self->peaks, count);
    self->densities = rf_aligned_resize(self->densities, 0, count, sizeof(rf_densities));
    self->class_count = count;
    self->stale = ALL_STALE;
}

/* West's weighted form of Welford's update. */
RF_INLINE void add_row(moments *own, const rf_f64x4 *cells, size_t vectors, double row_weight) {
    for (size_t v = 0; v < vectors; v++) {
        rf_i64x4 present = rf_cells_present(cells[v]);
        rf_f64x4 before = own[v].weight;
        rf_f64x4 after = before + row_weight;
        rf_f64x4 offset = cells[v] - own[v].mean;
        rf_f64x4 step = offset * (row_weight / after);
        own[v].squares += rf_or_zero(present, before * offset * step);
        own[v].mean += rf_or_zero(present, step);
        own[v].weight = before + rf_or_zero(present, (rf_f64x4){0} + row_weight);
    }
}

static void empty_lane(rf_gaussians *self, size_t lane) {
    for (size_t k = 0; k < self->class_count; k++) {
        moments *own = &self->moments[k * self->lanes.vectors + lane / 4];
        own->weight[lane % 4] = own->mean[lane % 4] = own->squares[lane % 4] = 0;
    }
    self->stale = ALL_STALE;
}

/* Makes a row's wild cells missing. */
static void tame(rf_gaussians *self, rf_f64x4 *cells) {
    for (size_t lane = 0; lane < 4 * self->lanes.vectors; lane++) {
        double magnitude = fabs(cells[lane / 4][lane % 4]);
        if (!(magnitude > self->calm[lane / 4][lane % 4] && magnitude <= RF_GREATEST_CELL))
            continue;
        rf_wildness found = rf_reach_meet(&self->reaches[lane], magnitude);
        self->calm[lane / 4][lane % 4] = rf_reach_calm(&self->reaches[lane]);
        if (found != RF_NOT_WILD)
            cells[lane / 4][lane % 4] = NAN;
        if (found == RF_SOME_WAS_WILD)
            empty_lane(self, lane);
    }
}

RF_INLINE bool is_calm(const rf_gaussians *self, const rf_f64x4 *cells) {
    rf_i64x4 beyond = {0};
    for (size_t v = 0; v < self->lanes.vectors; v++)
        beyond |= rf_magnitudes(cells[v]) > self->calm[v];
    return !rf_any_lane(beyond);
}

RF_VECTORISED static void learn_rows(rf_gaussians *self, const rf_examples *examples) {
    size_t vectors = self->lanes.vectors;
    for (size_t first = 0; first < examples->block.rows; first += TILE_ROWS) {
        size_t rows = MIN(examples->block.rows - first, TILE_ROWS);
        rf_lanes_gather(&self->lanes, &examples->block, first, rows, self->tile, vectors);
        for (size_t r = 0; r < rows; r++) {
            double weight = rf_weight_of_row(examples, first + r);
            size_t class = examples->classes[first + r];
            if (weight == 0)
                continue;
            if (class >= self->class_count)
                add_classes(self, class + 1);
            if (!is_calm(self, self->tile + r * vectors))
                tame(self, self->tile + r * vectors);
            add_row(self->moments + class * vectors, self->tile + r * vectors, vectors, weight);
            self->stale = self->stale == NONE_STALE ? class : ALL_STALE;
        }
    }
}

void rf_gaussians_learn(rf_gaussians *self, const rf_examples *examples) {
    learn_rows(self, examples);
}

RF_INLINE rf_i64x4 has_variance(const moments *own) {
    return own->squares >
           own->weight * (own->mean * own->mean * ROUNDING_VARIANCE + RF_LEAST_VARIANCE);
}

/* Over all classes, by Chan's rule. */
RF_INLINE moments pool(const rf_gaussians *self, size_t vector) {
    moments all = self->moments[vector];
    for (size_t k = 1; k < self->class_count; k++) {
        const moments *own = &self->moments[k * self->lanes.vectors + vector];
        rf_f64x4 offset = own->mean - all.mean;
        rf_f64x4 step =
            rf_or_zero(own->weight > 0, offset * (own->weight / (all.weight + own->weight)));
        all.squares += own->squares + all.weight * offset * step;
        all.mean += step;
        all.weight += own->weight;
    }
    return all;
}

/* A class with no variance gets the floor, and one with no value gets the column's own bell. A
 * column with no variance has no say. */
RF_INLINE void mend_bells(rf_gaussians *self, size_t vector) {
    moments all = pool(self, vector);
    rf_i64x4 has_say = has_variance(&all) & rf_lanes_used(&self->lanes, vector);
    rf_f64x4 precision = all.weight / all.squares;
    for (size_t k = 0; k < self->class_count; k++) {
        const moments *own = &self->moments[k * self->lanes.vectors + vector];
        bell *mended = &self->bells[k * self->lanes.vectors + vector];
        rf_i64x4 seen = own->weight > 0;
        rf_f64x4 borrowed = rf_choose(seen, precision * (1 / VARIANCE_FLOOR), precision);
        mended->centre = rf_choose(seen, own->mean, all.mean);
        mended->precision =
            rf_or_zero(has_say, rf_choose(has_variance(own), mended->precision, borrowed));
    }
}

/* The root of the product of the precisions, over the columns that have a say and a cell; or over
 * all that have a say, if `cells` is NULL. Exponents are summed apart, so nothing overflows. */
RF_INLINE peak peak_of(const bell *bells, size_t vectors, const rf_f64x4 *cells) {
    const int64_t one = (int64_t)rf_bits_of(1);
    const int64_t exponent_bits = (int64_t)rf_bits_of(INFINITY);
    rf_f64x4 product = {1, 1, 1, 1};
    rf_i64x4 exponents = {0};
    for (size_t v = 0; v < vectors; v++) {
        rf_i64x4 counts = bells[v].precision > 0;
        if (cells)
            counts &= rf_cells_present(cells[v]);
        rf_i64x4 bits = (rf_i64x4)rf_choose(counts, product * bells[v].precision, product);
        exponents += (rf_i64x4)((rf_u64x4)bits >> 52) - 1023;
        product = (rf_f64x4)((bits & ~exponent_bits) | one);
    }
    double whole = (product[0] * product[2]) * (product[1] * product[3]);
    int64_t exponent = (exponents[0] + exponents[2]) + (exponents[1] + exponents[3]);
    return (peak){sqrt(whole), (double)exponent * (M_LN2 / 2)};
}

/* Sets the bells of one class from its own moments, and says whether those are enough. */
RF_INLINE bool set_bells(rf_gaussians *self, size_t class) {
    const rf_lanes lanes = self->lanes;
    const moments *own = self->moments + class * lanes.vectors;
    bell *bells = self->bells + class * lanes.vectors;
    rf_i64x4 lacking = {0};
    for (size_t v = 0; v < lanes.vectors; v++) {
        lacking |= ~has_variance(&own[v]);
        bells[v] = (bell){own[v].mean, own[v].weight / own[v].squares};
    }
    if (lanes.vectors) {
        bell *last = &bells[lanes.vectors - 1];
        last->precision = rf_or_zero(rf_lanes_used(&lanes, lanes.vectors - 1), last->precision);
    }
    return !rf_any_lane(lacking);
}

RF_INLINE void refresh(rf_gaussians *self) {
    size_t vectors = self->lanes.vectors, stale = self->stale;
    self->stale = NONE_STALE;
    if (stale != ALL_STALE && !self->mended && set_bells(self, stale)) {
        self->peaks[stale] = peak_of(self->bells + stale * vectors, vectors, NULL);
        return;
    }
    self->mended = false;
    for (size_t k = 0; k < self->class_count; k++)
        self->mended |= !set_bells(self, k);
    for (size_t v = 0; v < vectors && self->mended; v++) {
        rf_i64x4 lacking = {0};
        for (size_t k = 0; k < self->class_count; k++)
            lacking |= ~has_variance(&self->moments[k * vectors + v]);
        if (rf_any_lane(lacking))
            mend_bells(self, v);
    }
    for (size_t k = 0; k < self->class_count; k++)
        self->peaks[k] = peak_of(self->bells + k * vectors, vectors, NULL);
}

RF_INLINE rf_f64x4 squared_scores(const bell *own, rf_f64x4 cells) {
    rf_f64x4 offset = cells - own->centre;
    return offset * offset * own->precision;
}

/* Weighs 1 or 4 rows of the tile as if they had every cell. */
RF_INLINE void weigh_complete(const rf_gaussians *self, size_t first, size_t rows) {
    const size_t vectors = self->lanes.vectors;
    const rf_f64x4 *cells = self->tile + first * vectors;
    for (size_t k = 0, count = self->class_count; k < count; k++) {
        const bell *bells = self->bells + k * vectors;
        rf_f64x4 sums[4] = {0};
        for (size_t v = 0; v < vectors; v++)
            for (size_t r = 0; r < rows; r++)
                sums[r] += squared_scores(&bells[v], cells[r * vectors + v]);
        rf_f64x4 distances =
            rows == 4 ? rf_sums_of_lanes(sums) : (rf_f64x4){rf_sum_of_lanes(*sums)};
        rf_f64x4 powers = self->peaks[k].power - distances / 2;
        rf_f64x4 scales = (rf_f64x4){0} + self->peaks[k].scale;
        memcpy(self->densities[k].powers + first, &powers, rows * sizeof(double));
        memcpy(self->densities[k].scales + first, &scales, rows * sizeof(double));
    }
}

/* Weighs a row again if it lacks a cell. That shows in its sum, which spares a test of each cell.
 */
RF_INLINE void weigh_incomplete(const rf_gaussians *self, size_t row) {
    if (self->densities[0].powers[row] > -RF_GREATEST_CELL)
        return;
    const size_t vectors = self->lanes.vectors;
    const rf_f64x4 *cells = self->tile + row * vectors;
    for (size_t k = 0; k < self->class_count; k++) {
        const bell *bells = self->bells + k * vectors;
        rf_f64x4 sum = {0};
        for (size_t v = 0; v < vectors; v++)
            sum += rf_or_zero(rf_cells_present(cells[v]), squared_scores(&bells[v], cells[v]));
        peak top = peak_of(bells, vectors, cells);
        self->densities[k].scales[row] = top.scale;
        self->densities[k].powers[row] = top.power - rf_sum_of_lanes(sum) / 2;
    }
}

RF_VECTORISED static void weigh_rows(rf_gaussians *self, const rf_block *rows) {
    const size_t count = rows->rows;
    rf_lanes_gather(&self->lanes, rows, 0, count, self->tile, self->lanes.vectors);
    if (self->stale != NONE_STALE)
        refresh(self);
    size_t r = 0;
    for (; r + 4 <= count; r += 4) {
        if (r % 8 == 0 && count == TILE_ROWS)
            rf_lanes_prefetch(&self->lanes, rows, r + 2 * TILE_ROWS);
        weigh_complete(self, r, 4);
    }
    for (; r < count; r++)
        weigh_complete(self, r, 1);
    for (r = 0; r < count; r++)
        weigh_incomplete(self, r);
}

rf_densities *rf_gaussians_weigh(rf_gaussians *self, const rf_block *rows) {
    weigh_rows(self, rows);
    return self->densities;
}

void rf_gaussians_describe(const rf_gaussians *self, GString *words) {
    for (size_t lane = 0; lane < self->lanes.count; lane++) {
        g_string_append_printf(words, "%s:", self->schema->columns[self->lanes.columns[lane]].name);
        const char *separator = "";
        for (size_t k = 0; k < self->class_count; k++) {
            const moments *own = &self->moments[k * self->lanes.vectors + lane / 4];
            double weight = own->weight[lane % 4];
            if (weight == 0)
                continue;
            g_string_append_printf(words, "%s %s %.4g ± %.4g", separator,
                                   rf_names_get(self->schema->classes, k), own->mean[lane % 4],
                                   sqrt(own->squares[lane % 4] / weight));
            separator = ",";
        }
        g_string_append(words, *separator ? "\n" : " no values\n");
    }
}

void rf_gaussians_save(const rf_gaussians *self, rf_writer *out) {
    RF_WRITE_ARRAY(out, self->moments, self->class_count * self->lanes.vectors);
    RF_WRITE_ARRAY(out, self->reaches, 4 * self->lanes.vectors);
}

static bool is_sound(const moments *own, size_t lane) {
    return own->weight[lane] >= 0 && isfinite(own->weight[lane]) && own->squares[lane] >= 0 &&
           isfinite(own->squares[lane]) && fabs(own->mean[lane]) <= 2 * RF_GREATEST_CELL;
}

void rf_gaussians_load(rf_gaussians *self, size_t class_count, rf_reader *in) {
    size_t vectors = self->lanes.vectors;
    in->failed |= class_count * vectors * sizeof(moments) > in->left;
    if (in->failed)
        return;
    add_classes(self, class_count);
    RF_READ_ARRAY(in, self->moments, class_count * vectors);
    RF_READ_ARRAY(in, self->reaches, 4 * vectors);
    for (size_t n = 0; n < 4 * class_count * vectors; n++)
        in->failed |= !is_sound(&self->moments[n / 4], n % 4);
    for (size_t lane = 0; lane < 4 * vectors; lane++)
        self->calm[lane / 4][lane % 4] = rf_reach_calm(&self->reaches[lane]);
}
