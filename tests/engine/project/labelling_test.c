#include "tests/support/rig.h"

TestSuite(labelling, .timeout = 120);

#define ASK(who, n) "{'op': 'ask', 'labeler': '" who "', 'n': " #n "}"
#define LABEL(who, id, class) \
    "{'op': 'label', 'labeler': '" who "', 'ids': ['" id "'], 'labels': ['" class "']}"
#define UNDO(who) "{'op': 'undo', 'labeler': '" who "'}"
#define CHANGE_M0 "{'op': 'put', 'feed': 'f', 'seq': 1, 'ids': ['m0'], 'columns': {'x': [9]}}"
#define STATUS "{'op': 'status'}"

static const char *query_id(const json_t *reply, size_t index) {
    return rf_string_at(json_array_get(json_object_get(reply, "queries"), index), "id");
}

/* Labels modules from `first` up to `end`: the larger half of a pool of `size` is bad. */
static void label_by_size(rf_rig *rig, int first, int end, int size) {
    for (int i = first; i < end; i++) {
        int module = i * 37 % size;
        rf_rig_call(rig, LABEL("first", "m%d", "%s"), module, module >= size / 2 ? "bad" : "good");
    }
}

Test(labelling, a1_a3_gives_two_labelers_different_modules_before_any_label) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(12);
    g_autoptr(json_t) seen = json_object();
    const char *const asks[] = {ASK("first", 5), ASK("second", 5), ASK("first", 5)};
    for (size_t i = 0; i < G_N_ELEMENTS(asks); i++) {
        const json_t *reply = rf_rig_call(rig, "%s", asks[i]);
        for (size_t q = 0; q < 5; q++)
            json_object_set_new(seen, query_id(reply, q), json_true());
    }
    cr_assert_not(rig->wrote);
    cr_assert_eq(json_object_size(seen), 10);
}

Test(labelling, a2_tells_all_leased_from_none_left) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(3);
    rf_rig_call(rig, "{'op': 'configure', 'lease_seconds': 0.5}");
    rf_rig_call(rig, ASK("first", 3));
    rig->now_ms += 499;
    rf_rig_expect(rig, ASK("second", 3), "{'queries': [], 'pool': 3, 'leased': 3}");
    rig->now_ms += 1;
    rf_rig_expect(rig, ASK("second", 3), "{'queries': [{}, {}, {}], 'leased': 3}");
    label_by_size(rig, 0, 3, 3);
    rf_rig_expect(rig, ASK("second", 3), "{'queries': [], 'pool': 0, 'leased': 0}");
}

Test(labelling, a4_offers_a_skipped_module_to_others_alone) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(1);
    rf_rig_call(rig, ASK("first", 1));
    rf_rig_call(rig, "{'op': 'skip', 'labeler': 'first', 'ids': ['m0']}");
    rf_rig_expect(rig, ASK("first", 1), "{'queries': [], 'pool': 1, 'leased': 0}");
    rf_rig_expect(rig, ASK("second", 1), "{'queries': [{'id': 'm0'}]}");
    rf_rig_expect(rig, "{'op': 'release', 'labeler': 'second'}", "{'released': 1}");
    rf_rig_expect(rig, UNDO("first"), "{'undone': [{'id': 'm0', 'label': null}]}");
    rf_rig_expect(rig, ASK("first", 1), "{'queries': [{'id': 'm0'}]}");
}

Test(labelling, a5_counts_a_repeated_and_corrected_label_once) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(2);
    rf_rig_expect(rig, LABEL("first", "m1", "good"), "{'labelled': 1}");
    rf_rig_call(rig, LABEL("first", "m1", "good"));
    cr_assert_not(rig->wrote);
    rf_rig_expect(rig, LABEL("first", "m1", "bad"), "{'labelled': 0, 'corrected': 1}");
    rf_rig_expect(rig, STATUS, "{'labelled': 1, 'classes': {'good': 0, 'bad': 1}, 'eras': 1}");
    rf_rig_expect(rig, "{'op': 'predict', 'ids': ['m0'], 'learner': 'zeror'}",
                  "{'classes': ['bad']}");
    rf_rig_expect(rig, "{'op': 'labels'}",
                  "{'labels': [{'label': 'bad', 'labeler': 'first', 'time': 1000000, 'state': "
                  "'holds'}, {'label': 'good', 'state': 'overridden'}]}");
}

Test(labelling, a6_scores_a_late_label_once_in_the_era_that_it_joins) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(1);
    rf_rig_call(rig, ASK("first", 1));
    for (int seq = 1; seq <= 1000; seq++)
        rf_rig_call(
            rig,
            "{'op': 'put', 'feed': 'f', 'seq': %d, 'columns': {'x': [%d]}, 'labels': ['good']}",
            seq, seq);
    rig->now_ms += 86400000;
    rf_rig_call(rig, LABEL("first", "m0", "bad"));
    rf_rig_expect(
        rig, "{'op': 'report'}",
        "{'rows': 1001, 'eras': 1001, 'tested': 1000, 'fair': {'tested': 999},"
        " 'learners': {'zeror': {'classes': {'bad': {'a': 999, 'b': 1, 'c': 0, 'd': 0}}}}}");
}

Test(labelling, a8_refuses_an_unknown_id_or_class_and_applies_nothing) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(2);
    rf_rig_refuses(rig, LABEL("first", "m9", "bad"), "unknown", "\"m9\"");
    rf_rig_refuses(
        rig, "{'op': 'label', 'labeler': 'first', 'ids': ['m0', 'm1'], 'labels': ['bad', 'bda']}",
        "unknown", "labels[1]: there is no class \"bda\"; the classes are good, bad");
    rf_rig_expect(rig, "{'op': 'schema'}", "{'goal': {'classes': ['good', 'bad']}}");
}

