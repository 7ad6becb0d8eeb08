#include "tests/support/rig.h"

TestSuite(feeding, .timeout = 120);

#define PUT(feed, seq, rest) "{'op': 'put', 'feed': '" feed "', 'seq': " #seq ", " rest "}"
#define STATUS "{'op': 'status'}"
#define TABLE "{'op': 'rows', 'cells': true}"
#define EXAMPLES "{'op': 'rows', 'cells': true, 'examples': true}"

static rf_rig *two_extractors(void) {
    rf_rig *rig = rf_rig_new();
    rf_rig_call(rig, "{'op': 'define', 'columns': [{'name': 'x', 'type': 'numeric', 'extractor': "
                     "'a'}, {'name': 'lang', 'type': 'discrete', 'extractor': 'b'}]}");
    return rig;
}

Test(feeding, joins_reports_by_id_in_either_order) {
    const char *reports[] = {
        PUT("a", 1, "'ids': ['m', 'n'], 'columns': {'x': [1, 2]}, 'labels': ['bad', null]"),
        PUT("b", 1, "'ids': ['m', 'n'], 'columns': {'lang': ['c', 7]}")};
    for (int first = 0; first < 2; first++) {
        g_autoptr(rf_rig) rig = two_extractors();
        rf_rig_expect(rig, reports[first], "{'accepted': 2, 'added': 2}");
        rf_rig_expect(rig, STATUS, "{'rows': 2, 'incomplete': 2, 'pool': 0, 'eras': 0}");
        rf_rig_call(rig, "%s", reports[!first]);
        rf_rig_expect(rig, STATUS, "{'rows': 2, 'labelled': 1, 'pool': 1, 'eras': 1}");
        rf_rig_expect(rig, TABLE,
                      "{'columns': {'x': [1, 2], 'lang': ['c', '7']}, 'labels': ['bad', null],"
                      " 'fair': [1, null], 'versions': [1, 1]}");
    }
}

Test(feeding, amends_a_flushed_row_with_a_late_report) {
    g_autoptr(rf_rig) rig = two_extractors();
    rf_rig_call(rig, PUT("a", 1, "'ids': ['m'], 'columns': {'x': [1]}, 'labels': ['bad']"));
    rf_rig_expect(rig, "{'op': 'flush'}", "{'completed': 1, 'eras': 1}");
    rf_rig_call(rig, PUT("b", 1, "'ids': ['m'], 'columns': {'lang': ['c']}"));
    rf_rig_expect(rig, EXAMPLES,
                  "{'columns': {'lang': ['c']}, 'labels': ['bad'], 'versions': [1]}");
    rf_rig_expect(rig, STATUS, "{'labelled': 1, 'pool': 0, 'eras': 1}");
}

Test(feeding, fills_in_a_version_that_changed_before_it_was_complete) {
    g_autoptr(rf_rig) rig = two_extractors();
    rf_rig_call(rig, PUT("a", 1, "'ids': ['m'], 'columns': {'x': [1]}, 'labels': ['bad']"));
    rf_rig_call(rig, PUT("a", 2, "'ids': ['m'], 'columns': {'x': [2]}"));
    rf_rig_call(rig, PUT("b", 1, "'ids': ['m'], 'columns': {'lang': ['c']}"));
    rf_rig_expect(rig, EXAMPLES, "{'columns': {'x': [1], 'lang': ['c']}}");
    rf_rig_expect(rig, STATUS, "{'pool': 1, 'eras': 1}");
}

Test(feeding, acknowledges_a_resend_and_refuses_other_uses_of_a_number) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(0);
    rf_rig_call(rig, PUT("f", 1, "'columns': {'x': [1, 2]}"));
    rf_rig_expect(rig, PUT("f", 1, "'columns': {'x': [1.0, 2]}, 'tag': 9"), "{'accepted': 2}");
    cr_assert_not(rig->wrote);
    rf_rig_refuses(rig, PUT("f", 1, "'columns': {'x': [1, 3]}"), "conflict", "next is 2");
    rf_rig_refuses(rig, PUT("f", 3, "'columns': {'x': [1, 3]}"), "sequence", "2 is expected");
    cr_assert_eq(rf_integer_at(rig->reply, "expected"), 2);
    rf_rig_call(rig, PUT("f", 2, "'columns': {'x': [1, 2]}"));
    rf_rig_expect(rig, STATUS, "{'rows': 4, 'feeds': {'f': {'next_seq': 3, 'gaps': 0}}}");
}

Test(feeding, counts_the_gaps_of_a_publisher_and_lets_it_restart) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(0);
    rig->lossy = true;
    rf_rig_call(rig, PUT("f", 1, "'ids': ['m'], 'columns': {'x': [1]}"));
    rf_rig_call(rig, PUT("f", 2, "'ids': ['m'], 'columns': {'x': [2]}"));
    rf_rig_call(rig, PUT("f", 1, "'ids': ['m'], 'columns': {'x': [1]}"));
    rf_rig_expect(rig, TABLE, "{'columns': {'x': [1]}}");
    rf_rig_call(rig, PUT("f", 5, "'ids': ['n'], 'columns': {'x': [1]}"));
    rf_rig_expect(rig, STATUS,
                  "{'rows': 2, 'feeds': {'f': {'next_seq': 6, 'gaps': 1, 'lost': 3}}}");
}

