#include "tests/support/rig.h"

TestSuite(browsing, .timeout = 120);

static rf_rig *with_rows(const char *rows) {
    rf_rig *rig = rf_rig_with_pool(0);
    rf_rig_call(rig, "{'op': 'put', 'feed': 'f', 'seq': 1, %s}", rows);
    return rig;
}

Test(browsing, sums_folders_from_the_deepest_that_holds_them_all) {
    g_autoptr(rf_rig) rig = with_rows("'ids': ['src/net/a.c', 'src/net/B.c', 'src/network.c', "
                                      "'src/io/x/y.c'], 'columns': {'x': [10, 20, 50, 5]}");
    rf_rig_expect(rig, "{'op': 'folders', 'n': 2}",
                  "{'under': 'src/', 'omitted': 1, 'entries': [{'name': 'network.c', 'id': "
                  "'src/network.c', 'size': 50}, {'name': 'net', 'under': 'src/net/', 'id': null, "
                  "'modules': 2, 'size': 30}]}");
    rf_rig_expect(rig, "{'op': 'folders', 'under': 'src/io/'}", "{'under': 'src/io/x/'}");
    rf_rig_expect(rig, "{'op': 'next', 'under': 'src/net'}", "{'matched': 2}");
    rf_rig_expect(rig, "{'op': 'next', 'search': 'b.C'}", "{'modules': [{'id': 'src/net/B.c'}]}");
}

Test(browsing, takes_packages_and_files_of_functions_as_folders) {
    g_autoptr(rf_rig) java = with_rows("'ids': ['org.a.X', 'org.b.Y'], 'columns': {'x': [2, 1]}");
    rf_rig_expect(java, "{'op': 'folders'}", "{'entries': [{'under': 'org.a.'}, {'name': 'b'}]}");
    g_autoptr(rf_rig) c =
        with_rows("'ids': ['a.c:f', 'a.c:g', 'b.c:f'], 'columns': {'x': [1, 2, 1]},"
                  " 'paths': ['a.c', 'a.c', 'b.c'], 'lines': [1, 9, 1]");
    rf_rig_expect(c, "{'op': 'folders'}", "{'entries': [{'under': 'a.c/', 'modules': 2}, {}]}");
    rf_rig_expect(c, "{'op': 'next', 'n': 1}", "{'modules': [{'path': 'a.c', 'line': 9}]}");
}

Test(browsing, pages_through_the_rows_of_one_role) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(3);
    rf_rig_call(rig, "{'op': 'put', 'feed': 'f', 'seq': 1, 'as': 'test', 'ids': ['m1']}");
    rf_rig_expect(rig, "{'op': 'rows', 'as': 'bulk', 'n': 1}", "{'ids': ['m0'], 'after': 1}");
    rf_rig_expect(rig, "{'op': 'rows', 'as': 'bulk', 'after': 1}",
                  "{'ids': ['m2'], 'after': null}");
}

Test(browsing, l4_l7_predicts_nil_before_any_label_and_past_a_new_value) {
    g_autoptr(rf_rig) rig = rf_rig_with_pool(0);
    const char *predict =
        "{'op': 'predict', 'learner': 'nb', 'columns': {'x': [9], 'lang': ['go']}}";
    rf_rig_call(rig, "{'op': 'define', 'columns': [{'name': 'lang', 'type': 'discrete'}]}");
    rf_rig_expect(rig, predict, "{'classes': [null], 'risk': [null]}");
    rf_rig_call(rig, "{'op': 'put', 'feed': 'f', 'seq': 1, 'columns': {'x': [1, 2, 8, 9], 'lang': "
                     "['c', 'py', 'c', 'py']}, 'labels': ['good', 'good', 'bad', 'bad']}");
    rf_rig_expect(rig, predict, "{'classes': ['bad']}");
    cr_assert_not(rig->wrote);
}

Test(browsing, places_test_rows_among_each_class_of_reference_rows) {
    g_autoptr(rf_rig) rig = with_rows(
        "'as': 'reference', 'ids': ['a', 'b', 'c', 'd', 'e', 'f'], 'columns': {'x': [1, 2,"
        " 3, 4, 30, 40]}, 'labels': ['easy', 'easy', 'easy', 'easy', 'hard', 'hard']");
    rf_rig_call(rig, "{'op': 'put', 'feed': 'f', 'seq': 2, 'as': 'test', 'ids': ['small', 'huge'],"
                     " 'columns': {'x': [3, 99]}}");
    rf_rig_call(rig,
                "{'op': 'put', 'feed': 'f', 'seq': 3, 'ids': ['bulk'], 'columns': {'x': [0]}}");
    /* Among 1, 2, 3, 4, the value 3 is above two and ties with one: 2.5 of 4. */
    rf_rig_expect(rig, "{'op': 'compare'}",
                  "{'test': 2, 'reference': 6, 'classes': {'easy': 4, 'hard': 2},"
                  " 'measures': [{'outside': 1, 'percentiles': {'easy': 100, 'hard': 100}}],"
                  " 'modules': [{'id': 'huge', 'outside': ['x'], 'nearest': [{'id': 'f', 'class': "
                  "'hard'}, {'id': 'e'}, {'id': 'd'}]}, {'id': 'small', 'outside': [], "
                  "'percentiles': {'x': {'easy': 62.5, 'hard': 0}}, 'nearest': [{'id': 'c', "
                  "'distance': 0}, {'id': 'd'}, {'id': 'b'}]}]}");
    rf_rig_expect(rig, "{'op': 'compare', 'ids': ['bulk']}", "{'modules': [{'outside': ['x']}]}");
}

Test(browsing, gives_percentiles_among_local_modules_however_few) {
    g_autoptr(rf_rig) rig = with_rows("'as': 'reference', 'columns': {'x': [1, 2, 3, 4, 5, 6]}");
    rf_rig_call(
        rig, "{'op': 'put', 'feed': 'f', 'seq': 2, 'ids': ['a', 'b'], 'columns': {'x': [70, 80]}}");
    rf_rig_expect(rig, "{'op': 'module', 'id': 'b'}", "{'measures': [{'percentile': 50}]}");
}
