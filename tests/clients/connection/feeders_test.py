"""One set of cases for the two feeders: the C library's, which commands use too, and Python's."""

import ctypes
import importlib
import sys

import pytest
from support import library
from support.program import ROOT
from support.service import SANITIZED, Service

sys.path.insert(0, str(ROOT / "clients" / "python"))
package = importlib.import_module("riffle")


def feed_in_c(project, name, rows, role=None):
    c = library.load()
    client = c.riffle_client_new(bytes(project), None)
    layout = library.Layout(name.encode(), (library.TEXT * 2)(b"x"), role=role and role.encode())
    feed = c.riffle_feed_new(client, ctypes.byref(layout))
    try:
        for id_, x, label in rows:
            row = library.Row(
                id_.encode(), (ctypes.c_double * 1)(x), label=label and label.encode()
            )
            if not c.riffle_feed_add(feed, ctypes.byref(row)):
                raise ValueError(c.riffle_error().decode())
        if not c.riffle_feed_sync(feed):
            raise ValueError(c.riffle_error().decode())
    finally:
        c.riffle_feed_free(feed)
        c.riffle_client_free(client)


def feed_in_python(project, name, rows, **role):
    table = ({"id": id_, "x": x, "label": label} for id_, x, label in rows)
    with package.Client(project) as client:
        client.feed(table, ids="id", labels="label", name=name, extractor=name, **role)


@pytest.fixture(params=[feed_in_c, feed_in_python])
def feed(request, riffle):
    if SANITIZED and request.param is feed_in_c:
        pytest.skip("Python cannot load a sanitized library")

    def send(rows, name="tool", **role):
        request.param(riffle.folder / ".riffle", name, rows, **role)

    return send


@pytest.fixture
def service(riffle):
    with Service(riffle) as running:
        yield running


def rows(stem, count=3, label=None):
    return [(f"{stem}{n}", n, label) for n in range(count)]


def after(action, some):
    """The rows, once the feeder has its first number and the action is done."""
    action()
    yield from some


def test_numbers_go_on_from_the_feeds_last(service, feed):
    feed(rows("a"))
    feed(rows("b"))
    status = service.call("status")
    assert (status["rows"], list(status["feeds"])) == (6, ["tool"])


@pytest.mark.parametrize("name", ["tool", "é" * 128], ids=["short", "longest"])
@pytest.mark.parametrize(("rival", "total"), [("a", 3), ("b", 6)])
def test_a_sender_whose_number_is_taken_moves_to_another_name(service, feed, name, rival, total):
    feed(after(lambda: feed(rows(rival), name), rows("a")), name)
    status = service.call("status")
    assert status["rows"] == total
    assert sorted(other.endswith("#2") for other in status["feeds"]) == [False, True]


@pytest.mark.parametrize(
    ("mistake", "cause"), [(rows("a", label="bda"), "bda"), (rows("a") * 2, "a0")]
)
def test_a_mistake_is_named_and_the_next_feed_works(service, feed, mistake, cause):
    with pytest.raises((ValueError, package.RiffleError), match=cause):
        feed(mistake)
    feed(rows("b", label="bad"))
    assert service.call("rows")["ids"] == ["b0", "b1", "b2"]


def test_a_module_keeps_its_role_when_none_is_given(service, feed):
    feed(rows("a", 1), role="test")
    feed(rows("a", 1))
    assert service.call("rows", cells=True)["roles"] == ["test"]


def test_no_row_is_lost_when_the_server_is_killed(riffle, feed):
    services = [Service(riffle)]

    def restart():
        services[-1].kill()
        services.append(Service(riffle))

    try:
        feed(row for part in "ab" for row in after(restart, rows(part * 200, 10_000)))
        assert services[-1].call("status")["rows"] == 20_000
    finally:
        services[-1].kill()
