"""A server under faults and keys, and the sockets and rows that tests of it need."""

import json
import os
import random
import subprocess

import msgpack
import pytest
import zmq
from support.program import PROGRAM
from support.server import Client

WAIT_MS = 60_000
DEFINITION = {
    "columns": [{"name": name, "type": "numeric"} for name in ("loc", "cc")],
    "goal": {"name": "bug", "classes": ["good", "bad"], "target": "bad"},
    "size": "loc",
}

SANITIZED = b"__asan_init" in PROGRAM.read_bytes()
unsanitized = pytest.mark.skipif(SANITIZED, reason="the sanitizer's own memory would be measured")


class Service(Client):
    """A server that is ready, and a client of it. `under` is a command that runs it in place."""

    def __init__(self, riffle, *options, under=()):
        environment = dict(os.environ)
        if "strace" in under:
            environment["ASAN_OPTIONS"] = "detect_leaks=0"
        command = [*map(str, under), PROGRAM, "serve", "--json", *map(str, options)]
        self.process = subprocess.Popen(
            command, cwd=riffle.folder, stdout=subprocess.PIPE, env=environment
        )
        with self.process.stdout as stdout:
            self.sockets = json.loads(stdout.readline())
        assert self.sockets["ok"], self.sockets
        super().__init__(self.endpoint("bind", 0))

    def endpoint(self, kind, index=-1):
        return self.sockets[kind][index]["endpoint"].replace("0.0.0.0", "127.0.0.1")

    def resident_mb(self):
        with open(f"/proc/{self.process.pid}/statm") as sizes:
            return int(sizes.read().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self.socket.close()
        if failure:
            self.kill()
        elif self.process.returncode is None:
            self.process.terminate()
            assert self.process.wait(60) == 0


def open_socket(kind, key=None, **options):
    """`key` is the content of a key file."""
    socket = zmq.Context.instance().socket(kind)
    if key:
        parts = {"publickey": "public", "secretkey": "secret", "serverkey": "server"}
        options |= {f"curve_{option}": key[part].encode() for option, part in parts.items()}
    for name, value in {"linger": 0, "reconnect_ivl": 5, "rcvtimeo": WAIT_MS, **options}.items():
        setattr(socket, name, value)
    return socket


def connect(kind, endpoint, key=None, **options):
    socket = open_socket(kind, key, **options)
    socket.connect(endpoint)
    return socket


def send(socket, op, **fields):
    socket.send(msgpack.packb({"op": op, **fields}))


def receive(socket):
    return msgpack.unpackb(socket.recv_multipart()[-1])


def truth(module):
    return "bad" if random.Random(module).random() < 0.3 else "good"


def rows(seq, count, feed="feed", labelled=False):
    """The fields of a put of synthetic modules, which are new for each feed and number."""
    ids = [f"{feed}/{seq}/{row}" for row in range(count)]
    draw = random.Random(f"{feed}{seq}").lognormvariate
    columns = {name: [draw(3 + (truth(id_) == "bad"), 1) for id_ in ids] for name in ("loc", "cc")}
    labels = [truth(id_) for id_ in ids] if labelled else None
    return {"feed": feed, "seq": seq, "ids": ids, "columns": columns, "labels": labels}


def learned_project(riffle, count=600):
    """Leaves a project with so many labels that it has a snapshot, and returns its report."""
    with Service(riffle) as service:
        service.call("define", **DEFINITION)
        for seq in (1, 2, 3):
            service.call("put", **rows(seq, count // 3, labelled=True))
        service.call("put", **rows(4, 50))
        return service.call("report")


def traced(riffle, strace_options, *arguments):
    """The finished command, run under strace."""
    command = ["strace", "-f", "-o", os.devnull, *strace_options, PROGRAM, *arguments]
    environment = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0"}
    return subprocess.run(
        command, cwd=riffle.folder, env=environment, capture_output=True, text=True, timeout=120
    )


def killed_at(riffle, call, moment, *arguments):
    """Whether the command was still running when it made this system call so many times."""
    fault = ["-e", f"trace={call}", "-e", f"inject={call}:signal=KILL:when={moment}"]
    return traced(riffle, fault, *arguments).returncode != 0


def ticking(seq, count):
    """The fields of a put in which the same modules all change, which wears a store."""
    ids = [f"ticking/{row}" for row in range(count)]
    columns = {"loc": list(range(count)), "cc": [seq] * count}
    return {"feed": "ticking", "seq": seq, "ids": ids, "columns": columns}
