#include <criterion/criterion.h>

#include "tests/support/taught.h"

TestSuite(c45, .timeout = 60);

#define LEAVES(count) #count " leaves; in brackets, rows/errors.\n"

static void weigh_all(rf_specimen *table, double weight) {
    for (size_t r = 0; r < table->rows->rows; r++)
        table->rows->weights[r] = weight;
}

Test(c45, cuts_half_way_and_corrects_a_leafs_chances_by_laplace) {
    g_autoptr(rf_specimen) table = rf_specimen_new("x", "1 good, 2 good, 3 good, 7 bad, 8 bad");
    g_autoptr(rf_taught) tree = rf_taught_new(table, "c45", 0);
    cr_assert_str_eq(tree->model, "x <= 5: good (3)\nx > 5: bad (2)\n" LEAVES(2));
    cr_assert_float_eq(rf_risk_of(tree->answers, 0), 1.0 / 5, 1e-12);
    cr_assert_float_eq(rf_risk_of(tree->answers, 4), 3.0 / 4, 1e-12);
}

Test(c45, shares_a_row_with_no_cell_among_the_branches) {
    g_autoptr(rf_specimen) table = rf_specimen_new("x", "? bad, 1 good, 9 bad");
    table->rows->weights[1] = 9;
    table->rows->weights[2] = 3;
    g_autoptr(rf_taught) tree = rf_taught_new(table, "c45", 0);
    cr_assert_str_eq(tree->model, "x <= 5: good (9.75/0.75)\nx > 5: bad (3.25)\n" LEAVES(2));
    cr_assert_float_eq(rf_risk_of(tree->answers, 0), 0.75 * 1.75 / 11.75 + 0.25 * 4.25 / 5.25,
                       1e-9);
}

Test(c45, prefers_fewer_branches_for_the_same_gain) {
    g_autoptr(rf_specimen) table =
        rf_specimen_new("dir: lang:", "a c good, b c good, d py bad, e py bad");
    weigh_all(table, 5);
    g_autoptr(rf_taught) tree = rf_taught_new(table, "c45", 0);
    cr_assert_str_eq(tree->model, "lang = c: good (10)\nlang = py: bad (10)\n" LEAVES(2));
}

/* Pure leaves of 6, 9 and n rows are expected to make 1.238 + 1.285 + n·(1 − 0.25^(1/n)) errors:
 * 3.27 for n = 1 and 3.52 for n = 2. One leaf is expected to make 2.48, and 3.60. */
Test(c45, prunes_a_test_unless_it_is_expected_to_save_a_tenth_of_an_error) {
    g_autoptr(rf_specimen) table = rf_specimen_new("lang:", "c good, py good, go bad");
    table->rows->weights[0] = 6;
    table->rows->weights[1] = 9;
    g_autoptr(rf_taught) pruned = rf_taught_new(table, "c45", 0);
    cr_assert(g_str_has_prefix(pruned->model, "good (16/1)\n1 leaf"), "%s", pruned->model);
    table->rows->weights[2] = 3;
    g_autoptr(rf_taught) kept = rf_taught_new(table, "c45", 0);
    cr_assert(g_str_has_suffix(kept->model, "lang = go: bad (3)\n" LEAVES(3)), "%s", kept->model);
}

Test(c45, learns_an_exclusive_or_though_neither_column_tells_anything_alone) {
    g_autoptr(rf_specimen) table = rf_specimen_new("a: b:", "n n good, n y bad, y n bad, y y good");
    weigh_all(table, 4);
    g_autoptr(rf_taught) tree = rf_taught_new(table, "c45", 0);
    cr_assert_str_eq(tree->model, "a = n\n|   b = n: good (4)\n|   b = y: bad (4)\n"
                                  "a = y\n|   b = n: bad (4)\n|   b = y: good (4)\n" LEAVES(4));
}

Test(c45, draws_names_as_text) {
    g_autoptr(rf_specimen) table = rf_specimen_new("a\"\\&:", "\"];x good, y bad");
    weigh_all(table, 4);
    g_autoptr(rf_taught) tree = rf_taught_new(table, "c45", 0);
    g_autoptr(GString) dot = g_string_new(NULL);
    tree->learner->kind->draw(tree->learner->state, dot);
    cr_assert_str_eq(dot->str, "digraph model {\n"
                               "  n0 [shape=ellipse, label=\"a\\\"\\\\&amp;\"];\n"
                               "  n0 -> n1 [label=\"= \\\"];x\"];\n"
                               "  n1 [shape=box, label=\"good (4)\"];\n"
                               "  n0 -> n2 [label=\"= y\"];\n"
                               "  n2 [shape=box, label=\"bad (4)\"];\n"
                               "}\n");
}

/* The last cut leaves as many errors as it found, and is taken back. */
Test(c45, stops_at_200_levels_when_each_cut_sheds_one_row) {
    g_autoptr(rf_specimen) table =
        rf_specimen_drawn((rf_specimen_shape){.rows = 5000, .numeric = 1});
    weigh_all(table, 1000);
    for (size_t r = 0; r < 5000; r++) {
        rf_frame_column(table->rows, 0)[r] = r;
        table->rows->classes[r] = r % 2;
    }
    g_autoptr(rf_taught) tree = rf_taught_new(table, "c45", 0);
    cr_assert(g_str_has_suffix(tree->model, "\n" LEAVES(200)));
}

Test(c45, copes_with_a_table_that_is_mostly_missing) {
    g_autoptr(rf_specimen) table =
        rf_specimen_drawn((rf_specimen_shape){6000, 12, 3, .missing = 0.7});
    g_autoptr(rf_taught) tree = rf_taught_new(table, "c45", 5000);
    cr_assert_gt(tree->accuracy, 0.7);
}
