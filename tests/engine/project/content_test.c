#include "tests/support/rig.h"

TestSuite(content, .timeout = 120);

#define TABLE "{'op': 'rows', 'cells': true}"

static int seq;

/* Modules are written as "a=p b=q": ids with their digests. Every measure ticks. */
static json_t *put_of(const char *modules) {
    json_t *request = rf_parse(
        "{'op': 'put', 'feed': 'f', 'seq': %d, 'ids': [], 'digests': [], 'columns': {'x': []}}",
        ++seq);
    g_auto(GStrv) words = g_strsplit_set(modules, " =", -1);
    for (char **word = words; *word; word += 2) {
        json_array_append_new(json_object_get(request, "ids"), json_string(word[0]));
        json_array_append_new(json_object_get(request, "digests"), json_string(word[1]));
        json_array_append_new(json_object_get(json_object_get(request, "columns"), "x"),
                              json_integer(seq));
    }
    return request;
}

static json_t *put(rf_rig *rig, const char *modules, const char *fields) {
    g_autoptr(json_t) request = put_of(modules);
    json_object_update_new(request, rf_parse("{%s}", fields));
    json_t *reply = rf_rig_send(rig, request);
    cr_assert(rf_reply_check(reply, NULL), "%s", rf_string_at(reply, "message"));
    return reply;
}

static json_t *scan(rf_rig *rig, const char *modules) {
    g_autofree char *name = g_strdup_printf("'replacement': 'r%d'", seq);
    put(rig, modules, name);
    return rf_rig_call(rig, "{'op': 'replace', %s, 'force': true}", name);
}

static rf_rig *with_finding_on_a(const char *modules) {
    rf_rig *rig = rf_rig_with_pool(0);
    scan(rig, modules);
    rf_rig_call(
        rig,
        "{'op': 'label', 'labeler': 'first', 'ids': ['%c'], 'labels': ['bad'], 'notes': ['leaks']}",
        'a');
    return rig;
}

Test(content, keeps_its_label_while_its_measures_tick) {
    g_autoptr(rf_rig) rig = with_finding_on_a("a=p b=q");
    cr_assert_eq(rf_integer_at(scan(rig, "a=p b=q"), "outdated"), 0);
    rf_rig_expect(rig, TABLE,
                  "{'labels': ['bad', null], 'versions': [1, 1], 'columns': {'x': [2, 2]}}");
}

Test(content, gets_its_label_back_even_after_a_compaction) {
    g_autoptr(rf_rig) rig = with_finding_on_a("a=p b=q");
    cr_assert_eq(rf_integer_at(scan(rig, "a=r b=q"), "outdated"), 1);
    rf_rig_expect(rig, TABLE, "{'labels': [null, null], 'last_labels': ['bad', null]}");
    rf_rig_expect(rig, "{'op': 'module', 'id': 'a'}",
                  "{'label': null, 'last_label': {'version': 1, 'note': 'leaks'}}");
    rf_rig_compact(rig);
    cr_assert_eq(rf_integer_at(scan(rig, "a=p b=q"), "carried"), 1);
    rf_rig_expect(rig, TABLE,
                  "{'labels': ['bad', null], 'notes': ['leaks', null], 'versions': [3, 1]}");
    rf_rig_expect(rig, "{'op': 'report'}", "{'rows': 1}");
}

Test(content, takes_its_label_along_when_renamed_and_back) {
    g_autoptr(rf_rig) rig = with_finding_on_a("a=p b=q");
    scan(rig, "c=p b=q");
    rf_rig_expect(rig, TABLE, "{'ids': ['b', 'c'], 'labels': [null, 'bad']}");
    scan(rig, "a=p b=q");
    rf_rig_expect(rig, TABLE, "{'ids': ['a', 'b'], 'labels': ['bad', null]}");
    scan(rig, "c=p b=q");
    rf_rig_expect(rig, "{'op': 'undo', 'labeler': 'first'}", "{'undone': [{'id': 'c'}]}");
    rf_rig_expect(rig, "{'op': 'report'}", "{'rows': 0}");
}

Test(content, follows_a_rename_that_is_a_put_and_a_remove_in_either_order) {
    for (int puts_first = 0; puts_first < 2; puts_first++) {
        seq = 0;
        g_autoptr(rf_rig) rig = with_finding_on_a("a=p b=p");
        if (puts_first)
            put(rig, "c=p", "");
        rf_rig_call(rig, "{'op': 'remove', 'ids': ['a']}");
        if (!puts_first)
            put(rig, "c=p", "");
        rf_rig_expect(rig, TABLE, "{'ids': ['b', 'c'], 'labels': [null, 'bad']}");
    }
}

Test(content, never_gives_its_label_to_an_equal_module_beside_it) {
    g_autoptr(rf_rig) rig = with_finding_on_a("a=p b=p");
    scan(rig, "a=p b=p c=p");
    rf_rig_expect(rig, TABLE, "{'labels': ['bad', null, null]}");
    scan(rig, "b=p c=p");
    put(rig, "b=p c=p", "");
    rf_rig_expect(rig, TABLE, "{'labels': [null, null]}");
}

