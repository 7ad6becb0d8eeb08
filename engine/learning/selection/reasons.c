/* A measure's effect is how much the risk falls if the measure alone were typical: the median, or
 * the commonest value. Only the learner's answers are used, so a reason is true of any model. */
#include "engine/learning/selection/reasons.h"

#include "engine/learning/numeric/ranks.h"
#include "engine/learning/numeric/sort.h"
#include "engine/learning/numeric/statistics.h"

enum {
    TRIED_COLUMNS = 48, /* of a wider table, a reason tries the module's most unusual ones */
    CHUNK_COLUMNS = 64,
};

typedef struct {
    double *sorted; /* the sample's cells */
    size_t count;
    double typical;
} distribution;

struct rf_reasons {
    rf_pool pool;
    distribution *columns;
    double *cells, *effects; /* of the module in hand */
    uint32_t *order;
    rf_frame *variants;
    rf_answers *answers;
};

static double share_below(const distribution *column, double value, bool or_equal) {
    return isnan(value) ? NAN
                        : (double)rf_count_below(column->sorted, column->count, value, or_equal) /
                              column->count;
}

static double commonest(const distribution *column) {
    double value = NAN;
    for (size_t first = 0, end, longest = 0; first < column->count; first = end) {
        end = rf_count_below(column->sorted, column->count, column->sorted[first], true);
        if (end - first > longest) {
            longest = end - first;
            value = column->sorted[first];
        }
    }
    return value;
}

rf_reasons *rf_reasons_new(const rf_pool *pool) {
    size_t count = pool->schema->column_count;
    rf_reasons *self = g_new(rf_reasons, 1);
    *self = (rf_reasons){*pool,
                         g_new(distribution, count + 1),
                         g_new(double, count + 1),
                         g_new(double, count + 1),
                         g_new(uint32_t, count + 1),
                         rf_frame_new(count),
                         rf_answers_new(pool->schema->class_count, CHUNK_COLUMNS + 1)};
    for (size_t c = 0; c < count; c++) {
        distribution *column = &self->columns[c];
        column->sorted = rf_pool_sorted_sample(pool, c, &column->count);
        column->typical = pool->schema->columns[c].values
                              ? commonest(column)
                              : rf_quantile(column->sorted, column->count, 0.5);
    }
    return self;
}

void rf_reasons_free(rf_reasons *self) {
    if (!self)
        return;
    for (size_t c = 0; c < self->variants->columns; c++)
        g_free(self->columns[c].sorted);
    g_free(self->columns);
    g_free(self->cells);
    g_free(self->effects);
    g_free(self->order);
    rf_frame_free(self->variants);
    rf_answers_free(self->answers);
    g_free(self);
}

/* The share of modules that are as far out as the module in hand, or that have its value. */
static double commonness(const rf_reasons *self, size_t c) {
    double below = share_below(&self->columns[c], self->cells[c], false);
    double up_to = share_below(&self->columns[c], self->cells[c], true);
    return self->pool.schema->columns[c].values ? up_to - below : MIN(up_to, 1 - below);
}

/* Sets the effects of the listed columns, and returns the module's risk. */
static double try_typical(rf_reasons *self, const uint32_t *columns, size_t count) {
    rf_frame *variants = self->variants;
    rf_frame_resize(variants, count + 1);
    for (size_t c = 0; c < variants->columns; c++)
        for (size_t r = 0; r <= count; r++)
            rf_frame_column(variants, c)[r] = self->cells[c];
    for (size_t r = 0; r < count; r++)
        rf_frame_column(variants, columns[r])[r] = self->columns[columns[r]].typical;
    rf_block block = rf_frame_block(variants);
    rf_learner_predict(self->pool.learner, &block, self->answers);
    const double *risks = rf_pool_risks_in(&self->pool, self->answers);
    for (size_t r = 0; r < count; r++)
        self->effects[columns[r]] = risks[count] - risks[r];
    return risks[count];
}

/* Takes a module in hand and returns its risk. Only its `most` most unusual measures get effects;
 * the others' are NAN. */
