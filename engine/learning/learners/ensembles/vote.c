/* `vote`: the mean of several learners' chances (Kittler and others, 1998). */
#include "engine/learning/learners/ensembles/member.h"
#include "engine/learning/learners/fitted/fitted.h"

static const char DEFAULT_MEMBERS[] = "nb+c45+adtree";

typedef struct {
    rf_legend legend;
    size_t count;
    rf_learner *members[RF_MAX_LEARNERS];
} committee;

static char **member_names(const rf_learner_options *options) {
    return g_strsplit(options->argument ? options->argument : DEFAULT_MEMBERS, "+", -1);
}

static void *fit(const rf_training_set *set) {
    committee *self = g_new0(committee, 1);
    self->legend = set->legend;
    rf_examples examples = rf_frame_examples(set->frame);
    g_auto(GStrv) names = member_names(set->options);
    for (; names[self->count]; self->count++)
        self->members[self->count] =
            rf_member_new(names[self->count], self->legend.schema, set->options, &examples);
    return self;
}

static void release(void *model) {
    committee *self = model;
    for (size_t m = 0; m < self->count; m++)
        rf_learner_free(self->members[m]);
    g_free(self);
}

static void score(const void *model, const rf_block *block, double *scores) {
    const committee *self = model;
    for (size_t m = 0; m < self->count; m++)
        rf_member_add_chances(self->members[m], &self->legend, block, scores);
}

static void describe(const void *model, G_GNUC_UNUSED const rf_legend *legend, GString *words) {
    const committee *self = model;
    g_string_append(words, "The mean of these learners' chances.\n");
    for (size_t m = 0; m < self->count; m++) {
        g_string_append_printf(words, "%s\n", self->members[m]->name);
        rf_member_describe(self->members[m], words);
    }
}

static void freeze(const void *model, G_GNUC_UNUSED const rf_legend *legend, rf_writer *out) {
    const committee *self = model;
    for (size_t m = 0; m < self->count; m++)
        rf_learner_freeze(self->members[m], out);
}

static void *thaw(const rf_legend *legend, const rf_learner_options *options, rf_reader *in) {
    committee *self = g_new0(committee, 1);
    self->legend = *legend;
    g_auto(GStrv) names = member_names(options);
    for (; names[self->count] && !in->failed; self->count++) {
        self->members[self->count] = rf_member_blank(names[self->count], legend->schema, options);
        rf_learner_thaw(self->members[self->count], in);
    }
    return self;
}

static size_t rows_held(const void *model) {
    const committee *self = model;
    return rf_members_rows_held(self->members, self->count);
}

static void *create(const rf_schema *schema, const rf_learner_options *options, GError **error) {
    static const rf_method method = {fit,  release, score, false,    describe,
                                     NULL, freeze,  thaw,  rows_held};
    g_auto(GStrv) names = member_names(options);
    size_t count = g_strv_length(names);
    if (count < 1 || count > RF_MAX_LEARNERS) {
        g_set_error(error, RF_ERROR, RF_ERROR_INVALID, "vote takes 1 to %d learners, as in vote:%s",
                    RF_MAX_LEARNERS, DEFAULT_MEMBERS);
        return NULL;
    }
    for (size_t m = 0; m < count; m++)
        if (!rf_member_check(names[m], schema, options, error))
            return NULL;
    return rf_fitted_new(&method, schema, options);
}

const rf_learner_kind rf_vote_kind = {
    .name = "vote",
    .summary = "the mean of several learners' chances; alone, it is vote:nb+c45+adtree",
    .takes_argument = true,
    .create = create,
    RF_FITTED_CALLS,
};
