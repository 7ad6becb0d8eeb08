"""riffle forecast and riffle outcome."""

import pytest
from support.repositories import DAY, START, Repository, function

IDS = ["a.c", "b.c:f(int, int)", "c d.c", "é.c"]
TABLE = "file,loc\n" + "".join(f'"{id}",{10 * n}\n' for n, id in enumerate(IDS, 1))


@pytest.fixture
def forecast(riffle):
    riffle.run("feed", riffle.write("modules.csv", TABLE))
    assert "4 modules" in riffle.run("forecast", "v1").stdout


def outcome(riffle, content, *options):
    reply = riffle.json("outcome", "v1", riffle.write("bugs", content), *options)
    return reply["defective"], reply["defects"], reply["size_auc"]


@pytest.mark.parametrize(
    "content",
    [
        "b.c:f(int, int)\né.c\né.c\n",
        "\ufeffFile\r\n\r\n  b.c:f(int, int) \r\né.c\r\né.c".encode(),
        'id;;\n"b.c:f(int, int)";;\n;;\né.c;;\né.c;;\n',
        'file,bugs\na.c,0\n"b.c:f(int, int)",1\né.c,2\n',
        'file,bugs\né.c,0\n"b.c:f(int, int)",1\né.c,1\né.c,1\n',
        "Bugs of v1\n\nfile\tloc\tbug\nb.c:f(int, int)\t7\t1\nc d.c\t8\t0\né.c\t9\t2\n",
        '{"file": "b.c:f(int, int)", "bugs": 1}\n{"file": "é.c", "bugs": 2}\n',
    ],
)
def test_lists_and_tables_give_the_same_outcome(riffle, forecast, content):
    assert outcome(riffle, content) == (2, 3, 0.75)


def test_a_pipe_may_hold_a_list_or_a_table(riffle, forecast):
    assert riffle.json("outcome", "v1", "-", input="a.c\n")["defects"] == 1
    reply = riffle.json("outcome", "v1", "-", input="file,bug\na.c,no\né.c,yes\n")
    assert (reply["corrected"], reply["size_auc"]) == (True, 1)


def test_an_unknown_id_is_refused_unless_it_is_to_be_skipped(riffle, forecast):
    for content in ("a.c\nnew.c\n", "file,bug\na.c,1\nnew.c,0\n"):
        refused = riffle.run("outcome", "v1", riffle.write("bugs", content), status=1)
        assert 'no module "new.c"' in refused.stderr
    assert not riffle.json("forecast")["forecasts"][0]["resolved"]
    assert outcome(riffle, "a.c\nnew.c\n", "--skip-unknown")[0] == 1


def test_a_table_without_a_goal_is_not_taken_for_a_list_of_defects(riffle, forecast):
    assert "--goal" in riffle.run("outcome", "v1", "modules.csv", status=1).stderr
    assert outcome(riffle, "file,ticket\na.c,17\né.c,23\n", "--goal", "none")[0] == 2


def test_a_table_of_tickets_may_name_a_module_twice(riffle, forecast):
    tickets = "ticket,file\n17,a.c\n23,é.c\n24,é.c\n"
    assert outcome(riffle, tickets, "--goal", "none", "--skip-unknown")[:2] == (2, 3)


def test_a_column_of_counts_needs_no_zero(riffle, forecast):
    assert outcome(riffle, "file;Count\na.c;1\né.c;3\n", "--goal", "count")[:2] == (2, 4)


def test_the_ids_are_the_column_that_names_modules(riffle, forecast):
    tickets = "Key,Summary,Component\nX-1,Crash,a.c\nX-2,Leak,é.c\n"
    assert outcome(riffle, tickets, "--goal", "none")[:2] == (2, 2)


def test_rows_that_were_fed_under_one_id_keep_their_numbers(riffle):
    table = "file,loc,bugs\na.c,10,0\na.c,30,1\nb.c,20,0\n"
    riffle.run("feed", riffle.write("twins.csv", table), "--id", "file", "--unlabelled")
    riffle.run("forecast", "v1")
    assert outcome(riffle, table, "--id", "file") == (1, 1, 1)


def test_an_empty_file_means_none_but_wipes_out_no_outcome(riffle, forecast):
    assert outcome(riffle, "")[0] == 0
    outcome(riffle, "a.c\n")
    assert "--withdraw" in riffle.run("outcome", "v1", "-", input="", status=1).stderr
    riffle.run("outcome", "v1", "--withdraw")
    assert outcome(riffle, "\n")[0] == 0


def test_a_name_in_use_is_replaced_only_on_request(riffle, forecast):
    assert "It stands" in riffle.run("forecast", "v1").stdout
    riffle.run("remove", "a.c")
    assert "already a forecast" in riffle.run("forecast", "v1", status=1).stderr
    assert riffle.json("forecast", "v1", "--replace")["rows"] == 3
    assert "awaits its outcome" in riffle.run("report").stdout
    riffle.run("forecast", "v1", "--withdraw")
    assert "no forecast" in riffle.run("forecast", "v1", "--withdraw", status=1).stderr


def test_one_real_outcome_proves_a_project(riffle, data):
    riffle.run("feed", data / "ant-1.7.csv", "--unlabelled")
    riffle.run("forecast", "1.7")
    reply = riffle.json("outcome", "1.7", data / "ant-1.7.csv")
    assert (reply["defective"], reply["defects"], reply["mode"]) == (166, 338, "management")
    assert riffle.json("status")["labelled"] == 0


def test_next_and_show_speak_of_budgets_and_files(riffle):
    rows = "id,path,loc\na.c:f,a.c,30\na.c:g,a.c,50\nb.c:f,b.c,5\n"
    riffle.run("feed", riffle.write("functions.csv", rows), "--id", "id")
    assert "These are 35 lines, or 41% of the code" in riffle.run("next", "--budget", 40).stderr
    assert "start with g" in riffle.run("next", "--per", "file").stdout
    assert riffle.run("show", "a.c").stdout.startswith("a.c: 2 modules, 80 lines")


def test_a_tables_classes_must_be_the_projects_or_mean_the_same(riffle, forecast):
    assert outcome(riffle, "file,defective\né.c,Y\na.c,N\n") == (1, 1, 1)
    strange = riffle.write("bugs", "file,defective\né.c,bad\na.c,good\nc d.c,maybe\n")
    blank = riffle.write("blank", "file,bug\né.c,\na.c,\n")
    assert "empty in every row" in riffle.run("outcome", "v1", blank, status=1).stderr
    assert "maybe" in riffle.run("outcome", "v1", strange, status=1).stderr


def test_a_scanned_project_forecasts_on_its_commits_date_and_takes_functions(riffle):
    repository = Repository(riffle.folder / "code")
    repository.commit("Start", {f"{name}.c": "int n;\n" + function(name) for name in "ab"})
    repository.save()
    riffle.run("scan", "code")
    assert riffle.json("forecast", "v1")["time"] == 1000 * (START + DAY)
    assert "names files" in riffle.run("outcome", "v1", "-", input="a.c\nb.c\n", status=1).stderr
    assert outcome(riffle, "a.c:a\nb.c\n")[0] == 2
