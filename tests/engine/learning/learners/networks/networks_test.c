#include <criterion/criterion.h>

#include "engine/learning/learners/networks/encoding.h"
#include "engine/learning/learners/networks/network.h"
#include "engine/learning/numeric/random.h"
#include "tests/support/taught.h"

TestSuite(networks, .timeout = 120);

static const char *const NETWORKS[] = {"mlp", "rbf"};

static rf_drill *drill_of(const rf_training_set *set) {
    rf_encoding *encoding = rf_encoding_new(set);
    rf_block block = rf_frame_block(set->frame);
    g_autoptr(rf_inputs) inputs = rf_encoding_apply(encoding, &block);
    rf_encoding_free(encoding);
    g_autofree uint32_t *rows = g_new(uint32_t, set->rows);
    for (size_t r = 0; r < set->rows; r++)
        rows[r] = r;
    return rf_drill_new(set, inputs, rows, set->rows);
}

Test(networks, the_loss_is_the_cross_entropy) {
    /* The two cells are encoded as −1 and 1. */
    g_autoptr(rf_specimen) table = rf_specimen_new("x", "10 good, 30 bad");
    rf_examples examples = rf_frame_examples(table->rows);
    g_autoptr(rf_training_set) set = rf_training_set_new(table->schema, NULL, &examples);
    g_autoptr(rf_drill) drill = drill_of(set);
    rf_network network = {1, 1, 2, (double[]){2, 0.5, 0, 0, 3, -1}};
    double expected = log1p(exp(3 * tanh(-1.5) - 1)) + log1p(exp(1 - 3 * tanh(2.5)));
    cr_assert_float_eq(rf_network_loss(&network, drill, NULL), expected, 1e-6);
}

Test(networks, the_gradient_agrees_with_finite_differences) {
    g_autoptr(rf_specimen) table =
        rf_specimen_drawn((rf_specimen_shape){100, 3, 1, 3, 0.1, .seed = 1});
    for (size_t r = 0; r < 100; r++)
        table->rows->weights[r] = 1 + r % 3;
    rf_examples examples = rf_frame_examples(table->rows);
    g_autoptr(rf_training_set) set = rf_training_set_new(table->schema, NULL, &examples);
    g_autoptr(rf_drill) drill = drill_of(set);
    rf_random random = {1, 0, 0};
    for (size_t hidden = 0; hidden <= 4; hidden += 4) {
        double weights[200];
        double gradient[200] = {0};
        rf_network network = {drill->inputs->width, hidden, 3, weights};
        for (size_t i = 0; i < G_N_ELEMENTS(weights); i++)
            weights[i] = rf_random_unit(&random) - 0.5;
        rf_network_loss(&network, drill, gradient);
        for (size_t i = 0; i < rf_network_size(&network); i++) {
            weights[i] += 0.01;
            double above = rf_network_loss(&network, drill, NULL);
            weights[i] -= 0.02;
            double below = rf_network_loss(&network, drill, NULL);
            weights[i] += 0.01;
            cr_assert_float_eq(gradient[i], (above - below) / 0.02, 0.01, "weight %zu", i);
        }
    }
}

static rf_class crossed(double x, double y) {
    return (x > 0) != (y > 0);
}

static rf_class ringed(double x, double y) {
    return (x * x + y * y > 0.3) + (x * x + y * y > 0.8);
}

Test(networks, learn_classes_that_no_line_divides) {
    g_autoptr(rf_specimen) cross = rf_specimen_plane(1000, 2, crossed);
    g_autoptr(rf_specimen) rings = rf_specimen_plane(1000, 3, ringed);
    for (size_t i = 0; i < 4; i++) {
        g_autoptr(rf_taught) network = rf_taught_new(i < 2 ? cross : rings, NETWORKS[i % 2], 400);
        cr_expect_gt(network->accuracy, 0.9, "%s: %g", NETWORKS[i % 2], network->accuracy);
    }
}

Test(networks, learn_an_exclusive_or_from_its_four_rows) {
    g_autoptr(rf_specimen) table = rf_specimen_new("a b", "0 0 good, 0 1 bad, 1 0 bad, 1 1 good");
    for (size_t i = 0; i < 2; i++) {
        g_autoptr(rf_taught) network = rf_taught_new(table, NETWORKS[i], 0);
        cr_expect_eq(network->accuracy, 1, "%s", NETWORKS[i]);
    }
}

Test(networks, stay_near_the_classes_shares_on_noise) {
    g_autoptr(rf_specimen) table =
        rf_specimen_drawn((rf_specimen_shape){.rows = 1000, .numeric = 10});
    rf_random random = {3, 0, 0};
    for (size_t r = 0; r < 1000; r++)
        table->rows->classes[r] = rf_random_unit(&random) < 0.25;
    for (size_t i = 0; i < 2; i++) {
        g_autoptr(rf_taught) network = rf_taught_new(table, NETWORKS[i], 500);
        double stray = 0;
        for (size_t r = 500; r < 1000; r++)
            stray += fabs(rf_risk_of(network->answers, r) - 0.25) / 500;
        cr_expect_lt(stray, 0.06, "%s: %g", NETWORKS[i], stray);
    }
}
