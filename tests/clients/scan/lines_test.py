"""Following lines through a history. The expected values are counted by hand."""

import pytest
from support.repositories import Repository, git
from support.scanning import DECEMBER, NOVEMBER, OCTOBER, by_id, code, later_fixes, scan


def reasons(riffle, repo, *options):
    return by_id(scan(riffle, repo, *options), "why")


def test_a_function_has_its_place_and_its_own_past(riffle, repo):
    repo.commit("Start", {"a.c": "#include <a.h>\n" + code("f", "g")}, day=-300)
    repo.commit("Fix it", {"a.c": "#include <a.h>\n" + code("f", "g", g=["one()"])}, day=OCTOBER)
    later = "#include <a.h>\n" + code("f", "g", g=["two()", "three()", "four()"])
    repo.commit("Fix it again", {"a.c": later}, day=DECEMBER)
    reply = scan(riffle, repo)
    places = {m["id"]: (m["path"], m["line"], m["end_line"], m["size"]) for m in reply["modules"]}
    assert places["a.c:f"] == ("a.c", 2, 7, 6) and places["a.c:g"] == ("a.c", 8, 15, 8)
    assert places["a.c"][3] == 1
    why = by_id(reply, "why")
    assert why["a.c:g"] == "fixed twice since October 2020; 37% of it written since December 2020"
    assert why["a.c:f"] == "its file was fixed twice since October 2020"
    assert reply["modules"][0]["id"] == "a.c:g"


def test_a_past_survives_renames_and_moves(riffle, repo):
    fixed = {"f": ["check_the_bounds_first(x)"], "g": ["check_the_sign_first(x)"]}
    repo.commit("Start", {"old.c": code("f", "g", "h", "i"), "other.c": code("k")}, day=-400)
    repo.commit("Fix both", {"old.c": code("f", "g", "h", "i", **fixed)}, day=OCTOBER)
    repo.commit("Rename", {"old.c": None, "new.c": code("f", "g", "h", "i", "j", **fixed)}, day=20)
    repo.commit("Use the name again", {"old.c": code("z")}, day=21)
    moved = {"new.c": code("h", "i", "j", "f", **fixed), "other.c": code("k", "g", **fixed)}
    repo.commit("Move", moved, day=22)
    why = reasons(riffle, repo)
    assert {id for id in why if why[id].startswith("fixed in October")} == {"new.c:f", "other.c:g"}
    assert "fixed" not in why["old.c:z"]


def test_a_fix_is_shared_among_its_hunks_in_code_that_was_there(riffle, repo):
    repo.commit("Start", {"a.c": code("f", "g", "h"), "b.c": code("k"), "a_test.c": code("t")})
    repo.commit("Add above, and rewrite", {"a.c": code("new", "f", "g", "h", f=["other()"])})
    repo.commit("Rename", {"b.c": None, "c.c": code("k")})
    changes = {"new": ["not_there_then()"], "f": ["replaced_twice()"], "g": []}
    files = {"a.c": code("new", "f", "g", "h", **changes), "a_test.c": code("t", "u")}
    files["c.c"] = code("k", k=["work_on_k_slowly(x)", "inserted()"])
    repo.commit("Fix three places", files)
    between = code("new", "f", "g", **changes) + "int inserted;\n" + code("h")
    repo.commit("Fix between two functions", {"a.c": between})
    repo.commit("Fix a typo", {"c.c": code("k", k=["wrok()"])})
    expected = {"a.c:f": 1 / 3, "a.c:g": 1 / 3 + 1 / 2, "a.c:h": 1 / 2, "b.c:k": 1 / 3}
    assert later_fixes(riffle, repo, "--at", "HEAD~5") == pytest.approx(expected)
    by_file = later_fixes(riffle, repo, "--at", "HEAD~5", "--per", "file")
    assert by_file == pytest.approx({"a.c": 5 / 3, "b.c": 1 / 3})


def test_a_fix_of_over_thirty_files_does_not_count(riffle, repo):
    paths = [f"m{i}.c" for i in range(31)]
    repo.commit("Start", dict.fromkeys(paths, code("f")))
    repo.commit("Fix all", dict.fromkeys(paths, code("f", f=["one()"])))
    repo.commit("Fix most", dict.fromkeys(paths[1:], code("f", f=["two()"])))
    expected = {f"{path}:f": 1 / 30 for path in paths[1:]}
    assert later_fixes(riffle, repo, "--at", "HEAD~2") == pytest.approx(expected)


def branch_of_two(repo, merge_message):
    """A branch that fixes f and extends g, merged after the main line has changed h."""
    repo.commit("Start", {"a.c": code("f", "g", "h")}, day=-400)
    f, g, h = {"f": ["check(x)"]}, {"g": ["extend(x)"]}, {"h": ["tune(x)"]}
    repo.commit("Fix the sign", {"a.c": code("f", "g", "h", **f)}, branch="side", day=OCTOBER)
    repo.commit("Extend", {"a.c": code("f", "g", "h", **f, **g)}, branch="side", day=OCTOBER)
    repo.commit("Tune", {"a.c": code("top", "f", "g", "h", **h)}, day=OCTOBER)
    merged = {"a.c": code("top", "f", "g", "h", **f, **g, **h)}
    repo.commit(merge_message, merged, merge="side", day=NOVEMBER)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Merge branch 'obsd-master'", {"a.c:f": 1}),
        ("Merge branch 'ab/leak-fix'\n\nA leak is plugged.", {"a.c:f": 1}),
        ("Sync with maint", {"a.c:f": 1}),
        ("Merge pull request #7 from a/b", {"a.c:f": 1}),
        ("Merge pull request #7 from a/b\n\nFix the parser", {"a.c:f": 0.5, "a.c:g": 0.5}),
        ("Auto merge of #7 - a:b, r=c\n\nfix: the parser", {"a.c:f": 0.5, "a.c:g": 0.5}),
        ("Merge pull request #7 from a/fix-it\n\nAdd a parser", {}),
        ("Merge branch 'b' into 'main'\n\nAdd a parser\n\nSee merge request a/b!7", {}),
        ("Merged in b (pull request #7)\n\nAdd a parser", {}),
        ("Merged PR 7: Add a parser", {}),
        ("Add a parser (#7)", {}),
    ],
)
def test_a_merge_is_known_by_its_title_or_else_by_its_commits(riffle, repo, message, expected):
    branch_of_two(repo, message)
    repo.commit("Fix another", {"a.c": repo.files["a.c"].replace("tune", "fixed")}, day=DECEMBER)
    found = later_fixes(riffle, repo, "--at", "HEAD~2")
    assert found == pytest.approx(expected | {"a.c:h": 1})


