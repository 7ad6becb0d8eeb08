#include "clients/workbench/options.h"

#include <malloc.h>

#include "clients/cli/lists.h"
#include "clients/cli/output.h"
#include "engine/learning/discretizers/discretizer.h"

static void show_progress(size_t done, size_t total) {
    rf_progress("Folds done", done, (double)done / (double)total);
}

void rf_keep_freed_memory(void) {
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
}

static const char *discretizer_of(const rf_study_options *given) {
    return g_strcmp0(given->discretize, "none") == 0 ? NULL : given->discretize;
}

rf_study rf_study_of(const rf_study_options *given, const rf_schema *schema, rf_examples rows,
                     uint64_t seed) {
    return (rf_study){
        .schema = schema,
        .rows = rows,
        .folds = given->folds,
        .repeats = given->repeats,
        .options = {.seed = seed, .window = given->window, .discretize = discretizer_of(given)},
        .min_weight = given->min_weight,
        .cleanses = given->cleanses,
    };
}

rf_study_table *rf_study_open(const rf_call *call, const rf_study_options *given,
                              rf_table_request request, rf_study *study, GError **error) {
    if (!(given->min_weight >= 0)) {
        g_set_error(error, RF_ERROR, RF_ERROR_USAGE, "--min-weight must be 0 or more");
        return NULL;
    }
    rf_keep_freed_memory();
    request.costs = given->costs;
    rf_study_table *table = rf_study_table_new(call, &request, error);
    if (!table)
        return NULL;
    *study = rf_study_of(given, table->schema, rf_plain_examples(table->rows), call->seed);
    study->rescales = given->costs || call->source.weight;
    study->progress = show_progress;
    return table;
}

static bool check_folding(const rf_study_options *given, char **learners, GError **error) {
    if (given->folds < 2)
        return rf_fail(error, RF_ERROR_USAGE, "--folds must be at least 2");
    if (given->repeats < 1)
        return rf_fail(error, RF_ERROR_USAGE, "--repeats must be at least 1");
    if (given->window < 0)
        return rf_fail(error, RF_ERROR_USAGE, "--window must not be negative");
    if (!*learners)
        return rf_fail(error, RF_ERROR_USAGE, "--learners must name a learner");
    for (char **name = learners; *name; name++)
        if (!rf_learner_kind_named(*name, error))
            return false;
    rf_discretizer discretizer;
    return !discretizer_of(given) || rf_discretizer_parse(given->discretize, &discretizer, error);
}

static char **all_learners(void) {
    char **names = g_new0(char *, RF_LEARNER_KIND_COUNT + 1);
    for (size_t i = 0; i < RF_LEARNER_KIND_COUNT; i++)
        names[i] = g_strdup(RF_LEARNER_KINDS[i]->name);
    return names;
}

char **rf_study_learners(const rf_study_options *given, const char *defaults, GError **error) {
    const char *list = given->learners ? given->learners : defaults;
    g_auto(GStrv) learners = g_str_equal(list, "all") ? all_learners() : rf_split_list(list);
    if (check_folding(given, learners, error))
        return g_steal_pointer(&learners);
    (*error)->code = RF_ERROR_USAGE;
    return NULL;
}

bool rf_study_choice(const rf_study_options *given, rf_measure_choice *choice, GError **error) {
    if (given->top != -1 && given->top < 1)
        return rf_fail(error, RF_ERROR_USAGE, "--top must be at least 1");
    if (rf_measure_choice_make(given->ranker, MAX(given->top, 0), choice, error))
        return true;
    (*error)->code = RF_ERROR_USAGE;
    return false;
}

size_t rf_study_rankers(const char *list, const rf_ranker **rankers, GError **error) {
    g_auto(GStrv) names = rf_split_list(list && !g_str_equal(list, "all") ? list : RF_RANKER_NAMES);
    if (!*names)
        return rf_fail(error, RF_ERROR_USAGE, "expected some of the rankers " RF_RANKER_NAMES);
    size_t count = 0;
    for (char **name = names; *name; name++) {
        if (g_strv_contains((const char *const *)name + 1, *name))
            return rf_fail(error, RF_ERROR_USAGE, "the ranker %s is named twice", *name);
        const rf_ranker *ranker = rf_ranker_named(*name, error);
        if (!ranker) {
            (*error)->code = RF_ERROR_USAGE;
            return 0;
        }
        rankers[count++] = ranker;
    }
    return count;
}
