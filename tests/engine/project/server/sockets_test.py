"""Bad frames, and clients, monitors and publishers that stall, flood or vanish."""

import itertools
import socket as plain

import msgpack
import pytest
import zmq
from support.service import (
    DEFINITION,
    Service,
    connect,
    open_socket,
    receive,
    rows,
    send,
    unsanitized,
)

STATUS = msgpack.packb({"op": "status"})


@pytest.fixture
def service(riffle):
    with Service(riffle, "--bind", "tcp://127.0.0.1:*", "--open-to-local-users") as service:
        service.call("define", **DEFINITION)
        service.call("put", **rows(1, 2000))
        yield service


def test_bad_frames_are_refused_and_change_nothing(service):
    before = service.call("status")
    put = msgpack.packb({"op": "put", **rows(2, 3)})
    frames = [b"", b"\xc1", b"{}", b"\x90", STATUS + b"x", b"\x81\xa2op\xa1\xff"]
    frames += [b"\xdd\x7f\xff\xff\xff", b"\xdf\x7f\xff\xff\xff", b"\x91" * 1000 + b"\x00"]
    frames += [b"\x82" + 2 * STATUS[1:], *(put[:end] for end in range(1, len(put), 7))]
    for frame in frames:
        reply = service.send(frame)
        assert reply["error"] in ("malformed", "invalid", "limit") and reply["message"], frame
    assert service.call("status") == before


def test_the_envelope_is_sent_back(service):
    socket = connect(zmq.DEALER, service.endpoint("bind"))
    for envelope in ([], [b""], [b"proxy", b""]):
        socket.send_multipart([*envelope, STATUS])
        *returned, reply = socket.recv_multipart()
        assert returned == envelope and msgpack.unpackb(reply)["ok"]


def test_a_message_of_many_frames_is_refused(service):
    service.socket.send_multipart([STATUS] * 5000)
    assert receive(service.socket)["message"] == "a request is one frame, not 5000"
    socket = connect(zmq.DEALER, service.endpoint("bind"))
    socket.send_multipart([STATUS, STATUS])
    assert receive(socket)["error"] == "malformed"


def test_peers_that_are_no_zeromq_or_vanish_disturb_nobody(service):
    port = int(service.endpoint("bind").rpartition(":")[2])
    with plain.create_connection(("127.0.0.1", port)) as wrong_protocol:
        wrong_protocol.sendall(b"GET / HTTP/1.1\r\n\r\n" * 100)
        for _ in range(30):
            with connect(zmq.DEALER, service.endpoint("bind"), linger=1000) as leaver:
                send(leaver, "rows", cells=True)
        assert service.call("status")["rows"] == 2000


def wait_for_rows(service, count, meanwhile=lambda: None):
    for _ in range(20_000):
        meanwhile()
        status = service.call("status")
        if status["rows"] >= count:
            return status
        service.socket.poll(2)
    raise AssertionError(status)


@unsanitized
def test_a_client_that_never_reads_grows_no_queue(service):
    stalled = connect(zmq.DEALER, service.endpoint("bind", 0), rcvhwm=1)
    before_mb = service.resident_mb()
    # The replies would come to 250 MB.
    for _ in range(2000):
        send(stalled, "rows", cells=True)
    # Each of these lets at least one of the stalled client's requests through.
    for _ in range(2500):
        service.call("schema")
    assert service.resident_mb() - before_mb < 50
    replies = [receive(stalled) for _ in range(2000)]
    assert replies[0]["ok"] and "limit" in {reply.get("error") for reply in replies}
    send(stalled, "status")
    assert receive(stalled)["ok"]


def test_a_client_may_send_thousands_before_it_reads(service):
    socket = connect(zmq.DEALER, service.endpoint("bind"))
    for seq in range(2, 5002):
        send(socket, "put", **rows(seq, 1), tag=seq)
    wait_for_rows(service, 7000)
    assert [receive(socket)["tag"] for _ in range(5000)] == list(range(2, 5002))


def test_a_bulk_feed_does_not_starve_a_labeler(service):
    frames = [
        msgpack.packb({"op": "put", **rows(seq, 100, labelled=True)}) for seq in range(2, 202)
    ]
    bulk = connect(zmq.DEALER, service.endpoint("bind", 0))
    for frame in frames:
        bulk.send(frame)
    receive(bulk)
    labeler = connect(zmq.DEALER, service.endpoint("bind", 0))
    send(labeler, "ask", labeler="first")
    send(labeler, "status")
    assert receive(labeler)["queries"]
    assert receive(labeler)["feeds"]["feed"]["next_seq"] < 202


def test_a_stalled_monitor_loses_events_and_can_fill_the_gap(service):
    monitor = connect(zmq.SUB, service.endpoint("publish"), subscribe=b"", rcvhwm=1)
    labelers = (f"{number:0200}" for number in itertools.count())
    while not monitor.poll(5):
        service.call("ask", labeler=next(labelers))
    asker = connect(zmq.DEALER, service.endpoint("bind"))
    for _ in range(3000):
        send(asker, "ask", labeler="x" * 200, strategy="random")
        send(asker, "release", labeler="x" * 200)
        if asker.poll(0):
            receive(asker)
    send(asker, "status", tag="last")
    while "tag" not in (status := receive(asker)):
        pass
    heard = []
    while monitor.poll(200):
        heard.append(receive(monitor)["number"])
    assert len(heard) < 2000 < status["last_event"]
    assert service.call("events", after=heard[-1])["events"][0]["number"] == heard[-1] + 1


def test_published_puts_may_skip_numbers_and_outlive_bad_ones(riffle, capfd):
    publisher = open_socket(zmq.XPUB, xpub_verbose=1)
    endpoint = f"tcp://127.0.0.1:{publisher.bind_to_random_port('tcp://127.0.0.1')}"
    with Service(riffle, "--subscribe", endpoint, "--open-to-local-users") as service:
        assert publisher.recv() == b"\x01"
        send(publisher, "define", **DEFINITION)
        send(publisher, "configure", era=9)
        publisher.send(b"\xc1")
        send(publisher, "put", **rows(1, 2))
        publisher.send_multipart([b"topic", msgpack.packb({"op": "put", **rows(5, 2)})])
        assert wait_for_rows(service, 4)["feeds"]["feed"]["gaps"] == 1
        assert service.call("configure")["era"] == 1
        # ZeroMQ hangs up on this, and would not connect again.
        publisher.send(bytes(129 << 20))
        while publisher.recv() != b"\x01":
            pass
        send(publisher, "put", **rows(6, 2))
        wait_for_rows(service, 6)
    assert "only `put` and `define` may be published" in capfd.readouterr().err
