#include "engine/learning/evaluation/track_record.h"

#include <criterion/criterion.h>
#include <math.h>

#include "engine/learning/evaluation/pooling.h"
#include "engine/learning/numeric/random.h"

TestSuite(track_record, .timeout = 120);

Test(track_record, places_hits_by_lines_and_shares_a_place_among_ties) {
    /* Read in the order 10 lines, then 30 and 20 that tie, then 40. */
    const double merits[] = {1, 3, 2, 2}, sizes[] = {40, 10, 30, 20}, weights[] = {1, 1, 1, 1};
    rf_hit hits[] = {{.row = 1, .count = 1, .weight = 1}, {.row = 3, .count = 3, .weight = 1}};
    rf_aucs aucs = rf_place_hits(&(rf_ranking){4, merits, merits, sizes, weights, false}, hits, 2);
    cr_assert_float_eq(aucs.of_risks, 3.5 / 4, 1e-12);
    cr_assert_float_eq(aucs.of_sizes, 0, 1e-12);
    rf_hits all = {hits, 2};
    cr_assert_float_eq(rf_hits_within(all, RF_IN_LINES, 0.05), 0.5, 1e-12);
    cr_assert_float_eq(rf_hits_within(all, RF_IN_LINES, 0.2), 1 + 3 * 0.2, 1e-12);
    cr_assert_float_eq(rf_hits_within(all, RF_IN_LARGEST, 0.8), 3 * 0.5, 1e-12);
}

/* Defects whose places follow a strength, each shared among `parts` neighbours. */
static rf_hits draw_hits(rf_random *random, double strength, size_t defects, size_t parts,
                         rf_hit *room) {
    for (size_t d = 0; d < defects; d++) {
        double place = 0.999 * pow(rf_random_unit(random), 1 / strength);
        for (size_t p = 0; p < parts; p++) {
            rf_stretch own = {place, place + 0.001};
            room[d * parts + p] = (rf_hit){.count = 1.0 / parts, 1, {own, own, own}};
        }
    }
    return (rf_hits){room, defects * parts};
}

/* In how many of 200 runs of 24 outcomes the project is ever trusted, and is at the end. */
static void run_many(double strength, size_t defects, size_t parts, int *ever, int *at_end) {
    rf_hit room[400];
    *ever = *at_end = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        rf_random random = {seed, 0, 0};
        g_autoptr(rf_track_record) record = rf_track_record_new();
        bool trusted = false, was_trusted = false;
        for (int month = 0; month < 24; month++) {
            rf_hits hits = draw_hits(&random, strength, defects, parts, room);
            trusted ^= rf_track_record_weigh(record, &hits, trusted) != RF_TRACK_UNDECIDED;
            was_trusted |= trusted;
        }
        *ever += was_trusted;
        *at_end += trusted;
    }
}

Test(track_record, is_seldom_proved_by_chance_however_fixes_cluster) {
    int ever, at_end;
    run_many(1, 20, 1, &ever, &at_end);
    cr_assert_leq(ever, 10);
    run_many(1, 4, 20, &ever, &at_end);
    cr_assert_leq(ever, 10);
}

Test(track_record, is_proved_by_a_hundred_fixes_of_which_a_quarter_are_in_the_first_tenth) {
    int ever, at_end;
    run_many(0.6, 4, 3, &ever, &at_end);
    cr_assert_geq(at_end, 190);
}

Test(track_record, turns_when_outcomes_fall_at_random) {
    rf_hit room[100];
    rf_random random = {1, 0, 0};
    g_autoptr(rf_track_record) record = rf_track_record_new();
    rf_hits hits = draw_hits(&random, 0.5, 100, 1, room);
    cr_assert_eq(rf_track_record_weigh(record, &hits, false), RF_TRACK_PROVEN);
    int months = 0;
    do
        hits = draw_hits(&random, 1, 20, 1, room);
    while (rf_track_record_weigh(record, &hits, true) != RF_TRACK_TURNED && ++months < 12);
    cr_assert_lt(months, 12);
    cr_assert_not(rf_track_record_is_proven(record));
}

Test(track_record, pools_with_wilsons_interval_and_widens_it_for_periods_that_differ) {
    rf_hit early[25], late[25];
    for (size_t h = 0; h < 25; h++) {
        early[h] = (rf_hit){.count = 1, 1, {{0, 0.01}}};
        late[h] = (rf_hit){.count = 1, 1, {{0.5, 0.6}}};
    }
    /* SciPy: binomtest(10, 35).proportion_ci(method="wilson") is 0.1633 to 0.4505. */
    rf_estimate two = rf_pooled_share((rf_hits[]){{early, 10}, {late, 25}}, 2, RF_IN_LINES, 0.1);
    cr_assert_float_eq(two.low, 0.1633, 1e-4);
    cr_assert_float_eq(two.high, 0.4505, 1e-4);
    const rf_hits four[] = {{early, 25}, {late, 25}, {late, 25}, {late, 25}};
    cr_assert_gt(rf_pooled_share(four, 4, RF_IN_LINES, 0.1).high, 0.6);
}
