"""Source files that the parser cannot finish."""

import os

import pytest
from support.repositories import Repository, function

ENDLESS_COMMENTS = "/*a\n" * 60_000  # each is read to the end of the file
TOO_MANY_SIBLINGS = "// a\n" * 70_000


@pytest.mark.parametrize("text", [ENDLESS_COMMENTS, TOO_MANY_SIBLINGS], ids=["slow", "huge"])
def test_a_file_that_cannot_be_parsed_is_one_module_and_costs_no_other(riffle, tmp_path, text):
    repository = Repository(tmp_path / "code")
    repository.commit("Start", {"a.js": "function f() {}\n" + text, "b.c": function("g")})
    # The tree of a huge node is never freed.
    unwatched = {**os.environ, "ASAN_OPTIONS": "abort_on_error=1:detect_leaks=0"}
    reply = riffle.json("scan", repository.save().path, env=unwatched)
    assert reply["scan"]["unparsed"] == 1
    assert sorted(module["id"] for module in reply["modules"]) == ["a.js", "b.c:g"]
