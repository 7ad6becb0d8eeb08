/* `boost`: AdaBoost by reweighting. It is SAMME (Zhu, Zou, Rosset and Hastie, 2009), which for two
 * classes is Freund and Schapire's AdaBoost.M1, and for more asks only that a member beat chance.
 */
#include "engine/learning/learners/ensembles/member.h"
#include "engine/learning/learners/fitted/fitted.h"
#include "engine/learning/learners/trees/stump.h"
#include "engine/learning/numeric/elementary.h"

enum { ROUNDS = 10 };

typedef struct {
    rf_legend legend;
    size_t count;
    rf_learner *members[ROUNDS];
    double says[ROUNDS];
} ensemble;

/* The member's classes for the training set's rows. The caller frees them. */
static rf_class *classes_given(rf_learner *member, const rf_training_set *set) {
    rf_class *classes = g_new0(rf_class, set->rows);
    g_autofree double *chances = g_new(double, set->legend.schema->class_count *RF_BLOCK_ROWS);
    rf_block all = rf_frame_block(set->frame);
    for (size_t first = 0; first < all.rows; first += RF_BLOCK_ROWS) {
        rf_block part = rf_block_slice(&all, first, MIN(RF_BLOCK_ROWS, all.rows - first));
        rf_learner_predict(member, &part, &(rf_answers){classes + first, chances, RF_BLOCK_ROWS});
    }
    return classes;
}

/* Takes the member in, unless it is a later one that does not beat chance, and shifts weight to the
 * rows that it gets wrong. Returns whether another round can help. */
static bool admit(ensemble *self, rf_learner *member, const rf_training_set *set, double *weights) {
    g_autofree rf_class *given = classes_given(member, set);
    const rf_class *actual = set->frame->classes;
    double right = 0;
    double wrong = 0;
    for (size_t r = 0; r < set->rows; r++) {
        right += weights[r] * (given[r] == actual[r]);
        wrong += weights[r] * (given[r] != actual[r]);
    }
    bool faultless = wrong < 1e-12 * right;
    /* A faultless member counts as wrong on half a row, so that its say is finite. */
    double odds = (set->class_count - 1) * right / (faultless ? 0.5 : wrong);
    bool beats_chance = odds > 1 + 1e-9;
    if (!beats_chance && self->count) {
        rf_learner_free(member);
        return false;
    }
    self->members[self->count] = member;
    self->says[self->count++] = beats_chance ? rf_log(odds) : 0;
    if (faultless || !beats_chance)
        return false;
    /* The total stays, as members such as c45 read weights as numbers of rows. */
    double scale = set->weight / (right + odds * wrong);
    double factors[] = {scale * odds, scale};
    for (size_t r = 0; r < set->rows; r++)
        weights[r] *= factors[given[r] == actual[r]];
    return true;
}

static void *fit(const rf_training_set *set) {
    ensemble *self = g_new0(ensemble, 1);
    self->legend = set->legend;
    const char *name = set->options->argument;
    rf_sorted rows = name ? (rf_sorted){0} : rf_sorted_of(set);
    g_autofree double *weights = g_memdup2(set->weights, set->rows * sizeof(double));
    rf_examples examples = rf_frame_examples(set->frame);
    examples.weights = weights;
    for (bool more = true; more && self->count < ROUNDS;) {
        rf_learner *member = name
                                 ? rf_member_new(name, self->legend.schema, set->options, &examples)
                                 : rf_stump_new(set, &rows, weights);
        more = admit(self, member, set, weights);
    }
    g_free(rows.entries);
    return self;
}

static void release(void *model) {
    ensemble *self = model;
    for (size_t m = 0; m < self->count; m++)
        rf_learner_free(self->members[m]);
    g_free(self);
}

static void score(const void *model, const rf_block *block, double *scores) {
    const ensemble *self = model;
    const rf_legend *legend = &self->legend;
    /* One member's own chances rank the rows better than its bare vote. */
    if (self->count == 1) {
        rf_member_add_chances(self->members[0], legend, block, scores);
        return;
    }
    g_autoptr(rf_answers) answers = rf_answers_new(legend->schema->class_count, block->rows);
    for (size_t m = 0; m < self->count; m++) {
        rf_learner_predict(self->members[m], block, answers);
        for (size_t r = 0; r < block->rows; r++)
            for (size_t k = 0; k < legend->class_count; k++)
                scores[r * legend->class_count + k] +=
                    self->says[m] * (answers->classes[r] == legend->classes[k]);
    }
    for (size_t r = 0; r < block->rows; r++)
        rf_exponentiate(scores + r * legend->class_count, legend->class_count);
}

static void describe(const void *model, G_GNUC_UNUSED const rf_legend *legend, GString *words) {
    const ensemble *self = model;
    for (size_t m = 0; m < self->count; m++) {
        g_string_append_printf(words, "Round %zu: %s, with a vote of %.3f\n", m + 1,
                               self->members[m]->name, self->says[m]);
        rf_member_describe(self->members[m], words);
    }
}

static void freeze(const void *model, G_GNUC_UNUSED const rf_legend *legend, rf_writer *out) {
    const ensemble *self = model;
    rf_write_count(out, self->count);
    RF_WRITE_ARRAY(out, self->says, self->count);
    for (size_t m = 0; m < self->count; m++)
        rf_learner_freeze(self->members[m], out);
}

static void *thaw(const rf_legend *legend, const rf_learner_options *options, rf_reader *in) {
    ensemble *self = g_new0(ensemble, 1);
    self->legend = *legend;
    size_t count = rf_read_below(in, ROUNDS + 1);
    RF_READ_ARRAY(in, self->says, count);
    for (; self->count < count && !in->failed; self->count++) {
        self->members[self->count] =
            options->argument ? rf_member_blank(options->argument, legend->schema, options)
                              : rf_stump_blank(legend);
        rf_learner_thaw(self->members[self->count], in);
    }
    return self;
}

static size_t rows_held(const void *model) {
    const ensemble *self = model;
    return rf_members_rows_held(self->members, self->count);
}

static void *create(const rf_schema *schema, const rf_learner_options *options, GError **error) {
    static const rf_method method = {fit,  release, score, false,    describe,
                                     NULL, freeze,  thaw,  rows_held};
    if (options->argument && !rf_member_check(options->argument, schema, options, error))
        return NULL;
    return rf_fitted_new(&method, schema, options);
}

const rf_learner_kind rf_boost_kind = {
    .name = "boost",
    .summary = "ten rounds of AdaBoost over decision stumps, or over any learner: boost:c45",
    .takes_argument = true,
    .create = create,
    RF_FITTED_CALLS,
};
