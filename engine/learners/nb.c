/* Naive Bayes: Gaussian on numeric columns, Laplace counts on discrete ones, in log space. */
#include "engine/learners/gaussians.h"
#include "engine/learners/value_counts.h"
#include "engine/numeric/elementary.h"
#include "engine/table/lanes.h"

enum { TILE_ROWS = 128, FACTORS_PER_LOG = 8 };

typedef struct {
    const rf_schema *schema;
    rf_class_weights classes;
    rf_gaussians *gaussians;
    rf_lanes discrete;
    rf_value_counts *counts; /* for each discrete column */
} nb;

static void *create(const rf_schema *schema, G_GNUC_UNUSED const rf_learner_options *options,
                    G_GNUC_UNUSED GError **error) {
    nb *self = g_new0(nb, 1);
    self->schema = schema;
    self->gaussians = rf_gaussians_new(schema);
    self->discrete = rf_lanes_of(schema, RF_DISCRETE);
    self->counts = g_new0(rf_value_counts, self->discrete.count);
    return self;
}

static void destroy(void *state) {
    nb *self = state;
    rf_gaussians_free(self->gaussians);
    for (size_t i = 0; i < self->discrete.count; i++)
        rf_value_counts_clear(&self->counts[i]);
    g_free(self->counts);
    g_free(self->discrete.columns);
    g_free(self);
}

static void learn(void *state, const rf_examples *examples) {
    nb *self = state;
    rf_class_weights_add(&self->classes, examples);
    rf_gaussians_learn(self->gaussians, examples);
    for (size_t i = 0; i < self->discrete.count; i++) {
        rf_value_counts *counts = &self->counts[i];
        const double *cells = rf_block_column(&examples->block, self->discrete.columns[i]);
        if (counts->class_count < self->classes.count)
            rf_value_counts_grow(counts, self->classes.count, 0);
        for (size_t r = 0; r < examples->block.rows; r++) {
            double weight = rf_weight_of_row(examples, r);
            if (!isnan(cells[r]) && weight > 0)
                rf_value_counts_add(counts, (uint32_t)cells[r], examples->classes[r], weight);
        }
    }
}

/* P(value | class) = (weight of both + 1) / (weight of the class + distinct values). A value that
 * no class has had is skipped, as is a missing one. */
RF_INLINE void add_discrete(const nb *self, const rf_block *tile, size_t class, double *logs) {
    for (size_t first = 0; first < self->discrete.count; first += FACTORS_PER_LOG) {
        double products[TILE_ROWS];
        for (size_t r = 0; r < tile->rows; r++)
            products[r] = 1;
        for (size_t i = first; i < MIN(self->discrete.count, first + FACTORS_PER_LOG); i++) {
            const rf_value_counts *counts = &self->counts[i];
            if (counts->distinct < 2)
                continue;
            const double *cells = rf_block_column(tile, self->discrete.columns[i]);
            double scale = 1 / (counts->weights[class] + (double)counts->distinct);
            for (size_t r = 0; r < tile->rows; r++) {
                const double *line = rf_value_counts_of(counts, cells[r]);
                products[r] *= line ? (line[class] + 1) * scale : 1;
            }
        }
        for (size_t r = 0; r < tile->rows; r++)
            logs[r] += rf_log(products[r]);
    }
}

/* Turns the logs that `answers` holds into chances, and picks the classes. */
RF_INLINE void normalise(const rf_answers *answers, size_t class_count, size_t rows) {
    double greatest[TILE_ROWS];
    double best[TILE_ROWS];
    double sums[TILE_ROWS];
    for (size_t k = 0; k < class_count; k++) {
        const double *logs = answers->chances + k * answers->stride;
        for (size_t r = 0; r < rows; r++) {
            bool leads = k == 0 || logs[r] > greatest[r];
            best[r] = leads ? (double)k : best[r];
            greatest[r] = leads ? logs[r] : greatest[r];
        }
    }
    for (size_t k = 0; k < class_count; k++) {
        double *chances = answers->chances + k * answers->stride;
        for (size_t r = 0; r < rows; r++) {
            chances[r] = rf_exp(chances[r] - greatest[r]);
            sums[r] = k ? sums[r] + chances[r] : chances[r];
        }
    }
    for (size_t k = 0; k < class_count; k++)
        for (size_t r = 0; r < rows; r++)
            answers->chances[k * answers->stride + r] /= sums[r];
    for (size_t r = 0; r < rows && class_count; r++)
        answers->classes[r] = isnan(sums[r]) ? RF_NO_CLASS : (int32_t)best[r];
}

