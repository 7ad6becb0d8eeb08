"""`riffle scan` on repositories that are built here, with measures counted by hand."""

import json
import os
import shutil
import signal
import subprocess
import time

import pytest
from support.repositories import Repository, function, git, simulated

QUICK = ("--parser", "none")


@pytest.fixture
def repo(tmp_path):
    return Repository(tmp_path / "repo")


def scan(riffle, repo, *options, **run_options):
    return riffle.json("scan", repo.save().path, "-n", 1000, *options, **run_options)


def ids(reply):
    return {module["id"] for module in reply["modules"]}


def rows(server, role="bulk", **fields):
    page = server.call("rows", cells=True, **{"as": role}, **fields)
    return {
        id: {name: cells[i] for name, cells in page["columns"].items()}
        | {"label": page["labels"][i], "version": page["versions"][i]}
        for i, id in enumerate(page["ids"])
    }


def pick(row, *names):
    return [row[name] for name in names]


def path_with(tmp_path, *programs, **scripts):
    """An environment in which only git, these programs and these shell scripts are installed."""
    folder = tmp_path / "-".join(["bin", *programs, *scripts])
    folder.mkdir()
    for program in ("git", *programs):
        (folder / program).symlink_to(shutil.which(program))
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\nPATH={os.environ['PATH']}\n{script}\n")
        (folder / name).chmod(0o755)
    return {**os.environ, "PATH": str(folder)}


def test_history_is_counted_through_a_rename(riffle, repo, serve):
    repo.commit("Start", {"old.c": function("f", 20), "calm.c": function("g")})
    repo.edit("Fix the sign", "old.c", author="second")
    repo.edit("Fix a typo", "old.c")
    repo.commit("Move", {"old.c": None, "src/new.c": repo.files["old.c"]}, author="third")
    repo.commit("Use the name again", {"old.c": function("other")})
    repo.edit("Fix a crash", "src/new.c")
    scan(riffle, repo, *QUICK)
    table = rows(serve())
    names = ("total_lines", "commits", "churn", "authors", "age_days", "fixes")
    assert pick(table["src/new.c"], *names) == [32, 4, 32, 2, 5, 2]
    assert pick(table["old.c"], *names) == [3, 1, 3, 1, 1, 0]
    assert pick(table["calm.c"], *names) == [3, 1, 3, 1, 5, 0]


def test_merges_and_sweeping_commits_do_not_count(riffle, repo, serve):
    paths = [f"m{i}.c" for i in range(14)]
    repo.commit("Start", {path: function(path[:-2]) for path in paths})
    repo.edit("Fix the license of every file's header: a bug", *paths)
    repo.edit("Fix all the return values", *paths)
    repo.edit("Fix the sign", "m0.c", branch="side")
    repo.commit("Merge the fix", {"m0.c": repo.files["m0.c"]}, merge="side")
    summary = scan(riffle, repo, *QUICK)["scan"]
    assert summary["commits"] == {"all": 5, "merges": 1, "sweeping": 3, "read": 4}
    table = rows(serve())
    assert pick(table["m0.c"], "commits", "fixes") == [2, 1]
    assert pick(table["m1.c"], "commits", "fixes") == [1, 0]


def test_a_branch_that_knows_the_old_name_still_counts(riffle, repo, serve):
    repo.commit("Start", {"old.c": function("f", 20)})
    original = repo.files["old.c"]
    repo.edit("Fix the sign", "old.c", branch="side")
    fixed = repo.files["old.c"]
    repo.commit("Move", {"old.c": None, "new.c": original})
    repo.commit("Merge", {"new.c": fixed}, merge="side")
    scan(riffle, repo, *QUICK)
    assert pick(rows(serve())["new.c"], "commits", "fixes") == [2, 1]