static double examine(rf_reasons *self, uint32_t row, size_t most) {
    size_t count = self->variants->columns;
    for (size_t c = 0; c < count; c++) {
        self->cells[c] = rf_sheet_cell(self->pool.sheet, row, c);
        self->effects[c] = commonness(self, c);
    }
    size_t known = rf_argsort(self->effects, count, self->order), tried = MIN(known, most);
    for (size_t c = 0; c < count; c++)
        self->effects[c] = NAN;
    double risk = try_typical(self, self->order, MIN(tried, CHUNK_COLUMNS));
    for (size_t first = CHUNK_COLUMNS; first < tried; first += CHUNK_COLUMNS)
        try_typical(self, self->order + first, MIN(tried - first, CHUNK_COLUMNS));
    return risk;
}

/* Rounded down, as "above 100%" would be false of a module that is itself among them. */
static int percent(double share) {
    return MIN((int)(100 * share + 1e-9), 99);
}

static void append_measure(const rf_reasons *self, size_t c, bool first, GString *words) {
    const rf_column *column = &self->pool.schema->columns[c];
    const distribution *cells = &self->columns[c];
    double value = self->cells[c];
    if (column->values)
        g_string_append_printf(words, "%s %s, as in %.0f%%", column->name,
                               rf_names_get(column->values, value), 100 * commonness(self, c));
    else {
        bool high = value > cells->typical;
        double share =
            high ? share_below(cells, value, false) : 1 - share_below(cells, value, true);
        g_string_append_printf(words, "%s %.*g, %s %d%%", column->name, fabs(value) < 100 ? 3 : 9,
                               fabs(value) < 100 ? value : round(value), high ? "above" : "below",
                               percent(share));
    }
    g_string_append(words, first ? " of modules" : "");
}

/* The column with the greatest effect in that direction, above `least`; or RF_NONE. */
static uint32_t strongest(const rf_reasons *self, double sign, double least, uint32_t except) {
    uint32_t best = RF_NONE;
    for (size_t c = 0; c < self->variants->columns; c++)
        if (c != except && sign * self->effects[c] > least) {
            least = sign * self->effects[c];
            best = c;
        }
    return best;
}

static char *why_unanswered(const rf_reasons *self) {
    GString *words = g_string_new("the model has no answer yet");
    uint32_t size = self->pool.schema->size_column;
    if (size != RF_NONE && !isnan(commonness(self, size)))
        append_measure(self, size, true, g_string_append(words, "; "));
    return g_string_free(words, false);
}

char *rf_reasons_why(rf_reasons *self, uint32_t row) {
    if (isnan(examine(self, row, TRIED_COLUMNS)))
        return why_unanswered(self);
    uint32_t up = strongest(self, 1, 0, RF_NONE), down = strongest(self, -1, 0, RF_NONE);
    if (up == RF_NONE && down == RF_NONE)
        return g_strdup("no one measure accounts for its risk");
    /* What raises the risk is the news, unless it is slight beside what lowers it. */
    bool raised =
        up != RF_NONE && (down == RF_NONE || self->effects[up] > -self->effects[down] / 4);
    uint32_t first = raised ? up : down;
    uint32_t second = strongest(self, raised ? 1 : -1, fabs(self->effects[first]) / 3, first);
    GString *words = g_string_new(raised ? "" : "risk lowered by ");
    append_measure(self, first, true, words);
    if (second != RF_NONE)
        append_measure(self, second, false, g_string_append(words, "; "));
    return g_string_free(words, false);
}

json_t *rf_reasons_measures(rf_reasons *self, uint32_t row) {
    examine(self, row, SIZE_MAX);
    json_t *measures = json_array();
    for (size_t c = 0; c < self->variants->columns; c++) {
        const rf_column *column = &self->pool.schema->columns[c];
        if (column->retired)
            continue;
        double value = self->cells[c];
        json_t *shown = column->values && !isnan(value)
                            ? json_string(rf_names_get(column->values, value))
                            : rf_json_number(value);
        double below = column->values ? NAN : share_below(&self->columns[c], value, false);
        json_array_append_new(measures, json_pack("{ss,so,so,so}", "name", column->name, "value",
                                                  shown, "percentile", rf_json_number(100 * below),
                                                  "effect", rf_json_number(self->effects[c])));
    }
    return measures;
}
