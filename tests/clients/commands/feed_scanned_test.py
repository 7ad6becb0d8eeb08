"""`riffle feed` on a project that `scan` made."""

import pytest
from support.repositories import Repository, function
from support.tables import exported, refusal


@pytest.fixture
def repo(riffle):
    repo = Repository(riffle.folder / "repo")
    repo.commit("Start", {"a.c": function("f") + function("g", 1), "b.c": function("h", 2)})
    riffle.run("scan", repo.save().path)
    return repo


def column(riffle, name, *options):
    rows = exported(riffle, *options)
    return {
        row.get("riffle.id") or row["id"]: row.get(name, row.get(f"riffle.{name}")) for row in rows
    }


def test_a_table_with_no_id_of_a_module_is_refused(riffle, repo):
    before = exported(riffle)
    issues = "Issue key,Priority,Votes\nAPP-1,High,3\nAPP-2,Low,0\n"
    assert "no id matches a module of this scanned project" in refusal(riffle, issues)
    riffle.write("issues.csv", "Issue key,Votes,Status\nAPP-1,3,Open\nAPP-2,0,Done\nAPP-3,1,Done\n")
    assert "no id matches" in riffle.run("feed", "issues.csv", status=1).stderr
    riffle.write("files.csv", "file,votes,Status\na.c,3,Open\nx.c,0,Done\ny.c,1,Done\n")
    assert "its classes" in riffle.run("feed", "files.csv", status=1).stderr
    assert '`scan` measures "fixes" itself' in refusal(riffle, "file,fixes\na.c,900\n")
    assert exported(riffle) == before


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("file,cover\na.c,5\ngone.c,6\n", {"a.c:f": 5, "a.c:g": 5, "b.c:h": None}),
        ("file,function,cover\na.c,g,5\na.c,z,6\n", {"a.c:f": None, "a.c:g": 5, "b.c:h": None}),
    ],
)
def test_a_table_adds_measures_but_no_module(riffle, repo, table, expected):
    assert riffle.json("feed", input=table)["left_out"] == 1
    assert column(riffle, "cover") == expected


def test_a_teammates_export_from_another_commit_only_adds_labels(riffle, repo):
    riffle.run("label", "a.c:f", "bad")
    sizes = column(riffle, "lines")
    repo.commit("Grow", {"a.c": function("f", 4) + function("g", 1) + function("new")})
    riffle.run("scan", repo.save().path, "--dir", "theirs")
    for name in ("a.c:f", "a.c:g", "a.c:new"):
        riffle.run("label", "--dir", "theirs", name, "good", "--note", "sound")
    riffle.run("feed", input=riffle.run("export", "--dir", "theirs").stdout)
    assert column(riffle, "lines") == sizes
    assert column(riffle, "bug") == {"a.c:f": "bad", "a.c:g": "good", "b.c:h": None}
    riffle.run("scan", repo.path)
    notes = {"a.c:f": "sound", "a.c:g": "sound", "a.c:new": "sound", "b.c:h": None}
    assert column(riffle, "note") == notes
