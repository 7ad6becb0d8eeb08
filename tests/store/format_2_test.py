"""A project that format 2 stored, which every later release must open whole. Never make it anew.

It is synthetic. This story was told twice, with a compaction between, so that all of it is both
in an image and in facts. The ids start with 1 the first time, and with 2 the second.

    put       a..d, each its own digest, with loc, lang and places; a good, b bad; then flush
    forecast  v1
    first     asks, labels c bad with the note "leaks", and skips d; second labels d and undoes that
    put       the column late, of another extractor, for a
    replace   brings e with the digest of c; then c is removed
    put       mate's label on a later content of d, which waits; the reference row r
    outcome   of v1: d, twice; another forecast is made and withdrawn
    retire    late; then a flush, and a put that is refused
"""

import re
import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture
def project(riffle):
    copy = shutil.copytree(HERE / "format-2", riffle.folder / ".riffle")
    copy.chmod(0o700)
    return copy


def test_it_is_whole_and_goes_on(project, riffle, serve):
    assert riffle.json("check")["snapshot"] == "matches"
    opened = serve()
    rows = opened.call("rows", cells=True)
    assert rows["ids"] == [time + name for time in "12" for name in "abde"]
    assert rows["columns"] == {"loc": [10, 20, 70000, 31] * 2, "lang": ["c", "py", None, None] * 2}
    assert rows["labels"] == ["good", "bad", None, "bad"] * 2
    assert rows["notes"] == [None, None, None, "leaks"] * 2
    assert rows["end_lines"] == [2, 4, 8, None] * 2
    assert opened.call("schema")["retired"] == ["late"]
    assert [skip["id"] for skip in opened.call("labels", by="first")["skips"]] == ["2d", "1d"]
    assert [label["state"] for label in opened.call("labels")["labels"]] == [
        "withdrawn",
        "holds",
    ] * 2
    forecasts = opened.call("report")["forecasts"]
    assert [(entry["name"], entry["defects"]) for entry in forecasts] == [("1v1", 2), ("2v1", 2)]
    status = opened.call("status")
    # Each time: a, b, c, r, the outcome, and d, whose era stands after the undo.
    assert (status["eras"], status["reference"], status["feeds"]["wrong"]["refusals"]) == (12, 2, 2)
    later = {"ids": ["1d", "2d"], "digests": ["later1", "later2"], "columns": {"loc": [5, 6]}}
    opened.call("put", feed="g", seq=1, **later)
    assert opened.call("rows", cells=True)["notes"] == [None, None, "hangs", "leaks"] * 2


def test_the_kind_of_snapshot_changes_whenever_what_the_learners_save_does(project, riffle):
    (project / "snapshot.mdb").unlink()
    riffle.run("report")
    # A snapshot starts with its kind, and the store puts its checksum before it.
    found = re.search(rb"(.{8})(models [^\0]+)", (project / "snapshot.mdb").read_bytes(), re.DOTALL)
    kind, checksum = found[2].decode(), found[1].hex()
    known_kind, known_checksum = (HERE / "snapshot-kind.txt").read_text().splitlines()
    assert kind == known_kind, f"write {kind!r} and {checksum} into snapshot-kind.txt"
    assert checksum == known_checksum, "raise the number in SNAPSHOT_KIND"
