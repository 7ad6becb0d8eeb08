#include "engine/learning/learners/models/prior.h"

#include "engine/learning/learners/class_weights.h"
#include "engine/learning/learners/models/model.h"
#include "engine/learning/numeric/elementary.h"
#include "engine/learning/table/matching.h"

/* The model's share of an answer is the logistic of its lead: PACE times the log likelihood by
 * which it has foreseen the labels better. The bounds let either side come back. */
static const double PACE = 0.25, GREATEST_LEAD = 3, LEAST_LEAD = -5, LEAST_CHANCE = 0.02;

typedef struct {
    const rf_schema *schema;
    rf_model *model;
    rf_matching *matching;
    rf_learner *own;
    uint64_t learned;
    double lead;
    bool fits; /* whether the model has a column and the target of the schema */
} blend;

static void destroy(void *state) {
    blend *self = state;
    rf_learner_free(self->own);
    rf_matching_free(self->matching);
    rf_model_free(self->model);
    g_free(self);
}

/* What the model gives to classes that the schema lacks goes to those that the model lacks, in
 * equal shares: beside "bad", its "ok" is the schema's "good". */
static void translate(const blend *self, const rf_answers *given, size_t row, rf_answers *answers) {
    size_t class_count = self->schema->class_count, unmatched = 0;
    rf_class likeliest = 0;
    double matched = 0;
    for (size_t k = 0; k < class_count; k++) {
        rf_class same = rf_matching_class(self->matching, k);
        unmatched += same == RF_NO_CLASS;
        matched += same == RF_NO_CLASS ? 0 : given->chances[same * given->stride + row];
    }
    double rest = unmatched ? MAX(1 - matched, 0) : 0;
    if (!(matched + rest > 0))
        return;
    double *chances = answers->chances + row;
    for (size_t k = 0; k < class_count; k++) {
        rf_class same = rf_matching_class(self->matching, k);
        double chance =
            same == RF_NO_CLASS ? rest / unmatched : given->chances[same * given->stride + row];
        chances[k * answers->stride] = chance / (matched + rest);
        if (chances[k * answers->stride] > chances[likeliest * answers->stride])
            likeliest = k;
        if (same == given->classes[row])
            answers->classes[row] = k;
    }
    if (answers->classes[row] == RF_NO_CLASS)
        answers->classes[row] = likeliest;
}

/* The model's answers in the schema's classes. The caller frees them. */
static rf_answers *consult_model(blend *self, const rf_block *block) {
    size_t class_count = self->schema->class_count, rows = block->rows;
    g_autoptr(rf_answers) given = rf_answers_new(self->model->schema->class_count, rows);
    rf_block matched = rf_matching_apply(self->matching, block);
    rf_learner_predict(self->model->learner, &matched, given);
    rf_answers *answers = rf_answers_new(class_count, rows);
    rf_answers_abstain(answers, class_count, rows);
    for (size_t r = 0; r < rows && self->fits; r++)
        if (given->classes[r] != RF_NO_CLASS)
            translate(self, given, r, answers);
    return answers;
}

static void predict(void *state, const rf_block *block, const rf_answers *answers) {
    blend *self = state;
    g_autoptr(rf_answers) model = consult_model(self, block);
    rf_learner_predict(self->own, block, answers);
    double share = self->learned ? 1 / (1 + rf_exp(-self->lead)) : 1;
    for (size_t r = 0; r < block->rows; r++) {
        if (model->classes[r] == RF_NO_CLASS)
            continue;
        bool alone = share == 1 || answers->classes[r] == RF_NO_CLASS;
        if (alone || share > 0.5)
            answers->classes[r] = model->classes[r];
        for (size_t k = 0; k < self->schema->class_count; k++) {
            double *chance = &answers->chances[k * answers->stride + r];
            double given = model->chances[k * model->stride + r];
            *chance = alone ? given : share * given + (1 - share) * *chance;
        }
    }
}

