import os
import xml.etree.ElementTree as ElementTree

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score


@pytest.fixture
def table(riffle):
    """Synthetic modules in modules.csv, whose defects follow their size and their churn."""
    random = np.random.default_rng(1)
    size, churn = random.normal(size=(2, 400))
    modules = pd.DataFrame(
        {
            "loc": np.ceil(np.exp(4 + size)),
            "churn": np.ceil(np.exp(3 + churn)),
            "language": random.choice(["c", "py", None], 400),
            "bug": (size - churn + random.normal(size=400) > 1).astype(int),
        }
    )
    modules.to_csv(riffle.folder / "modules.csv", index=False)
    return modules


def simulate(riffle, *options, **settings):
    return riffle.json("simulate", "modules.csv", "--repeats", 3, *options, **settings)


def curve_of(simulation, strategy):
    return next(curve for curve in simulation["curves"] if curve["strategy"] == strategy)


def test_figures_equal_those_computed_from_the_held_out_rows(riffle, table):
    simulation = simulate(riffle, "--strategies", "informed", "--risks", "risks.csv")
    risks = pd.read_csv(riffle.folder / "risks.csv")
    risks = risks.join(table.set_index(table.index + 1), on="row")
    assert ((risks["class"] == "bad") == (risks["bug"] == 1)).all()
    for strategy, runs in risks.groupby("strategy"):
        aucs = runs.groupby("repeat").apply(lambda run: roc_auc_score(run["bug"], run["risk"]))
        auc = curve_of(simulation, strategy)["auc"]
        assert auc["mean"] == pytest.approx(aucs.mean())
        assert auc["high"] == pytest.approx(aucs.mean() + 4.303 * aucs.sem())
    runs = risks.query("strategy == 'informed'").groupby("repeat")
    by_size = runs.apply(lambda run: roc_auc_score(run["bug"], run["loc"]))
    assert simulation["baselines"]["largest"]["auc"]["mean"] == pytest.approx(by_size.mean())
    top = runs.apply(lambda run: run.nlargest(40, "risk")["bug"].sum() / run["bug"].sum())
    share = curve_of(simulation, "informed")["share_in_modules"]["mean"]
    assert share == pytest.approx(top.mean())
    splits = risks.groupby(["repeat", "strategy"])["row"].agg(frozenset)
    assert splits.nunique() == 3 and {len(rows) for rows in splits} == {200}


def test_each_strategy_is_good_at_its_own_job(riffle, table):
    simulation = simulate(riffle, "--budget", 50, "--audit-every", 0)
    baselines = simulation["baselines"]
    found = {curve["strategy"]: curve["found"]["mean"] for curve in simulation["curves"]}
    assert max(found, key=found.get) == "likeliest"
    assert found["likeliest"] > baselines["largest"]["found"]["mean"]
    smallest = curve_of(simulation, "smallest")["lines"]["mean"]
    assert smallest == pytest.approx(baselines["smallest"]["lines"]["mean"])
    informed = curve_of(simulation, "informed")
    assert informed["auc"]["mean"] > baselines["largest"]["auc"]["mean"] + 0.05
    assert informed["share_in_lines"]["mean"] > baselines["random"]["share_in_lines"]["mean"]


def test_labels_needed_are_where_the_curve_stays_above_the_quality(riffle, table):
    curve = curve_of(simulate(riffle, "--strategies", "informed", "--quality", 0.8), "informed")
    below = [point["labels"] for point in curve["points"] if point["auc"]["mean"] < 0.8]
    assert curve["labels_to_quality"] == max(below) + 5
    unreached = simulate(riffle, "--strategies", "random", "--quality", 0.999)
    assert unreached["curves"][0]["labels_to_quality"] is None


def test_the_seed_decides_the_result_and_the_threads_do_not(riffle, table):
    def run(seed, threads):
        environment = {**os.environ, "OMP_NUM_THREADS": threads}
        return simulate(riffle, "--budget", 20, "--seed", seed, env=environment)

    assert run(1, "1") == run(1, "3") != run(2, "1")


