"""`riffle backtest`, checked against git's own log and scikit-learn's AUC."""

import pytest
from sklearn.metrics import roc_auc_score
from support.repositories import Repository, function, git, simulated

QUICK = ("--parser", "none")


def test_its_truth_is_gits_and_its_auc_is_scikit_learns(riffle, tmp_path):
    repo = simulated(tmp_path / "repo")
    result = riffle.json("backtest", repo.path, "--at", "HEAD~150", *QUICK)
    log = ("log", "--grep=^Fix", "--format=", "--name-only")
    earlier, later = (git(repo.path, *log, span).split() for span in ("HEAD~150", "HEAD~150.."))
    modules = result["modules"]
    assert {module["id"] for module in modules if module["fixed_later"]} == set(later)
    assert all(module["fixes"] == earlier.count(module["id"]) for module in modules)
    truth = [module["fixed_later"] for module in modules]
    for name, field in {"riffle": "risk", "size": "size", "fixes": "fixes"}.items():
        expected = roc_auc_score(truth, [module[field] for module in modules])
        assert result["rankings"][name]["auc"] == pytest.approx(expected)
    assert result["rankings"]["riffle"]["found_in_top"] == sum(truth[:24])
    assert not (riffle.folder / ".riffle").exists()


def test_its_risks_are_those_of_a_scan_that_never_saw_the_future(riffle, tmp_path):
    repo = simulated(tmp_path / "repo", commits=300, files=60)
    result = riffle.json("backtest", repo.path, "--parser", "pmccabe")
    git(repo.path, "update-ref", "HEAD", result["at"]["commit"])
    then = riffle.json("scan", repo.path, "-n", 60, "--parser", "pmccabe")
    risks = [
        {module["id"]: module["risk"] for module in reply["modules"]} for reply in (result, then)
    ]
    assert risks[0] == pytest.approx(risks[1], abs=1e-6)


def test_on_simulated_projects_it_beats_size_and_earlier_fixes(riffle, tmp_path):
    lead = 0
    for seed in range(5):
        repo = simulated(tmp_path / f"repo{seed}", seed=seed)
        rankings = riffle.json("backtest", repo.path, *QUICK)["rankings"]
        auc = {name: scores["auc"] for name, scores in rankings.items()}
        lead += auc.pop("riffle") - max(auc.values())
    assert lead > 0


def test_ties_are_shared_and_bugspots_prefers_the_latest_fix(riffle, tmp_path):
    repo = Repository(tmp_path / "repo")
    repo.commit("Start", {f"{name}.c": function(name) for name in "abcd"})
    repo.edit("Fix one", "a.c")
    repo.edit("Fix another", "b.c")
    repo.edit("Fix it again", "b.c")
    result = riffle.json("backtest", repo.save().path, "--at", "HEAD^", "-n", 1, *QUICK)
    scores = {name: list(scores.values()) for name, scores in result["rankings"].items()}
    assert scores["fixes"] == pytest.approx([2.5 / 3, 0.5, 0.2 * 18 / 12])
    assert scores["bugspots"] == pytest.approx([1, 1, 0.2 * 18 / 6])
    assert scores["random"] == pytest.approx([0.5, 0.25, 0.2])
    printed = riffle.run("backtest", repo.path, "--at", "HEAD^", *QUICK).stdout
    assert "1 were fixed" in printed and "0.833" in printed and "chance" in printed


def test_a_history_that_can_show_nothing_is_refused(riffle, tmp_path):
    repo = Repository(tmp_path / "repo")
    repo.edit("Start", "a.c", "b.c")
    repo.edit("Extend", "a.c")
    repo.edit("Aside", "a.c", branch="side")
    repo.save()
    causes = {(): "young", ("--at=HEAD^",): "none of", ("--at=side",): "first-parent"}
    for options, cause in (causes | {("--at=--all",): "no commit"}).items():
        assert cause in riffle.run("backtest", repo.path, *options, *QUICK, status=1).stderr
