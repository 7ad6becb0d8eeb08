/* Poisson regression of defects per line, with a module's size as its exposure. docs/ranking.md has
 * the model. */
#include "engine/learning/learners/class_weights.h"
#include "engine/learning/learners/poisson/regression.h"
#include "engine/learning/learners/poisson/standard.h"
#include "engine/learning/numeric/elementary.h"
#include "engine/learning/table/matching.h"

/* The inputs of a regression, before a row's standard scores. */
enum { BASE, ANSWER_BASE, FIRST_SCORE };

/* How far each weight is thought to be from where it starts, as variances. A slope that the prior
 * gives is held so tightly that it takes some hundreds of fixes to move it far. */
static const double BASE_VARIANCE = 4, SLOPE_VARIANCE = 0.05, PRIOR_SLOPE_VARIANCE = 0.004,
                    EXTRA_SLOPE_VARIANCE = 0.02;
static const double BASE_DRIFT = 0.02; /* the variance that the base rate gains in a period */
static const double ANSWER_WEIGHT = 0.1, GREATEST_WEIGHT = 1e6;

typedef struct {
    const rf_schema *schema;
    rf_standard *standard;
    size_t width;
    double *first_variances;
    rf_class_weights seen;
    /* Once risks are those of outcomes, a person's answer is weak evidence with its own base. */
    bool knows_outcomes;
    /* The target's gives the risk. Among three classes or more, the others' share out the rest. */
    rf_regression *regressions[RF_MAX_CLASSES];
} poisson;

static void *create(const rf_schema *schema, const rf_learner_options *options, GError **error) {
    (void)options;
    (void)error;
    poisson *self = g_new0(poisson, 1);
    self->schema = schema;
    self->standard = rf_standard_new(schema);
    size_t scores = rf_standard_width(self->standard);
    self->width = FIRST_SCORE + scores;
    self->first_variances = g_new(double, self->width);
    for (size_t i = 0; i < self->width; i++)
        self->first_variances[i] = i < FIRST_SCORE ? BASE_VARIANCE : SLOPE_VARIANCE;
    return self;
}

static void destroy(void *state) {
    poisson *self = state;
    for (size_t k = 0; k < RF_MAX_CLASSES; k++)
        rf_regression_free(self->regressions[k]);
    g_free(self->first_variances);
    rf_standard_free(self->standard);
    g_free(self);
}

static void loosen(const poisson *self, rf_regression *regression) {
    for (size_t i = 0; i < self->width; i++)
        rf_regression_set_variance(regression, i, self->first_variances[i]);
}

/* A new one gives a module of typical size a risk near a third. */
static rf_regression *regression_for(poisson *self, rf_class class) {
    if (!self->regressions[class]) {
        rf_regression *fresh = self->regressions[class] = rf_regression_new(self->width);
        fresh->weights[BASE] = fresh->weights[ANSWER_BASE] =
            -1 - rf_standard_typical_log_size(self->standard);
        loosen(self, fresh);
    }
    return self->regressions[class];
}

static const rf_regression *target_regression(const poisson *self) {
    return self->schema->target == RF_NO_CLASS ? NULL : self->regressions[self->schema->target];
}

/* Fills the inputs and the offsets of so many rows. */
static void read_rows(const poisson *self, const rf_block *block, size_t first, size_t rows,
                      size_t base, double *inputs, double *offsets) {
    for (size_t r = 0; r < rows; r += RF_STANDARD_ROWS)
        rf_standard_score(self->standard, block, first + r, MIN(rows - r, (size_t)RF_STANDARD_ROWS),
                          inputs + r * self->width + FIRST_SCORE, self->width);
    for (size_t r = 0; r < rows; r++) {
        inputs[r * self->width + BASE] = base == BASE;
        inputs[r * self->width + ANSWER_BASE] = base == ANSWER_BASE;
        offsets[r] = rf_standard_log_size(self->standard, block, first + r);
    }
}

static void learn_outcome(poisson *self, const rf_examples *examples) {
    size_t rows = examples->block.rows, cells = rows * self->width;
    double periods = examples->periods > 0 ? examples->periods : 1;
    g_autofree double *inputs = g_new(double, cells);
    g_autofree double *offsets = g_new(double, rows);
    g_autofree double *weights = g_new(double, rows);
    read_rows(self, &examples->block, 0, rows, BASE, inputs, offsets);
    for (size_t r = 0; r < rows; r++) {
        offsets[r] += rf_log(periods);
        weights[r] = rf_weight_of_row(examples, r);
    }
    rf_regression *regression = regression_for(self, self->schema->target);
    regression->covariance[BASE] += self->knows_outcomes ? BASE_DRIFT * periods : BASE_VARIANCE;
    rf_regression_learn_counts(
        regression, &(rf_counted_rows){rows, inputs, offsets, examples->counts, weights});
    rf_class_weights_add(&self->seen, examples);
    self->knows_outcomes = true;
}