def test_lessons_do_not_look_ahead(riffle, repo, serve):
    repo.commit("Start", {name: function(name[0], 9) for name in ("a.c", "b.c", "c.c", "d.c")})
    repo.edit("Fix early", "a.c")
    repo.edit("Fix on a branch that is merged later", "c.c", branch="side")
    repo.edit("Extend", "d.c")
    stand = git(repo.save().path, "rev-parse", "HEAD")[:12]
    repo.commit("Merge", {"c.c": repo.files["c.c"]}, merge="side", day=100)
    repo.commit("Move", {"b.c": None, "moved.c": repo.files["b.c"]}, day=101)
    repo.commit("Fix late", repo.grown("moved.c") | {"new.c": function("n")}, day=102)
    reply = scan(riffle, repo, "--period", "60d", "--parser", "pmccabe")
    assert ids(reply) == {"a.c", "moved.c", "c.c", "d.c", "new.c"}
    names = ("total_lines", "total_functions", "commits", "fixes", "label")
    assert {
        id.split(":")[0]: pick(row, *names) for id, row in rows(serve(), "reference").items()
    } == {
        f"a.c@{stand}": [15, 2, 2, 1, "good"],
        f"b.c@{stand}": [12, 1, 1, 0, "bad"],
        f"c.c@{stand}": [12, 1, 1, 0, "bad"],
        f"d.c@{stand}": [15, 2, 2, 0, "good"],
    }


def test_it_prints_its_pattern_and_ends_with_the_top_files(riffle, tmp_path):
    repo = simulated(tmp_path / "repo", commits=150, files=40)
    done = riffle.run("scan", repo.path, "-n", 3, *QUICK)
    fixes = git(repo.path, "log", "--grep=^Fix", "--format=%h").split()
    assert f"{len(fixes)} of the commits" in done.stderr and "hot)?fix" in done.stderr
    assert f"{fixes[0][:7]} Fix a wrong result" in done.stderr
    assert "young" not in done.stderr
    top = riffle.json("next", "-n", 3)["modules"]
    for line, module in zip(done.stdout.splitlines()[-3:], top, strict=True):
        assert module["path"] in line and module["why"] in line and f"{module['size']:.0f}" in line


def test_another_pattern_or_period_leaves_no_trace_of_the_first(riffle, tmp_path):
    repo = simulated(tmp_path / "repo", commits=150, files=40)
    options = ("--fixes", "^extend", "--period", "20c", *QUICK)
    scan(riffle, repo, *QUICK)
    again = scan(riffle, repo, *options)
    fresh = scan(riffle, repo, *options, "--dir", "fresh")
    assert again["scan"]["fixes"]["pattern"] == "^extend"
    assert {lesson["commits"] for lesson in again["scan"]["lessons"]} == {20}
    taught = sum(lesson["files"] for lesson in fresh["scan"]["lessons"])
    assert riffle.json("status")["reference"] == riffle.json("report")["rows"] == taught


def test_a_second_scan_does_only_the_new_work(riffle, tmp_path, serve):
    repo = simulated(tmp_path / "repo", commits=150, files=40)
    log = tmp_path / "parsed"
    env = path_with(tmp_path, pmccabe=f'printf "%s\\n" "$@" >> {log}; exec pmccabe "$@"')
    first = scan(riffle, repo, env=env)
    assert len(log.read_text().split()) == first["scan"]["measured"] > 40
    log.unlink()
    same = scan(riffle, repo, env=env)
    assert same["modules"] == first["modules"] and not log.exists()
    assert pick(same["scan"], "added", "changed", "removed") == [0, 0, 0]

    riffle.run("label", "part0/unit0.c", "bad")
    riffle.run("label", "part1/unit1.c", "bad")
    repo.edit("Extend", "part1/unit1.c", day=1503)
    later = scan(riffle, repo, env=env)
    assert later["scan"]["commits"]["read"] == 1 and len(log.read_text().split()) == 1
    assert later["scan"]["lessons"] == first["scan"]["lessons"]
    assert ids(later) == ids(first) - {"part0/unit0.c"}
    table = rows(serve())
    assert [id for id, row in table.items() if row["version"] > 1] == ["part1/unit1.c"]
    assert table["part2/unit2.c"]["age_days"] == 1502


