/* What holds of every learner in the table. */
#include <criterion/criterion.h>

#include "tests/support/specimen.h"

TestSuite(conformance, .timeout = 120);

/* Sets `kind` to each in turn. */
#define FOR_EACH_KIND                                                   \
    for (const rf_learner_kind *const *entry = RF_LEARNER_KINDS, *kind; \
         entry < RF_LEARNER_KINDS + RF_LEARNER_KIND_COUNT && (kind = *entry); entry++)

enum { ROWS = 300, TAUGHT = 200 };

static rf_specimen *mixed_rows(size_t classes) {
    return rf_specimen_drawn((rf_specimen_shape){ROWS, 5, 2, classes, .missing = 0.05, .step = 1});
}

static rf_answers *answers_after(const rf_specimen *table, const rf_learner_kind *kind,
                                 size_t rows) {
    g_autoptr(rf_learner) learner = rf_specimen_teach(table, kind->name, rows, rows);
    return rf_specimen_answers(table, learner);
}

/* The greatest difference in any chance, or 1 if a class differs. */
static double difference(const rf_specimen *table, const rf_answers *left,
                         const rf_answers *right) {
    double greatest = 0;
    for (size_t r = 0; r < left->stride; r++) {
        if (left->classes[r] != right->classes[r])
            return 1;
        for (size_t k = 0; k < table->schema->class_count && left->classes[r] != RF_NO_CLASS; k++) {
            double gap =
                left->chances[k * left->stride + r] - right->chances[k * right->stride + r];
            greatest = isnan(gap) ? 1 : MAX(greatest, fabs(gap));
        }
    }
    return greatest;
}

static void expect_answered(const rf_specimen *table, const rf_answers *answers, const char *name) {
    size_t sound = 0;
    for (size_t r = 0; r < table->rows->rows; r++) {
        double total = 0;
        for (size_t k = 0; k < table->schema->class_count; k++) {
            double chance = answers->chances[k * answers->stride + r];
            total += chance >= 0 && chance <= 1 ? chance : NAN;
        }
        sound += answers->classes[r] < table->schema->class_count && fabs(total - 1) < 1e-6;
    }
    cr_expect_eq(sound, table->rows->rows, "%s: %zu rows have a sound answer", name, sound);
}

/* Of all but the floor, on the rows that were not taught. */
static void expect_accuracy(const rf_specimen *table, const rf_answers *answers, const char *name,
                            double least) {
    double right = 0;
    for (size_t r = TAUGHT; r < ROWS; r++)
        right += answers->classes[r] == table->rows->classes[r];
    cr_expect(g_str_equal(name, "zeror") || right / (ROWS - TAUGHT) >= least, "%s: %g rows right",
              name, right);
    expect_answered(table, answers, name);
}

static rf_writer *saved(const rf_learner *learner) {
    rf_writer *bytes = g_string_new(NULL);
    learner->kind->save(learner->state, bytes);
    return bytes;
}

Test(conformance, every_kind_is_complete_and_found_by_its_name) {
    FOR_EACH_KIND {
        cr_expect_eq(rf_learner_kind_named(kind->name, NULL), kind);
        cr_expect(kind->summary && kind->create && kind->destroy && kind->learn && kind->predict &&
                      kind->describe && (!kind->incremental || (kind->save && kind->load)),
                  "%s", kind->name);
    }
}

Test(conformance, L7_with_nothing_learned_there_is_no_answer_but_from_a_prior) {
    g_autoptr(rf_specimen) table = mixed_rows(2);
    FOR_EACH_KIND {
        g_autoptr(rf_learner) learner = rf_specimen_teach(table, kind->name, 0, 1);
        g_autoptr(rf_answers) answers = rf_specimen_answers(table, learner);
        size_t silent = 0;
        for (size_t r = 0; r < ROWS; r++)
            silent += answers->classes[r] == RF_NO_CLASS && isnan(rf_risk_of(answers, r));
        if (silent < ROWS && kind->believe)
            expect_answered(table, answers, kind->name);
        else
            cr_expect_eq(silent, ROWS, "%s", kind->name);
        g_autofree char *words = rf_described(learner);
        cr_expect(*words, "%s", kind->name);
    }
}