Test(feeding, keeps_the_old_label_with_the_old_values) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(1);
    rf_rig_call(rig, "{'op': 'label', 'labeler': 'first', 'ids': ['m0'], 'labels': ['bad']}");
    rf_rig_expect(rig, PUT("f", 1, "'ids': ['m0'], 'columns': {'x': [1]}"), "{'changed': 0}");
    rf_rig_expect(rig, PUT("f", 2, "'ids': ['m0'], 'columns': {'x': [5]}"), "{'changed': 1}");
    rf_rig_expect(rig, STATUS, "{'rows': 1, 'labelled': 0, 'pool': 1}");
    rf_rig_expect(rig, EXAMPLES, "{'columns': {'x': [1]}, 'labels': ['bad']}");
}

Test(feeding, keeps_labels_when_a_column_is_added) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(1);
    rf_rig_call(rig, "{'op': 'label', 'labeler': 'first', 'ids': ['m0'], 'labels': ['bad']}");
    rf_rig_call(rig, "{'op': 'define', 'columns': [{'name': 'y', 'type': 'numeric'}]}");
    rf_rig_call(rig, PUT("f", 1, "'ids': ['m0'], 'columns': {'x': [1], 'y': [3]}"));
    rf_rig_expect(rig, TABLE, "{'columns': {'y': [3]}, 'labels': ['bad'], 'versions': [1]}");
}

Test(feeding, makes_a_version_only_when_the_digest_changes) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(0);
    rf_rig_call(rig, PUT("f", 1, "'ids': ['m'], 'columns': {'x': [1]}, 'digests': ['p']"));
    rf_rig_call(rig, PUT("f", 2, "'ids': ['m'], 'columns': {'x': [2]}, 'digests': ['p']"));
    rf_rig_expect(rig, TABLE, "{'columns': {'x': [2]}, 'versions': [1]}");
    rf_rig_call(rig, "{'op': 'label', 'labeler': 'first', 'ids': ['m'], 'labels': ['bad']}");
    rf_rig_call(rig, PUT("f", 3, "'ids': ['m'], 'columns': {'x': [3]}, 'digests': ['p']"));
    rf_rig_expect(rig, TABLE, "{'columns': {'x': [3]}, 'labels': ['bad']}");
    rf_rig_expect(rig, EXAMPLES, "{'columns': {'x': [2]}, 'labels': ['bad']}");
    rf_rig_call(rig, PUT("f", 4, "'ids': ['m'], 'columns': {'x': [2]}, 'digests': ['q']"));
    rf_rig_expect(rig, TABLE, "{'labels': [null], 'versions': [2]}");
}

Test(feeding, offers_a_removed_module_only_when_it_is_fed_again) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(1);
    rf_rig_call(rig, "{'op': 'ask', 'labeler': 'first'}");
    rf_rig_expect(rig, "{'op': 'remove', 'ids': ['m0']}", "{'removed': 1}");
    rf_rig_expect(rig, "{'op': 'ask', 'labeler': 'first'}", "{'queries': [], 'pool': 0}");
    rf_rig_expect(rig, "{'op': 'next'}", "{'modules': []}");
    rf_rig_call(rig, PUT("f", 1, "'ids': ['m0'], 'columns': {'x': [1]}"));
    rf_rig_expect(rig, "{'op': 'next'}", "{'modules': [{'id': 'm0', 'version': 1}]}");
}

Test(feeding, learns_from_reference_rows_of_the_goals_classes_alone) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(1);
    rf_rig_call(rig, PUT("f", 1,
                         "'as': 'reference', 'ids': ['m0', 'r', 's'], 'columns': {'x': [7, 8, 9]},"
                         " 'labels': ['bad', 'good', 'tangled']"));
    rf_rig_expect(rig, STATUS, "{'rows': 1, 'pool': 1, 'reference': 3, 'eras': 2}");
    rf_rig_expect(rig, "{'op': 'report'}", "{'rows': 2, 'fair': {'tested': 0}}");
    rf_rig_call(rig, "{'op': 'define', 'goal': {'name': 'bug', 'classes': ['tangled']}}");
    rf_rig_expect(rig, "{'op': 'report'}", "{'rows': 3}");
    rf_rig_call(rig, "{'op': 'remove', 'as': 'reference', 'ids': ['m0']}");
    rf_rig_expect(rig, "{'op': 'rows', 'as': 'reference', 'examples': true}",
                  "{'ids': ['r', 's']}");
    rf_rig_expect(rig, STATUS, "{'rows': 1, 'reference': 2}");
}