def test_any_incremental_learner_runs_and_has_no_score_before_it_answers(riffle, table):
    simulation = simulate(riffle, "--learners", "nb,knn", "--strategies", "informed", "--batch", 7)
    assert [(curve["learner"], curve["strategy"]) for curve in simulation["curves"]] == [
        (learner, strategy) for learner in ("nb", "knn") for strategy in ("informed", "random")
    ]
    for curve in simulation["curves"]:
        assert curve["points"][0]["auc"]["mean"] is None
        assert curve["points"][-1]["labels"] == 100 and curve["auc"]["mean"] > 0.6


def test_shuffled_labels_teach_nothing_and_inverted_ones_are_relearned(riffle, table):
    shuffled = curve_of(simulate(riffle, "--strategies", "informed", "--shuffle"), "informed")
    assert shuffled["auc"]["mean"] == pytest.approx(0.5, abs=0.08)
    assert shuffled["switches"] == [[], [], []]
    options = ("--strategies", "informed", "--budget", 200, "--invert-after", 100)
    inverted = curve_of(simulate(riffle, *options), "informed")
    assert inverted["auc"]["mean"] > 0.8
    for switches in inverted["switches"]:
        assert any(100 < labels <= 125 for labels in switches[1::2])


def test_prints_tables_and_a_plot_and_writes_csv_and_svg(riffle, table):
    options = ("--strategies", "informed", "--budget", 30, "--repeats", 3)
    done = riffle.run("simulate", "modules.csv", *options, "--csv", "c.csv", "--svg", "c.svg")
    for words in ("size alone", "* probit, informed", "o probit, random", "per 1,000 lines"):
        assert words in done.stdout
    curves = pd.read_csv(riffle.folder / "c.csv").query("strategy == 'informed'")
    points = curve_of(simulate(riffle, *options), "informed")["points"]
    assert curves["labels"].tolist() == list(range(0, 35, 5))
    assert curves["g_low"].tolist() == pytest.approx([point["g"]["low"] for point in points])
    assert f"{curves['auc'].iloc[-1]:.3f} ±" in done.stdout
    texts = set(ElementTree.parse(riffle.folder / "c.svg").getroot().itertext())
    assert {"probit, informed", "probit, random", "size alone"} <= texts


def test_a_tiny_table_of_three_classes_with_no_size_is_simulated(riffle):
    riffle.write("t.csv", "x,kind\n" + "".join(f"{x},{'abc'[x % 3]}\n" for x in range(13)))
    done = riffle.run("simulate", "t.csv", "--goal", "kind", "--repeats", 1)
    assert "cut to the pool's 6 rows" in done.stderr
    assert "nan" not in done.stdout


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        (["--strategies", "best"], 2, 'no strategy "best"'),
        (["--learners", "oracle"], 2, 'no learner "oracle"'),
        (["--budget", 0], 2, "--budget must be"),
        (["--quality", 80], 2, "--quality"),
        (["--csv", "absent/c.csv"], 1, "absent"),
    ],
)
def test_bad_options_are_refused_by_name(riffle, table, options, status, words):
    done = riffle.run("simulate", "modules.csv", *options, status=status)
    assert words in done.stderr and not done.stdout


def test_a_table_with_nothing_to_learn_is_refused(riffle):
    riffle.write("t.csv", "loc,bug\n1,0\n2,0\n3,0\n4,0\n")
    assert "nothing to learn" in riffle.run("simulate", "t.csv", status=1).stderr


def test_twenty_labels_beat_size_on_real_projects(riffle, data):
    leads = []
    for name in ("lucene-2.4.csv", "poi-3.0.csv", "ant-1.7.csv", "PC4.arff"):
        simulation = riffle.json(
            "simulate", data / name, "--strategies", "informed", "--budget", 20
        )
        size = simulation["baselines"]["largest"]["auc"]["mean"]
        leads.append(simulation["curves"][0]["auc"]["mean"] - size)
    assert np.mean(leads) > 0.02
