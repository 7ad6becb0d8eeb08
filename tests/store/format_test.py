"""A project that format 1 stored, which every release must open whole. Never make it anew.

It is synthetic, and holds every kind of fact. These requests made it, with eras of 2 and leases of
a year:

    define    loc (numeric, of "size"), lang (discrete, of "kind"); bug: good, bad, ugly
    put size  a..g with loc 10, 20, 30.5, 70000, 50, 60, 70; a good, b bad at weight 2; a's place
    put kind  a..f with lang c, py, c, py, c, nil
    flush
    put       the reference rows r (bad) and s (tangled); f as a test row
    first     labels c good, corrects it to ugly, labels d bad, undoes that, and skips e
    put size  a with loc 11
    remove    g
    second    asks for the smallest
"""

import shutil
from pathlib import Path

import pytest
from support.service import killed_at, ticking


def copy_of(riffle, name):
    shutil.rmtree(riffle.folder / ".riffle", ignore_errors=True)
    project = shutil.copytree(Path(__file__).with_name(name), riffle.folder / ".riffle")
    project.chmod(0o700)
    return project


@pytest.fixture(params=["with its snapshot", "from its facts"])
def opened(request, riffle, serve):
    project = copy_of(riffle, "format-1")
    if request.param == "from its facts":
        (project / "snapshot.mdb").unlink()
    return serve()


def test_its_modules_and_settings_are_whole(opened):
    rows = opened.call("rows", cells=True)
    assert rows["ids"] == list("abcdef")
    assert rows["columns"] == {
        "loc": [11, 20, 30.5, 70000, 50, 60],
        "lang": ["c", "py", "c", "py", "c", None],
    }
    assert rows["labels"] == [None, "bad", "ugly", None, None, None]
    assert rows["labelers"] == [None, None, "first", None, None, None]
    assert rows["weights"][1] == 2
    assert (rows["paths"][0], rows["lines"][0], rows["versions"][0]) == ("src/a.c", 7, 2)
    assert rows["roles"] == ["bulk"] * 5 + ["test"]
    assert opened.call("rows", cells=True, **{"as": "reference"})["labels"] == ["bad", "tangled"]
    assert opened.call("module", id="g")["removed"]
    assert opened.call("configure")["era"] == 2


def test_its_labels_eras_feeds_and_events_are_whole(opened, riffle):
    states = [(label["id"], label["state"]) for label in opened.call("labels")["labels"]]
    assert states == [("d", "withdrawn"), ("c", "holds"), ("c", "overridden")]
    # The eras are (a, b) and (r, c). zeror has 1 for good and 2 for bad, and so answers bad twice.
    report = opened.call("report")
    assert (report["rows"], report["eras"], report["tested"]) == (4, 2, 2)
    bad = report["learners"]["zeror"]["classes"]["bad"]
    assert [bad[count] for count in "abcd"] == [0, 0, 1, 1]
    feeds = opened.call("status")["feeds"]
    assert {name: feed["next_seq"] for name, feed in feeds.items()} == {"size": 5, "kind": 2}
    assert opened.call("put", feed="size", seq=4, ids=["a"], columns={"loc": [11]})["duplicate"]
    topics = [event["topic"] for event in opened.call("events")["events"]]
    assert topics == ["era", "label", "era", "label", "label", "label", "label", "query"]
    riffle.run("check")


def test_its_skips_and_queries_are_remembered_and_it_goes_on(opened):
    opened.call("put", feed="size", seq=5, ids=["a"], columns={"loc": [12]})
    assert opened.call("label", labeler="second", ids=["a"], labels=["bad"])["outdated"] == ["a"]
    offered = opened.call("ask", labeler="first", n=9)["queries"]
    assert sorted(query["id"] for query in offered) == ["a", "d", "f"]


def test_reading_it_leaves_its_records_as_they_are(riffle):
    records = copy_of(riffle, "format-1") / "data.mdb"
    before = records.read_bytes()
    for command in ("status", "report", "next", "export"):
        riffle.run(command)
    assert riffle.json("check")["format"] == 1
    assert records.read_bytes() == before


@pytest.mark.parametrize("call", ["pwrite64", "fdatasync"])
def test_a_migration_that_is_killed_leaves_it_whole_in_one_format_or_the_other(riffle, call):
    seen = set()
    for moment in range(1, 100):
        copy_of(riffle, "format-1")
        was_killed = killed_at(riffle, call, moment, "label", "d", "bad")
        seen.add((riffle.json("check")["format"], riffle.json("status")["labelled"]))
        if not was_killed:
            break
    assert seen == {(1, 2), (2, 3)}


def test_it_is_the_same_after_its_first_compaction(opened, riffle):
    def views():
        labelled = opened.call("rows", cells=True, examples=True)
        del labelled["risk"]
        return labelled, opened.call("labels", by="first"), opened.call("report")["history"]

    before = views()
    for seq in range(1, 21):
        put = ticking(seq, 4000)
        opened.call("put", **{**put, "columns": {"loc": put["columns"]["cc"]}})
    assert riffle.json("check")["records"] < 20
    assert views() == before
