/* The table of learners, and the making of one by its name. */
#include "engine/learning/learners/learner.h"

extern const rf_learner_kind rf_probit_kind, rf_zeror_kind, rf_nb_kind, rf_knn_kind, rf_oner_kind,
    rf_c45_kind, rf_adtree_kind, rf_bayesnet_kind, rf_rbf_kind, rf_mlp_kind, rf_vote_kind,
    rf_boost_kind, rf_poisson_kind;

/* Each wraps the learner that its argument names. */
extern const rf_learner_kind rf_binned_kind, rf_refitted_kind;

const rf_learner_kind *const RF_LEARNER_KINDS[RF_LEARNER_KIND_COUNT] = {
    &rf_probit_kind,  &rf_zeror_kind, &rf_nb_kind,     &rf_knn_kind,      &rf_oner_kind,
    &rf_poisson_kind, &rf_c45_kind,   &rf_adtree_kind, &rf_bayesnet_kind, &rf_rbf_kind,
    &rf_mlp_kind,     &rf_vote_kind,  &rf_boost_kind,
};

static const rf_learner_kind *find_kind(const char *name, GError **error) {
    g_autofree char *bare = g_strndup(name, strcspn(name, ":"));
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < RF_LEARNER_KIND_COUNT; i++) {
        const rf_learner_kind *kind = RF_LEARNER_KINDS[i];
        if (g_str_equal(bare, kind->name))
            return kind;
        g_string_append_printf(known, "%s%s", i ? ", " : "", kind->name);
    }
    g_set_error(error, RF_ERROR, RF_ERROR_UNKNOWN,
                "there is no learner \"%.80s\"; the learners are %s", name, known->str);
    return NULL;
}

const rf_learner_kind *rf_learner_kind_named(const char *name, GError **error) {
    const rf_learner_kind *kind = find_kind(name, error);
    if (kind && strchr(name, ':') && !kind->takes_argument) {
        g_set_error(error, RF_ERROR, RF_ERROR_INVALID, "\"%.80s\": %s takes nothing after a colon",
                    name, kind->name);
        return NULL;
    }
    return kind;
}

rf_learner *rf_learner_new(const char *name, const rf_schema *schema,
                           const rf_learner_options *options, GError **error) {
    const rf_learner_kind *kind = rf_learner_kind_named(name, error);
    if (!kind)
        return NULL;
    rf_learner_options own = *options;
    const char *colon = strchr(name, ':');
    own.argument = colon ? colon + 1 : NULL;
    bool refits = options->by_eras && !kind->incremental;
    if (refits || options->discretize) {
        kind = refits ? &rf_refitted_kind : &rf_binned_kind;
        own.argument = name;
    }
    void *state = kind->create(schema, &own, error);
    return state ? rf_learner_of(kind, state, name) : NULL;
}