Test(feeding, replaces_the_default_classes_only_while_nothing_is_labelled) {
    const char *goal =
        "{'op': 'define', 'goal': {'name': 'g', 'classes': ['N', 'Y'], 'target': 'Y'}}";
    g_autoptr(rf_rig) fresh = two_extractors();
    rf_rig_expect(fresh, goal, "{'goal': {'classes': ['N', 'Y']}, 'goal_given': true}");
    rf_rig_call(fresh, "%s", goal);
    cr_assert_not(fresh->wrote);
    g_autoptr(rf_rig) used = two_extractors();
    rf_rig_call(used, PUT("a", 1, "'ids': ['m'], 'columns': {'x': [1]}, 'labels': ['bad']"));
    rf_rig_refuses(used, goal, "conflict", "the target is \"bad\"");
}

Test(feeding, refuses_bad_requests_whole_and_names_the_place) {
    static const char *const CASES[][3] = {
        {PUT("f", 1, "'columns': {'y': [1]}"), "unknown", "\"y\"; the columns are x, lang"},
        {PUT("f", 1, "'columns': {'x': [1, '12x']}"), "invalid", "x[1]: expected a number"},
        {PUT("f", 1, "'columns': {'x': [1, [2]]}"), "invalid", "x[1]"},
        {PUT("f", 1, "'columns': {'x': [1], 'lang': ['c', 'go']}"), "invalid", "\"lang\" has 2"},
        {PUT("f", 1, "'columns': {'x': [1]}, 'ids': [1]"), "invalid", "ids[0]"},
        {PUT("f", 1, "'columns': {'x': [1, 2]}, 'ids': ['m', 'm']"), "invalid", "twice"},
        {PUT("f", 1, "'columns': {'lang': ['c']}, 'labels': ['bda']"), "unknown", "good, bad"},
        {PUT("f", 1, "'columns': {'x': [1]}, 'labels': ['bad'], 'weights': [-1]"), "invalid",
         "weights[0]"},
        {PUT("f", 1, "'columns': {'x': [1]}, 'as': 'truth'"), "invalid", "truth"},
        {PUT("f", 1, "'colums': {}"), "unknown", "colums"},
        {PUT("f", 0, "'columns': {}"), "invalid", "seq"},
        {PUT("f", -1, "'columns': {}"), "invalid", "seq"},
        {"{'op': 'put', 'seq': 1}", "invalid", "\"feed\""},
        {"{'op': 'define', 'columns': [{'name': 'n', 'type': 'numeric'}, {'name': 'x', 'type': "
         "'discrete'}]}",
         "conflict", "columns[1]"},
        {"{'op': 'define', 'goal': {'name': 'g', 'classes': ['one'], 'target': 'one'}}", "invalid",
         "two or more"},
        {"{'op': 'define', 'size': 'lang'}", "invalid", "lang"},
        {"{'op': 'configure', 'era': 0}", "invalid", "era"},
        {"{'op': 'configure', 'era': 5, 'learners': ['svm']}", "unknown", "svm"},
        {"{'op': 'configure', 'strategy': 'best'}", "unknown", "best"},
        {"{'op': 'remove', 'ids': ['nobody']}", "unknown", "nobody"},
        {"{'op': 'dance'}", "unknown", "dance"},
        {"{'po': 'put'}", "malformed", "op"},
    };
    g_autoptr(rf_rig) rig = two_extractors();
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        rf_rig_refuses(rig, CASES[i][0], CASES[i][1], CASES[i][2]);
    rf_rig_expect(rig, "{'op': 'schema'}", "{'columns': [{}, {}], 'settings': {'era': 1}}");
}

Test(feeding, refuses_frames_that_are_no_map_without_reserving_what_they_declare) {
    static const rf_text FRAMES[] = {
        {"", 0},
        {"\xc1", 1},
        {"\x93\x01\x02\x03", 4},
        {"\xdd\x7f\xff\xff\xff", 5},
        {"\x81\xa2op\xdf\xff\xff\xff\xff", 9},
        {"\x81\xa2op\xa6status\x00", 12},
        {"\x81\xa2op\xa6stat", 9},
        {"\x82\xa2op\xa6status\xa2op\xa5"
         "flush",
         20},
    };
    g_autoptr(rf_rig) rig = rf_rig_new();
    for (size_t i = 0; i < G_N_ELEMENTS(FRAMES); i++)
        cr_assert_str_eq(
            rf_string_at(rf_rig_send_frame(rig, FRAMES[i].bytes, FRAMES[i].length), "error"),
            "malformed", "frame %zu", i);
}

Test(feeding, does_not_wait_for_an_extractor_of_reference_rows_alone) {
    g_autoptr(rf_rig) rig = two_extractors();
    rf_rig_call(rig, PUT("b", 1, "'as': 'reference', 'columns': {'lang': ['c']}"));
    rf_rig_call(rig, PUT("a", 1, "'ids': ['m'], 'columns': {'x': [1]}"));
    rf_rig_expect(rig, STATUS, "{'pool': 1, 'incomplete': 0}");
}