Test(content, tells_equal_modules_apart_by_their_ids_when_they_move_together) {
    g_autoptr(rf_rig) rig = with_finding_on_a("b=p a=p");
    scan(rig, "new/b=p new/a=p");
    rf_rig_expect(rig, TABLE, "{'ids': ['new/b', 'new/a'], 'labels': [null, 'bad']}");
}

Test(content, keeps_its_label_when_an_extractor_without_digests_reports_changes) {
    g_autoptr(rf_rig) rig = with_finding_on_a("a=p");
    rf_rig_call(
        rig,
        "{'op': 'define', 'columns': [{'name': 'y', 'type': 'numeric', 'extractor': 'other'}]}");
    for (int night = 1; night <= 2; night++)
        rf_rig_call(
            rig, "{'op': 'put', 'feed': 'other', 'seq': %d, 'ids': ['a'], 'columns': {'y': [%d]}}",
            night, night);
    rf_rig_expect(rig, TABLE, "{'labels': ['bad'], 'columns': {'y': [2]}}");
}

Test(content, takes_a_teammates_labels_and_nothing_else) {
    g_autoptr(rf_rig) rig = with_finding_on_a("a=p b=q c=r d=s");
    const json_t *reply =
        put(rig, "a=p moved=q c=later d=s",
            "'only_labels': true, 'labels': ['good', 'bad', 'bad', null],"
            " 'labelers': ['mate', 'mate', 'mate', null], 'notes': [null, 'races', 'hangs', null]");
    g_autoptr(json_t) counts =
        rf_parse("{'added': 0, 'labelled': 1, 'overruled': 1, 'waiting': 1}");
    rf_assert_holds(reply, counts);
    rf_rig_expect(rig, TABLE,
                  "{'ids': ['a', 'b', 'c', 'd'], 'labels': ['bad', 'bad', null, null], 'notes': "
                  "['leaks', 'races', null, null], 'columns': {'x': [1, 1, 1, 1]}}");
    rf_rig_compact(rig);
    scan(rig, "a=p b=q c=later d=s");
    rf_rig_expect(rig, TABLE,
                  "{'labelers': ['first', 'mate', 'mate', null], 'notes': ['leaks', 'races', "
                  "'hangs', null]}");
}

Test(content, has_a_digest_in_replies_that_a_put_takes_back) {
    g_autoptr(rf_rig) rig = with_finding_on_a("a=p");
    g_autofree char *again = g_strconcat(
        "a=", rf_string_at(rf_rig_call(rig, "{'op': 'module', 'id': 'a'}"), "digest"), NULL);
    put(rig, again, "");
    rf_rig_expect(rig, TABLE, "{'versions': [1]}");
}

Test(content, has_a_note_that_the_same_label_changes) {
    g_autoptr(rf_rig) rig = with_finding_on_a("a=p");
    const char *const notes[][2] = {{"null", "'leaks'"}, {"'races'", "'races'"}, {"''", "null"}};
    for (size_t i = 0; i < G_N_ELEMENTS(notes); i++) {
        rf_rig_call(
            rig,
            "{'op': 'label', 'labeler': 'first', 'ids': ['a'], 'labels': ['bad'], 'notes': [%s]}",
            notes[i][0]);
        g_autofree char *expected = g_strdup_printf("{'labels': [{'note': %s}]}", notes[i][1]);
        rf_rig_expect(rig, "{'op': 'labels'}", expected);
    }
}

Test(content, is_replaced_whole_by_one_of_two_inputs_sent_at_once) {
    g_autoptr(rf_rig) rig = with_finding_on_a("a=p");
    put(rig, "a=p b=1", "'replacement': 'one'");
    put(rig, "a=p x=1", "'replacement': 'other'");
    put(rig, "c=2", "'replacement': 'one'");
    rf_rig_compact(rig);
    rf_rig_restart(rig);
    rf_rig_expect(rig, TABLE, "{'ids': ['a']}");
    rf_rig_expect(rig, "{'op': 'replace', 'replacement': 'other'}", "{'added': 1, 'removed': 0}");
    rf_rig_refuses(rig, "{'op': 'replace', 'replacement': 'one', 'rows': 4}", "conflict",
                   "holds 3");
    rf_rig_expect(rig, "{'op': 'replace', 'replacement': 'one'}", "{'added': 2, 'removed': 1}");
    rf_rig_expect(rig, "{'op': 'replace', 'replacement': 'other'}",
                  "{'added': 1, 'duplicate': true}");
    rf_rig_expect(rig, TABLE, "{'ids': ['a', 'b', 'c']}");
}

Test(content, is_not_replaced_by_under_half_of_it_or_by_a_sender_that_fell_silent) {
    g_autoptr(rf_rig) rig = with_finding_on_a("a=p b=q c=r");
    put(rig, "a=s", "'replacement': 'short'");
    rf_rig_refuses(rig, "{'op': 'replace', 'replacement': 'short'}", "conflict", "2 of 3");
    rig->now_ms += 3600 * 1000;
    rf_rig_refuses(rig, "{'op': 'replace', 'replacement': 'short', 'force': true}", "unknown",
                   "hour");
    rf_rig_expect(rig, TABLE, "{'labels': ['bad', null, null]}");
}
