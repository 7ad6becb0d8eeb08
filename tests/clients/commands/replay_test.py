import json
import random

import pytest

TEXTBOOK = ["zeror", "nb", "knn", "oner"]


def lines(count, label=lambda row, size: "bad" if size > 70 else "good"):
    draw = random.Random(1)
    sizes = [draw.randrange(100) for _ in range(count)]
    return ["path,loc,depth,lang,class"] + [
        f"src/m{row}.c,{size},{draw.random():.3f},{draw.choice('cd')},{label(row, size)}"
        for row, size in enumerate(sizes)
    ]


def text(rows):
    return "\n".join(rows) + "\n"


def counts(report, learner, name="bad"):
    return [report["learners"][learner]["classes"][name][cell] for cell in "abcd"]


def test_the_first_era_is_only_learned_and_the_short_last_one_counts(riffle):
    path = riffle.write("t.csv", text(lines(2145)))
    report = riffle.json("replay", path, "--era", 50)
    assert [report[key] for key in ("rows", "eras", "tested", "target")] == [2145, 43, 2095, "bad"]
    assert list(report["learners"]) == ["probit", *TEXTBOOK]
    assert all(sum(counts(report, learner)) == 2095 for learner in report["learners"])
    assert report["learners"]["probit"]["classes"]["bad"]["auc"] > 0.95
    assert not list(riffle.folder.glob(".riffle"))
    assert "No row was tested" in riffle.run("replay", path, "--era", 9000).stdout


def test_a_pipe_gives_what_the_file_does(riffle):
    rows = text(lines(300))
    assert riffle.json("replay", "-", input=rows) == riffle.json("replay", riffle.write("t", rows))


def test_rows_with_no_label_are_left_out_and_counted(riffle):
    rows = lines(3000, lambda row, size: "?" if row % 3 == 0 else "bad" if size > 70 else "good")
    options = ["--era", 7, "--learners", ",".join(TEXTBOOK), "--json"]
    some = riffle.run("replay", "-", *options, input=text(rows))
    only = riffle.run("replay", "-", *options, input=text(r for r in rows if not r.endswith("?")))
    assert json.loads(some.stdout)["learners"] == json.loads(only.stdout)["learners"]
    assert "not scored: 1000" in some.stderr


@pytest.mark.parametrize("first", [500, 20_000])
def test_L5_a_class_that_comes_late_is_learned_and_scored(riffle, first):
    def label(row, size):
        return "bad" if size > 70 else "ugly" if size < 20 and row >= first else "good"

    rows = lines(first + 1000, label)
    ugly = sum(row.endswith("ugly") for row in rows)
    report = riffle.json("replay", "-", "--learners", "knn,nb", "--window", 300, input=text(rows))
    for learner in report["learners"]:
        a, b, c, d = counts(report, learner, "ugly")
        assert (a + c, b + d) == (report["tested"] - ugly, ugly)
    assert report["learners"]["knn"]["classes"]["ugly"]["pd"] > 0.5
    assert report["learners"]["nb"]["classes"]["ugly"]["auc"] > 0.9


def test_L13_oner_never_picks_a_column_of_paths(riffle):
    rows = [f"{n or 'id'},{row}" for n, row in enumerate(lines(400))]
    shown = riffle.run(
        "replay", "-", "--id", "id", "--discrete", "path", "--models", input=text(rows)
    )
    assert "oner:\n  loc:\n    < 70.5 -> good\n    >= 70.5 -> bad\n" in shown.stdout


def test_the_window_and_the_discretizer_reach_the_learners(riffle):
    path = riffle.write("t.csv", text(lines(300)))
    windowed = riffle.json("replay", path, "--learners", "knn", "--window", 40)
    assert "latest 40 rows" in windowed["learners"]["knn"]["model"]
    binned = riffle.json("replay", path, "--learners", "nb", "--discretize", "width", "--era", 50)
    assert "loc: good most often" in binned["learners"]["nb"]["model"]


def widened(rows, columns):
    draw = random.Random(2)
    names = "".join(f"x{column}," for column in range(columns))
    cells = ("".join(f"{draw.randrange(50)}," for _ in range(columns)) for _ in rows[1:])
    pairs = zip(rows, [names, *cells], strict=True)
    return [row.replace(",", "," + more, 1) for row, more in pairs]


def turning(row, size):
    """Some rows have no label, and the rule turns round, so that the mode switches."""
    return "?" if row % 7 == 3 else "bad" if (size > 70) != (row > 1500) else "good"


@pytest.mark.parametrize(("era", "count", "columns"), [(1, 2145, 0), (50, 6000, 0), (1, 900, 400)])
def test_the_figures_are_those_of_feed_and_report(riffle, era, count, columns):
    path = riffle.write("t.csv", text(widened(lines(count, turning), columns)))
    riffle.run("configure", "--era", era)
    riffle.run("feed", path)
    riffle.run("flush")
    fed, replayed = riffle.json("report"), riffle.json("replay", path, "--era", era)
    for field in ("tested", "learners", "fair", "history", "verdict", "switches"):
        assert fed[field] == replayed[field], field


def test_every_real_file_runs_with_no_options(riffle, data):
    files = [*data.glob("*.csv"), *data.glob("*.arff")]
    assert files
    for path in files:
        report = riffle.json("replay", path)
        assert report["tested"] == report["rows"] - 1
        assert report["learners"]["probit"]["classes"][report["target"]]["auc"] > 0.6, path.name


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--era", 0], "--era"),
        (["--window", -1], "--window"),
        (["--learners", "nb,bayes"], 'no learner "bayes"'),
        (["--learners", ""], "--learners"),
        (["--discretize", "sieve"], "sieve"),
    ],
)
def test_wrong_options_are_named(riffle, options, cause):
    assert cause in riffle.run("replay", "-", *options, input=text(lines(5)), status=2).stderr


def test_a_file_that_cannot_be_scored_gets_an_error_and_no_report(riffle):
    no_goal = riffle.run("replay", riffle.write("t.csv", "x,y\n1.5,2.5\n3,4.5\n"), status=1)
    assert "t.csv has no goal" in no_goal.stderr and not no_goal.stdout
    rows = lines(9000)
    rows[8999] = "late.c,12x,0,c,good"
    broken = riffle.run("replay", "-", "--learners", "nb", "--json", input=text(rows), status=1)
    assert "9000" in broken.stderr and "12x" in broken.stderr
    assert json.loads(broken.stdout)["ok"] is False
