/* What comes after a label may teach, and changes no past score. */
#include "engine/learning/numeric/random.h"
#include "tests/support/rig.h"

TestSuite(past, .timeout = 120);

enum { ROWS = 300 };

static bool is_bad(int row) {
    return rf_random_below(&(rf_random){1, 0, row}, 3) == 0;
}

static double noise(int row) {
    return (double)rf_random_below(&(rf_random){2, 0, row}, 1000);
}

static double copy_of_the_goal(int row) {
    return 100 * is_bad(row) + row % 7;
}

/* Feeds one column, which it defines, of ROWS modules. `fields` are more of the put's. */
static void feed(rf_rig *rig, const char *column, double (*cell)(int), int tick, bool labelled,
                 const char *fields) {
    static int feeds;
    rf_rig_call(
        rig,
        "{'op': 'define', 'columns': [{'name': '%s', 'type': 'numeric', 'extractor': 'of_%s'}]}",
        column, column);
    json_t *ids = json_array(), *cells = json_array(), *labels = json_array();
    for (int row = 0; row < ROWS; row++) {
        json_array_append_new(ids, json_sprintf("m%d", row));
        json_array_append_new(cells, json_real(cell(row) + tick));
        json_array_append_new(labels,
                              labelled ? json_string(is_bad(row) ? "bad" : "good") : json_null());
    }
    g_autoptr(json_t) request =
        rf_parse("{'op': 'put', 'feed': 'f%d', 'seq': 1%s}", ++feeds, fields);
    json_object_update_new(request, json_pack("{so so s{so}}", "ids", ids, "labels", labels,
                                              "columns", column, cells));
    cr_assert(rf_reply_check(rf_rig_send(rig, request), NULL));
}

static json_t *past_of(rf_rig *rig) {
    const json_t *report = rf_rig_call(rig, "{'op': 'report'}");
    json_t *past = json_object();
    for (const char *const *key =
             (const char *const[]){"fair", "verdict", "switches", "mode", "history", NULL};
         *key; key++)
        cr_assert_eq(json_object_set(past, *key, json_object_get(report, *key)), 0);
    return past;
}

static void assert_past_stands(rf_rig *rig, const json_t *before) {
    for (int restarts = 0; restarts < 2; restarts++) {
        g_autoptr(json_t) after = past_of(rig);
        rf_assert_holds(after, before);
        rf_rig_compact(rig);
        rf_rig_restart(rig);
    }
}

/* How much riskier a row is for having the column as a bad one has it. */
static double effect_of_copy(rf_rig *rig) {
    const json_t *risks = json_object_get(
        rf_rig_call(rig, "{'op': 'predict', 'columns': {'copy': [3, 103]}}"), "risk");
    return json_number_value(json_array_get(risks, 1)) -
           json_number_value(json_array_get(risks, 0));
}

Test(past, stands_when_a_late_column_copies_the_goal_and_that_teaches) {
    g_autoptr(rf_rig) rig = rf_rig_new();
    feed(rig, "x", noise, 0, true, "");
    g_autoptr(json_t) before = past_of(rig);
    feed(rig, "copy", copy_of_the_goal, 0, false, "");
    assert_past_stands(rig, before);
    cr_assert_gt(effect_of_copy(rig), 0.5);
}

Test(past, stands_when_a_column_is_retired_and_that_teaches_no_more) {
    g_autoptr(rf_rig) rig = rf_rig_new();
    feed(rig, "copy", copy_of_the_goal, 0, true, "");
    feed(rig, "x", noise, 0, false, "");
    g_autoptr(json_t) before = past_of(rig);
    cr_assert_str_eq(rf_string_at(before, "mode"), "management");
    rf_rig_expect(rig, "{'op': 'retire', 'columns': ['copy']}",
                  "{'columns': ['copy'], 'removed': 0}");
    assert_past_stands(rig, before);
    cr_assert_eq(effect_of_copy(rig), 0);
    feed(rig, "copy", copy_of_the_goal, 1, false, "");
    cr_assert_eq(json_array_size(json_object_get(rig->reply, "ignored")), 1);
    rf_rig_expect(rig, "{'op': 'status'}", "{'labelled': 300}");
    rf_rig_expect(rig, "{'op': 'schema'}", "{'columns': [{'name': 'x'}], 'retired': ['copy']}");
    rf_rig_call(rig, "{'op': 'retire', 'columns': ['copy'], 'undo': true}");
    feed(rig, "copy", copy_of_the_goal, 0, false, "");
    cr_assert_gt(effect_of_copy(rig), 0.5);
}

Test(past, stands_when_the_reference_rows_before_it_are_replaced) {
    g_autoptr(rf_rig) rig = rf_rig_new();
    feed(rig, "copy", copy_of_the_goal, 0, true, ", 'as': 'reference'");
    feed(rig, "copy", copy_of_the_goal, 0, true, "");
    g_autoptr(json_t) before = past_of(rig);
    rf_rig_call(rig, "{'op': 'put', 'feed': 'g', 'seq': 1, 'as': 'reference', 'replacement': 'r', "
                     "'columns': {'copy': [1]}}");
    rf_rig_expect(rig, "{'op': 'replace', 'replacement': 'r', 'as': 'reference', 'force': true}",
                  "{'removed': 300}");
    assert_past_stands(rig, before);
}

Test(past, gains_no_evidence_from_labels_that_are_fed_again) {
    g_autoptr(rf_rig) rig = rf_rig_new();
    for (int tick = 0; tick < 3; tick++)
        feed(rig, "x", noise, tick, true, "");
    rf_rig_expect(rig, "{'op': 'report'}",
                  "{'rows': 900, 'fair': {'tested': 299}, 'mode': 'commissioning'}");
}

