#include "engine/learning/learners/poisson/standard.h"

#include "engine/learning/numeric/elementary.h"

enum { VALUE_SCORES = 8, UNSHARED_SCORES = 96, MOST_SCORES = 128, ENOUGH_ROWS = 32 };

static const double GREATEST_SCORE = 4, LEAST_DEVIATION = 1e-9, LEAST_LOG_SIZE = -6;

typedef struct {
    double count, mean, squares; /* of the differences from the mean */
} moments;

struct rf_standard {
    const rf_schema *schema;
    size_t width;
    uint32_t *firsts; /* each column's first score, were none shared */
    double *scales;   /* the inverse of each column's deviation, or 0 */
    uint64_t rows;
    moments *columns; /* and after the last column's, those of the logarithm of the size */
};

static size_t wrapped(size_t score) {
    return score < MOST_SCORES ? score : UNSHARED_SCORES + score % (MOST_SCORES - UNSHARED_SCORES);
}

rf_standard *rf_standard_new(const rf_schema *schema) {
    size_t count = schema->column_count, scores = 0;
    rf_standard *self = g_new(rf_standard, 1);
    *self =
        (rf_standard){schema, .firsts = g_new(uint32_t, count + 1),
                      .scales = g_new0(double, count + 1), .columns = g_new0(moments, count + 1)};
    for (size_t c = 0; c < count; c++) {
        self->firsts[c] = scores;
        scores += schema->columns[c].type == RF_DISCRETE ? VALUE_SCORES : 1;
    }
    self->width = MIN(scores, MOST_SCORES);
    return self;
}

void rf_standard_free(rf_standard *self) {
    if (!self)
        return;
    g_free(self->firsts);
    g_free(self->scales);
    g_free(self->columns);
    g_free(self);
}

size_t rf_standard_width(const rf_standard *self) {
    return self->width;
}

size_t rf_standard_place(const rf_standard *self, size_t column) {
    return wrapped(self->firsts[column]);
}

static void add_value(moments *self, double value) {
    if (isnan(value))
        return;
    double step = value - self->mean;
    self->mean += step / ++self->count;
    self->squares += step * (value - self->mean);
}

static void derive_scales(rf_standard *self) {
    for (size_t c = 0; c < self->schema->column_count; c++) {
        double deviation = sqrt(self->columns[c].squares / MAX(self->columns[c].count, 1));
        self->scales[c] = deviation > LEAST_DEVIATION ? 1 / deviation : 0;
    }
}

static double size_of(const rf_standard *self, const rf_block *block, size_t row) {
    uint32_t column = self->schema->size_column;
    return column == RF_NONE ? NAN : rf_block_column(block, column)[row];
}

void rf_standard_top_up(rf_standard *self, const rf_block *rows) {
    if (self->rows >= ENOUGH_ROWS)
        return;
    size_t count = self->schema->column_count;
    for (size_t c = 0; c < count; c++)
        for (size_t r = 0; r < rows->rows; r++)
            add_value(&self->columns[c], rf_signed_log(rf_block_column(rows, c)[r]));
    for (size_t r = 0; r < rows->rows; r++)
        if (size_of(self, rows, r) > 0)
            add_value(&self->columns[count], rf_log(size_of(self, rows, r)));
    self->rows += rows->rows;
    derive_scales(self);
}

void rf_standard_set(rf_standard *self, const rf_block *sample) {
    memset(self->columns, 0, (self->schema->column_count + 1) * sizeof *self->columns);
    self->rows = 0;
    rf_standard_top_up(self, sample);
}

RF_VECTORISED static void standardise(const double *restrict cells, size_t rows, double mean,
                                      double scale, double *restrict scores) {
    for (size_t r = 0; r < rows; r++) {
        double score = (rf_signed_log(cells[r]) - mean) * scale;
        score = CLAMP(score, -GREATEST_SCORE, GREATEST_SCORE);
        scores[r] = isnan(cells[r]) ? 0 : score;
    }
}

static void add_scores(const rf_standard *self, size_t column, const double *cells, size_t rows,
                       double *scores, size_t stride) {
    size_t first = self->firsts[column];
    if (self->schema->columns[column].type == RF_DISCRETE) {
        for (size_t r = 0; r < rows; r++)
            if (!isnan(cells[r]))
                scores[r * stride + wrapped(first + (size_t)cells[r] % VALUE_SCORES)] += 1;
        return;
    }
    double own[RF_STANDARD_ROWS];
    standardise(cells, rows, self->columns[column].mean, self->scales[column], own);
    for (size_t r = 0; r < rows; r++)
        scores[r * stride + wrapped(first)] += own[r];
}

void rf_standard_score(const rf_standard *self, const rf_block *block, size_t first, size_t rows,
                       double *scores, size_t stride) {
    for (size_t r = 0; r < rows; r++)
        memset(scores + r * stride, 0, self->width * sizeof *scores);
    for (size_t c = 0; c < self->schema->column_count; c++)
        add_scores(self, c, rf_block_column(block, c) + first, rows, scores, stride);
}

double rf_standard_typical_log_size(const rf_standard *self) {
    return self->columns[self->schema->column_count].mean;
}

double rf_standard_log_size(const rf_standard *self, const rf_block *block, size_t row) {
    double size = size_of(self, block, row), typical = rf_standard_typical_log_size(self);
    return isnan(size) ? typical : MAX(rf_log(MAX(size, 0)), typical + LEAST_LOG_SIZE);
}

void rf_standard_save(const rf_standard *self, rf_writer *out) {
    RF_WRITE(out, self->rows);
    RF_WRITE_ARRAY(out, self->columns, self->schema->column_count + 1);
}

void rf_standard_load(rf_standard *self, rf_reader *in) {
    RF_READ(in, self->rows);
    RF_READ_ARRAY(in, self->columns, self->schema->column_count + 1);
    for (size_t c = 0; c <= self->schema->column_count; c++)
        in->failed |= !(fabs(self->columns[c].mean) < 1000);
    derive_scales(self);
}
