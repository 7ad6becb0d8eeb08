import json
import os

import numpy as np
import pandas as pd
import pytest
from support.studies import modules, saved, target_scores


def test_counts_are_summed_over_repeats_and_zeror_is_the_floor(riffle):
    table = modules()
    bad = (table["bug"] == "bad").sum()
    report = riffle.json("crossval", saved(riffle, table), "--learners", "nb", "--repeats", 3)
    assert (report["rows"], report["tested"], report["folds"]) == (200, 600, 10)
    assert list(report["learners"]) == ["nb", "zeror"]
    floor, nb = target_scores(report, "zeror"), target_scores(report, "nb")
    assert [floor[count] for count in "abcd"] == [3 * (200 - bad), 3 * bad, 0, 0]
    assert nb["b"] + nb["d"] == 3 * bad and nb["auc"] > 0.9


def test_leaving_one_out_agrees_with_scikit_learn(riffle):
    from sklearn.model_selection import LeaveOneOut, cross_val_predict
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    table = modules(80)
    peer = make_pipeline(StandardScaler(), KNeighborsClassifier())
    alarms = cross_val_predict(peer, table.iloc[:, :-1], table["bug"], cv=LeaveOneOut()) == "bad"
    report = riffle.json("crossval", saved(riffle, table), "--learners", "knn", "--folds", 80)
    ours, bad = target_scores(report, "knn"), table["bug"] == "bad"
    assert (ours["d"], ours["c"]) == ((alarms & bad).sum(), (alarms & ~bad).sum())


def test_the_result_depends_on_the_seed_and_not_on_the_cores(riffle):
    path = saved(riffle, modules(120))
    options = ["--learners", "all", "--repeats", 2, "--ranker", "oner", "--top", 4, "--models"]

    def printed(threads, seed):
        env = {**os.environ, "OMP_NUM_THREADS": str(threads)}
        return riffle.run("crossval", path, *options, "--seed", seed, "--json", env=env).stdout

    assert printed(1, 1) == printed(5, 1) != printed(1, 2)


@pytest.mark.parametrize(
    "step",
    [
        ["--top", 5],
        ["--ranker", "oner", "--top", 5],
        ["--ranker", "cfs"],
        ["--discretize", "entropy"],
    ],
)
def test_steps_before_the_learner_see_no_test_label(riffle, step):
    """Chosen on all the rows, a few of so many random columns would predict the class well."""
    table = modules(60, noise=1000).drop(columns=["signal", "echo"])
    report = riffle.json("crossval", saved(riffle, table), "--learners", "nb", "--folds", 5, *step)
    assert target_scores(report, "nb")["auc"] < 0.68


def test_models_are_printed_and_drawn(riffle):
    path = saved(riffle, modules())
    printed = riffle.run("crossval", path, "--learners", "c45", "--models", "--dot", "t.dot").stdout
    assert "signal" in printed.split("c45:")[1]
    graph = (riffle.folder / "t.dot").read_text()
    assert graph.startswith("digraph") and "signal" in graph
    assert riffle.run("crossval", path, "--learners", "c45", "--dot", "-").stdout == graph


def test_weights_count_in_training_and_scoring_and_are_no_measure(riffle):
    table = modules()
    bad = table["bug"] == "bad"
    table.insert(0, "harm", np.where(bad, 10, 0.5))
    path = saved(riffle, table)
    report = riffle.json("crossval", path, "--learners", "c45", "--weight", "harm", "--models")
    floor = target_scores(report, "zeror")
    assert (floor["d"], floor["c"]) == (10 * bad.sum(), 0.5 * (~bad).sum())
    assert "harm" not in report["learners"]["c45"]["model"]


def test_the_unit_of_weight_does_not_matter(riffle):
    def ratios(unit):
        table = modules().assign(harm=np.arange(1, 201) * unit)
        report = riffle.json("crossval", saved(riffle, table), "--weight", "harm")
        return [target_scores(report, name)["g"] for name in report["learners"]]

    assert ratios(2**-20) == pytest.approx(ratios(1024))


def test_light_rows_are_scored_but_not_learned(riffle):
    rows = [(1, "bad", 5), (9, "good", 5)] * 10 + [(1, "good", 4), (9, "bad", 4)] * 30
    path = saved(riffle, pd.DataFrame(rows, columns=["x", "bug", "w"]))
    options = ["crossval", path, "--learners", "c45", "--weight", "w"]
    assert target_scores(riffle.json(*options), "c45")["d"] == 120
    scores = target_scores(riffle.json(*options, "--min-weight", 5), "c45")
    assert (scores["d"], scores["b"]) == (50, 120)


def solver_runs():
    random = np.random.default_rng(3)
    size = random.uniform(0, 10, 300).round(2)
    return pd.DataFrame(
        {"size": size, "dense": random.random(300).round(2), "lp": 1 + size, "sat": 9 - size}
    )


