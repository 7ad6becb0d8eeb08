import itertools
import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import mannwhitneyu
from support.studies import modules, saved


def standings(treatments, score):
    """Wins, ties and losses by SciPy."""
    counts = [{"wins": 0, "ties": 0, "losses": 0} for _ in treatments]
    samples = [treatment[score]["values"] for treatment in treatments]
    for (i, first), (j, second) in itertools.combinations(enumerate(samples), 2):
        test = mannwhitneyu(first, second)
        ahead = (2 * test.statistic > len(first) * len(second)) != (score == "pf")
        counts[i]["ties" if not test.pvalue < 0.05 else "wins" if ahead else "losses"] += 1
        counts[j]["ties" if not test.pvalue < 0.05 else "losses" if ahead else "wins"] += 1
    return counts


@pytest.mark.parametrize("repeats", [1, 5])
def test_figures_and_contests_agree_with_numpy_and_scipy(riffle, repeats):
    """One repeat brings exact tests; in five, pd and pf have many ties."""
    options = ["--rankers", "infogain,oner", "--top", "1,3", "--repeats", repeats]
    treatments = riffle.json("experiment", saved(riffle, modules()), *options)["treatments"]
    for score in ["pd", "pf", "g", "auc"]:
        for treatment, expected in zip(treatments, standings(treatments, score), strict=True):
            found = treatment[score]
            assert len(found["values"]) == 5 * repeats
            assert found["median"] == pytest.approx(np.median(found["values"]))
            assert found["variance"] == pytest.approx(np.var(found["values"], ddof=1))
            assert {key: found[key] for key in expected} == expected
    order = [(treatment["g"]["losses"], -treatment["g"]["wins"]) for treatment in treatments]
    assert order == sorted(order) and order[0] != order[-1]
    assert [treatment["rank"] for treatment in treatments] == [order.index(o) + 1 for o in order]


def test_the_default_grid_finds_the_few_measures_that_are_enough(riffle):
    done = riffle.run("experiment", saved(riffle, modules(noise=10)), "--csv", "out.csv")
    assert re.search(r"lose nothing: 5 by \w+ for \w+\.\nKeep: signal, ", done.stdout)
    assert "25 of 25" in done.stderr
    table = pd.read_csv(riffle.folder / "out.csv")
    assert set(table["n"].dropna()) == {5, 10, 12} and len(table) == 4 * 3 * 4 + 1
    assert (table["wins"] + table["ties"] + table["losses"]).dropna().eq(47).all()
    assert table.iloc[-1][["learner", "pd_median", "pf_variance"]].tolist() == ["zeror", 0, 0]


def test_two_measures_that_are_both_needed_are_not_cut_to_one(riffle):
    table = modules(400).drop(columns=["signal", "echo"])
    table["bug"] = np.where(table["n1"] + table["n4"] > 0, "bad", "good")
    report = riffle.json("experiment", saved(riffle, table), "--top", "1,2,3", "--learners", "nb")
    assert (report["fewest"]["n"], set(report["fewest"]["names"])) == (2, {"n1", "n4"})
    assert report["fewest_by_learner"][0]["n"] == 2


def test_shuffled_labels_leak_nothing(riffle, data):
    table = pd.read_csv(data / "ant-1.7.csv")
    table["bug"] = np.random.default_rng(1).permutation(table["bug"])
    treatments = riffle.json("experiment", saved(riffle, table))["treatments"]
    assert max(abs(treatment["auc"]["median"] - 0.5) for treatment in treatments) < 0.08


def test_ranking_many_random_measures_leaks_nothing(riffle):
    """Ranked on all the rows, the top five of these would reach an AUC of about .7."""
    table = modules(100, noise=300).drop(columns=["signal", "echo"])
    options = ["--top", "5", "--learners", "nb", "--repeats", 2]
    treatments = riffle.json("experiment", saved(riffle, table), *options)["treatments"]
    assert max(treatment["auc"]["median"] for treatment in treatments) < 0.65


def test_the_page_stands_alone_and_keeps_text_as_text(riffle):
    table = modules().rename(columns={"signal": "<script>alert(1)</script>"})
    options = ["--learners", "nb,c45", "--rankers", "cfs", "--html", "-"]
    page = riffle.run("experiment", saved(riffle, table, "<b>.csv"), *options).stdout
    assert page.count("<svg") == 2 and page.count("baseline: ") == 2
    assert len(re.findall(r"<title>\w+, top \d+ by cfs", page)) == 2 * 4
    assert "&lt;script&gt;" in page and not re.search(r"<script|<b>|src=|href=|url\(", page)


def test_a_path_that_cannot_be_written_is_refused_before_the_work(riffle):
    done = riffle.run("experiment", saved(riffle, modules()), "--html", "no/p.html", status=1)
    assert "cannot write no/p.html" in done.stderr and "Folds" not in done.stderr
