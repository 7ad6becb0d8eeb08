"""`riffle review` and `riffle findings`, on repositories whose every line is known."""

import json
import os
import re
import shutil
import subprocess

import pytest
from support.program import PROGRAM, ROOT, Riffle
from support.repositories import ENVIRONMENT, Repository, function, git

MANUAL = (ROOT / "docs" / "review.md").read_text()
IDENTITY = ["-c", "user.name=first", "-c", "user.email=first@example.com"]
HOSTILE = "a `b` <img src=x> [c](d) @e 100%\n::error::f \x1b[2J {g}"


def source(calm=0, hot=4, last=1):
    """`calm` starts on line 1, `hot` after it, and `last` ends the file."""
    return function("calm", calm) + function("hot", hot) + function("last", last)


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """`hot` was fixed six times, each time with a change to NEWS."""
    monkeypatch.delenv("GITHUB_BASE_REF", raising=False)
    made = Repository(tmp_path / "code")
    others = {f"other{i}.c": function(f"g{i}", i % 4) for i in range(30)}
    made.commit("Import", {"a.c": source(hot=9), "NEWS": "", **others})
    for hot in (8, 7, 6, 5, 3, 4):
        made.commit(f"Fix a crash at {hot}", {"a.c": source(hot=hot), "NEWS": str(hot)})
    return made.save(checkout=True)


@pytest.fixture
def riffle(repository):
    return Riffle(repository.path)


def on_branch(repository, files, message="Extend"):
    repository.commit(message, files, branch="work")
    repository.save()
    git(repository.path, "checkout", "-q", "-f", "work")


def changed(review):
    return {module["id"]: module["changed"] for module in review["modules"]}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_branch_is_listed_in_order_with_its_changed_lines_and_past_fixes(repository, riffle):
    on_branch(repository, {"a.c": source(calm=1, hot=5), "test_a.c": function("t")}, "Fix more")
    before = contents(repository.path)
    review = riffle.json("review")
    assert contents(repository.path) == before
    assert list(changed(review).items()) == [("a.c:hot", [[10, 10]]), ("a.c:calm", [[2, 2]])]
    assert (review["by"], review["days"], review["change"]["project"]) == ("density", 30, False)
    hot = review["modules"][0]
    assert (hot["path"], hot["line"], hot["end_line"], hot["size"]) == ("a.c", 5, 12, 8)
    assert [fix["subject"] for fix in hot["fixes"]][:2] == ["Fix a crash at 4", "Fix a crash at 3"]
    assert review["missing"] == [{"path": "NEWS", "with": "a.c", "together": 6, "commits": 6}]
    assert (review["change"]["against"], review["change"]["commits"]) == ("main", 1)
    for written in ("main..work", "main...HEAD", "main..", "main", "work^!"):
        assert changed(riffle.json("review", written)) == changed(review)


def test_work_on_the_base_branch_is_no_part_of_the_change(repository, riffle):
    on_branch(repository, {"a.c": source(calm=1), "NEWS": "new"})
    repository.edit("Extend", "other1.c")
    repository.save()
    for written in ([], ["main..work"]):
        review = riffle.json("review", *written)
        assert (list(changed(review)), review["missing"]) == (["a.c:calm"], [])


def test_uncommitted_work_counts_and_leaves_no_trace(repository, riffle):
    riffle.run("scan")
    riffle.write("a.c", source(last=2))
    riffle.write("staged.c", function("staged"))
    git(repository.path, "add", "staged.c")
    riffle.write("new.c", function("new"))
    riffle.write(".gitignore", "ignored.c\n")
    riffle.write("ignored.c", function("ignored"))
    (repository.path / "other2.c").unlink()
    before = contents(repository.path)
    review = riffle.json("review")
    expected = {"a.c:last": [[13, 13]], "staged.c:staged": [[1, 3]], "new.c:new": [[1, 3]]}
    assert changed(review) == expected
    assert review["change"]["uncommitted"] and review["change"]["project"]
    assert contents(repository.path) == before
    assert changed(riffle.json("review", "HEAD..HEAD")) == {}


def test_deleted_lines_mark_their_function_and_a_move_marks_none(repository, riffle):
    moved = function("calm") + function("hot", 3)
    on_branch(repository, {"a.c": None, "lib/b.c": moved})
    assert changed(riffle.json("review")) == {"lib/b.c:hot": [[7, 7]]}


