"""A client of a benchmarked server, which packs its puts before the clock starts."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgpack
import numpy as np
import pandas as pd
import zmq

WAIT_MS = 300_000


def put_frames(table: pd.DataFrame, rows_a_put: int, arrays: bool = False) -> list[bytes]:
    """Puts of a table from `inputs`, with its `name` as the ids and its `bug` as the labels."""
    ids = table["name"].tolist()
    labels = np.where(table["bug"] > 0, "bad", "good").tolist()
    measures = {
        name: column.to_numpy(dtype=object, na_value=None)
        if column.dtype == object
        else column.to_numpy(dtype="<f8")
        for name, column in table.drop(columns=["name", "bug"]).items()
    }
    frames = []
    for seq, first in enumerate(range(0, len(table), rows_a_put), 1):
        part = slice(first, first + rows_a_put)
        columns = {
            name: cells[part].tolist() if arrays or cells.dtype == object else cells[part].tobytes()
            for name, cells in measures.items()
        }
        fields = {"ids": ids[part], "columns": columns, "labels": labels[part]}
        frames.append(msgpack.packb({"op": "put", "feed": "bench", "seq": seq, **fields}))
    return frames


def peak_mb(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


class Client:
    def __init__(self, endpoint: str) -> None:
        self.socket: Any = zmq.Context.instance().socket(zmq.DEALER)
        self.socket.rcvtimeo = WAIT_MS
        self.socket.linger = 0
        self.socket.connect(endpoint)

    def receive(self) -> dict[str, Any]:
        reply: dict[str, Any] = msgpack.unpackb(self.socket.recv())
        if not reply["ok"]:
            raise RuntimeError(reply["message"])
        return reply

    def call(self, op: str, **fields: object) -> dict[str, Any]:
        self.socket.send(msgpack.packb(dict(fields, op=op)))
        return self.receive()

    def define(self, table: pd.DataFrame) -> None:
        columns = [
            {"name": name, "type": "discrete" if kind == "object" else "numeric"}
            for name, kind in table.dtypes.drop(["name", "bug"]).items()
        ]
        goal = {"name": "bug", "classes": ["good", "bad"], "target": "bad"}
        self.call("define", columns=columns, goal=goal, size="loc")

    def pump(self, frames: Iterable[bytes], in_flight: int) -> list[float]:
        """Sends all the frames, and returns the seconds that each waited for its reply."""
        sent: list[float] = []
        latencies: list[float] = []

        def wait_until_only(left: int) -> None:
            while len(sent) - len(latencies) > left:
                self.receive()
                latencies.append(time.perf_counter() - sent[len(latencies)])

        for frame in frames:
            wait_until_only(in_flight - 1)
            sent.append(time.perf_counter())
            self.socket.send(frame, copy=False)
        wait_until_only(0)
        return latencies