Test(conformance, learners_learn_mixed_columns_and_describe_what_they_found) {
    for (size_t classes = 2; classes <= 3; classes++) {
        g_autoptr(rf_specimen) table = mixed_rows(classes);
        FOR_EACH_KIND {
            g_autoptr(rf_learner) learner = rf_specimen_teach(table, kind->name, TAUGHT, TAUGHT);
            g_autoptr(rf_answers) answers = rf_specimen_answers(table, learner);
            expect_accuracy(table, answers, kind->name, 1.0 / classes + 0.2);
            g_autofree char *words = rf_described(learner);
            cr_expect(*words && g_utf8_validate(words, -1, NULL), "%s", kind->name);
        }
    }
}

Test(conformance, an_answer_depends_on_its_row_and_on_the_calls_that_teach_alone) {
    g_autoptr(rf_specimen) table = mixed_rows(3);
    FOR_EACH_KIND {
        g_autoptr(rf_answers) together = answers_after(table, kind, TAUGHT);
        g_autoptr(rf_learner) learner = rf_specimen_teach(table, kind->name, TAUGHT, TAUGHT);
        g_autoptr(rf_answers) apart = rf_answers_new(3, ROWS);
        for (size_t first = 0, rows = 0; first < ROWS; first += rows++) {
            rf_block block = rf_specimen_slice(table, first, MIN(rows, ROWS - first)).block;
            rf_answers own = rf_answers_from(apart, first);
            rf_learner_predict(learner, &block, &own);
        }
        cr_expect_eq(difference(table, together, apart), 0, "%s", kind->name);
    }
}

Test(conformance, reading_and_reloading_change_no_answer_and_no_saved_byte) {
    g_autoptr(rf_specimen) table = mixed_rows(3);
    FOR_EACH_KIND {
        if (!kind->incremental)
            continue;
        g_autoptr(rf_learner) steady = rf_specimen_teach(table, kind->name, 0, 1);
        g_autoptr(rf_learner) troubled = rf_specimen_teach(table, kind->name, 0, 1);
        for (size_t first = 0, rows = 1; first + rows < ROWS; first += rows++) {
            rf_answers_free(rf_specimen_answers(table, troubled));
            g_free(rf_described(troubled));
            g_autoptr(GString) bytes = saved(troubled);
            rf_reader in = {bytes->str, bytes->len, false};
            rf_learner_free(troubled);
            troubled = rf_specimen_teach(table, kind->name, 0, 1);
            kind->load(troubled->state, &in);
            cr_assert(!in.failed && !in.left, "%s", kind->name);
            rf_examples era = rf_specimen_slice(table, first, rows);
            rf_learner_learn(steady, &era);
            rf_learner_learn(troubled, &era);
        }
        g_autoptr(rf_answers) expected = rf_specimen_answers(table, steady);
        g_autoptr(GString) steady_bytes = saved(steady);
        g_autoptr(GString) troubled_bytes = saved(troubled);
        g_autoptr(rf_answers) found = rf_specimen_answers(table, troubled);
        cr_expect_eq(difference(table, expected, found), 0, "%s", kind->name);
        cr_expect(g_string_equal(steady_bytes, troubled_bytes), "%s", kind->name);
    }
}

