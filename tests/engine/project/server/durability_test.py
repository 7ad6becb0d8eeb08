"""Replies follow the sync, and a store that cannot be written stays in step with memory."""

import re
import resource

import msgpack
import pytest
import zmq
from support.service import DEFINITION, Service, connect, receive, rows, send


def strace(riffle, *options):
    return ["strace", "-D", "-f", "-o", riffle.folder / "trace", *options]


@pytest.fixture
def project(riffle):
    with Service(riffle) as service:
        service.call("define", **DEFINITION)
        service.call("put", **rows(1, 30, labelled=True))
        service.call("put", **rows(2, 30))
    return riffle


def test_a_reply_leaves_only_after_the_data_and_the_header_are_synced(project):
    calls = "trace=openat,pwrite64,writev,fdatasync,sendto"
    with Service(project, under=strace(project, "-s", "200", "-e", calls)) as service:
        for seq in (3, 4, 5):
            service.call("put", **rows(seq, 5), tag="acknowledged")
    trace = (project.folder / "trace").read_text()
    synchronous = re.search(r"data\.mdb.*O_DSYNC.* = (\d+)", trace)[1]
    kinds = {
        "H": rf"pwrite64\({synchronous},",
        "D": r"pwrite64\(|writev\(",
        "S": r"fdatasync\(",
        "R": r"sendto\(.*acknowledged",
    }
    steps = [
        next((kind for kind, pattern in kinds.items() if re.search(pattern, line)), "")
        for line in trace.splitlines()
    ]
    assert re.fullmatch(r"(D+SHR){3}", "".join(steps))


def test_requests_that_arrive_together_share_a_commit(project):
    # A slow disk, so that the rest arrive during the first commit on any machine.
    slow = strace(project, "-e", "trace=fdatasync", "-e", "inject=fdatasync:delay_exit=20000")
    with Service(project, under=slow) as service:
        socket = connect(zmq.DEALER, service.endpoint("bind"))
        for seq in range(3, 203):
            send(socket, "put", **rows(seq, 1))
        assert all(receive(socket)["accepted"] == 1 for _ in range(200))
    assert 0 < (project.folder / "trace").read_text().count("fdatasync(") < 100


def views(service):
    return [service.call(op) for op in ("status", "report", "next", "labels", "events")]


def assert_refused_without_trace(service):
    before = views(service)
    refusal = service.request("put", **rows(3, 2000, labelled=True))
    assert refusal["error"] == "storage" and "data.mdb" in refusal["message"]
    assert views(service) == before


def assert_resumes(riffle, service):
    assert service.call("put", **rows(3, 2000, labelled=True))["added"] == 2000
    in_memory = views(service)
    service.kill()
    with Service(riffle) as restarted:
        assert views(restarted) == in_memory
    riffle.run("check")


def limit_files(service, size):
    resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def test_with_no_room_writes_are_refused_reads_go_on_and_writing_resumes(project):
    with Service(project) as service:
        limit_files(service, (project.folder / ".riffle/data.mdb").stat().st_size + 5000)
        assert_refused_without_trace(service)
        assert_refused_without_trace(service)
        limit_files(service, resource.RLIM_INFINITY)
        assert_resumes(project, service)


@pytest.mark.parametrize(
    ("call", "error"), [("fdatasync", "EIO"), ("writev", "ENOSPC"), ("pwrite64", "EIO")]
)
def test_a_failed_write_or_sync_refuses_the_request(project, call, error):
    fault = strace(project, "-e", f"trace={call}", "-e", f"inject={call}:error={error}:when=1")
    with Service(project, under=fault) as service:
        assert_refused_without_trace(service)
        assert_resumes(project, service)


@pytest.mark.parametrize("moment", [1, 2, 3])
def test_a_failure_in_a_flood_of_puts_acknowledges_only_what_is_stored(project, moment):
    frames = [msgpack.packb({"op": "put", **rows(seq, 200, labelled=True)}) for seq in range(3, 43)]
    with Service(project) as service:
        limit_files(service, (project.folder / ".riffle/data.mdb").stat().st_size + moment * 70_000)
        socket = connect(zmq.DEALER, service.endpoint("bind"))
        for frame in frames:
            socket.send(frame)
        send(socket, "status")
        errors = [receive(socket).get("error") for _ in frames]
        stored = errors.index("storage")
        assert not any(errors[:stored]) and all(errors[stored:])
        in_memory = receive(socket)
        service.kill()
    assert in_memory["rows"] == 60 + 200 * stored
    on_disk = project.json("status")
    # A flood of refusals is stored only now and then.
    for status in (in_memory, on_disk):
        status["feeds"]["feed"].update(refusals=None, last_refusal=None)
    assert on_disk == in_memory


def test_reading_goes_on_while_every_sync_fails(project):
    fault = strace(project, "-e", "trace=fdatasync", "-e", "inject=fdatasync:error=ENOSPC")
    with Service(project, under=fault) as service:
        before = views(service)
        socket = connect(zmq.DEALER, service.endpoint("bind"))
        for _ in range(20):
            send(socket, "label", labeler="first", ids=["feed/2/0"], labels=["bad"])
            send(socket, "status")
        for _ in range(20):
            assert receive(socket)["error"] == "storage"
            assert receive(socket) == before[0]
        assert views(service) == before
    assert project.json("status") == before[0]