static double log_chance(const rf_answers *answers, rf_class class, size_t row) {
    return rf_log(MAX(answers->chances[class * answers->stride + row], LEAST_CHANCE));
}

static void learn(void *state, const rf_examples *examples) {
    blend *self = state;
    g_autoptr(rf_answers) model = consult_model(self, &examples->block);
    g_autoptr(rf_answers) own = rf_answers_new(self->schema->class_count, examples->block.rows);
    rf_learner_predict(self->own, &examples->block, own);
    for (size_t r = 0; r < examples->block.rows; r++) {
        double weight = MIN(rf_weight_of_row(examples, r), 1);
        self->learned += weight > 0;
        if (model->classes[r] == RF_NO_CLASS || own->classes[r] == RF_NO_CLASS)
            continue;
        rf_class class = examples->classes[r];
        double gain = log_chance(model, class, r) - log_chance(own, class, r);
        self->lead = CLAMP(self->lead + PACE * weight * gain, LEAST_LEAD, GREATEST_LEAD);
    }
    rf_learner_learn(self->own, examples);
}

static void describe(void *state, GString *words) {
    blend *self = state;
    if (self->fits)
        g_string_append_printf(
            words,
            "%.0f%% of each risk comes from the prior, a model of %s on %lld rows. The rest:\n",
            self->learned ? 100 / (1 + rf_exp(-self->lead)) : 100, self->model->learner->name,
            rf_integer_at(self->model->description, "rows"));
    self->own->kind->describe(self->own->state, words);
}

static void see_sample(void *state, const rf_block *sample) {
    rf_learner_see_sample(((blend *)state)->own, sample);
}

static void forget(void *state) {
    rf_learner *own = ((blend *)state)->own;
    if (own->kind->forget)
        own->kind->forget(own->state);
}

static double *believe(void *state, const rf_block *block, rf_belief *belief) {
    rf_learner *own = ((blend *)state)->own;
    return own->kind->believe ? own->kind->believe(own->state, block, belief) : NULL;
}

static void save(const void *state, rf_writer *out) {
    const blend *self = state;
    RF_WRITE(out, self->learned);
    RF_WRITE(out, self->lead);
    self->own->kind->save(self->own->state, out);
}

static void load(void *state, rf_reader *in) {
    blend *self = state;
    RF_READ(in, self->learned);
    RF_READ(in, self->lead);
    self->own->kind->load(self->own->state, in);
}

static const rf_learner_kind BLEND = {
    .name = "blend",
    .incremental = true,
    .destroy = destroy,
    .learn = learn,
    .predict = predict,
    .describe = describe,
    .save = save,
    .load = load,
    .see_sample = see_sample,
    .forget = forget,
    .believe = believe,
};

rf_learner *rf_learner_with_prior(const char *name, const rf_schema *schema,
                                  const rf_learner_options *options, GBytes *prior,
                                  GError **error) {
    g_autoptr(rf_model) model = rf_model_new(prior, error);
    rf_learner *own = model ? rf_learner_new(name, schema, options, error) : NULL;
    if (!own)
        return NULL;
    if (own->kind == model->learner->kind && own->kind->adopt) {
        own->kind->adopt(own->state, model->learner->state);
        return own;
    }
    blend *self = g_new(blend, 1);
    *self = (blend){schema,        model, rf_matching_new(schema, model->schema), own, 0,
                    GREATEST_LEAD, false};
    for (size_t c = 0; c < model->schema->column_count; c++)
        self->fits |= rf_matching_column(self->matching, c) != RF_NONE;
    self->fits &= rf_matching_class(self->matching, schema->target) != RF_NO_CLASS;
    g_steal_pointer(&model);
    return rf_learner_of(&BLEND, self, name);
}

bool rf_prior_is_unused(const rf_learner *learner) {
    return learner->kind == &BLEND && !((const blend *)learner->state)->fits;
}