def test_following_a_learner_costs_between_the_perfect_and_the_fixed_choices(riffle):
    runs = solver_runs()
    options = ["--cost", "lp,sat", "--learners", "c45", "--repeats", 2, "--models"]
    report = riffle.json("crossval", saved(riffle, runs), *options)
    perfect = runs[["lp", "sat"]].min(axis=1).sum()
    assert report["cost"]["perfect"] == pytest.approx(perfect)
    assert report["cost"]["fixed"] == pytest.approx(
        {"lp": runs["lp"].sum(), "sat": runs["sat"].sum()}
    )
    assert report["learners"]["zeror"]["cost"]["chosen"] == pytest.approx(runs["sat"].sum())
    tree = report["learners"]["c45"]
    assert tree["cost"]["deciding"] > 0
    assert tree["cost"]["total"] == tree["cost"]["chosen"] + tree["cost"]["deciding"] < perfect + 2
    wrong = tree["classes"]["lp"]["b"] + tree["classes"]["lp"]["c"]
    assert tree["cost"]["chosen"] == pytest.approx(perfect + wrong / 2)
    ranked = riffle.json("rank", "table.csv", "--cost", "lp,sat")["rankers"]["infogain"]
    assert [measure["name"] for measure in ranked["measures"]] == ["size", "dense"]


def test_a_column_that_names_the_cheapest_is_no_measure(riffle):
    runs = solver_runs()
    runs.insert(0, "winner", np.where(runs["lp"] < runs["sat"], "lp", "sat"))
    runs["tried_first"] = ["lp", "sat"] * 150
    done = riffle.run("rank", saved(riffle, runs), "--cost", "lp,sat", "--json")
    measures = json.loads(done.stdout)["rankers"]["infogain"]["measures"]
    assert [measure["name"] for measure in measures] == ["size", "tried_first", "dense"]
    assert "left out: winner" in done.stderr


def test_a_row_with_a_missing_cost_is_left_out_and_counted(riffle):
    runs = solver_runs().assign(mip=4.5)
    runs.loc[:6, "sat"] = None
    done = riffle.run("crossval", saved(riffle, runs), "--cost", "lp,sat,mip", "--json")
    report = json.loads(done.stdout)
    assert report["rows"] == 293 and "left out: 7" in done.stderr
    assert report["cost"]["fixed"]["mip"] == 4.5 * 293


def test_a_project_gives_what_its_file_does(riffle):
    table = modules().assign(lang=["c", "py", None, "go"] * 50, harm=np.arange(200) % 7)
    table.loc[::9, ["bug", "n0"]] = None
    path = saved(riffle, table)
    riffle.run("feed", path)
    for options in [[], ["--weight", "harm", "--ignore", "n1,n2"], ["--cost", "n3,n4"]]:
        ours = riffle.json("crossval", "--learners", "nb,c45", *options)
        theirs = riffle.json("crossval", path, "--goal", "bug", "--learners", "nb,c45", *options)
        assert target_scores(ours, "nb") == pytest.approx(target_scores(theirs, "nb"))
        assert ours["rows"] == theirs["rows"]


TABLE = "x,w,bug\n1,1,good\n2,1,good\n3,2,bad\n4,1,bad\n"


@pytest.mark.parametrize("command", ["crossval", "experiment"])
@pytest.mark.parametrize(
    "text, options, status, words",
    [
        (TABLE, ["--folds", 5], 1, "more folds (5) than labelled rows (4)"),
        (TABLE, ["--folds", 1], 2, "--folds must be at least 2"),
        (TABLE, ["--repeats", 0], 2, "--repeats must be at least 1"),
        (TABLE, ["--folds", 2, "--repeats", 10**12], 1, "at most"),
        (TABLE.replace("bad", "good"), [], 1, "one class"),
        (TABLE.replace("3,2", "3,-2"), ["--weight", "w"], 1, "-2"),
        (TABLE, ["--weight", "w", "--min-weight", 2], 1, 'enough weight is "bad"'),
        (TABLE, ["--weight", "w", "--min-weight", 3], 1, "no row has enough weight"),
        (TABLE, ["--min-weight", -1], 2, "--min-weight"),
        (TABLE, ["--ignore", "x,w"], 1, "no measure"),
        (TABLE, ["--learners", "nb,tree"], 2, 'no learner "tree"'),
        (TABLE, ["--folds", 2, "--learners", "nb,nb"], 1, "named twice"),
        (TABLE, ["--discretize", "width:0"], 2, "number of bins"),
        (TABLE, ["--cost", "x"], 2, "--cost takes"),
        (TABLE, ["--cost", "x,y"], 1, '"y"'),
        ("x,y\n1,2.5\n3,4.5\n", [], 1, "--goal"),
    ],
)
def test_an_impossible_request_gets_a_clear_error(riffle, command, text, options, status, words):
    done = riffle.run(command, riffle.write("t.csv", text), *options, status=status)
    assert words in done.stderr and not done.stdout