RF_VECTORISED static void answer(const nb *self, const rf_block *block, const rf_answers *answers) {
    for (size_t first = 0; first < block->rows; first += TILE_ROWS) {
        rf_block tile = rf_block_slice(block, first, MIN(block->rows - first, TILE_ROWS));
        rf_answers own = rf_answers_from(answers, first);
        rf_gaussians_weigh(self->gaussians, self->classes.of, &tile, &own);
        for (size_t k = 0; k < self->classes.count && self->discrete.count; k++)
            add_discrete(self, &tile, k, own.chances + k * own.stride);
        normalise(&own, self->classes.count, tile.rows);
    }
    for (size_t k = self->classes.count; k < self->schema->class_count; k++)
        memset(answers->chances + k * answers->stride, 0, block->rows * sizeof(double));
}

static void predict(void *state, const rf_block *block, const rf_answers *answers) {
    const nb *self = state;
    if (self->classes.count)
        answer(self, block, answers);
    else
        rf_answers_abstain(answers, self->schema->class_count, block->rows);
}

/* For each class, its commonest value and that value's share. */
static void describe_discrete(const nb *self, size_t i, GString *words) {
    const rf_value_counts *counts = &self->counts[i];
    const rf_column *column = &self->schema->columns[self->discrete.columns[i]];
    g_string_append_printf(words, "%s:", column->name);
    const char *separator = "";
    for (size_t k = 0; k < counts->class_count; k++) {
        uint32_t commonest = 0;
        double most = 0;
        for (uint32_t value = 0; value < counts->value_count; value++) {
            const double *line = rf_value_counts_of(counts, value);
            if (line && line[k] > most) {
                most = line[k];
                commonest = value;
            }
        }
        if (most == 0)
            continue;
        g_string_append_printf(words, "%s %s most often %s (%.0f%%)", separator,
                               rf_names_get(self->schema->classes, k),
                               rf_names_get(column->values, commonest),
                               100 * most / counts->weights[k]);
        separator = ",";
    }
    g_string_append(words, *separator ? "\n" : " no values\n");
}

static void describe(void *state, GString *words) {
    const nb *self = state;
    if (!self->classes.count) {
        g_string_append(words, RF_NOTHING_LEARNED);
        return;
    }
    g_string_append(words, "Priors:");
    for (size_t k = 0; k < self->classes.count; k++)
        g_string_append_printf(words, "%s %s %.3f", k ? "," : "",
                               rf_names_get(self->schema->classes, k),
                               self->classes.of[k] / self->classes.total);
    g_string_append(words, ". Each column's mean ± deviation in each class:\n");
    rf_gaussians_describe(self->gaussians, words);
    for (size_t i = 0; i < self->discrete.count; i++)
        describe_discrete(self, i, words);
}

static void save(const void *state, rf_writer *out) {
    const nb *self = state;
    rf_class_weights_save(&self->classes, out);
    rf_gaussians_save(self->gaussians, out);
    for (size_t i = 0; i < self->discrete.count; i++)
        rf_value_counts_save(&self->counts[i], out);
}

static void load(void *state, rf_reader *in) {
    nb *self = state;
    rf_class_weights_load(&self->classes, self->schema, in);
    rf_gaussians_load(self->gaussians, in);
    for (size_t i = 0; i < self->discrete.count; i++)
        rf_value_counts_load(&self->counts[i], self->classes.count, in);
}

const rf_learner_kind rf_nb_kind = {
    .name = "nb",
    .summary = "Naive Bayes: Gaussian on numeric columns, counts on discrete ones",
    .incremental = true,
    .create = create,
    .destroy = destroy,
    .learn = learn,
    .predict = predict,
    .describe = describe,
    .save = save,
    .load = load,
};