/* So a column that is defined late changes nothing that came before it. */
Test(conformance, a_column_with_no_cell_changes_no_answer) {
    const rf_specimen_shape SHAPES[] = {{ROWS, 8, 7, .missing = 0.05}, {ROWS, 5, .classes = 3}};
    for (size_t run = 0; run < 2 * G_N_ELEMENTS(SHAPES); run++) {
        g_autoptr(rf_specimen) table = rf_specimen_drawn(SHAPES[run / 2]);
        g_autoptr(rf_specimen) wider = rf_specimen_drawn(SHAPES[run / 2]);
        size_t columns = table->rows->columns;
        rf_schema_add_column(wider->schema, "late", run % 2 ? RF_DISCRETE : RF_NUMERIC, "other");
        rf_frame_free(wider->rows);
        wider->rows = rf_frame_new(columns + 1);
        rf_frame_resize(wider->rows, ROWS);
        for (size_t r = 0; r < ROWS; r++) {
            for (size_t c = 0; c <= columns; c++)
                rf_frame_column(wider->rows, c)[r] =
                    c < columns ? rf_frame_column(table->rows, c)[r] : NAN;
            wider->rows->classes[r] = table->rows->classes[r];
        }
        FOR_EACH_KIND {
            if (!kind->incremental)
                continue;
            g_autoptr(rf_learner) before = rf_specimen_teach(table, kind->name, TAUGHT, 5);
            g_autoptr(rf_learner) after = rf_specimen_teach(wider, kind->name, TAUGHT, 5);
            g_autoptr(rf_answers) expected = rf_specimen_answers(table, before);
            g_autoptr(rf_answers) found = rf_specimen_answers(wider, after);
            cr_expect_lt(difference(table, expected, found), 1e-14, "%s: %g", kind->name,
                         difference(table, expected, found));
        }
    }
}

Test(conformance, loading_what_was_cut_short_fails) {
    g_autoptr(rf_specimen) table = mixed_rows(2);
    FOR_EACH_KIND {
        if (!kind->incremental)
            continue;
        g_autoptr(rf_learner) learner = rf_specimen_teach(table, kind->name, 20, 20);
        g_autoptr(GString) bytes = saved(learner);
        for (size_t length = 0; length < bytes->len; length += 1 + length / 4) {
            g_autoptr(rf_learner) fresh = rf_specimen_teach(table, kind->name, 0, 1);
            rf_reader in = {bytes->str, length, false};
            kind->load(fresh->state, &in);
            cr_expect(in.failed, "%s at %zu", kind->name, length);
        }
    }
}

Test(conformance, of_two_samples_in_a_row_the_first_leaves_no_trace) {
    g_autoptr(rf_specimen) table = mixed_rows(2);
    rf_block first = rf_specimen_slice(table, 100, 20).block;
    rf_block second = rf_specimen_slice(table, 120, 150).block;
    FOR_EACH_KIND {
        if (!kind->see_sample)
            continue;
        g_autoptr(rf_learner) once = rf_specimen_teach(table, kind->name, 100, 100);
        g_autoptr(rf_learner) twice = rf_specimen_teach(table, kind->name, 100, 100);
        rf_learner_see_sample(twice, &first);
        rf_learner_see_sample(twice, &second);
        rf_learner_see_sample(once, &second);
        g_autoptr(rf_answers) expected = rf_specimen_answers(table, once);
        g_autoptr(rf_answers) found = rf_specimen_answers(table, twice);
        cr_expect_eq(difference(table, expected, found), 0, "%s", kind->name);
    }
}

Test(conformance, a_learner_that_is_not_incremental_replaces_its_model) {
    g_autoptr(rf_specimen) table = mixed_rows(2);
    rf_examples earlier = rf_specimen_slice(table, TAUGHT, ROWS - TAUGHT);
    rf_examples later = rf_specimen_slice(table, 0, TAUGHT);
    FOR_EACH_KIND {
        if (kind->incremental)
            continue;
        g_autoptr(rf_learner) learner = rf_specimen_teach(table, kind->name, 0, 1);
        rf_learner_learn(learner, &earlier);
        rf_learner_see_sample(learner, &later.block);
        rf_learner_learn(learner, &later);
        g_autoptr(rf_answers) found = rf_specimen_answers(table, learner);
        g_autoptr(rf_answers) expected = answers_after(table, kind, TAUGHT);
        cr_expect_eq(difference(table, expected, found), 0, "%s", kind->name);
    }
}