def test_with_a_project_the_risks_and_order_are_those_of_next(repository, riffle):
    on_branch(repository, {"a.c": source(1, 5, 2), "other3.c": function("g3", 5)})
    riffle.run("scan")
    listed = riffle.json("review")["modules"]
    ids = [module["id"] for module in listed]
    ranked = [module for module in riffle.json("next", "-n", 99)["modules"] if module["id"] in ids]
    assert len(listed) == 4
    for field in ("id", "risk", "size", "why", "line", "end_line"):
        assert [module[field] for module in listed] == [module[field] for module in ranked]


def test_a_fresh_clone_uses_its_upstream_and_then_the_default_branch(repository, tmp_path):
    on_branch(repository, {"a.c": source(calm=1)})
    git(repository.path, "checkout", "-q", "main")
    git(tmp_path, "clone", "-q", "-b", "work", repository.path, "clone")
    riffle = Riffle(tmp_path / "clone")
    assert list(changed(riffle.json("review"))) == ["a.c:calm"]
    riffle.write("a.c", source(calm=1, last=2))
    git(riffle.folder, *IDENTITY, "commit", "-qam", "More")
    assert list(changed(riffle.json("review"))) == ["a.c:last"]
    in_actions = os.environ | {"GITHUB_BASE_REF": "main"}
    assert len(riffle.json("review", env=in_actions)["modules"]) == 2


def test_a_shallow_clone_that_lacks_the_base_says_what_to_do(repository, tmp_path):
    on_branch(repository, {"a.c": source(calm=1)})
    git(tmp_path, "clone", "-q", "--depth", 1, f"file://{repository.path}", "clone")
    git(tmp_path / "clone", "checkout", "-q", "--detach")
    riffle = Riffle(tmp_path / "clone")
    assert "fetch-depth: 0" in riffle.run("review", status=1).stderr
    assert 'no commit "nowhere"' in riffle.run("review", "nowhere..HEAD", status=1).stderr


def test_it_fails_only_when_asked_and_still_prints_the_list(repository, riffle):
    on_branch(repository, {"a.c": source(hot=5)})
    risk = riffle.json("review")["modules"][0]["risk"]
    riffle.run("review", "--fail-above", f"{100 * risk + 0.01}%")
    failed = riffle.run("review", "--fail-above", risk - 0.0001, status=1)
    assert "a.c:hot" in failed.stdout and "a.c:hot" in failed.stderr
    riffle.run("review", "--fail-above", "20", status=2)


def test_users_text_stays_text_in_every_format(repository, riffle):
    path = "x,y: `z`.c"
    repository.commit("Add", {path: function("odd")})
    repository.commit("Fix @all <b>crash</b>", {path: function("odd", 1)})
    repository.save(checkout=True)
    riffle.run("scan")
    riffle.run("label", f"{path}:odd", "bad", "--note", HOSTILE, "--labeler", "@first")
    on_branch(repository, {path: function("odd", 2)})
    assert riffle.json("review")["modules"][0]["findings"][0]["note"] == HOSTILE
    for command in ("review", "findings"):
        text = riffle.run(command).stdout
        assert "\x1b" not in text and not re.search(r"^\s*::", text, re.MULTILINE)
        markdown = riffle.run(command, "--format", "markdown").stdout
        outside_code = re.sub(r"(`+)(?!`).*?(?<!`)\1(?!`)", "", markdown)
        assert "<img" in markdown and not re.search(r"[<@`\x1b]|\]\(", outside_code)
        log = json.loads(riffle.run(command, "--format", "sarif").stdout)
        (result,) = log["runs"][0]["results"]
        assert "\\[c\\](d)" in result["message"]["text"]
        place = result["locations"][0]["physicalLocation"]
        assert place["artifactLocation"]["uri"] == "x%2Cy%3A%20%60z%60.c"
        assert place["region"]["startLine"] == {"review": 3, "findings": 1}[command]
    (line,) = riffle.run("review", "--format", "github").stdout.splitlines()
    assert line.startswith("::warning file=x%2Cy%3A `z`.c,line=3,endLine=3,title=riffle::1 of 1")
    assert "100%25%0A::error::f" in line


