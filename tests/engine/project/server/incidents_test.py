"""Refused puts, gaps and silent extractors, as an admin sees them."""

import json
import time

import pytest
import zmq
from support.service import DEFINITION, Service, connect, open_socket, receive, rows, send

TWO_EXTRACTORS = [
    {"name": "loc", "type": "numeric", "extractor": "counter"},
    {"name": "cc", "type": "numeric", "extractor": "parser"},
]


@pytest.fixture
def service(riffle):
    with Service(riffle) as service:
        service.call("define", **DEFINITION)
        service.call("put", **rows(1, 5))
        yield service


def events(service, topic):
    return [event for event in service.call("events")["events"] if event["topic"] == topic]


@pytest.mark.parametrize(
    "fields", [{"columns": {"lock": [1]}}, {"columns": {"loc": 1}}, {"seq": 9}, {"idz": []}]
)
def test_a_refused_put_is_an_event_and_stays_in_the_status(riffle, service, fields):
    reply = service.request("put", **rows(2, 1) | fields)
    (event,) = events(service, "refusal")
    assert (event["feed"], event["message"]) == ("feed", reply["message"])
    service.kill()
    feed = riffle.json("status")["feeds"]["feed"]
    assert (feed["refusals"], feed["next_seq"], feed["rows"]) == (1, 2, 5)
    assert feed["last_refusal"] == {key: event[key] for key in ("time", "error", "message")}
    assert reply["message"] in riffle.run("status").stdout


def test_the_puts_behind_a_refused_one_do_not_hide_its_cause(service):
    cause = service.request("put", **rows(2, 1) | {"columns": {"lock": [1]}})["message"]
    assert service.request("put", **rows(3, 1))["error"] == "sequence"
    feed = service.call("status")["feeds"]["feed"]
    assert (feed["refusals"], feed["last_refusal"]["message"]) == (2, cause)


def test_a_flood_of_refusals_is_counted_but_does_not_grow_the_store(riffle, service):
    def flood(names):
        socket = connect(zmq.DEALER, service.endpoint("bind"))
        for name in names:
            send(socket, "put", feed=name, seq=2, columns={"lock": [1]})
        assert not any(receive(socket)["ok"] for _ in names)
        return riffle.json("check")["records"]

    before = flood(["feed"] * 30 + [f"new{number}" for number in range(200)])
    # One a minute is still recorded, for `feed` and for the unnamed.
    assert flood(["feed"] * 2000 + [f"other{number}" for number in range(2000)]) <= before + 2
    feeds = service.call("status")["feeds"]
    assert len(feeds) == 102
    assert (feeds["feed"]["refusals"], feeds["(unnamed)"]["refusals"]) == (2030, 2100)


def test_only_a_key_that_may_feed_is_counted_and_it_sees_no_messages(riffle):
    keys = {}
    for role in ("read", "feed"):
        riffle.run("key", "add", role, "--role", role, "-o", role)
        keys[role] = json.loads((riffle.folder / role).read_text())
    with Service(riffle, "--bind", "tcp://127.0.0.1:*") as service:
        for key in keys.values():
            socket = connect(zmq.REQ, service.endpoint("bind"), key)
            send(socket, "put", **rows(1, 1))
            assert not receive(socket)["ok"]
        send(socket, "status")
        feed = receive(socket)["feeds"]["feed"]
        assert feed["refusals"] == 1 and set(feed["last_refusal"]) == {"time", "error"}
        assert "message" in service.call("status")["feeds"]["feed"]["last_refusal"]


def test_a_publishers_gaps_and_bad_messages_are_events(riffle):
    publisher = open_socket(zmq.XPUB)
    publisher.bind(endpoint := f"ipc://{riffle.folder}/puts")
    with publisher, Service(riffle, "--subscribe", endpoint) as service:
        publisher.recv()
        publisher.send(b"\xc1")
        for seq in (1, 2, 6):
            send(publisher, "define", **DEFINITION)
            send(publisher, "put", **rows(seq, 1))
        while service.call("status")["rows"] < 3:
            time.sleep(0.005)
        assert [(gap["feed"], gap["seq"], gap["lost"]) for gap in events(service, "gap")] == [
            ("feed", 6, 3)
        ]
        assert [event["feed"] for event in events(service, "refusal")] == ["(unnamed)"]


def leave_one_waiting(service, seq, id_):
    service.call("put", feed="counter", seq=seq, ids=["whole", id_], columns={"loc": [1, 2]})


@pytest.fixture
def waiting(riffle):
    with Service(riffle) as service:
        service.call("define", columns=TWO_EXTRACTORS)
        service.call("put", feed="parser", seq=1, ids=["whole"], columns={"cc": [1]})
        leave_one_waiting(service, 1, "early")
        assert service.call("status")["incomplete"] == 1
        yield service


def test_a_server_ends_a_wait_by_itself(waiting):
    monitor = connect(zmq.SUB, waiting.endpoint("publish"), subscribe=b"timeout")
    waiting.call("configure", wait_seconds=1)
    assert receive(monitor)["completed"] == 1
    assert waiting.call("status")["pool"] == 2


def test_with_no_server_the_next_command_ends_only_the_waits_that_are_overdue(riffle, waiting):
    time.sleep(2)
    leave_one_waiting(waiting, 2, "late")
    waiting.call("configure", wait_seconds=3600)
    waiting.kill()
    assert riffle.json("status")["incomplete"] == 2
    riffle.run("configure", "--wait-seconds", 2)
    assert {module["id"] for module in riffle.json("next")["modules"]} == {"whole", "early"}
    assert "wait_seconds" in riffle.run("configure", "--wait-seconds", "1e30", status=1).stderr
