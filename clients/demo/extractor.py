"""Publishes half of each row, as a parser would: extractor.py HALF ENDPOINT."""

import sys

import msgpack
import zmq
from table import load

ROWS_IN_A_MESSAGE = 100


def publish(half: int, endpoint: str) -> None:
    table = load()
    with zmq.Context() as context, context.socket(zmq.XPUB) as socket:
        socket.rcvtimeo = socket.linger = 30_000
        socket.bind(endpoint)
        socket.recv()  # What is published before the engine has subscribed is lost.
        for seq, first in enumerate(range(0, len(table.ids), ROWS_IN_A_MESSAGE), start=1):
            rows = slice(first, first + ROWS_IN_A_MESSAGE)
            columns = {name: table.columns[name][rows] for name in table.half(half)}
            put = {"op": "put", "feed": f"half-{half}", "seq": seq, "ids": table.ids[rows]}
            socket.send(msgpack.packb(dict(put, columns=columns)))
        sys.stdin.read()  # The demo closes this once the engine has all the rows.


if __name__ == "__main__":
    publish(int(sys.argv[1]), sys.argv[2])