def test_a_finding_follows_its_code_until_that_is_fixed(repository, riffle):
    def states():
        return {found["id"]: found["state"] for found in riffle.json("findings")["findings"]}

    riffle.run("scan")
    assert "Nobody" in riffle.run("findings").stderr
    for name in ("calm", "hot", "last"):
        riffle.run("label", f"a.c:{name}", "bad", "--note", f"in {name}", "--labeler", "first")
    riffle.run("label", "other1.c:g1", "good")
    assert states() == {"a.c:calm": "open", "a.c:hot": "open", "a.c:last": "open"}
    repository.commit("Extend", {"a.c": source(calm=1)})
    repository.commit("Fix a wrong result", {"a.c": source(calm=1, hot=5)})
    repository.save(checkout=True)
    riffle.run("scan")
    assert states() == {"a.c:calm": "changed", "a.c:hot": "fixed", "a.c:last": "open"}
    still_open = riffle.run("findings", "--open").stdout
    assert "found by first" in still_open and "in calm" in still_open and "in hot" not in still_open
    assert "- [x] `a.c:hot`" in riffle.run("findings", "--format", "markdown").stdout


def example(language):
    return re.search(rf"```{language}\n((?:#!|name:).*?)```", MANUAL, re.DOTALL)[1]


def test_the_manual_s_hook_reviews_what_is_pushed_and_can_stop_it(repository, tmp_path):
    git(tmp_path, "clone", "-q", "--bare", repository.path, "origin")
    git(repository.path, "remote", "add", "origin", tmp_path / "origin")
    git(repository.path, "fetch", "-q", "origin")
    hook = repository.path / ".git" / "hooks" / "pre-push"

    def push(*what, options=""):
        hook.write_text(example("sh").replace("riffle review", f"riffle review {options}"))
        hook.chmod(0o755)
        path = {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
        command = ["git", "-C", repository.path, "push", "-q", "origin", *what]
        return subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT | path)

    on_branch(repository, {"a.c": source(hot=5)})
    assert push("work", options="--fail-above 0").returncode == 1
    first = push("work")
    assert first.returncode == 0 and "a.c:hot" in first.stdout
    on_branch(repository, {"a.c": source(calm=1, hot=5)})
    second = push("work").stdout
    assert "a.c:calm" in second and "a.c:hot" not in second
    assert push(":work").returncode == 0


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint, from conda-forge")
def test_the_manual_s_workflow_passes_actionlint():
    subprocess.run(["actionlint", "-"], input=example("yaml"), text=True, check=True)


def test_a_base_that_is_given_by_its_whole_id_is_named_by_a_short_one(repository, riffle):
    base = git(repository.path, "rev-parse", "HEAD~")
    assert riffle.run("review", base).stderr.startswith(f"1 commit since {base[:9]}: ")


def clone_of(repository, path, option):
    git(repository.path, "config", "uploadpack.allowFilter", "true")
    git(repository.path, "clone", "-q", option, repository.path.as_uri(), path)
    return Riffle(path)


def test_a_commit_beyond_a_shallow_clone_is_blamed_on_the_clone(repository, tmp_path):
    shallow = clone_of(repository, tmp_path / "shallow", "--depth=1")
    for written in ("HEAD~", "HEAD^!", "origin/other..HEAD"):
        assert "git fetch --unshallow" in shallow.run("review", written, status=1).stderr


def test_a_partial_clone_that_lacks_the_old_files_says_how_to_get_them(repository, tmp_path):
    partial = clone_of(repository, tmp_path / "partial", "--filter=blob:none")
    refusal = partial.run("review", "HEAD~", status=1).stderr
    git(partial.folder, *re.search("`git (.*)`", refusal)[1].split())
    assert changed(partial.json("review", "HEAD~")) == {"a.c:hot": [[8, 8]]}


def test_a_folder_may_have_become_a_link_and_git_may_dislike_line_ends(repository, riffle):
    repository.commit("Nest", {"old/b.c": function("b")})
    folder = repository.save(checkout=True).path
    (folder / "old").rename(folder / "new")
    (folder / "old").symlink_to("new")
    git(folder, "config", "core.autocrlf", "true")
    git(folder, "config", "core.safecrlf", "true")
    riffle.write("a.c", source(hot=5))
    assert changed(riffle.json("review")) == {"a.c:hot": [[9, 9]]}


def test_the_encoding_of_git_s_log_makes_no_uncommitted_work(repository, riffle):
    git(repository.path, "config", "i18n.logOutputEncoding", "UTF-16")
    assert riffle.json("review", "HEAD~")["change"]["uncommitted"] is False


def test_a_lost_version_costs_only_its_file(repository, riffle):
    on_branch(repository, {"a.c": source(hot=5), "other1.c": function("g1", 1) + function("new")})
    lost = git(repository.path, "rev-parse", "main:other1.c")
    (repository.path / ".git" / "objects" / lost[:2] / lost[2:]).unlink()
    assert set(changed(riffle.json("review"))) == {"a.c:hot", "other1.c:g1", "other1.c:new"}