Test(past, gains_no_evidence_from_a_table_that_is_fed_again_under_other_ids) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(0);
    const char *const firsts[] = {"1", "1", "21"};
    const char *const reports[] = {"{'fair': {'tested': 9}}", "{'fair': {'tested': 9}}",
                                   "{'fair': {'tested': 19}}"};
    for (int put = 0; put < 3; put++) {
        const char *x = firsts[put];
        rf_rig_call(rig,
                    "{'op': 'put', 'feed': 'f', 'seq': %d, 'columns': {'x': [%s0, %s1, %s2, %s3, "
                    "%s4, %s5, %s6, %s7, %s8, %s9]},"
                    " 'labels': ['bad', 'good', 'good', 'bad', 'good', 'good', 'good', 'bad', "
                    "'good', 'good']}",
                    put + 1, x, x, x, x, x, x, x, x, x, x);
        rf_rig_expect(rig, "{'op': 'report'}", reports[put]);
    }
}

Test(past, stops_growing_when_labels_come_every_night_with_a_column_that_ticks) {
    g_autoptr(rf_rig) rig = rf_rig_new();
    rf_rig_call(rig, "{'op': 'define', 'columns': [{'name': 'x', 'type': 'numeric'}, {'name': "
                     "'age', 'type': 'numeric'}]}");
    for (int night = 1; night <= 20; night++)
        rf_rig_call(rig,
                    "{'op': 'put', 'feed': 'f', 'seq': %d, 'ids': ['m'], 'labels': ['bad'], "
                    "'columns': {'x': [5], 'age': [%d]}}",
                    night, night);
    rf_rig_compact(rig);
    rf_rig_expect(rig, "{'op': 'module', 'id': 'm'}",
                  "{'label': 'bad', 'versions': [{'version': 1}, {'version': 2}, {'version': 3}, "
                  "{'version': 20}]}");
    rf_rig_expect(rig, "{'op': 'report'}", "{'rows': 3}");
}

Test(past, is_not_learned_again_for_a_few_late_reports) {
    g_autoptr(rf_rig) rig = rf_rig_new();
    for (int tick = 0; tick < 3; tick++)
        feed(rig, "x", noise, tick, true, "");
    rf_rig_call(
        rig,
        "{'op': 'define', 'columns': [{'name': 'y', 'type': 'numeric', 'extractor': 'slow'}]}");
    rf_rig_snapshot(rig);
    for (int row = 0; row < 20; row++) {
        rf_rig_call(
            rig, "{'op': 'put', 'feed': 'slow', 'seq': %d, 'ids': ['m%d'], 'columns': {'y': [1]}}",
            row + 1, row);
        rf_rig_call(rig, "{'op': 'status'}");
    }
    /* A snapshot is offered as soon as a few hundred rows have been learned. */
    cr_assert_null(rf_engine_snapshot(rig->engine));
}

Test(past, lets_a_mistyped_extractor_be_retired_and_its_column_be_taken_over) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(1);
    rf_rig_call(
        rig,
        "{'op': 'define', 'columns': [{'name': 'y', 'type': 'numeric', 'extractor': 'typo'}]}");
    rf_rig_call(rig,
                "{'op': 'put', 'feed': 'f', 'seq': 1, 'ids': ['stray'], 'columns': {'y': [1]}}");
    rf_rig_call(rig, "{'op': 'put', 'feed': 'f', 'seq': 2, 'ids': ['new'], 'columns': {'x': [1]}}");
    rf_rig_expect(rig, "{'op': 'retire', 'extractor': 'typo'}", "{'removed': 1, 'completed': 1}");
    rf_rig_call(rig,
                "{'op': 'put', 'feed': 'f', 'seq': 3, 'ids': ['newer'], 'columns': {'x': [1]}}");
    rf_rig_expect(rig, "{'op': 'status'}", "{'rows': 3, 'pool': 3}");
    rf_rig_expect(rig, "{'op': 'define', 'columns': [{'name': 'y', 'type': 'discrete'}]}",
                  "{'columns': [{'name': 'x'}, {'name': 'y', 'extractor': 'default'}]}");
}

Test(past, lets_a_column_be_renamed) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(2);
    rf_rig_expect(rig, "{'op': 'rename', 'column': 'x', 'to': 'loc'}", "{'size': 'loc'}");
    rf_rig_expect(rig, "{'op': 'rows', 'cells': true}", "{'columns': {'loc': [1, 2]}}");
    rf_rig_refuses(rig, "{'op': 'rename', 'column': 'loc', 'to': 'bug'}", "conflict", "goal");
    rf_rig_refuses(rig, "{'op': 'rename', 'column': 'x', 'to': 'y'}", "unknown", "columns are loc");
}

Test(past, keeps_cursors_and_resends_good_when_removed_modules_are_forgotten) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(4);
    rf_rig_call(rig, "{'op': 'put', 'feed': 'f', 'seq': 1, 'columns': {'x': [1]}}");
    rf_rig_expect(rig, "{'op': 'rows', 'n': 2}", "{'after': 2}");
    for (int sent = 0; sent < 2; sent++) {
        rf_rig_call(rig, "{'op': 'remove', 'ids': ['m0', 'f:5']}");
        rf_rig_compact(rig);
    }
    rf_rig_refuses(rig, "{'op': 'module', 'id': 'm0'}", "unknown", "m0");
    rf_rig_expect(rig, "{'op': 'put', 'feed': 'f', 'seq': 1, 'columns': {'x': [1]}}",
                  "{'duplicate': true}");
    rf_rig_call(rig, "{'op': 'put', 'feed': 'f', 'seq': 2, 'columns': {'x': [1]}}");
    rf_rig_expect(rig, "{'op': 'rows', 'after': 2}", "{'ids': ['m2', 'm3', 'f:6']}");
}