def test_a_damaged_cache_is_made_anew(riffle, repo):
    repo.edit("Start", "a.c", "b.c")
    first = scan(riffle, repo, *QUICK)
    for cache in (riffle.folder / ".riffle" / "scan").iterdir():
        cache.write_bytes(cache.read_bytes()[:-9] + b"\xff" * 9)
    again = scan(riffle, repo, *QUICK)
    assert again["modules"] == first["modules"] and again["scan"]["commits"]["read"] == 1


def test_a10_a_deleted_file_is_gone_from_next_and_ask(riffle, repo):
    repo.edit("Start", "a.c", "b.c", "c.c")
    scan(riffle, repo, *QUICK)
    repo.commit("Drop", {"b.c": None})
    assert scan(riffle, repo, *QUICK)["scan"]["removed"] == 1
    assert ids(riffle.json("next")) == {"a.c", "c.c"}
    assert {query["id"] for query in riffle.json("ask", "-n", 5)["queries"]} == {"a.c", "c.c"}


def test_only_the_teams_own_code_is_ranked(riffle, repo):
    code = function("f")
    own = {"a.c": code, "tool": ("100755", "#!/bin/sh\n"), "Odd.hs": "x = 1\n", "empty.py": ""}
    own |= {"vendor/ours.c": code, "src/external/api.c": code}
    attributes = "lib/** linguist-vendored\nmade.c linguist-generated=true\n"
    others = {
        ".gitattributes": attributes + "vendor/ours.c -linguist-vendored\n",
        "README.md": "Words\n",
        "program": ("100755", "\x7fELF\0"),
        "binary.c": "\0\1\2",
        "link.c": ("120000", "/etc/passwd"),
        "submodule.js": ("160000", "1" * 40),
        "vendor/x.c": code,
        "web/node_modules/y/index.js": code,
        "lib/z.c": code,
        "made.c": code,
        "api.pb.go": code,
        "parser.c": "/* Code generated by yacc. DO NOT EDIT. */\n" + code,
        "packed.js": "a=1;" * 1000,
        "huge.c": "int x;\n" * 400_000,
    }
    repo.commit("Start", own | others)
    reply = scan(riffle, repo, "--parser", "lizard")
    assert ids(reply) == set(own)
    left_out = {"not code": 4, "vendored": 3, "generated": 4, "too large": 1}
    assert reply["scan"]["left_out"] == left_out
    chosen = ("--include", "*.md", "--include", "vendor/", "--exclude", "external")
    expected = set(own) - {"src/external/api.c"} | {"README.md", "vendor/x.c"}
    assert ids(scan(riffle, repo, *chosen, *QUICK)) == expected


@pytest.mark.parametrize(
    ("parser", "expected"),
    [
        ("lizard", {"total_functions": 2, "total_complexity": 8, "worst_complexity": 5}),
        ("pmccabe", {"total_functions": 2, "total_complexity": 8, "worst_complexity": 5}),
        ("cloc", {"code_lines": 12, "comment_lines": 1}),
    ],
)
def test_each_parser_measures_files_whatever_their_names(riffle, repo, serve, parser, expected):
    names = ["-rf.c", 'a b,"c".c', "new\nline.c", "$(touch x);.c", "é\x1b[31m.c", ":(top)*.c"]
    code = function("f", 2) + "/* note */\n" + function("g", 4)
    repo.commit("Fix \udcff", dict.fromkeys([*names, "caf\udce9.c"], code) | {"none.h": "int x;\n"})
    done = riffle.run("scan", repo.save().path, env=path_with(riffle.folder, parser))
    assert "\x1b" not in done.stdout + done.stderr
    table = rows(serve())
    assert set(table) == {*names, "caf\\351.c", "none.h"}
    assert table.pop("none.h").get("total_functions", 0) == 0
    for row in table.values():
        assert row.items() >= (expected | {"total_lines": 13, "commits": 1, "churn": 13}).items()


