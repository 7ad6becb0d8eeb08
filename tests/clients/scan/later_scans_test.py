"""A project that is scanned again and again."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import zmq
from support.repositories import Repository, git, simulated
from support.scanning import by_id, code, ids, scan
from support.server import Server


@pytest.fixture
def long(tmp_path):
    """Four years, in which a scan replays the last three."""
    return simulated(tmp_path / "long", commits=300, files=20)


def forecasts(riffle, *options):
    return riffle.json("report", *options)["forecasts"]


def listed(reply):
    fields = ("id", "line", "end_line", "size", "why")
    return sorted(
        [*map(module.get, fields), f"{module['risk']:.6g}"] for module in reply["modules"]
    )


def assert_as_first_scan(riffle, repo, reply, *options):
    shutil.rmtree(riffle.folder / "first", ignore_errors=True)
    assert listed(reply) == listed(scan(riffle, repo, "--dir", "first", *options))
    assert forecasts(riffle) == forecasts(riffle, "--dir", "first")


def check_out(repo, revision):
    git(repo.save().path, "update-ref", "--no-deref", "HEAD", git(repo.path, "rev-parse", revision))


def test_the_past_is_replayed_and_the_scan_ends_with_its_proof(riffle, long):
    done = riffle.run("scan", long.path, "-n", 3, "--period", "3m")
    report = riffle.json("report")
    assert [entry["name"] for entry in report["forecasts"]][-2:] == ["scan 2024-04", "scan 2024-07"]
    assert len(report["forecasts"]) == 12 and all(f["resolved"] for f in report["forecasts"])
    assert done.stderr.endswith(report["pooled_year"]["summary"] + ".\n")
    assert " months, the first tenth of the lines" in done.stderr
    top = riffle.json("next", "-n", 3)["modules"]
    for line, module in zip(done.stdout.splitlines()[-3:], top, strict=True):
        assert module["id"] in line and module["why"] in line


@pytest.mark.parametrize(("days_apart", "months"), [(3, 1), (10, 3), (40, 6)])
def test_periods_are_longer_where_fixes_are_few(riffle, repo, days_apart, months):
    for day in range(0, 900, days_apart):
        repo.commit("Fix it", {"a.c": code("f", "g", f=[f"x += {day}"])}, day=day)
    assert scan(riffle, repo)["scan"]["periods"]["months"] == months
    assert forecasts(riffle)[-1]["days"] == pytest.approx(30.4 * months, abs=3)


def test_one_more_commit_costs_only_its_own_work(riffle, long):
    first = scan(riffle, long)
    same = scan(riffle, long)
    assert same["modules"] == first["modules"]
    assert [same["scan"][name] for name in ("added", "changed", "removed", "measured")] == [0] * 4
    long.edit("Fix one more", "part1/unit1.c", day=1498)
    later = scan(riffle, long)
    assert (later["scan"]["commits"]["read"], later["scan"]["measured"]) == (1, 1)
    assert later["scan"]["periods"]["replayed"] == 0 and later["scan"]["added"] == 1
    assert_as_first_scan(riffle, long, later)


def test_a_large_project_gets_the_risks_of_a_first_scan_too(riffle, repo):
    names = [f"f{i}" for i in range(40)]
    repo.commit("Start", {f"m{i}.c": code(*names[i:]) for i in range(40)})
    repo.commit("Extend", {f"n{i}.c": code(*names, f3=["x++"] * i) for i in range(20)}, day=60)
    scan(riffle, repo)
    repo.commit("Fix it", {"a.c": code("g"), "m9.c": code("f9")}, day=60)
    assert_as_first_scan(riffle, repo, scan(riffle, repo))


def test_scans_along_the_way_give_what_one_scan_gives_and_change_no_past_score(riffle, long):
    earlier = []
    for back in (200, 170, 169, 140, 120):
        check_out(long, f"main~{back}")
        reply = scan(riffle, long, "--period", "1m")
        assert forecasts(riffle)[: len(earlier)] == earlier
        earlier = forecasts(riffle)
    assert_as_first_scan(riffle, long, reply, "--period", "1m")


def test_periods_older_than_a_first_scan_would_replay_are_kept(riffle, long):
    check_out(long, "main~100")
    scan(riffle, long, "--period", "6m")
    earlier = forecasts(riffle)
    check_out(long, "main")
    later = scan(riffle, long)
    fresh = scan(riffle, long, "--dir", "first", "--period", "6m")
    assert forecasts(riffle)[: len(earlier)] == earlier
    assert len(forecasts(riffle)) > len(forecasts(riffle, "--dir", "first"))
    assert by_id(later, "why") == by_id(fresh, "why")


def test_later_scans_take_trust_away_when_the_list_stops_being_right(riffle, repo):
    """For two years the fixes keep to a few functions. Then each lands in code that was quiet."""
    repo.commit("Start", {f"m{i}.c": code("f") for i in range(300)}, day=-2000)
    for day in range(0, 730, 4):
        repo.commit("Fix it", {f"m{day % 5}.c": code("f", f=[f"x += {day}"])}, day=day)
    assert scan(riffle, repo)["mode"] == "management"
    for i in range(5, 155):
        repo.commit("Fix it", {f"m{i}.c": code("f", f=["x++"])}, day=710 + 4 * i)
    assert scan(riffle, repo)["mode"] == "commissioning"


def test_an_earlier_commit_knows_nothing_of_its_future(riffle, long):
    scan(riffle, long)
    check_out(long, "main~150")
    assert_as_first_scan(riffle, long, scan(riffle, long))


def test_a_rewritten_history_leaves_no_trace(riffle, long):
    scan(riffle, long, "--period", "3m")
    long.tips["main"] -= 40
    for day in range(1310, 1500, 10):
        long.edit("Fix in another way", "part2/unit2.c", day=day)
    reply = scan(riffle, long)
    assert reply["scan"]["periods"] == {"months": 3, "kept": 10, "withdrawn": 2, "replayed": 2}
    assert_as_first_scan(riffle, long, reply, "--period", "3m")


@pytest.mark.parametrize(
    "options",
    [("--fixes", "^extend"), ("--exclude", "part1"), ("--period", "2m"), ("--per", "file")],
)
def test_other_options_leave_no_trace_and_are_remembered(riffle, long, options):
    scan(riffle, long)
    assert_as_first_scan(riffle, long, scan(riffle, long, *options), *options)
    again = scan(riffle, long)["scan"]
    assert (again["added"], again["changed"], again["periods"]["replayed"]) == (0, 0, 0)


def test_a_mailmap_and_attributes_act_as_in_a_first_scan(riffle, long):
    before = by_id(scan(riffle, long), "why")
    files = {
        ".mailmap": "<first@example.com> <second@example.com>\n",
        ".gitattributes": "*.c -diff",
    }
    long.commit("Tidy", files, day=1495)
    reply = scan(riffle, long)
    assert by_id(reply, "why") == before and reply["scan"]["periods"]["kept"] == 0
    assert_as_first_scan(riffle, long, reply)


@pytest.mark.parametrize("option", ["--depth=1", "--depth=150", "--filter=blob:none"])
def test_a_poorer_clone_takes_nothing_away(riffle, long, tmp_path, option):
    first, learned = scan(riffle, long), forecasts(riffle)
    git(long.path, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", option, f"file://{long.path}", "clone")
    shutil.rmtree(tmp_path / ".riffle" / "scan")
    reply = riffle.json("scan", "clone", "-n", 10000)
    assert forecasts(riffle) == learned and ids(reply) == ids(first)
    if option != "--depth=150":
        assert listed(reply) == listed(first)


def test_a_shallow_clone_that_is_deepened_gets_the_whole_past(riffle, long, tmp_path):
    git(tmp_path, "clone", "-q", "--depth=100", f"file://{long.path}", "clone")
    assert "shallow" in riffle.json("scan", "clone")["scan"]["cautions"][0]
    git(tmp_path / "clone", "fetch", "-q", "--unshallow")
    assert_as_first_scan(riffle, long, riffle.json("scan", "clone", "-n", 10000))


def test_a_label_holds_until_its_function_changes(riffle, repo):
    repo.commit("Start", {"a.c": code("f", "g", "h"), "b.c": code("k")})
    scan(riffle, repo)
    for name in ("a.c:f", "a.c:g"):
        riffle.run("label", name, "good")
    repo.commit("Work", {"a.c": code("new", "f", "g", "h", g=["x++"]), "b.c": None})
    reply = scan(riffle, repo)
    assert ids(reply) == {"a.c:new", "a.c:g", "a.c:h"} and reply["scan"]["removed"] == 1
    assert reply["scan"]["outdated"] == 1


def test_scans_that_start_together_give_what_one_gives(riffle, long):
    scans = [riffle.start("scan", long.path, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [process.wait(120) for process in scans] == [0, 0, 0]
    assert_as_first_scan(riffle, long, riffle.json("next", "-n", 10000))


def test_a_damaged_cache_is_made_anew(riffle, long):
    first = scan(riffle, long)
    for cache in (riffle.folder / ".riffle" / "scan").iterdir():
        cache.write_bytes(cache.read_bytes()[:-9] + b"\xff" * 9)
    again = scan(riffle, long)
    assert again["modules"] == first["modules"] and again["scan"]["measured"] == 20


def test_what_an_admin_chose_outlasts_a_scan(riffle, long):
    scan(riffle, long)
    riffle.run("configure", "--strategy", "random")
    scan(riffle, long, "--period", "1y")
    settings = riffle.json("configure")
    assert (settings["strategy"], settings["period_days"]) == ("random", 365)


def test_another_repository_does_not_take_over_a_project(riffle, repo, tmp_path):
    repo.commit("Start", {"a.c": code("f"), "b.c": code("g")})
    scan(riffle, repo)
    other = Repository(tmp_path / "other")
    other.commit("Start", {"x.c": code("f")})
    assert "--dir" in riffle.run("scan", other.save().path, status=1).stderr
    assert ids(riffle.json("scan", repo.path.rename(tmp_path / "moved"))) == {"a.c:f", "b.c:g"}


def test_a_server_gets_the_same_from_a_key_that_may_only_feed(riffle, long, tmp_path):
    riffle.run("key", "add", "ci", "--role", "feed", "-o", "ci.key")
    options = ("serve", "--bind", "tcp://127.0.0.1:*", "--json")
    with riffle.start(*options, stdout=subprocess.PIPE) as server:
        try:
            endpoint = json.loads(server.stdout.readline())["bind"][-1]["endpoint"]
            env = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")}
            remote = ("--connect", endpoint, "--key", "ci.key")
            assert "modules" not in scan(riffle, long, *remote, "--exclude", "part1", env=env)
            again = scan(riffle, long, *remote, env=env)["scan"]
            assert (again["measured"], again["added"], again["periods"]["replayed"]) == (0, 0, 0)
            assert_as_first_scan(
                riffle, long, riffle.json("next", "-n", 10000), "--exclude", "part1"
            )
        finally:
            server.terminate()


def test_a_project_of_the_first_release_stays_one_of_files_with_its_labels(riffle, tmp_path):
    """Release 0.1.0 scanned this history with no parser, and these three labels were given."""
    labels = {"part0/unit0.c": "bad", "part1/unit1.c": "good", "tests/check.c": "bad"}
    repo = simulated(tmp_path / "repo", commits=60, files=8)
    repo.commit("Test", {"tests/check.c": code("check")}, day=1500)
    shutil.copytree(Path(__file__).with_name("project-0.1.0"), tmp_path / ".riffle").chmod(0o700)
    for _ in range(2):
        assert ids(scan(riffle, repo)) == set(repo.files) - set(labels)
        assert {name: riffle.json("show", name)["label"] for name in labels} == labels
        assert riffle.json("configure")["order"] == "risk"
    scan(riffle, repo, "--per", "file", "--dir", "new")
    assert riffle.json("configure", "--dir", "new")["order"] == "density"
    status = riffle.json("status")
    assert (status["reference"], status["incomplete"]) == (0, 0) and forecasts(riffle)
    measures = [measure["name"] for measure in riffle.json("show", "part2/unit2.c")["measures"]]
    assert "line_count" in measures and "total_lines" not in measures
    scan(riffle, repo, "--per", "function")
    assert riffle.json("configure")["order"] == "density"


def test_a_scan_that_is_cut_short_leaves_the_commit_that_the_modules_came_from(riffle, repo):
    repo.commit("Start", {"a.c": code("f")})
    first = scan(riffle, repo)["scan"]["at"]["commit"]
    repo.commit("Grow", {"a.c": code("f", "g")})
    server = Server(riffle)
    relay = zmq.Context.instance().socket(zmq.ROUTER)
    relay.linger, relay.rcvtimeo = 0, 60_000
    endpoint = f"{server.endpoint}-relay"
    relay.bind(endpoint)
    env = {**os.environ, "XDG_CACHE_HOME": str(riffle.folder / "cache")}
    scanning = riffle.start("scan", repo.save().path, "--connect", endpoint, env=env)
    try:
        while b"replacement" not in (frames := relay.recv_multipart())[-1]:
            server.socket.send(frames[-1])
            relay.send_multipart([*frames[:-1], server.socket.recv()])
    finally:
        scanning.kill()
        scanning.wait()
        relay.close()
        server.stop()
    assert riffle.json("configure")["scan"]["commit"] == first
    second = scan(riffle, repo)["scan"]["at"]["commit"]
    assert riffle.json("configure")["scan"]["commit"] == second != first