Test(conformance, values_that_the_schema_gains_change_nothing) {
    FOR_EACH_KIND {
        g_autoptr(rf_specimen) table = mixed_rows(2);
        g_autoptr(rf_answers) before = answers_after(table, kind, TAUGHT);
        rf_names_intern(table->schema->columns[5].values, rf_text_of("unused"));
        g_autoptr(rf_answers) after = answers_after(table, kind, TAUGHT);
        cr_expect_eq(difference(table, before, after), 0, "%s", kind->name);
    }
}

Test(conformance, absent_weights_are_ones) {
    g_autoptr(rf_specimen) table = mixed_rows(2);
    rf_examples bare = rf_specimen_slice(table, 0, TAUGHT);
    bare.weights = NULL;
    bare.marks = NULL;
    FOR_EACH_KIND {
        g_autoptr(rf_learner) learner = rf_specimen_teach(table, kind->name, 0, 1);
        rf_learner_see_sample(learner, &bare.block);
        rf_learner_learn(learner, &bare);
        g_autoptr(rf_answers) found = rf_specimen_answers(table, learner);
        g_autoptr(rf_answers) expected = answers_after(table, kind, TAUGHT);
        cr_expect_eq(difference(table, expected, found), 0, "%s", kind->name);
    }
}

Test(conformance, the_label_of_a_row_with_no_weight_has_no_say) {
    FOR_EACH_KIND {
        g_autoptr(rf_specimen) table = mixed_rows(2);
        for (size_t r = 0; r < TAUGHT; r += 3)
            table->rows->weights[r] = 0;
        g_autoptr(rf_answers) before = answers_after(table, kind, TAUGHT);
        for (size_t r = 0; r < TAUGHT; r += 3)
            table->rows->classes[r] ^= 1;
        g_autoptr(rf_answers) after = answers_after(table, kind, TAUGHT);
        cr_expect_eq(difference(table, before, after), 0, "%s", kind->name);
    }
}

Test(conformance, weight_on_a_class_raises_its_chances) {
    FOR_EACH_KIND {
        g_autoptr(rf_specimen) table = rf_specimen_drawn((rf_specimen_shape){ROWS, 1, .step = 2});
        double risks[2] = {0};
        for (size_t heavy = 0; heavy < 2; heavy++) {
            for (size_t r = 0; r < ROWS; r++)
                table->rows->weights[r] = table->rows->classes[r] == heavy ? 1.8 : 0.2;
            g_autoptr(rf_answers) answers = answers_after(table, kind, ROWS);
            for (size_t r = 0; r < ROWS; r++)
                risks[heavy] += rf_risk_of(answers, r) / ROWS;
        }
        cr_expect_gt(risks[RF_BAD], risks[RF_GOOD] + 0.1, "%s", kind->name);
    }
}

Test(conformance, tiny_and_empty_tables_are_answered) {
    const char *const TABLES[][2] = {
        {"x", "1 bad"},
        {"x", "1 good, 2 good, 3 good"},
        {"x lang:", "? ? good, ? ? bad"},
        {"x", "7 good, 7 bad, 7 good"},
        {"", "good, bad, good"},
        {"x y", "1e308 5e-324 bad, -1e308 0 good, 1 1e-300 good, 2 0 bad"},
    };
    for (size_t t = 0; t < G_N_ELEMENTS(TABLES); t++) {
        g_autoptr(rf_specimen) table = rf_specimen_new(TABLES[t][0], TABLES[t][1]);
        FOR_EACH_KIND {
            size_t rows = table->rows->rows;
            g_autoptr(rf_learner) learner = rf_specimen_teach(table, kind->name, rows, rows);
            g_autoptr(rf_answers) answers = rf_specimen_answers(table, learner);
            g_autofree char *name = g_strdup_printf("%s on \"%s\"", kind->name, TABLES[t][1]);
            expect_answered(table, answers, name);
            g_free(rf_described(learner));
        }
    }
}