static void learn_labels(poisson *self, const rf_examples *examples) {
    g_autofree double *inputs = g_new(double, self->width);
    size_t base = self->knows_outcomes ? ANSWER_BASE : BASE;
    for (size_t r = 0; r < examples->block.rows; r++) {
        double weight = rf_weight_of_row(examples, r) * (self->knows_outcomes ? ANSWER_WEIGHT : 1);
        if (weight == 0)
            continue;
        rf_examples row = rf_examples_slice(examples, r, 1);
        if (!self->knows_outcomes)
            rf_class_weights_add(&self->seen, &row);
        double offset;
        read_rows(self, &row.block, 0, 1, base, inputs, &offset);
        for (size_t k = 0; k < self->schema->class_count; k++)
            if (k == self->schema->target || (self->seen.count > 2 && self->seen.of[k] > 0))
                rf_regression_learn_label(regression_for(self, k), inputs, offset,
                                          k == *row.classes, MIN(weight, GREATEST_WEIGHT));
    }
}

static void learn(void *state, const rf_examples *examples) {
    poisson *self = state;
    if (self->schema->target == RF_NO_CLASS || !examples->block.rows)
        return;
    rf_standard_top_up(self->standard, &examples->block);
    (examples->counts ? learn_outcome : learn_labels)(self, examples);
}

static double usual_share(const poisson *self, rf_class class) {
    return (self->seen.of[class] + 0.5) / (self->seen.total + 1);
}

/* The class is the one whose chance is furthest above its usual share. */
static void answer(const poisson *self, const double *inputs, double offset,
                   const rf_answers *answers) {
    rf_class target = self->schema->target;
    double risk = rf_regression_risk(self->regressions[target], inputs, offset), rest = 0, best = 0;
    for (size_t k = 0; k < self->schema->class_count; k++) {
        double *chance = &answers->chances[k * answers->stride];
        *chance = k == target            ? 0
                  : self->regressions[k] ? rf_regression_risk(self->regressions[k], inputs, offset)
                                         : usual_share(self, k);
        rest += *chance;
    }
    *answers->classes = target;
    for (size_t k = 0; k < self->schema->class_count; k++) {
        double *chance = &answers->chances[k * answers->stride];
        *chance = k != target ? *chance * (1 - risk) / rest : rest > 0 ? risk : 1;
        double lift = *chance / usual_share(self, k);
        if (self->seen.of[k] > 0 && lift > best) {
            best = lift;
            *answers->classes = k;
        }
    }
}

static void predict(void *state, const rf_block *block, const rf_answers *answers) {
    const poisson *self = state;
    if (!target_regression(self)) {
        rf_answers_abstain(answers, self->schema->class_count, block->rows);
        return;
    }
    size_t most = MIN(block->rows, (size_t)RF_STANDARD_ROWS);
    g_autofree double *inputs = g_new(double, most * self->width);
    double offsets[RF_STANDARD_ROWS];
    for (size_t first = 0; first < block->rows; first += most) {
        size_t rows = MIN(most, block->rows - first);
        read_rows(self, block, first, rows, BASE, inputs, offsets);
        for (size_t r = 0; r < rows; r++) {
            rf_answers own = rf_answers_from(answers, first + r);
            answer(self, inputs + r * self->width, offsets[r], &own);
        }
    }
}

static size_t input_of(const poisson *self, size_t column) {
    return FIRST_SCORE + rf_standard_place(self->standard, column);
}

static void describe(void *state, GString *words) {
    const poisson *self = state;
    const rf_regression *regression = target_regression(self);
    if (!regression) {
        g_string_append(words, RF_NOTHING_LEARNED);
        return;
    }
    g_string_append(words, "One standard deviation more of a column multiplies the defects that "
                           "are expected in each unit of size by:\n");
    for (size_t c = 0; c < self->schema->column_count; c++)
        if (self->schema->columns[c].type == RF_NUMERIC)
            g_string_append_printf(words, "  %.2f  %s\n",
                                   rf_exp(regression->weights[input_of(self, c)]),
                                   self->schema->columns[c].name);
}

