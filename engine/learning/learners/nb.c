/* Naive Bayes: Gaussian on numeric columns, Laplace counts on discrete ones, in log space. */
#include "engine/learning/learners/gaussians.h"
#include "engine/learning/learners/value_counts.h"
#include "engine/learning/numeric/elementary.h"
#include "engine/learning/table/lanes.h"

enum { TILE_ROWS = RF_DENSITY_ROWS, FACTORS_PER_LOG = 8 };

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
        for (size_t r = 0; r < examples->block.rows; r++)
            if (!isnan(cells[r]) && rf_weight_of_row(examples, r) > 0)
                rf_value_counts_add(counts, (uint32_t)cells[r], examples->classes[r],
                                    rf_weight_of_row(examples, r));
    }
}

/* P(value | class) = (weight of both + 1) / (weight of the class + distinct values). A value that
 * no class has had is skipped, as is a missing one. */
RF_INLINE void weigh_discrete(const rf_value_counts *counts, const double *cells, size_t rows,
                              rf_densities *densities) {
    for (size_t r = 0; r < rows; r++) {
        const double *line = rf_value_counts_of(counts, cells[r]);
        for (size_t k = 0; line && k < counts->class_count; k++)
            densities[k].scales[r] *=
                (line[k] + 1) / (counts->weights[k] + (double)(int64_t)counts->distinct);
    }
}

RF_INLINE void move_scales_to_powers(rf_densities *densities, size_t class_count, size_t rows) {
    for (rf_densities *own = densities; own < densities + class_count; own++) {
        for (size_t r = 0; r < rows; r++) {
            own->powers[r] += rf_log(own->scales[r]);
            own->scales[r] = 1;
        }
    }
}

RF_INLINE void weigh_priors(const rf_class_weights *classes, size_t rows, rf_densities *densities) {
    for (size_t k = 0; k < classes->count; k++) {
        double prior = classes->of[k];
        for (size_t r = 0; r < rows; r++) {
            densities[k].scales[r] *= prior;
            densities[k].powers[r] = prior > 0 ? densities[k].powers[r] : -INFINITY;
        }
    }
}

RF_INLINE void normalise(rf_densities *densities, size_t class_count, size_t rows,
                         const rf_answers *answers) {
    double top[TILE_ROWS];
    double sums[TILE_ROWS];
    double most[TILE_ROWS];
    int32_t best[TILE_ROWS];
    for (size_t r = 0; r < rows; r++)
        top[r] = densities[0].powers[r];
    for (size_t k = 1; k < class_count; k++)
        for (size_t r = 0; r < rows; r++)
            top[r] = MAX(top[r], densities[k].powers[r]);
    for (size_t k = 0; k < class_count; k++)
        for (size_t r = 0; r < rows; r++)
            densities[k].scales[r] *= rf_exp(densities[k].powers[r] - top[r]);
    for (size_t r = 0; r < rows; r++) {
        sums[r] = most[r] = densities[0].scales[r];
        best[r] = 0;
    }
    for (size_t k = 1; k < class_count; k++) {
        for (size_t r = 0; r < rows; r++) {
            double joint = densities[k].scales[r];
            sums[r] += joint;
            best[r] = joint > most[r] ? (int32_t)k : best[r];
            most[r] = MAX(most[r], joint);
        }
    }
    for (size_t k = 0; k < class_count; k++)
        for (size_t r = 0; r < rows; r++)
            answers->chances[k * answers->stride + r] = densities[k].scales[r] / sums[r];
    for (size_t r = 0; r < rows; r++)
        answers->classes[r] = sums[r] > 0 ? best[r] : RF_NO_CLASS;
}

RF_INLINE void answer_tile(nb *self, const rf_block *tile, size_t rows, const rf_answers *answers) {
    size_t class_count = self->classes.count, factors = 0;
    rf_densities *densities = rf_gaussians_weigh(self->gaussians, tile);
    for (size_t i = 0; i < self->discrete.count; i++) {
        if (!self->counts[i].distinct)
            continue;
        weigh_discrete(&self->counts[i], rf_block_column(tile, self->discrete.columns[i]), rows,
                       densities);
        if (++factors % FACTORS_PER_LOG == 0)
            move_scales_to_powers(densities, class_count, rows);
    }
    weigh_priors(&self->classes, rows, densities);
    normalise(densities, class_count, rows, answers);
}

RF_VECTORISED static void answer(nb *self, const rf_block *block, const rf_answers *answers) {
    for (size_t first = 0; first < block->rows; first += TILE_ROWS) {
        rf_block tile = rf_block_slice(block, first, MIN(block->rows - first, TILE_ROWS));
        rf_answers own = rf_answers_from(answers, first);
        /* Told that there is one row, as in eras of one, the compiler leaves the loops out. */
        if (tile.rows == 1)
            answer_tile(self, &tile, 1, &own);
        else
            answer_tile(self, &tile, tile.rows, &own);
    }
    for (size_t k = self->classes.count; k < self->schema->class_count; k++)
        memset(answers->chances + k * answers->stride, 0, block->rows * sizeof(double));
}

static void predict(void *state, const rf_block *block, const rf_answers *answers) {
    nb *self = state;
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
    for (size_t k = 0; counts->weights && k < counts->class_count; k++) {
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
    rf_gaussians_load(self->gaussians, self->classes.count, in);
    for (size_t i = 0; i < self->discrete.count; i++)
        rf_value_counts_load(
            &self->counts[i], self->classes.count,
            rf_names_count(self->schema->columns[self->discrete.columns[i]].values), in);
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
