"""Runs riffle's whole loop in a temporary project: demo.py PROGRAM."""

import subprocess
import sys
import tempfile
import textwrap
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

import msgpack
import zmq
from table import Table, load

HERE = Path(__file__).resolve().parent
ROUNDS, QUERIES_IN_A_ROUND = 12, 10


class Engine:
    def __init__(self, endpoint: str) -> None:
        self.socket = zmq.Context.instance().socket(zmq.REQ)
        self.socket.rcvtimeo, self.socket.linger = 30_000, 0
        self.socket.connect(endpoint)

    def call(self, op: str, **fields: object) -> Any:
        self.socket.send(msgpack.packb(dict(fields, op=op)))
        reply = msgpack.unpackb(self.socket.recv())
        if not reply["ok"]:
            sys.exit(reply["message"])
        return reply


def say(text: str) -> None:
    print(f"\n== {text}", flush=True)


@contextmanager
def running(*command: str | Path) -> Iterator[IO[str]]:
    """A process for the length of a block, and its output."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        try:
            yield process.stdout
        finally:
            process.terminate()
            process.wait()


def relay(lines: IO[str]) -> None:
    for line in lines:
        print(textwrap.shorten(line, 150, placeholder=" ..."), flush=True)


def extract(engine: Engine, table: Table, endpoints: list[str]) -> None:
    engine.call(
        "define",
        columns=[
            {"name": name, "type": "numeric", "extractor": f"half-{half}"}
            for half in (0, 1)
            for name in table.half(half)
        ],
        goal={"name": "bug", "classes": ["good", "bad"], "target": "bad"},
        size="loc",
    )
    with ExitStack() as extractors:
        for half, endpoint in enumerate(endpoints):
            command = [sys.executable, "-B", str(HERE / "extractor.py"), str(half), endpoint]
            extractors.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE))
        deadline = time.monotonic() + 30
        while engine.call("status")["pool"] < len(table.ids):
            if time.monotonic() > deadline:
                sys.exit("the extractors' rows did not all arrive")
            time.sleep(0.02)
    print(f"The engine joined their halves into {len(table.ids)} rows, none labelled.")


def label(engine: Engine, table: Table) -> None:
    known = dict(zip(table.ids, table.labels, strict=True))
    for _ in range(ROUNDS):
        queries = engine.call("ask", labeler="demo", n=QUERIES_IN_A_ROUND)["queries"]
        ids = [query["id"] for query in queries]
        engine.call("label", labeler="demo", ids=ids, labels=[known[name] for name in ids])
        time.sleep(0.15)  # so that a person can follow the monitor


def main(program: Path, folder: str) -> None:
    table = load()
    project = ["--dir", f"{folder}/project"]
    requests = f"ipc://{folder}/requests"
    publishers = [f"ipc://{folder}/half-{half}" for half in (0, 1)]
    sockets = ["--bind", requests, *(f"--subscribe={endpoint}" for endpoint in publishers)]
    say(f"A server starts. The rows are {table.origin}.")
    with running(program, "serve", *project, *sockets):
        engine = Engine(requests)
        say("Two extractors each publish half of every row.")
        extract(engine, table, publishers)
        say("A labeler answers queries from the known labels, while `riffle watch` prints events.")
        with running(program, "watch", *project, "--after", "0") as events:
            monitor = threading.Thread(target=relay, args=[events])
            monitor.start()
            label(engine, table)
        monitor.join()
        for command in ("status", "report", "next"):
            say(f"riffle {command}")
            subprocess.run([program, command, *project], check=True)


def scan_own_source(program: Path, folder: str) -> None:
    root = HERE.parents[1]
    if not (root / ".git").exists():
        say("This copy of riffle has no git history, so it is not scanned.")
        return
    say("riffle scan, of riffle's own repository")
    subprocess.run([program, "scan", root, "--dir", f"{folder}/scanned"], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), scratch)
        scan_own_source(Path(sys.argv[1]), scratch)
