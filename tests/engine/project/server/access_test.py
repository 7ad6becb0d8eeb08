"""Keys and roles. A wildcard bind needs keys, and is reached here through loopback."""

import itertools
import json
import stat
from pathlib import Path

import pytest
import zmq
from support.service import DEFINITION, Service, connect, open_socket, receive, rows, send

ROLES = ("feed", "label", "read", "admin")
HANDSHAKE_ENDS = (
    zmq.EVENT_HANDSHAKE_SUCCEEDED
    | zmq.EVENT_HANDSHAKE_FAILED_AUTH
    | zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL
    | zmq.EVENT_DISCONNECTED
)


def admit(riffle, name, role):
    return json.loads(Path(riffle.json("key", "add", name, "--role", role)["file"]).read_text())


@pytest.fixture
def keys(riffle):
    return {role: admit(riffle, role, role) for role in ROLES}


@pytest.fixture
def service(riffle, keys):
    with Service(riffle, "--bind", "tcp://*:*", "--publish", "tcp://*:*") as service:
        service.call("define", **DEFINITION)
        service.call("put", **rows(1, 500))
        yield service


def stranger(keys):
    public, secret = zmq.curve_keypair()
    return {**keys["admin"], "public": public.decode(), "secret": secret.decode()}


def is_admitted(kind, endpoint, key):
    with open_socket(kind, key) as socket, socket.get_monitor_socket(HANDSHAKE_ENDS) as monitor:
        socket.connect(endpoint)
        assert monitor.poll(60_000)
        event = int.from_bytes(monitor.recv_multipart()[0][:2], "little")
        socket.disable_monitor()
        return event == zmq.EVENT_HANDSHAKE_SUCCEEDED


def request(socket, op, **fields):
    send(socket, op, **fields)
    return receive(socket)


@pytest.mark.parametrize("option", ["--bind", "--publish", "--subscribe"])
def test_a_project_without_keys_does_not_go_beyond_loopback(riffle, option):
    assert "riffle key add" in riffle.run("serve", option, "tcp://0.0.0.0:*", status=1).stderr


def test_only_admitted_keys_get_in(service, keys):
    for key, sends, hears in [
        (None, False, False),
        (stranger(keys), False, False),
        (keys["feed"], True, False),
        (keys["read"], True, True),
    ]:
        assert is_admitted(zmq.DEALER, service.endpoint("bind"), key) == sends
        assert is_admitted(zmq.SUB, service.endpoint("publish"), key) == hears


def test_each_role_may_do_only_its_part(service, keys):
    feeds, labels, reads = {"feed", "admin"}, {"label", "admin"}, {"label", "read", "admin"}
    one = {"ids": ["feed/1/0"]}
    forged = {**rows(1, 1, "other", labelled=True), "labelers": ["label"]}
    rights = [
        (set(ROLES), [("status", {}), ("schema", {}), ("rows", {})]),
        (feeds, [("define", {}), ("put", rows(2, 1)), ("flush", {}), ("remove", {"ids": []})]),
        (labels, [("ask", {}), ("skip", one), ("undo", {}), ("release", {})]),
        (labels, [("label", {**one, "labels": ["bad"]})]),
        (reads, [(op, {}) for op in ("next", "report", "events", "labels", "folders", "compare")]),
        (reads, [("predict", one), ("module", {"id": "feed/1/0"})]),
        (reads, [("rows", {"cells": True}), ("rows", {"examples": True})]),
        ({"admin"}, [("configure", {}), ("put", forged)]),
    ]
    for role, key in keys.items():
        socket = connect(zmq.REQ, service.endpoint("bind"), key)
        for allowed, requests in rights:
            for op, fields in requests:
                reply = request(socket, op, **fields)
                assert (reply.get("error") != "forbidden") == (role in allowed), (role, op, reply)


def test_a_labeler_has_the_name_of_the_key(riffle, service):
    socket = connect(zmq.REQ, service.endpoint("bind"), admit(riffle, "second", "label"))
    assert request(socket, "label", labeler="first", ids=["feed/1/0"], labels=["bad"])["ok"]
    assert service.call("labels")["labels"][0]["labeler"] == "second"


def test_a_revoked_key_is_refused_on_the_connection_that_it_has(riffle, service, keys):
    socket = connect(zmq.REQ, service.endpoint("bind"), keys["read"])
    assert request(socket, "next")["ok"]
    riffle.run("key", "revoke", "read")
    assert request(socket, "next")["error"] == "forbidden"
    assert not is_admitted(zmq.DEALER, service.endpoint("bind"), keys["read"])


def test_a_revoked_monitor_hears_no_more_and_the_others_go_on(riffle, service, keys):
    revoked, kept = (
        connect(zmq.SUB, service.endpoint("publish"), keys[role], subscribe=b"")
        for role in ("read", "label")
    )
    labelers = map(str, itertools.count())

    def make_events_until_heard(monitor, after):
        while not (monitor.poll(20) and receive(monitor)["number"] > after):
            assert service.call("ask", labeler=next(labelers))["queries"]

    make_events_until_heard(revoked, 0)
    riffle.run("key", "revoke", "read")
    last = service.call("status")["last_event"]
    make_events_until_heard(kept, last + 2)
    while revoked.poll(100):
        assert receive(revoked)["number"] <= last


def test_a_publisher_needs_a_key_that_may_feed(riffle, keys):
    publishers = [open_socket(zmq.XPUB, key) for key in (keys["feed"], keys["read"], None)]
    options = ["--require-keys"]
    for publisher in publishers:
        publisher.bind("tcp://127.0.0.1:*")
        options += ["--subscribe", publisher.last_endpoint.decode()]
    with Service(riffle, *options) as service:
        service.call("define", **DEFINITION)
        publishers[0].recv()
        send(publishers[0], "put", **rows(1, 2))
        while not service.call("status")["rows"]:
            publishers[0].poll(5)
        assert not publishers[1].poll(200) and not publishers[2].poll(0)
        riffle.run("key", "revoke", "feed")
        send(publishers[0], "put", **rows(2, 2))
        publishers[0].poll(300)
        assert service.call("status")["rows"] == 2


def test_a_damaged_keys_file_admits_nobody(riffle, service, keys):
    socket = connect(zmq.REQ, service.endpoint("bind"), keys["admin"])
    assert request(socket, "status")["ok"]
    riffle.write(".riffle/keys.json", "{")
    assert request(socket, "status")["error"] == "forbidden"
    assert "keys.json is damaged" in riffle.run("key", "list", status=1).stderr


def test_the_command_says_why_it_is_refused(riffle, service, keys):
    def status(*options, exits=1):
        return riffle.run("status", "--connect", service.endpoint("bind"), *options, status=exits)

    status("--key", ".riffle/read.key", exits=0)
    assert "needs a key" in status().stderr
    unknown = riffle.write("unknown.key", json.dumps(stranger(keys)))
    assert "unknown or revoked" in status("--key", unknown).stderr
    assert "not a key file" in status("--key", riffle.write("wrong.key", "{}")).stderr


def test_all_in_the_directory_is_its_owners_alone(riffle, service):
    directory = riffle.folder / ".riffle"
    assert (directory / ".gitignore").read_text() == "*\n"
    for path in (directory, *directory.iterdir()):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path
