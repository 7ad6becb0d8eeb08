"""Past a limit the refusal is clear, from a server under caps on its memory and its CPU time."""

import msgpack
import pytest
import zmq
from support.service import DEFINITION, SANITIZED, Service, connect, receive, rows, send

CAPS = ["prlimit", "--cpu=60", *([] if SANITIZED else [f"--as={1 << 30}"])]


@pytest.fixture
def service(riffle):
    with Service(riffle, under=CAPS) as service:
        service.call("define", **DEFINITION)
        yield service


def contents(service):
    """The status, without what it says of refusals."""
    status = service.call("status")
    feeds = {name: feed["next_seq"] for name, feed in status["feeds"].items() if feed["time"]}
    return status | {"feeds": feeds, "last_event": None}


def assert_past_limit(service, limit, op, **fields):
    before = contents(service)
    reply = service.request(op, **fields)
    assert reply["error"] == "limit" and str(limit) in reply["message"], reply
    assert contents(service) == before


def put(**fields):
    return {"feed": "feed", "seq": 1, **fields}


def test_a_message_has_limits(service):
    assert_past_limit(service, 64 << 20, "put", **put(columns={"loc": bytes(64 << 20)}))
    assert_past_limit(service, 1 << 20, "put", **put(columns={"loc": [0] * (1 + (1 << 20))}))
    assert_past_limit(service, 4096, "put", **put(ids=["x" * 4097], columns={"loc": [1]}))
    assert service.call("put", **put(ids=["x" * 4096], columns={"loc": [1]}))["added"] == 1


@pytest.mark.parametrize(
    ("item", "count"), [(b"\x80", 16_000_000), (b"\xc0", 60_000_000), (b"\x90", 60_000_000)]
)
def test_millions_of_tiny_values_do_not_exhaust_memory(service, item, count):
    start = b"\x82" + b"".join(map(msgpack.packb, ["op", "define", "columns"]))
    reply = service.send(start + b"\xdd" + count.to_bytes(4) + item * count)
    assert reply["error"] == "limit"


def test_a_frame_far_past_the_limit_only_ends_its_own_connection(service):
    socket = connect(zmq.DEALER, service.endpoint("bind"))
    with socket, socket.get_monitor_socket(zmq.EVENT_DISCONNECTED) as monitor:
        socket.send(bytes(129 << 20))
        assert monitor.poll(60_000)
        socket.disable_monitor()
    assert service.call("status")["rows"] == 0


def test_the_schema_has_limits(service):
    def columns(count, extractor=lambda _: "default"):
        return [
            {"name": f"c{i}", "type": "numeric", "extractor": extractor(i)} for i in range(count)
        ]

    assert_past_limit(service, 4096, "define", columns=columns(4095))
    assert_past_limit(service, 32, "define", columns=columns(32, str))
    classes = ["good", "bad", *map(str, range(255))]
    assert_past_limit(service, 256, "define", goal={**DEFINITION["goal"], "classes": classes})
    service.call("define", columns=columns(4094))


def test_distinct_values_have_a_limit(service):
    service.call("define", columns=[{"name": "word", "type": "discrete"}])
    service.call("put", **put(columns={"word": list(map(str, range(1_000_000)))}))
    assert_past_limit(service, 1_000_000, "put", **put(seq=2, columns={"word": ["another"]}))


def test_feeds_have_a_limit(service):
    socket = connect(zmq.DEALER, service.endpoint("bind"))
    for first in range(0, 10_000, 500):
        for feed in range(first, first + 500):
            send(socket, "put", **put(feed=str(feed), columns={"loc": [1]}))
        assert all(receive(socket)["ok"] for _ in range(500))
    assert_past_limit(service, 10_000, "put", **rows(1, 1))
    service.call("put", **rows(2, 1, feed="0"))


def test_leases_have_a_limit(service):
    service.call("put", **put(columns={"loc": list(range(100_010))}))
    assert_past_limit(service, 10_000, "ask", labeler="first", n=10_001)
    for labeler in range(10):
        assert service.call("ask", labeler=str(labeler), n=10_000, strategy="random")["queries"]
    assert_past_limit(service, 100_000, "ask", labeler="first")
    service.call("release", labeler="0")
    assert service.call("ask", labeler="first")["queries"]
