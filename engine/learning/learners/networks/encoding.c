#include "engine/learning/learners/networks/encoding.h"

#include "engine/learning/learners/fitted/vocabulary.h"
#include "engine/learning/numeric/elementary.h"
#include "engine/learning/numeric/sort.h"

enum { MOST_VALUES = 64 };

/* No input goes past this many deviations, however wild its cell. */
static const double FARTHEST = 10;

typedef struct {
    size_t width;
    rf_vocabulary *values; /* of a discrete column */
    double median, spread; /* of half the cells, as a difference of whole ones could overflow */
    double mean, deviation;
} coder;

struct rf_encoding {
    size_t columns, width;
    coder coders[];
};

/* sign(u)·ln(1 + |u|), for u = (cell − median) / spread. */
RF_VECTORISED static void tame(const coder *self, const double *cells, size_t count,
                               double *restrict tamed) {
    for (size_t r = 0; r < count; r++) {
        double u = (cells[r] / 2 - self->median) / self->spread;
        double size = rf_log_of_normal(1 + MIN(fabs(u), 1e300));
        tamed[r] = isnan(u) ? u : copysign(size, u);
    }
}

/* The spread is half the range of the middle 80%, or failing that of all. */
static void find_middle(coder *self, const double *cells, const rf_training_set *set) {
    g_autofree uint32_t *order = g_new(uint32_t, set->rows);
    size_t known = rf_argsort(cells, set->rows, order);
    if (!known)
        return;
    double weight = 0;
    for (size_t i = 0; i < known; i++)
        weight += set->weights[order[i]];
    static const double SHARES[] = {0.1, 0.5, 0.9};
    double quantiles[G_N_ELEMENTS(SHARES)];
    double below = 0;
    for (size_t q = 0, i = 0; q < G_N_ELEMENTS(SHARES); q++) {
        while (i + 1 < known && below + set->weights[order[i]] < SHARES[q] * weight)
            below += set->weights[order[i++]];
        quantiles[q] = cells[order[i]] / 2;
    }
    self->median = quantiles[1];
    self->spread = (quantiles[2] - quantiles[0]) / 2;
    if (self->spread == 0)
        self->spread = cells[order[known - 1]] / 4 - cells[order[0]] / 4;
}

static coder numeric_coder(const double *cells, const rf_training_set *set) {
    coder self = {0};
    find_middle(&self, cells, set);
    if (self.spread == 0)
        return self;
    g_autofree double *tamed = g_new(double, set->rows);
    tame(&self, cells, set->rows, tamed);
    double weight = 0;
    double sum = 0;
    double squares = 0;
    for (size_t r = 0; r < set->rows; r++)
        if (!isnan(tamed[r])) {
            weight += set->weights[r];
            sum += set->weights[r] * tamed[r];
            squares += set->weights[r] * tamed[r] * tamed[r];
        }
    self.mean = sum / weight;
    self.deviation = sqrt(squares / weight - self.mean * self.mean);
    self.width = self.deviation > 0;
    return self;
}

static coder discrete_coder(const double *cells, const rf_training_set *set) {
    rf_vocabulary *values = rf_vocabulary_new(cells, set->rows);
    return (coder){.width = values->count < 2 ? 0 : MIN(values->count, MOST_VALUES),
                   .values = values};
}

rf_encoding *rf_encoding_new(const rf_training_set *set) {
    rf_encoding *self = g_malloc0(sizeof *self + set->columns * sizeof(coder));
    self->columns = set->columns;
    for (size_t c = 0; c < self->columns; c++) {
        const double *cells = rf_training_set_column(set, c);
        self->coders[c] = rf_training_set_is_discrete(set, c) ? discrete_coder(cells, set)
                                                              : numeric_coder(cells, set);
        self->width += self->coders[c].width;
    }
    return self;
}

void rf_encoding_free(rf_encoding *self) {
    if (!self)
        return;
    for (size_t c = 0; c < self->columns; c++)
        rf_vocabulary_free(self->coders[c].values);
    g_free(self);
}

void rf_encoding_freeze(const rf_encoding *self, rf_writer *out) {
    for (const coder *own = self->coders; own < self->coders + self->columns; own++) {
        if (own->values)
            rf_vocabulary_freeze(own->values, out);
        rf_write_count(out, own->width);
        RF_WRITE(out, own->median);
        RF_WRITE(out, own->spread);
        RF_WRITE(out, own->mean);
        RF_WRITE(out, own->deviation);
    }
}

rf_encoding *rf_encoding_thaw(const rf_schema *schema, rf_reader *in) {
    rf_encoding *self = g_malloc0(sizeof *self + schema->column_count * sizeof(coder));
    self->columns = schema->column_count;
    for (size_t c = 0; c < self->columns; c++) {
        coder *own = &self->coders[c];
        if (schema->columns[c].values)
            own->values = rf_vocabulary_thaw(schema->columns[c].values, in);
        own->width =
            rf_read_below(in, 1 + (own->values ? MIN(own->values->count, MOST_VALUES) : 1));
        RF_READ(in, own->median);
        RF_READ(in, own->spread);
        RF_READ(in, own->mean);
        RF_READ(in, own->deviation);
        self->width += own->width;
    }
    return self;
}

size_t rf_encoding_width(const rf_encoding *self) {
    return self->width;
}

RF_VECTORISED static void encode(const coder *self, const double *cells, size_t count,
                                 rf_strip *strips) {
    if (self->values) {
        for (size_t r = 0; r < count; r++) {
            size_t number = rf_vocabulary_find(self->values, cells[r]);
            if (number < self->width)
                strips[number][r] = 1;
        }
        return;
    }
    double tamed[RF_TILE_ROWS];
    tame(self, cells, count, tamed);
    for (size_t r = 0; r < count; r++) {
        double z = (tamed[r] - self->mean) / self->deviation;
        strips[0][r] = (float)(isnan(z) ? 0 : CLAMP(z, -FARTHEST, FARTHEST));
    }
}

rf_inputs *rf_encoding_apply(const rf_encoding *self, const rf_block *block) {
    rf_inputs *inputs = rf_inputs_new(block->rows, self->width);
    for (size_t c = 0, input = 0; c < self->columns; input += self->coders[c++].width)
        for (size_t tile = 0; self->coders[c].width && tile < inputs->tiles; tile++) {
            size_t first = tile * RF_TILE_ROWS;
            encode(&self->coders[c], rf_block_column(block, c) + first,
                   MIN(RF_TILE_ROWS, block->rows - first), rf_inputs_tile(inputs, tile) + input);
        }
    return inputs;
}

char **rf_encoding_names(const rf_encoding *self, const rf_legend *legend) {
    char **names = g_new0(char *, self->width + 1);
    for (size_t c = 0, input = 0; c < self->columns; c++) {
        const rf_vocabulary *values = self->coders[c].values;
        const char *column = rf_legend_column(legend, c);
        for (size_t i = 0; i < self->coders[c].width; i++)
            names[input++] =
                values
                    ? g_strconcat(column, "=", rf_legend_value(legend, c, values->values[i]), NULL)
                    : g_strdup(column);
    }
    return names;
}
