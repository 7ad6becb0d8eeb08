/* Linear discriminant analysis of the logarithm of the size. */
#include "engine/learning/learners/size_alone.h"

#include "engine/learning/numeric/elementary.h"

/* It keeps the order of sizes where the labels do not show that bigger is riskier. */
static const double LEAST_SLOPE = 0.01;

/* Of the rows outside the target class, and of those in it. */
typedef struct {
    double weights[2], sums[2], squares[2];
} moments;

typedef struct {
    const rf_schema *schema;
    moments moments;
} size_alone;

static double log_size(const size_alone *self, const rf_block *block, size_t row) {
    uint32_t column = self->schema->size_column;
    return column == RF_NONE ? NAN : rf_signed_log(rf_block_column(block, column)[row]);
}

static void learn(void *state, const rf_examples *examples) {
    size_alone *self = state;
    for (size_t r = 0; r < examples->block.rows; r++) {
        double x = log_size(self, &examples->block, r);
        double weight = examples->weights ? examples->weights[r] : 1;
        size_t side = examples->classes[r] == self->schema->target;
        if (isnan(x))
            continue;
        self->moments.weights[side] += weight;
        self->moments.sums[side] += weight * x;
        self->moments.squares[side] += weight * x * x;
    }
}

static void predict(void *state, const rf_block *block, const rf_answers *answers) {
    const size_alone *self = state;
    const moments *of = &self->moments;
    double total = of->weights[0] + of->weights[1];
    double means[2] = {of->sums[0] / of->weights[0], of->sums[1] / of->weights[1]};
    double scatter =
        of->squares[0] + of->squares[1] - of->sums[0] * means[0] - of->sums[1] * means[1];
    double slope = MAX((means[1] - means[0]) / MAX(scatter / total, 0.01), LEAST_SLOPE);
    double middle = (means[0] + means[1]) / 2, typical = (of->sums[0] + of->sums[1]) / total;
    g_autofree double *risks = g_new(double, block->rows + 1);
    for (size_t r = 0; r < block->rows; r++) {
        double x = log_size(self, block, r);
        double odds_against = rf_exp(slope * (middle - (isnan(x) ? typical : x)));
        risks[r] = 1 / (1 + odds_against * of->weights[0] / of->weights[1]);
    }
    rf_answers_of_risks(answers, self->schema, risks, block->rows, of->weights[1] / total);
}

static void forget(void *state) {
    ((size_alone *)state)->moments = (moments){0};
}

static void save(const void *state, rf_writer *out) {
    RF_WRITE(out, ((const size_alone *)state)->moments);
}

static void load(void *state, rf_reader *in) {
    RF_READ(in, ((size_alone *)state)->moments);
}

static void describe(G_GNUC_UNUSED void *state, GString *words) {
    g_string_append(words, "bigger is riskier");
}

static const rf_learner_kind KIND = {
    .name = "size",
    .incremental = true,
    .destroy = g_free,
    .learn = learn,
    .predict = predict,
    .describe = describe,
    .save = save,
    .load = load,
    .forget = forget,
};

rf_learner *rf_size_alone_new(const rf_schema *schema) {
    size_alone *self = g_new0(size_alone, 1);
    self->schema = schema;
    return rf_learner_of(&KIND, self, KIND.name);
}
