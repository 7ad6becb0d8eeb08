"""Requests to a server: many in flight, and sent again if the connection breaks."""

import json
import os
import time
from dataclasses import dataclass
from pathlib import Path

import msgpack
import zmq
from zmq.utils.monitor import recv_monitor_message

from riffle.location import locate
from riffle.replies import Away, Message, RiffleError, checked

MOST_MESSAGE_BYTES = 64 << 20
REACH_SECONDS = 5
KEY_OPTIONS = {
    "public": zmq.CURVE_PUBLICKEY,
    "secret": zmq.CURVE_SECRETKEY,
    "server": zmq.CURVE_SERVERKEY,
}
REFUSALS = {
    zmq.EVENT_HANDSHAKE_FAILED_AUTH: "does not admit this key: it is unknown or revoked",
    zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL: "needs a key, takes none, or is another project's",
}
WATCHED = sum(REFUSALS) | zmq.EVENT_HANDSHAKE_SUCCEEDED | zmq.EVENT_DISCONNECTED


@dataclass
class Ticket:
    """A request on its way."""

    request: Message
    tag: int
    frame: bytes
    times_sent: int = 0
    reply: Message | None = None


def load_key(path: str | os.PathLike[str]) -> dict[int, bytes]:
    try:
        key = json.loads(Path(path).read_bytes())
        options = {int(option): key[name].encode() for name, option in KEY_OPTIONS.items()}
        if all(len(value) == 40 for value in options.values()):
            return options
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise RiffleError("invalid", f"{path} is not a key file from `riffle key add`")


def plain(value: object) -> object:
    """Lets NumPy's scalars and arrays, and paths, stand anywhere in a request."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise TypeError(f"cannot send a {type(value).__name__}: {value!r}")


class Link:
    """One connection, and the news of it."""

    def __init__(self, place: str, key: dict[int, bytes]) -> None:
        self.folder = None
        if "://" not in place:
            # A socket's path holds 107 bytes, so a deep folder is reached through a descriptor.
            self.folder = os.open(place, os.O_RDONLY | os.O_DIRECTORY)
            place = f"ipc:///proc/self/fd/{self.folder}/requests"
        self.socket: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.DEALER)
        self.socket.setsockopt(zmq.LINGER, 0)
        self.socket.setsockopt(zmq.RECONNECT_IVL, 20)
        self.socket.setsockopt(zmq.IPV6, "[" in place)
        for option, value in key.items():
            self.socket.setsockopt(option, value)
        self.monitor = self.socket.get_monitor_socket(
            WATCHED, f"inproc://riffle-{os.urandom(8).hex()}"
        )
        self.poller = zmq.Poller()
        self.poller.register(self.socket, zmq.POLLIN)
        self.poller.register(self.monitor, zmq.POLLIN)
        self.up = False
        try:
            self.socket.connect(place)
        except zmq.ZMQError as error:
            self.close()
            raise RiffleError("invalid", f"cannot connect to {place}: {error}") from None

    def close(self) -> None:
        self.socket.disable_monitor()
        self.monitor.close(0)
        self.socket.close()
        if self.folder is not None:
            os.close(self.folder)


class Channel:
    def __init__(
        self, place: str | None, key: str | os.PathLike[str] | None, timeout: float
    ) -> None:
        self.place = place if place and "://" in place else str(locate(place))
        port = self.place.rpartition(":")[2]
        if self.place.startswith("tcp://") and not (port.isdecimal() and 0 < int(port) < 1 << 16):
            raise RiffleError("invalid", f"{self.place} needs a port from 1 to 65535")
        self.key = load_key(key) if key else {}
        self.timeout = timeout
        self.link: Link | None = None
        self.pending: dict[int, Ticket] = {}
        self.last_tag = 0

    def hang_up(self) -> None:
        if self.link:
            self.link.close()
        self.link = None

    def abandon(self) -> None:
        """Forgets the requests that have no reply yet."""
        self.pending.clear()
        self.hang_up()

    def post(self, request: Message) -> Ticket:
        self.last_tag += 1
        frame = msgpack.packb({**request, "tag": self.last_tag}, default=plain)
        if len(frame) > MOST_MESSAGE_BYTES:
            raise RiffleError("limit", f"a message of {len(frame)} bytes is past the limit")
        if self.link and not self.pending:
            self.take_news(self.link, 0)
        ticket = self.pending[self.last_tag] = Ticket(request, self.last_tag, frame)
        if self.link and self.link.up:
            self.send(self.link, ticket)
        return ticket

    def send(self, link: Link, ticket: Ticket) -> None:
        request = ticket.request
        if ticket.times_sent and request["op"] == "undo" and request.get("ids") is None:
            raise Away("away", f"the server at {self.place} went away, and may have done this")
        ticket.times_sent += 1
        link.socket.send(ticket.frame, copy=False)

    def take_news(self, link: Link, seconds: float) -> None:
        ready = dict(link.poller.poll(int(1000 * seconds)))
        # A break is heard of first: what ZeroMQ then sent by itself may have skipped a lost put.
        if link.monitor in ready:
            event = recv_monitor_message(link.monitor)["event"]
            if event in REFUSALS:
                raise RiffleError("forbidden", f"the server at {self.place} {REFUSALS[event]}")
            if event == zmq.EVENT_HANDSHAKE_SUCCEEDED:
                link.up = True
                for ticket in self.pending.values():
                    self.send(link, ticket)
            elif link.up:
                # A new socket, so that nothing which is still queued arrives out of its order.
                self.hang_up()
        elif ready:
            reply = msgpack.unpackb(link.socket.recv())
            if (tag := reply.pop("tag", None)) in self.pending:
                self.pending.pop(tag).reply = reply

    def dial(self) -> Link:
        try:
            self.link = self.link or Link(self.place, self.key)
        except FileNotFoundError:
            raise Away("away", f"there is no project at {self.place}: run `riffle serve`") from None
        return self.link

    def wait(self, ticket: Ticket) -> Message:
        """The reply, ok or not."""
        start = time.monotonic()
        try:
            while ticket.reply is None:
                link = self.dial()
                patience = self.timeout if ticket.times_sent else min(self.timeout, REACH_SECONDS)
                left = start + patience - time.monotonic()
                if left <= 0:
                    hint = "" if link.up else ": is `riffle serve` running there?"
                    raise Away("away", f"no reply from {self.place} after {patience:g} s{hint}")
                self.take_news(link, min(left, 1) + 0.001)
        except BaseException:
            self.abandon()
            raise
        return ticket.reply

    def call(self, op: str, **fields: object) -> Message:
        return checked(self.wait(self.post({"op": op, **fields})))
