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
@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "0.0.0.0"])
def test_a_project_without_keys_opens_no_tcp_endpoint(riffle, option, host):
    assert "riffle key add" in riffle.run("serve", option, f"tcp://{host}:*", status=1).stderr


@pytest.mark.parametrize("opened", [False, True])
def test_loopback_takes_keys_unless_it_is_opened_to_local_users(riffle, keys, opened):
    options = ["--bind", "tcp://127.0.0.1:*", "--publish", "tcp://127.0.0.1:*"]
    options += ["--open-to-local-users"] * opened
    with Service(riffle, "--bind", "tcp://*:*", *options) as service:
        for kind, endpoint in ((zmq.DEALER, "bind"), (zmq.SUB, "publish")):
            assert is_admitted(kind, service.endpoint(endpoint), None) == opened
            assert is_admitted(kind, service.endpoint(endpoint), keys["read"]) != opened
        assert not is_admitted(zmq.DEALER, service.endpoint("bind", 1), None)


def test_a_feed_key_cannot_tell_what_a_person_answered(service, keys):
    socket = connect(zmq.REQ, service.endpoint("bind"), keys["feed"])
    ids = ["feed/1/0", "feed/1/1"]
    service.call("label", labeler="first", ids=ids, labels=["good", "bad"])
    guesses = [
        request(socket, "put", feed="guess", seq=seq, ids=[id_], labels=["bad"])
        for seq, id_ in enumerate(ids, 1)
    ]
    assert guesses[0] == guesses[1] and guesses[0]["ok"]
    assert "classes" not in request(socket, "status")
    assert service.call("put", feed="guess", seq=3, ids=ids, labels=["bad"] * 2)["overruled"] == 1


def test_a_message_that_does_not_end_is_cut_off_and_others_go_on(service, keys):
    sender = connect(zmq.DEALER, service.endpoint("bind"), keys["read"])
    assert request(sender, "status")["ok"]
    frame = zmq.Frame(bytes(1 << 20))
    with sender, sender.get_monitor_socket(zmq.EVENT_DISCONNECTED) as monitor:
        sender.send_multipart([frame] * 1000, copy=False)
        assert monitor.poll(60_000) and not sender.poll(0)
        sender.disable_monitor()
    assert service.call("status")["rows"] == 500


def test_much_data_in_whole_messages_is_not_cut_off(service, keys):
    with connect(zmq.DEALER, service.endpoint("bind"), keys["read"]) as sender:
        for _ in range(6):
            sender.send(bytes(50 << 20), copy=False)
        assert [receive(sender)["error"] for _ in range(6)] == ["malformed"] * 6


def test_the_command_labels_under_its_keys_name(riffle, service):
    remote = ("--connect", service.endpoint("bind"), "--key", ".riffle/label.key")
    done = riffle.run("label", "feed/1/0", "bad", "--labeler", "other", *remote)
    assert "labels as label" in done.stderr
    assert service.call("labels")["labels"][0]["labeler"] == "label"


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
    options = []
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
