"""The reading list, its queries and the findings, on a project of functions."""

import numpy as np
import pytest
from support.functions import Functions


@pytest.fixture
def project(serve):
    return serve()


@pytest.fixture
def code(project):
    settings = {"order": "density", "opening_cost": 10, "period_days": 30, "strategy": "reading"}
    functions = Functions(2000).feed(project, **settings)
    for month in range(3):
        functions.month(project, month, functions.fixed(100))
    return functions


def listed(project, **fields):
    return project.call("next", **fields)["modules"]


def ids_of(modules):
    return [module["id"] for module in modules]


def expected_fixes(project, code):
    return -np.log1p(-np.array(project.call("predict", ids=code.ids)["risk"]))


def test_the_default_order_is_fixes_expected_per_line_with_a_cost_for_opening(project, code):
    merits = expected_fixes(project, code) / (code.lines + 10)
    reply = project.call("next", n=30)
    assert ids_of(reply["modules"]) == [code.ids[i] for i in np.argsort(-merits)[:30]]
    assert reply["modules"][0]["density"] == pytest.approx(merits.max())
    assert (reply["by"], reply["days"]) == ("density", 30)
    by_risk = [module["risk"] for module in listed(project, by="risk")]
    assert by_risk == sorted(by_risk, reverse=True)


@pytest.mark.parametrize("budget", [5, 300, 20_000, 10**9])
def test_a_budget_is_filled_from_the_top_of_the_list(project, code, budget):
    order = ids_of(listed(project, n=2000))
    reply = project.call("next", budget=budget)
    places = [order.index(id) for id in ids_of(reply["modules"])]
    used = sum(module["size"] for module in reply["modules"])
    assert places == sorted(places)
    assert 0.98 * min(budget, code.lines.sum()) <= used == reply["budget"]["used"] <= budget
    assert len(listed(project, budget=budget, n=1)) == 1


def test_a_budget_says_what_such_a_list_has_held(project, code):
    budget = project.call("next", budget=code.lines.sum() / 10)["budget"]
    tenth = project.call("report")["pooled_year"]["shares"][1]
    assert budget["past"]["found"] == pytest.approx(tenth["found"], abs=0.02)
    assert project.call("next", budget=500, under="src/part1")["budget"]["past"] is None


def test_functions_roll_up_to_files_and_folders(project, code):
    expected = expected_fixes(project, code)
    files = listed(project, per="file", n=100)
    assert sorted(ids_of(files)) == sorted(set(code.paths))
    assert [file["density"] for file in files] == sorted(
        (f["density"] for f in files), reverse=True
    )
    own = np.array(code.paths) == files[0]["id"]
    assert (files[0]["size"], files[0]["count"]) == (code.lines[own].sum(), 50)
    assert files[0]["risk"] == pytest.approx(1 - np.exp(-expected[own].sum()))
    assert files[0]["density"] == pytest.approx(expected[own].sum() / (code.lines[own] + 10).sum())
    whole = project.call("module", id=files[0]["id"])["whole"]
    assert whole["modules"][0]["id"] == files[0]["first"] and whole["risk"] == files[0]["risk"]
    folders = listed(project, per="folder")
    assert sorted(ids_of(folders)) == ["src/part0/", "src/part1/", "src/part2/"]


def test_folders_go_down_to_functions_and_a_files_other_lines_lie_in_it(project):
    project.call("define", columns=[{"name": "lines", "type": "numeric"}], size="lines")
    ids = ["src/a.c:f", "src/a.c", "src/a.c:ns::g(a/b)", "src/b.txt"]
    paths = [id.split(":")[0] for id in ids]
    project.call("put", feed="f", seq=1, ids=ids, paths=paths, columns={"lines": [9, 7, 5, 3]})
    file, text = project.call("folders", depth=2)["entries"]
    assert (file["kind"], file["size"], text["kind"]) == ("file", 21, "module")
    assert [entry["name"] for entry in file["inner"]["entries"]] == ["f", "a.c", "ns::g(a/b)"]
    assert ids_of(listed(project, under="./src/a.c")) == ids[:3]
    assert ids_of(listed(project, per="file")) == ["src/a.c", "src/b.txt"]
    assert project.call("module", id="src/a.c")["whole"]["count"] == 3
    assert project.call("folders", under="elsewhere")["entries"] == []


