#include "engine/learning/learners/ensembles/member.h"

/* Each level of boosting multiplies the work by ten. */
enum { MOST_COLONS = 2 };

static rf_learner *untaught(const char *name, const rf_schema *schema,
                            const rf_learner_options *options, GError **error) {
    rf_learner_options own = *options;
    own.discretize = NULL;
    return rf_learner_new(name, schema, &own, error);
}

bool rf_member_check(const char *name, const rf_schema *schema, const rf_learner_options *options,
                     GError **error) {
    size_t colons = 0;
    for (const char *at = name; *at; at++)
        colons += *at == ':';
    if (colons > MOST_COLONS)
        return rf_fail(error, RF_ERROR_LIMIT,
                       "\"%.80s\": a member of vote or boost may hold at most %d more of them",
                       name, MOST_COLONS);
    g_autoptr(rf_learner) trial = untaught(name, schema, options, error);
    return trial != NULL;
}

rf_learner *rf_member_blank(const char *name, const rf_schema *schema,
                            const rf_learner_options *options) {
    rf_learner *self = untaught(name, schema, options, NULL);
    g_assert(self);
    return self;
}

size_t rf_members_rows_held(rf_learner *const *members, size_t count) {
    size_t most = 0;
    for (size_t m = 0; m < count; m++)
        most = MAX(most, rf_learner_rows_held(members[m]));
    return most;
}

rf_learner *rf_member_new(const char *name, const rf_schema *schema,
                          const rf_learner_options *options, const rf_examples *examples) {
    rf_learner *self = rf_member_blank(name, schema, options);
    rf_learner_see_sample(self, &examples->block);
    rf_learner_learn(self, examples);
    return self;
}

void rf_member_describe(rf_learner *self, GString *words) {
    g_autoptr(GString) model = g_string_new(NULL);
    self->kind->describe(self->state, model);
    for (const char *line = model->str; *line;) {
        int length = (int)strcspn(line, "\n");
        g_string_append_printf(words, "    %.*s\n", length, line);
        line += length + (line[length] == '\n');
    }
}

void rf_member_add_chances(rf_learner *self, const rf_legend *legend, const rf_block *block,
                           double *scores) {
    g_autoptr(rf_answers) answers = rf_answers_new(legend->schema->class_count, block->rows);
    rf_learner_predict(self, block, answers);
    for (size_t r = 0; r < block->rows; r++)
        for (size_t k = 0; answers->classes[r] != RF_NO_CLASS && k < legend->class_count; k++)
            scores[r * legend->class_count + k] +=
                answers->chances[legend->classes[k] * answers->stride + r];
}
