"""The commands of the labelling loop, with a server and without."""

import json
import re
import subprocess
import sys

import pytest
from support.program import PROGRAM, ROOT

MODULES = "id,loc,cc\n" + "".join(f"src/m{i}.c,{10 * i},{i % 7}\n" for i in range(1, 31))


@pytest.fixture(params=["alone", "served"])
def project(request, riffle, serve):
    if request.param == "served":
        serve()
    riffle.run("feed", riffle.write("modules.csv", MODULES))
    return riffle


def commands(riffle):
    return re.findall(r"^  (\w+) ", riffle.run("--help").stdout, re.MULTILINE)


def test_every_command_has_help_and_json_and_refuses_an_unknown_option(riffle):
    assert {"serve", "feed", "replay", "scan", "experiment"} <= set(commands(riffle))
    for command in commands(riffle):
        assert "--json" in riffle.run(command, "--help").stdout
        assert "--nonsense" in riffle.run(command, "--nonsense", status=2).stderr
    assert not list(riffle.folder.iterdir())


def test_reading_where_there_is_no_project_makes_none(riffle):
    for command in ["status", "next", "report", "ask", "undo", "flush", "configure"]:
        assert "riffle feed" in riffle.run(command, status=1).stderr
    assert not list(riffle.folder.iterdir())


def test_asks_labels_corrects_skips_and_undoes(project):
    first, second = (query["id"] for query in project.json("ask", "-n", 2)["queries"])
    assert first in project.run("ask").stdout
    assert "Labelled" in project.run("label", first, "good").stdout
    assert "Corrected" in project.run("label", first, "bad").stdout
    project.run("skip", second)
    assert project.json("ask")["queries"][0]["id"] not in (first, second)
    assert re.search(r"labelled +1: 0 good, 1 bad", project.run("status").stdout)
    assert re.search(r"good .* overridden", project.run("show", first).stdout)
    assert f"skip of {second}" in project.run("undo").stdout
    assert f"label bad of {first}" in project.run("undo").stdout
    assert project.json("undo")["undone"] == []
    assert project.json("status")["pool"] == 30


def test_a_refusal_names_its_cause_in_words_and_as_json(project):
    done = project.run("label", "src/m1.c", "bda", "--json", status=1)
    assert '"bda"; the classes are good, bad' in done.stderr
    assert json.loads(done.stdout)["error"] == "unknown"
    project.run("label", "src/m1.c", status=2)
    project.run("next", "--by", "luck", status=2)
    project.run("configure", "--era", "many", status=2)


def test_next_leads_with_large_modules_and_says_that_it_is_unproven(project):
    done = project.run("next", "-n", 3)
    assert "not yet proven" in done.stderr
    assert all(int(line.split()[1]) >= 200 for line in done.stdout.splitlines()[1:])
    top = project.json("next")["modules"][0]["id"]
    project.run("remove", top)
    assert top not in project.run("next", "-n", 30).stdout


def test_settings_last_and_flush_closes_a_short_era(project):
    project.run("configure", "--era", 5, "--learners", "nb, knn", "--seed", 7)
    settings = project.json("configure")
    assert (settings["era"], settings["learners"], settings["seed"]) == (5, ["nb", "knn"], 7)
    project.run("label", "src/m1.c", "good")
    assert project.json("status")["eras"] == 0
    assert project.json("flush")["eras"] == 1
    assert list(project.json("report")["learners"]) == ["nb", "knn", "zeror"]


def test_predicts_a_file_by_its_columns_names_and_stores_nothing(project):
    project.write("new.csv", "CC,extra,id,loc\n1,5,small.c,12\n2,6,large.c,290\n")
    assert project.json("predict", "new.csv", "--learner", "nb")["classes"] == [None, None]
    for number, label in [(1, "good"), (2, "good"), (29, "bad"), (30, "bad")]:
        project.run("label", f"src/m{number}.c", label)
    answers = project.json("predict", "new.csv", "--learner", "nb")
    assert (answers["ids"], answers["classes"]) == (["small.c", "large.c"], ["good", "bad"])
    assert "extra" in project.run("predict", "new.csv").stderr
    assert project.json("status")["rows"] == 30
    project.write("other.csv", "height,weight\n1,2\n")
    assert "none of the project's columns" in project.run("predict", "other.csv", status=1).stderr