def test_the_best_parser_is_one_that_knows_the_language(riffle, repo, serve):
    repo.commit("Start", {"a.py": "x = 1\n", "b.py": "y = 2\n", "c.c": function("f")})
    assert scan(riffle, repo)["scan"]["parser"] == "lizard"
    without_lizard = path_with(riffle.folder, "pmccabe", "cloc")
    assert scan(riffle, repo, env=without_lizard)["scan"]["parser"] == "cloc"
    assert pick(rows(serve())["c.c"], "total_functions", "code_lines", "version") == [None, 3, 1]


def test_with_no_parser_it_names_the_packages(riffle, repo):
    repo.edit("Start", "a.c")
    env = path_with(riffle.folder)
    message = riffle.run("scan", repo.save().path, env=env, status=1).stderr
    assert "install lizard" in message and "apt install pmccabe" in message
    assert not (riffle.folder / ".riffle").exists()
    assert ids(scan(riffle, repo, *QUICK, env=env)) == {"a.c"}


def test_a_file_that_breaks_the_parser_costs_only_its_own_measures(riffle, repo, serve):
    repo.commit("Start", {f"{name}.c": function(name) for name in ("a", "b", "poison", "d", "e")})
    env = path_with(riffle.folder, pmccabe='grep -q poison "$@" && exit 1; exec pmccabe "$@"')
    scan(riffle, repo, env=env)
    counts = {id: row["total_functions"] for id, row in rows(serve()).items()}
    assert counts == {"a.c": 1, "b.c": 1, "poison.c": None, "d.c": 1, "e.c": 1}


def test_a_parser_that_never_works_is_an_error(riffle, repo):
    repo.edit("Start", "a.c")
    env = path_with(riffle.folder, lizard="echo No module named lizard >&2; exit 1")
    assert "No module named" in riffle.run("scan", repo.save().path, env=env, status=1).stderr


def test_an_interrupted_scan_leaves_no_copies_of_the_code(riffle, repo):
    repo.edit("Start", "a.c")
    started, temporary = riffle.folder / "started", riffle.folder / "tmp"
    temporary.mkdir()
    env = path_with(riffle.folder, lizard=f"touch {started}; exec sleep 60") | {
        "TMPDIR": str(temporary)
    }
    process = riffle.start("scan", repo.save().path, env=env, start_new_session=True)
    while not started.exists():
        assert process.poll() is None
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGTERM)
    assert process.wait(30) == 1
    assert not list(temporary.iterdir())


def test_shallow_partial_and_young_histories_say_so_and_still_rank(riffle, repo, tmp_path):
    repo.commit("Start", {"small.c": function("f"), "large.c": function("g", 50)})
    done = riffle.run("scan", repo.save().path, *QUICK)
    assert "young" in done.stderr and done.stdout.index("large.c") < done.stdout.index("small.c")

    full = simulated(tmp_path / "full", commits=100, files=30)
    git(full.path, "config", "uploadpack.allowFilter", "true")
    clones = {
        "shallow": "--depth=1",
        "partial": "--filter=blob:none",
        "partial2": "--filter=tree:0",
    }
    for word, option in clones.items():
        git(tmp_path, "clone", "-q", option, f"file://{full.path}", word)
        objects = git(tmp_path / word, "count-objects", "-v")
        reply = riffle.json("scan", word, "--dir", f"{word}.riffle", "-n", 99, *QUICK)
        assert word.rstrip("2") in reply["scan"]["cautions"][0] and len(reply["modules"]) == 30
        assert git(tmp_path / word, "count-objects", "-v") == objects

    git(tmp_path / "shallow", "fetch", "-q", "--unshallow")
    for place, project in [("shallow", "shallow.riffle"), ("full", "full.riffle")]:
        riffle.run("scan", place, "--dir", project, *QUICK)
    shown = [
        riffle.json("show", "part0/unit0.c", "--dir", f"{name}.riffle")
        for name in ("shallow", "full")
    ]
    assert [m["value"] for m in shown[0]["measures"]] == [m["value"] for m in shown[1]["measures"]]


def state_of(folder):
    return {path: path.lstat().st_mtime_ns for path in [folder, *folder.rglob("*")]}