/* Takes the weights of the numeric columns that the prior has too. The base rate is only a guess
 * about this project, so it stays loose. */
static void adopt(void *state, const void *prior_state) {
    poisson *self = state;
    const poisson *prior = prior_state;
    const rf_regression *given = target_regression(prior);
    if (!given || self->schema->target == RF_NO_CLASS)
        return;
    g_autoptr(rf_matching) matching = rf_matching_new(prior->schema, self->schema);
    for (size_t i = FIRST_SCORE; i < self->width; i++)
        self->first_variances[i] = MIN(self->first_variances[i], EXTRA_SLOPE_VARIANCE);
    rf_regression *own = regression_for(self, self->schema->target);
    own->weights[BASE] = given->weights[BASE];
    for (size_t c = 0; c < self->schema->column_count; c++) {
        uint32_t same = rf_matching_column(matching, c);
        if (same == RF_NONE || self->schema->columns[c].type != RF_NUMERIC)
            continue;
        own->weights[input_of(self, c)] = given->weights[input_of(prior, same)];
        self->first_variances[input_of(self, c)] = PRIOR_SLOPE_VARIANCE;
    }
    loosen(self, own);
    own->weights[ANSWER_BASE] = given->weights[ANSWER_BASE];
    self->knows_outcomes = prior->knows_outcomes;
    /* The prior's shares of the classes, as if from a few rows. */
    self->seen.count = self->schema->class_count;
    for (size_t k = 0; k < self->schema->class_count; k++) {
        double share = usual_share(prior, prior->schema->target);
        self->seen.total += self->seen.of[k] =
            100 * (k == self->schema->target ? share : 1 - share);
    }
}

static void see_sample(void *state, const rf_block *sample) {
    rf_standard_set(((poisson *)state)->standard, sample);
}

static void forget(void *state) {
    poisson *self = state;
    for (size_t k = 0; k < RF_MAX_CLASSES; k++)
        if (self->regressions[k])
            loosen(self, self->regressions[k]);
}

static void write_state(const poisson *self, bool with_covariance, rf_writer *out) {
    rf_standard_save(self->standard, out);
    rf_class_weights_save(&self->seen, out);
    rf_write_count(out, self->knows_outcomes);
    for (size_t k = 0; k < RF_MAX_CLASSES; k++) {
        const rf_regression *regression = self->regressions[k];
        if (!regression)
            continue;
        rf_write_count(out, k + 1);
        RF_WRITE_ARRAY(out, regression->weights, self->width);
        if (with_covariance)
            RF_WRITE_ARRAY(out, regression->covariance, self->width * self->width);
    }
    rf_write_count(out, 0);
}

static void read_state(poisson *self, bool with_covariance, rf_reader *in) {
    rf_standard_load(self->standard, in);
    rf_class_weights_load(&self->seen, self->schema, in);
    for (size_t k = 0; k < self->seen.count; k++)
        in->failed |= !(self->seen.of[k] >= 0 && isfinite(self->seen.of[k] + self->seen.total));
    in->failed |= !(self->seen.total >= 0);
    self->knows_outcomes = rf_read_below(in, 2);
    for (size_t number; (number = rf_read_below(in, self->schema->class_count + 1));) {
        rf_regression *regression = regression_for(self, number - 1);
        RF_READ_ARRAY(in, regression->weights, self->width);
        if (with_covariance)
            RF_READ_ARRAY(in, regression->covariance, self->width * self->width);
        for (size_t i = 0; i < self->width; i++)
            in->failed |= !(fabs(regression->weights[i]) < 1e100);
    }
}

static void save(const void *state, rf_writer *out) {
    write_state(state, true, out);
}

static void load(void *state, rf_reader *in) {
    read_state(state, true, in);
}

static void freeze(const void *state, rf_writer *out) {
    write_state(state, false, out);
}

static void thaw(void *state, rf_reader *in) {
    read_state(state, false, in);
}

const rf_learner_kind rf_poisson_kind = {
    .name = "poisson",
    .summary = "Poisson regression of defects per line, which can start from a prior",
    .incremental = true,
    .create = create,
    .destroy = destroy,
    .learn = learn,
    .predict = predict,
    .describe = describe,
    .save = save,
    .load = load,
    .freeze = freeze,
    .thaw = thaw,
    .adopt = adopt,
    .see_sample = see_sample,
    .forget = forget,
};
