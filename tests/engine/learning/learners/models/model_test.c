/* What holds of every learner's model file. */
#include <criterion/criterion.h>

#include "engine/learning/numeric/random.h"
#include "tests/support/forged_model.h"
#include "tests/support/specimen.h"

TestSuite(model_files, .timeout = 120);

static const char *const NESTED[] = {"vote:probit+knn+mlp", "boost:c45", "boost:nb"};
static const char *const DISCRETIZERS[] = {NULL, "entropy", "0=none,*=some"};

enum { NAME_COUNT = RF_LEARNER_KIND_COUNT + G_N_ELEMENTS(NESTED) };

static const char *name_at(size_t i) {
    return i < RF_LEARNER_KIND_COUNT ? RF_LEARNER_KINDS[i]->name
                                     : NESTED[i - RF_LEARNER_KIND_COUNT];
}

static rf_specimen *drawn(size_t rows, size_t classes) {
    rf_specimen *table =
        rf_specimen_drawn((rf_specimen_shape){rows, 3, 2, classes, .missing = 0.05, .step = 1});
    if (!table->schema->goal)
        table->schema->goal = g_strdup("class");
    return table;
}

static rf_learner *taught(const rf_specimen *table, const char *name,
                          const rf_learner_options *options) {
    rf_learner *learner = rf_learner_new(name, table->schema, options, NULL);
    rf_examples rows = rf_specimen_slice(table, 0, table->rows->rows * 2 / 3);
    rf_learner_see_sample(learner, &rows.block);
    rf_learner_learn(learner, &rows);
    return learner;
}

static void expect_same_after_saving(const rf_specimen *table, const char *name,
                                     const char *discretize) {
    rf_learner_options options = {.seed = 7, .discretize = discretize};
    g_autoptr(rf_learner) learner = taught(table, name, &options);
    g_autoptr(GBytes) bytes = rf_model_bytes(learner, table->schema, &options, 0, NULL);
    g_autoptr(rf_model) model = rf_model_new(bytes, NULL);
    cr_assert_not_null(model, "%s", name);
    g_autoptr(rf_answers) live = rf_specimen_answers(table, learner);
    g_autoptr(rf_answers) saved = rf_specimen_answers(table, model->learner);
    size_t rows = table->rows->rows;
    cr_expect_arr_eq(live->classes, saved->classes, rows * sizeof(rf_class), "%s", name);
    cr_expect_arr_eq(live->chances, saved->chances,
                     rows * table->schema->class_count * sizeof(double), "%s", name);
    g_autofree char *live_words = rf_described(learner);
    g_autofree char *saved_words = rf_described(model->learner);
    cr_expect_str_eq(live_words, saved_words);
}

Test(model_files, answer_to_the_last_bit_as_the_learner_did) {
    for (size_t classes = 2; classes <= 3; classes++) {
        g_autoptr(rf_specimen) table = drawn(300, classes);
        for (size_t i = 0; i < NAME_COUNT; i++)
            for (size_t d = 0; d < G_N_ELEMENTS(DISCRETIZERS); d++)
                expect_same_after_saving(table, name_at(i), DISCRETIZERS[d]);
    }
}

Test(model_files, that_were_forged_are_refused_or_still_answer) {
    g_autoptr(rf_specimen) table = drawn(30, 3);
    rf_random random = {1, 0, 0};
    for (size_t i = 0; i < NAME_COUNT; i++) {
        rf_learner_options options = {.discretize = DISCRETIZERS[i % 2]};
        g_autoptr(rf_learner) learner = taught(table, name_at(i), &options);
        g_autoptr(GBytes) bytes = rf_model_bytes(learner, table->schema, &options, 0, NULL);
        size_t length;
        const char *sound = g_bytes_get_data(bytes, &length);
        cr_expect(rf_try_forged_model(sound, length), "%s", name_at(i));
        cr_expect_not(rf_try_forged_model(sound, length - 1), "%s", name_at(i));
        for (size_t round = 0; round < 300; round++) {
            g_autofree char *forged = g_memdup2(sound, length);
            forged[rf_random_below(&random, length)] = (char)rf_random_below(&random, 256);
            rf_try_forged_model(forged, length);
        }
    }
}