def test_given_rows_or_ids_are_listed_in_the_same_order_and_shape(project, code):
    top = listed(project, n=15)
    assert listed(project, ids=ids_of(top)[::-1]) == top
    before = project.call("status")
    rows = listed(project, n=15, paths=code.paths, **code.rows())
    assert rows == [module | {"version": None} for module in top]
    assert project.call("status") == before


def test_a_fed_reason_is_the_why_of_the_list_the_query_and_the_module(project, code):
    first = listed(project, budget=60)[0]["id"]
    project.call("put", feed="f", seq=2, ids=[first], reasons=["fixed twice since May"])
    queries = project.call("ask", labeler="a", n=4)["queries"]
    whys = [listed(project, ids=[first])[0], project.call("module", id=first)]
    whys += [query for query in queries if query["id"] == first]
    assert [each["why"] for each in whys] == ["fixed twice since May"] * 3


def test_search_finds_labelled_modules_when_asked(project, code):
    project.call("label", labeler="a", ids=[code.ids[1999]], labels=["good"])
    assert listed(project, search=" :F1999 ") == []
    assert [m["label"] for m in listed(project, search=" :F1999 ", labelled=True)] == ["good"]


def test_queries_are_the_list_itself_with_audits(project, code):
    order = ids_of(listed(project, n=40))
    queries = project.call("ask", labeler="a", n=20)["queries"]
    assert sum(query["audit"] for query in queries) == 4
    assert {query["id"] for query in queries if not query["audit"]} <= set(order)


@pytest.mark.parametrize("at_a_time", [1, 20])
def test_the_first_twenty_queries_are_under_1500_lines_though_the_list_is_not(project, at_a_time):
    code = Functions(2000).feed(project, strategy="reading")
    code.month(project, 0, code.fixed(100))
    assert sum(module["size"] for module in listed(project, n=20)) > 3000
    lines = 0
    for _ in range(20 // at_a_time):
        queries = project.call("ask", labeler="a", n=at_a_time)["queries"]
        lines += sum(query["size"] for query in queries)
        project.call("label", labeler="a", ids=ids_of(queries), labels=["good"] * at_a_time)
    assert lines < 1500


def test_findings_say_what_has_become_of_the_code(project):
    project.call("define", columns=[{"name": "lines", "type": "numeric"}])
    ids = ["same", "edited", "fixed", "gone", "clean", "undone", "fed"]

    def scan(seq, digests, fixed_at, **notes):
        rows = {"ids": ids, "columns": {"lines": [seq] * 7}, "lines": [10 * seq] * 7}
        project.call("put", feed="f", seq=seq, digests=digests, fixed_at=fixed_at, **rows, **notes)

    scan(1, ids, [5] * 7, labels=[None] * 6 + ["bad"])
    labels = ["bad"] * 4 + ["good", "bad"]
    project.call("label", labeler="a", ids=ids[:6], labels=labels, notes=["a leak"] + [None] * 5)
    project.call("undo", labeler="a", ids=["undone"])
    scan(2, ["same", "other", "another", *ids[3:]], [5, 5, 9, 5, 5, 5, 5])
    project.call("remove", ids=["gone"])
    findings = project.call("findings")["findings"]
    assert [(finding["id"], finding["state"]) for finding in findings] == [
        ("gone", "removed"),
        ("fixed", "fixed"),
        ("edited", "changed"),
        ("same", "open"),
    ]
    assert [findings[3][field] for field in ("note", "labeler", "line")] == ["a leak", "a", 20]
    assert project.call("findings", before=findings[1]["number"], n=1)["findings"] == [findings[2]]


def test_finding_nothing_takes_functions_off_the_list_and_moves_little_else(project):
    settings = {"order": "density", "opening_cost": 10, "strategy": "reading"}
    code = Functions(2000).feed(project, learners=["poisson"], **settings)
    project.call("put", feed="f", seq=2, ids=code.ids, digests=code.ids)
    for month in range(6):
        code.month(project, month, code.fixed(20))
    before, read = expected_fixes(project, code), ids_of(listed(project, n=60))
    project.call("label", labeler="a", ids=read[:12], labels=["good"] * 12)
    assert np.abs(expected_fixes(project, code) / before - 1).max() < 0.25
    assert (
        project.call("label", labeler="a", ids=read, labels=["good"] * 60)["mode"] == "management"
    )
    project.call("put", feed="f", seq=3, ids=read[:2], digests=["edited", read[1]])
    assert set(ids_of(listed(project, n=2000))) & set(read) == {read[0]}