Test(conformance, L1_a_class_with_no_variance_is_learned) {
    g_autoptr(GString) rows = g_string_new("0 good, 5 bad");
    for (size_t r = 0; r < 6; r++)
        g_string_append(rows, ", 0 good, 0 good, 0 good, 4 bad, 5 bad, 6 bad");
    g_autoptr(rf_specimen) table = rf_specimen_new("x", rows->str);
    FOR_EACH_KIND {
        g_autoptr(rf_answers) answers = answers_after(table, kind, table->rows->rows);
        expect_answered(table, answers, kind->name);
        cr_expect(g_str_equal(kind->name, "zeror") ||
                      (answers->classes[0] == RF_GOOD && answers->classes[1] == RF_BAD),
                  "%s", kind->name);
    }
}

Test(conformance, L2_L3_L5_small_eras_that_lack_a_class_or_bring_a_new_one_are_learned) {
    g_autoptr(rf_specimen) table = mixed_rows(3);
    FOR_EACH_KIND {
        if (!kind->incremental)
            continue;
        table->schema->class_count = 2;
        g_autoptr(rf_learner) learner = rf_specimen_teach(table, kind->name, 0, 1);
        for (size_t r = 0; r < TAUGHT; r++) {
            rf_examples era = rf_specimen_slice(table, r, 1);
            table->schema->class_count += r == 30;
            if (era.classes[0] < table->schema->class_count)
                rf_learner_learn(learner, &era);
        }
        g_autoptr(rf_answers) answers = rf_specimen_answers(table, learner);
        expect_accuracy(table, answers, kind->name, 0.6);
    }
}

Test(conformance, L4_a_new_discrete_value_is_answered_from_the_other_columns) {
    g_autoptr(rf_specimen) table = rf_specimen_drawn((rf_specimen_shape){ROWS, 4, 1, .step = 1});
    uint32_t unseen = rf_names_intern(table->schema->columns[4].values, rf_text_of("go"));
    for (size_t r = 0; r < ROWS; r++)
        rf_frame_column(table->rows, 4)[r] = r < TAUGHT ? r % 2 : unseen;
    FOR_EACH_KIND {
        g_autoptr(rf_answers) answers = answers_after(table, kind, TAUGHT);
        expect_accuracy(table, answers, kind->name, 0.7);
    }
}

Test(conformance, L10_columns_that_are_constant_or_missing_do_no_harm) {
    g_autoptr(rf_specimen) table = mixed_rows(2);
    for (size_t r = 0; r < ROWS; r++) {
        rf_frame_column(table->rows, 0)[r] = r < TAUGHT ? 0.1 : 50;
        rf_frame_column(table->rows, 1)[r] = r < TAUGHT ? NAN : 50;
        rf_frame_column(table->rows, 5)[r] = r < TAUGHT ? NAN : 0;
    }
    FOR_EACH_KIND {
        g_autoptr(rf_answers) answers = answers_after(table, kind, TAUGHT);
        expect_accuracy(table, answers, kind->name, 0.7);
    }
}

Test(conformance, L11_one_huge_value_leaves_the_other_rows_told_apart) {
    for (size_t row = 0; row < 6; row += 5) {
        g_autoptr(rf_specimen) table = rf_specimen_drawn((rf_specimen_shape){ROWS, 4, .step = 1});
        rf_frame_column(table->rows, 0)[row] = 1e12;
        FOR_EACH_KIND {
            g_autoptr(rf_answers) answers = answers_after(table, kind, TAUGHT);
            expect_answered(table, answers, kind->name);
            double sums[2] = {0};
            double counts[2] = {0};
            for (size_t r = TAUGHT; r < ROWS; r++) {
                sums[table->rows->classes[r]] += rf_risk_of(answers, r);
                counts[table->rows->classes[r]]++;
            }
            cr_expect(g_str_equal(kind->name, "zeror") ||
                          sums[RF_BAD] / counts[RF_BAD] > sums[RF_GOOD] / counts[RF_GOOD] + 1e-3,
                      "%s", kind->name);
        }
    }
}