def test_a_branch_counts_from_its_merge_and_keeps_its_dates(riffle, repo):
    branch_of_two(repo, "Merge branch 'side'")
    assert later_fixes(riffle, repo, "--at", "HEAD^") == {"a.c:f": 1}
    why = reasons(riffle, repo)
    assert why["a.c:f"].startswith("fixed in October 2020") and why["a.c:g"].startswith("16%")


def test_a_branch_that_knows_the_old_name_still_counts(riffle, repo):
    repo.commit("Start", {"old.c": code("f", "g")}, day=-400)
    repo.commit("Fix the sign", {"old.c": code("f", "g", f=["check(x)"])}, branch="side")
    repo.commit("Move", {"old.c": None, "src/new.c": code("f", "g")})
    repo.commit("Merge", {"src/new.c": code("f", "g", f=["check(x)"])}, merge="side")
    assert reasons(riffle, repo)["src/new.c:f"].startswith("fixed in September 2020")


def test_a_backport_that_is_merged_back_is_no_second_fix(riffle, repo):
    fixed, extended = {"f": ["check(x)"]}, {"g": ["extend(x)"]}
    repo.commit("Start", {"a.c": code("f", "g", "h")}, day=-400)
    repo.commit("[1.x] Fix the sign", {"a.c": code("f", "g", "h", **fixed)}, branch="release")
    repo.commit("Extend", {"a.c": code("f", "g", "h", **fixed, **extended)}, branch="release")
    merged = dict(repo.files)
    repo.commit("Fix the sign", {"a.c": code("f", "g", "h", **fixed)})
    repo.commit("Merge branch 'release'", merged, merge="release")
    why = reasons(riffle, repo)
    assert why["a.c:f"].startswith("fixed in") and why["a.c:h"].startswith("its file was fixed in")


def test_a_subtree_brings_its_history(riffle, repo, tmp_path):
    library = Repository(tmp_path / "library")
    library.commit("Start", {"first.c": code("f", "g", "h")}, day=-400)
    library.commit("Fix one", {"first.c": code("f", "g", "h", f=["one()"])}, day=OCTOBER)
    library.commit("Rename", {"first.c": None, "a.c": library.files["first.c"]}, day=OCTOBER)
    library.commit("Fix two", {"a.c": code("f", "g", "h", f=["two()"])}, day=NOVEMBER)
    library.commit("Fix by deleting", {"a.c": code("f", "g", "h", f=["two()"], h=[])}, day=DECEMBER)
    repo.commit("Start", {"a.c": code("main")}, day=-400)
    git(repo.save().path, "fetch", "-q", library.save().path, "main:library")
    repo.commit("Add 'lib/' from commit", {"lib/a.c": library.files["a.c"]}, day=200)
    merge = git(repo.save().path, "rev-parse", "HEAD")
    git(repo.path, "replace", "--graft", merge, f"{merge}^", "library")
    why = reasons(riffle, repo)
    assert why["lib/a.c:f"].startswith("fixed twice since October 2020")
    assert why["lib/a.c:g"] == "its file was fixed 3 times since October 2020"
    assert why["lib/a.c:h"].startswith("fixed in December 2020")
    assert "fixed" not in why["a.c:main"]


@pytest.mark.parametrize(("count", "new_name"), [(5000, "new/m{}.c"), (1200, "new/n{}.c")])
def test_thousands_of_files_renamed_and_edited_keep_their_history(riffle, repo, count, new_name):
    repo.commit("Start", {f"old/m{i}.c": code(f"f{i}") for i in range(count)}, day=-400)
    repo.commit("Fix it", {"old/m77.c": code("f77", f77=["x++"])}, day=OCTOBER)
    moved = {new_name.format(i): repo.files[f"old/m{i}.c"] + "int y;\n" for i in range(count)}
    repo.commit("Move", dict.fromkeys(list(repo.files)) | moved, day=OCTOBER)
    reply = riffle.json("scan", repo.save().path, "-n", 1)
    assert reply["scan"]["lost_renames"] == 0
    assert riffle.json("show", new_name.format(77) + ":f77")["why"].startswith("fixed in October")


def test_a_wrong_clock_does_not_move_today(riffle, repo):
    repo.commit("Start", {"a.c": code("f", "g")}, day=OCTOBER)
    repo.commit("From the future", {"a.c": code("f", "g", g=["x++"])}, day=9000)
    repo.commit("Fix it", {"a.c": code("f", "g", f=["x--"], g=["x++"])}, day=NOVEMBER)
    repo.commit("From 1970", {"b.c": code("h")}, day=-18000)
    reply = scan(riffle, repo)
    assert reply["scan"]["at"]["date"] == "2020-11-01"
    assert by_id(reply, "why")["a.c:f"].startswith("fixed in November 2020")
