"""The workbench on a project's rows."""

import pytest
from support.studies import target_scores

ROWS = 12_000


@pytest.fixture
def project(serve):
    """More rows than a page holds. Of each four, one is bad, two are good and one has no label."""
    server = serve()
    server.call("configure", learners=["nb"])
    types = {"x": "numeric", "w": "numeric", "lang": "discrete"}
    server.call("define", columns=[{"name": name, "type": kind} for name, kind in types.items()])
    columns = {"x": [9, 1, 2, 5], "w": [3, 2, 1, -1], "lang": ["c", None, "py", "go"]}
    server.call(
        "put",
        feed="f",
        seq=1,
        ids=[f"m{i}" for i in range(ROWS)],
        columns={name: values * (ROWS // 4) for name, values in columns.items()},
        labels=["bad", "good", "good", None] * (ROWS // 4),
    )
    return server


def test_all_labelled_versions_are_studied(riffle, project):
    project.call("remove", ids=["m0"])
    project.call("put", feed="f", seq=2, ids=["m1"], columns={"x": [7]})
    report = riffle.json("crossval", "--learners", "oner", "--weight", "w")
    assert [target_scores(report, "oner")[count] for count in "abcd"] == [9000, 0, 0, 9000]
    measures = riffle.json("rank", "--weight", "w")["rankers"]["infogain"]["measures"]
    assert [measure["name"] for measure in measures] == ["x", "lang"]
    table = riffle.run("discretize", "--method", "entropy", "--ignore", "w", "-o", "-").stdout
    assert table.splitlines()[1:3] == ["m0,(5.5..inf),c,bad", "m1,(-inf..5.5],,good"]


def test_costs_need_no_labels(riffle, project):
    report = riffle.json("experiment", "--cost", "x,w", "--learners", "nb", "--target", "w")
    assert (report["rows"], report["measures"], report["target"]) == (ROWS, 1, "w")


def test_what_a_project_cannot_give_is_refused(riffle, project):
    project.call("label", labeler="first", ids=["m3"], labels=["good"])
    for options, status, words in [
        (["--weight", "w"], 1, "the weight of m3 is negative"),
        (["--weight", "lang"], 1, "not numeric"),
        (["--ignore", "y"], 1, 'no column "y"'),
        (["--target", "ugly"], 1, 'no class "ugly"'),
        (["--goal", "x"], 2, "settled"),
    ]:
        assert words in riffle.run("crossval", *options, status=status).stderr
