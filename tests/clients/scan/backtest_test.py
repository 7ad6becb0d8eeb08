"""`riffle backtest`, against hand calculations and against a scan."""

import pytest
from support.repositories import git, simulated
from support.scanning import by_id, code, later_fixes, scan


def test_it_scores_the_same_stream_as_a_scan_and_changes_no_project(riffle, tmp_path):
    repo = simulated(tmp_path / "repo", commits=300, files=30)
    result = riffle.json("backtest", repo.path)
    assert not (riffle.folder / ".riffle").exists()
    scan(riffle, repo)
    report = riffle.json("report")
    assert [period["fixes"] for period in result["periods"]] == pytest.approx(
        [forecast["defects"] for forecast in report["forecasts"]]
    )
    found = [share["found"] for share in report["pooled"]["shares"]]
    assert list(result["rankings"]["riffle"].values()) == pytest.approx(found)


def test_it_finds_what_the_list_of_a_scan_that_never_saw_the_future_holds(riffle, tmp_path):
    repo = simulated(tmp_path / "repo", commits=400, files=60)
    result = riffle.json("backtest", repo.path, "--at", "HEAD~100")
    fixes = later_fixes(riffle, repo, "--at", "HEAD~100")
    git(repo.path, "update-ref", "HEAD", result["at"]["commit"])
    sizes = by_id(scan(riffle, repo), "size")
    left, found = sum(sizes.values()) / 5, 0
    for name, size in sizes.items():
        found += fixes.get(name, 0) * min(1, max(left, 0) / size)
        left -= size
    share = result["rankings"]["riffle"]["found_in_fifth_of_lines"]
    assert share == pytest.approx(found / result["fixes"], abs=0.02)


def test_the_baselines_are_as_defined_and_ties_are_shared(riffle, repo):
    repo.commit("Start", {"a.c": code("f"), "b.c": code("g", "h"), "c.c": code(*"ijklmno")})
    repo.commit("Fix one", {"a.c": code("f", f=["x++"])})
    repo.commit("Extend it", {"a.c": code("f", f=["x--"])})
    repo.commit("Fix another", {"b.c": code("g", "h", g=["x++"])})
    repo.commit("Fix it again", {"b.c": code("g", "h", g=["x--"])})
    result = riffle.json("backtest", repo.save().path, "--at", "HEAD^")
    # There are 60 lines, so the shares are 3, 6 and 12. By commits, f is first and g second.
    expected = {"recent": [0, 0, 1], "commits": [0, 0, 1], "complexity": [0, 0, 1], "size": [0] * 3}
    expected |= {"bugspots": [0.25, 0.5, 1], "random": [0.05, 0.1, 0.2]}
    for name, shares in expected.items():
        assert list(result["rankings"][name].values()) == pytest.approx(shares), name
    printed = riffle.run("backtest", repo.path, "--at", "HEAD^").stdout
    assert "bugspots 25% 50% 100%" in " ".join(printed.split())


def test_a_history_that_can_show_nothing_is_refused(riffle, repo):
    repo.edit("Start", "a.c", "b.c")
    repo.edit("Extend", "a.c")
    repo.edit("Aside", "a.c", branch="side")
    repo.save()
    causes = {(): "young", ("--at=HEAD^",): "none of", ("--at=side",): "first-parent"}
    for options, cause in (causes | {("--at=--all",): "no commit"}).items():
        assert cause in riffle.run("backtest", repo.path, *options, status=1).stderr
