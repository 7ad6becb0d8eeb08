import pandas as pd
import pytest
from support.studies import modules, saved, target_scores


def test_L12_the_real_number_of_bins_is_reported(riffle):
    table = pd.DataFrame({"x": [0] * 90 + [*range(1, 11)], "y": [0] * 99 + [5]})
    columns = riffle.json("discretize", saved(riffle, table), "--bins", 4)["columns"]
    assert (columns["x"]["bins"], columns["x"]["rows"]) == (4, [90, 3, 4, 3])
    assert (columns["y"]["bins"], columns["y"]["cuts"]) == (2, [2.5])
    printed = riffle.run("discretize", "table.csv", "--bins", 4).stdout
    assert printed.splitlines()[1].split() == ["x", "4", "0.5", "3.5", "7.5"]


def test_the_default_is_the_root_of_the_rows(riffle):
    table = modules(400).assign(n0=[i * i for i in range(400)])
    assert riffle.json("discretize", saved(riffle, table))["columns"]["n0"]["rows"] == [20] * 20


def test_the_table_keeps_ids_gaps_and_what_is_not_cut(riffle):
    path = riffle.write("t.csv", "name,x,y,lang,bug\na,0,1.5,c,0\nb,,2,py,\n=c,10,3,c,4\n")
    printed = riffle.run("discretize", path, "--method", "width:2", "--columns", "x", "-o", "-")
    assert printed.stdout.splitlines() == [
        "id,x,y,lang,bug",
        "a,(-inf..5],1.5,c,good",
        "b,,2,py,",
        "'=c,(5..inf),3,c,bad",
    ]


def test_a_written_table_is_read_back_with_the_same_information(riffle):
    path = saved(riffle, modules())
    riffle.run("discretize", path, "--method", "entropy-distinct", "--output", "out.csv")
    before, after = (
        riffle.json("rank", name)["rankers"]["infogain"]["measures"] for name in [path, "out.csv"]
    )
    assert [(m["name"], pytest.approx(m["merit"])) for m in before[:2]] == [
        (m["name"], m["merit"]) for m in after[:2]
    ]


@pytest.mark.parametrize(
    "spec, rows",
    [
        ("0=none,1..2=few,*=many", {"none": 4, "few": 2, "many": 2}),
        ("width:2", {"(-inf..4.5]": 7, "(4.5..inf)": 1}),
        ("frequency:2", {"(-inf..0.5]": 4, "(0.5..inf)": 4}),
    ],
)
def test_a_numeric_goal_is_cut(riffle, spec, rows):
    path = saved(riffle, pd.DataFrame({"x": range(8), "bug": [0, 9, 0, 1, 2, 0, 3, 0]}))
    report = riffle.json("discretize", path, "--method", "none", "--goal-bins", spec)
    assert dict(zip(report["goal"]["names"], report["goal"]["rows"], strict=True)) == rows
    assert not report["columns"]


@pytest.mark.parametrize(
    "options, status, words",
    [
        (["--method", "entropy"], 1, "no labelled rows"),
        (["--method", "kmeans"], 2, "no discretizer"),
        (["--bins", 0], 2, "number of bins"),
        (["--method", "width:3", "--bins", 4], 2, "already says"),
        (["--columns", "z"], 1, 'no numeric measure "z"'),
    ],
)
def test_an_impossible_request_leaves_the_old_file(riffle, options, status, words):
    old = riffle.write("out.csv", "old")
    path = riffle.write("t.csv", "x,y\n1,2.5\n3,4.5\n")
    assert words in riffle.run("discretize", path, *options, "-o", old, status=status).stderr
    assert old.read_text() == "old"


def test_an_era_is_scored_on_the_cuts_of_closed_eras(riffle):
    """The first era's cut is at 5. With the second era's values it would be at 500."""
    rows = (
        [(0, "good"), (10, "bad")] * 5
        + [(4, "good"), (6, "bad")] * 4
        + [(4, "good"), (1000, "bad")]
    )
    path = saved(riffle, pd.DataFrame(rows, columns=["x", "bug"]))
    report = riffle.json("replay", path, "--era", 10, "--learners", "nb", "--discretize", "width:2")
    assert [target_scores(report, "nb")[count] for count in "abcd"] == [5, 0, 0, 5]


def test_the_live_engine_bins_as_replay_does(riffle):
    path = saved(riffle, modules())
    riffle.run("feed", path)
    riffle.run("configure", "--discretize", "frequency:3")
    live = target_scores(riffle.json("report"), "nb")
    assert live == target_scores(riffle.json("replay", path, "--discretize", "frequency:3"), "nb")
    assert live != target_scores(riffle.json("replay", path), "nb")
    assert "no discretizer" in riffle.run("configure", "--discretize", "x", status=1).stderr