Test(labelling, gives_an_answer_to_the_version_that_was_shown) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(1);
    rf_rig_call(rig, ASK("first", 1));
    rf_rig_call(rig, CHANGE_M0);
    rf_rig_expect(rig, LABEL("first", "m0", "bad"), "{'labelled': 1, 'outdated': ['m0']}");
    rf_rig_call(rig, LABEL("first", "m0", "bad"));
    cr_assert_not(rig->wrote);
    rf_rig_expect(rig, ASK("first", 1), "{'queries': [{'id': 'm0', 'version': 2}]}");
    rf_rig_call(rig, LABEL("first", "m0", "good"));
    rf_rig_expect(rig, "{'op': 'module', 'id': 'm0'}",
                  "{'versions': [{'label': 'bad', 'size': 1}, {'label': 'good', 'size': 9}]}");
}

Test(labelling, puts_a_persons_label_above_a_fed_one_until_it_is_undone) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(1);
    rf_rig_call(rig, LABEL("first", "m0", "bad"));
    rf_rig_expect(rig, "{'op': 'put', 'feed': 'f', 'seq': 1, 'ids': ['m0'], 'labels': ['good']}",
                  "{'overruled': 1}");
    rf_rig_expect(rig, STATUS, "{'classes': {'good': 0, 'bad': 1}}");
    rf_rig_refuses(rig, "{'op': 'undo', 'labeler': 'second', 'ids': ['m0']}", "conflict", "first");
    rf_rig_call(rig, UNDO("first"));
    rf_rig_expect(rig, STATUS, "{'classes': {'good': 1, 'bad': 0}}");
}

static json_t *all_that_was_learned(rf_rig *rig) {
    json_t *report = json_incref(rf_rig_call(rig, "{'op': 'report'}"));
    json_t *evidence = json_incref(json_object_get(rf_rig_call(rig, STATUS), "evidence"));
    return json_pack("[ooO]", report, evidence, rf_rig_call(rig, "{'op': 'next', 'n': 20}"));
}

Test(labelling, leaves_no_trace_of_a_corrected_label_however_old) {
    g_autoptr(rf_rig) right = rf_rig_with_pool(1000);
    label_by_size(right, 0, 900, 1000);
    g_autoptr(json_t) expected = all_that_was_learned(right);
    const int slips[] = {0, 300, 899};
    for (size_t i = 0; i < G_N_ELEMENTS(slips); i++) {
        g_autoptr(rf_rig) rig = rf_rig_with_pool(1000);
        int module = slips[i] * 37 % 1000;
        label_by_size(rig, 0, slips[i], 1000);
        rf_rig_call(rig, LABEL("first", "m%d", "%s"), module, module >= 500 ? "good" : "bad");
        label_by_size(rig, slips[i] + 1, 900, 1000);
        rf_rig_snapshot(rig);
        label_by_size(rig, slips[i], slips[i] + 1, 1000);
        rf_rig_restart(rig);
        g_autoptr(json_t) actual = all_that_was_learned(rig);
        rf_assert_holds(actual, expected);
    }
}

Test(labelling, takes_back_a_switch_of_mode_with_the_labels_that_made_it) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(200);
    int labels = 0;
    while (labels < 100 &&
           g_str_equal(rf_string_at(rf_rig_call(rig, STATUS), "mode"), "commissioning"))
        label_by_size(rig, labels, labels + 1, 200), labels++;
    rf_rig_expect(rig, STATUS, "{'mode': 'management'}");
    long long last = rf_integer_at(rig->reply, "last_event");
    rf_rig_expect(rig, UNDO("first"), "{'mode': 'commissioning'}");
    g_autoptr(json_t) expected =
        rf_parse("{'events': [{'topic': 'mode', 'mode': 'management'}, {'topic': 'label', 'action':"
                 " 'undo'}, {'topic': 'mode', 'mode': 'commissioning', 'number': %lld}]}",
                 last + 2);
    rf_assert_holds(rf_rig_call(rig, "{'op': 'events', 'after': %lld}", last - 1), expected);
    cr_assert_eq(rf_integer_at(rf_rig_call(rig, STATUS), "eras"), labels);
}

Test(labelling, counts_audits_alone_as_fair) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(50);
    g_autoptr(json_t) asked = json_incref(rf_rig_call(rig, ASK("first", 10)));
    g_autoptr(json_t) expected = rf_parse("{'queries': [{'audit': false}, {}, {}, {}, {'audit': "
                                          "true}, {}, {}, {}, {}, {'audit': true}]}");
    rf_assert_holds(asked, expected);
    for (size_t q = 0; q < 10; q++)
        rf_rig_call(rig, LABEL("first", "%s", "good"), query_id(asked, q));
    rf_rig_expect(rig, "{'op': 'report'}", "{'tested': 9, 'fair': {'tested': 2}}");
}

Test(labelling, predicts_the_only_class_that_many_labels_have_shown) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(100);
    for (int module = 0; module < 80; module++)
        rf_rig_call(rig, LABEL("first", "m%d", "good"), module);
    rf_rig_expect(rig, "{'op': 'predict', 'ids': ['m0', 'm79', 'm99']}",
                  "{'classes': ['good', 'good', 'good']}");
}