def test_where_and_how_git_is_set_up_changes_nothing(riffle, tmp_path):
    repo = simulated(tmp_path / "repo", commits=60, files=20).save(checkout=True)
    expected = scan(riffle, repo, *QUICK)["modules"]
    git(tmp_path, "clone", "-q", "--bare", repo.path, "bare.git")
    git(repo.path, "worktree", "add", "-q", "--detach", tmp_path / "linked")
    hook = riffle.write("hook", f"#!/bin/sh\ntouch {repo.path}/ran\n")
    hook.chmod(0o755)
    shutil.copy(hook, repo.path / ".git" / "hooks" / "post-index-change")
    settings = {"color.ui": "always", "diff.renames": "false", "diff.relative": "true"}
    settings |= {"log.showSignature": "true", "format.pretty": "oneline", "core.abbrev": "5"}
    settings |= {"i18n.logOutputEncoding": "UTF-16", "core.fsmonitor": hook, "diff.external": hook}
    for name, value in settings.items():
        git(repo.path, "config", name, value)
    (repo.path / "part0" / "unit0.c").write_text("uncommitted")
    (repo.path / "untracked.c").write_text("uncommitted")
    before = state_of(repo.path)
    env = {**os.environ, "GIT_DIR": "elsewhere"}
    for number, place in enumerate([repo.path / "part1", "bare.git", "linked"]):
        reply = riffle.json("scan", place, "--dir", number, "-n", 1000, *QUICK, env=env)
        assert reply["modules"] == expected
    assert state_of(repo.path) == before
    assert riffle.json("configure", "--dir", 0)["repository"] == str(repo.path)


def test_a_scan_inside_the_repository_leaves_it_clean(riffle, tmp_path):
    repo = Repository(tmp_path / "repo", "--object-format=sha256")
    repo.edit("Start", "a.c")
    riffle.run("scan", *QUICK, cwd=repo.save(checkout=True).path)
    assert git(repo.path, "status", "--porcelain") == ""


def test_another_repository_does_not_take_over_a_project(riffle, repo, tmp_path):
    repo.edit("Start", "a.c", "b.c")
    scan(riffle, repo, *QUICK)
    other = Repository(tmp_path / "other")
    other.edit("Start", "x.c")
    assert "--dir" in riffle.run("scan", other.save().path, *QUICK, status=1).stderr
    assert ids(riffle.json("scan", repo.path.rename(tmp_path / "moved"), *QUICK)) == {"a.c", "b.c"}


def test_it_feeds_a_server_with_a_key_that_may_only_feed(riffle, tmp_path, serve):
    repo = simulated(tmp_path / "repo", commits=60, files=20)
    riffle.run("key", "add", "ci", "--role", "feed", "-o", "ci.key")
    options = ("serve", "--bind", "tcp://127.0.0.1:*", "--require-keys", "--json")
    with riffle.start(*options, stdout=subprocess.PIPE) as server:
        try:
            endpoint = json.loads(server.stdout.readline())["bind"][-1]["endpoint"]
            env = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")}
            remote = ("--connect", endpoint, "--key", "ci.key", *QUICK)
            assert "modules" not in scan(riffle, repo, *remote, env=env)
            assert scan(riffle, repo, *remote, env=env)["scan"]["measured"] == 0
            assert riffle.json("status")["pool"] == 20
        finally:
            server.terminate()


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["nowhere"], 1, "nowhere"),
        (["."], 1, "git repository"),
        (["repo"], 1, "no commits"),
        (["repo", "--fixes", "("], 2, "--fixes"),
        (["repo", "--period", "soon"], 2, "--period"),
        (["repo", "--parser", "lint"], 2, "--parser"),
        (["repo", "-n", "0"], 2, "-n"),
    ],
)
def test_bad_input_is_named_and_makes_no_project(riffle, repo, arguments, status, cause):
    assert cause in riffle.run("scan", *arguments, status=status).stderr
    assert not (riffle.folder / ".riffle").exists()