def test_prints_places_for_editors_and_review_tools(riffle, serve):
    server = serve()
    server.call("define", columns=[{"name": "loc", "type": "numeric"}], size="loc")
    rows = {"ids": ["a b.c:[x](y)", "tiny.c"], "paths": ["a b.c", None], "lines": [7, None]}
    server.call("put", feed="f", seq=1, columns={"loc": [90, 1]}, **rows)
    lines = riffle.run("next", "--format", "lines").stdout.splitlines()
    assert [line.split(": ")[0] for line in lines] == ["a b.c:7", "tiny.c:1"]
    log = json.loads(riffle.run("next", "--format", "sarif").stdout)
    result = log["runs"][0]["results"][0]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b.c"},
        "region": {"startLine": 7, "startColumn": 1, "endLine": 7, "endColumn": 2},
    }
    assert result["message"]["text"].startswith(r"a b.c:\[x\](y): risk")


def test_control_characters_in_users_text_never_reach_the_terminal(riffle, serve):
    nasty = "a\x1b[2J\n\u009b\u202eb"
    server = serve()
    goal = {"name": "g", "classes": ["good", nasty], "target": nasty}
    server.call("define", columns=[{"name": nasty, "type": "numeric"}], goal=goal)
    rows = {
        "ids": [nasty, "m", "n"],
        "labels": [None, nasty, "good"],
        "columns": {nasty: [1, 2, 3]},
    }
    server.call("put", feed=nasty, seq=1, **rows)
    server.call("put", feed=nasty, seq=2, **rows, **{"as": "reference"})
    plain = [["ask"], ["next"], ["status"], ["compare"], ["show", nasty], ["status", "--json"]]
    for command in [*plain, ["next", "--format=lines"], ["report", "--models", "--history"]]:
        done = riffle.run(*command)
        assert "2J" in done.stdout
        assert not re.search("[\x1b\u009b\u202e]", done.stdout + done.stderr), command


def test_compares_one_real_system_with_another(riffle, data):
    riffle.run("feed", data / "camel-1.6.csv", "--as", "reference")
    riffle.run("feed", data / "ant-1.7.csv", "--as", "test", "--unlabelled")
    compared = riffle.json("compare")
    assert (compared["test"], compared["classes"]) == (745, {"good": 777, "bad": 188})
    assert sum(compared["predicted"].values()) == 745
    assert "among bad" in riffle.run("compare").stdout
    status = riffle.json("status")
    assert (status["mode"], status["pool"]) == ("commissioning", 745)


def test_the_demo_runs_on_synthetic_rows_without_the_data(monkeypatch):
    monkeypatch.delenv("RIFFLE_DATA", raising=False)
    command = [sys.executable, "-B", ROOT / "clients/demo/demo.py", PROGRAM]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "600 synthetic modules" in output
    assert re.search(r" mode management: ", output)
    assert re.search(r"labelled +120", output)
    assert "synthetic/m" in output.split("== riffle next")[1]


def test_takes_the_seed_when_feeding_and_asking(riffle):
    riffle.run("feed", riffle.write("modules.csv", MODULES), "--seed", 7)
    assert riffle.json("configure")["seed"] == 7
    riffle.run("ask", "--seed", 9)
    assert riffle.json("configure")["seed"] == 9


def test_replay_equals_feed_and_report_on_a_small_file(riffle, data):
    riffle.run("feed", data / "jedit-4.1.csv")
    replayed = riffle.json("replay", data / "jedit-4.1.csv", "--dir", ".riffle")
    assert replayed["learners"] == riffle.json("report")["learners"]
