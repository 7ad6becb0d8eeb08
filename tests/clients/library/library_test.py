"""The C library against a real server: through its example, and call by call."""

import ctypes
import json
import os
import subprocess

import pytest
from support.library import LIBRARY, TEXT, Layout, Row, load
from support.program import PROGRAM
from support.service import SANITIZED, Service


def run_example(riffle, place, **environment):
    files = [riffle.write("small.c", "x;\n").name, riffle.write("large.c", "x;\n" * 50).name]
    command = [PROGRAM.parent / "count_lines", place, *files]
    env = os.environ | environment
    return subprocess.run(command, cwd=riffle.folder, env=env, capture_output=True, text=True)


def test_the_example_feeds_a_project_and_a_second_run_doubles_nothing(riffle):
    with Service(riffle):
        for _ in range(2):
            top = json.loads(run_example(riffle, ".riffle").stdout)["modules"]
            assert [(m["path"], m["size"]) for m in top] == [("large.c", 50), ("small.c", 1)]
    away = run_example(riffle, ".riffle", RIFFLE_WAIT="0.1")
    assert away.returncode == 1 and away.stderr.startswith("away: ")


def test_keys_are_admitted_by_role_until_they_are_revoked(riffle):
    for role in ("admin", "read"):
        riffle.run("key", "add", role, "--role", role, "-o", role)
    with Service(riffle, "--bind", "tcp://127.0.0.1:*", "--require-keys") as service:
        endpoint = service.endpoint("bind")
        assert run_example(riffle, endpoint, RIFFLE_KEY="admin").returncode == 0
        riffle.run("key", "revoke", "admin")
        for key in ({"RIFFLE_KEY": "admin"}, {"RIFFLE_KEY": "read"}, {}):
            assert run_example(riffle, endpoint, **key).stderr.startswith("forbidden: ")


def test_it_exports_its_own_names_alone():
    listing = subprocess.check_output(["nm", "-D", "--defined-only", "-j", LIBRARY], text=True)
    assert "riffle_call" in listing and all(name.startswith("riffle_") for name in listing.split())


@pytest.mark.skipif(SANITIZED, reason="Python cannot load a sanitized library")
def test_rows_of_many_blocks_arrive_and_mistakes_are_named(riffle):
    c = load()

    def add(id, number=1, word=None, **notes):
        row = Row(id, (ctypes.c_double * 1)(number), (TEXT * 1)(word), **notes)
        return c.riffle_feed_add(feed, ctypes.byref(row))

    with Service(riffle) as service:
        client = c.riffle_client_new(bytes(riffle.folder / ".riffle"), None)
        layout = Layout(b"own", (TEXT * 2)(b"x"), (TEXT * 2)(b"lang"))
        feed = c.riffle_feed_new(client, ctypes.byref(layout))
        assert add(b"wrong", label=b"bda") and not c.riffle_feed_sync(feed)
        assert b"bda" in c.riffle_error()
        assert all(add(b"m%d" % i, i, [b"c", None][i % 2]) for i in range(9000))
        assert not add(b"m7") and b"m7" in c.riffle_error()
        assert add(b"last", float("nan"), label=b"bad", path=b"a.c", line=3)
        assert c.riffle_feed_sync(feed)
        assert c.riffle_call(client, b"{") is None and b"JSON" in c.riffle_error()
        label = {"op": "label", "labeler": "first", "ids": ["m0"], "labels": ["good"]}
        assert json.loads(c.riffle_call(client, json.dumps(label).encode()))["labelled"] == 1
        c.riffle_feed_free(feed)
        c.riffle_client_free(client)
        page = service.call("rows", cells=True)
    assert page["columns"] == {"x": [*range(9000), None], "lang": ["c", None] * 4500 + [None]}
    assert [page[note][-1] for note in ("labels", "paths", "lines")] == ["bad", "a.c", 3]


@pytest.mark.skipif(SANITIZED, reason="Python cannot load a sanitized library")
def test_a_forecast_gets_its_outcome(riffle):
    c = ctypes.CDLL(LIBRARY)
    c.riffle_client_new.restype = type("Handle", (ctypes.c_void_p,), {})
    c.riffle_forecast.restype = ctypes.c_bool
    c.riffle_outcome.restype = c.riffle_error_code.restype = TEXT
    with Service(riffle):
        run_example(riffle, ".riffle")
        client = c.riffle_client_new(bytes(riffle.folder / ".riffle"), None)
        assert c.riffle_forecast(client, b"v1")
        one = ctypes.c_size_t(1)
        assert not c.riffle_outcome(client, b"v1", (TEXT * 1)(b"other.c"), None, one)
        assert c.riffle_error_code() == b"unknown"
        reply = c.riffle_outcome(
            client, b"v1", (TEXT * 1)(b"large.c"), (ctypes.c_double * 1)(3), one
        )
        assert json.loads(reply)["defects"] == 3
        c.riffle_client_free(client)
