"""Requests to a server, or to the program that stands in for one: many in flight, and sent again
if the connection breaks."""

import json
import os
import socket
import time
from dataclasses import dataclass
from pathlib import Path

import msgpack
import zmq
from zmq.utils.monitor import recv_monitor_message

from riffle.location import locate
from riffle.program import NO_PROGRAM, Program, find_program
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


def is_served(directory: str) -> bool:
    try:
        folder = os.open(directory, os.O_RDONLY | os.O_DIRECTORY)
    except OSError:
        return False
    try:
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(f"/proc/self/fd/{folder}/requests") == 0
    finally:
        os.close(folder)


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
        self.program: Program | None = None
        self.pending: dict[int, Ticket] = {}
        self.last_tag = 0

    def hang_up(self) -> None:
        if self.link:
            self.link.close()
        self.link = None

    def abandon(self) -> None:
        """Forgets the requests that have no reply yet."""
        if self.program:
            self.program.kill() if self.pending else self.program.close()
        self.program = None
        self.pending.clear()
        self.hang_up()

    def stand_in_if_needed(self) -> None:
        """With no server on the directory, the program opens it, and takes all that is pending."""
        up = self.link and self.link.up
        if up or self.program or "://" in self.place or is_served(self.place) or not find_program():
            return
        self.hang_up()
        self.program = Program("--dir", self.place, wait=self.timeout)
        for ticket in self.pending.values():
            self.send(ticket)

    def post(self, request: Message) -> Ticket:
        self.last_tag += 1
        frame = msgpack.packb({**request, "tag": self.last_tag}, default=plain)
        if len(frame) > MOST_MESSAGE_BYTES:
            raise RiffleError("limit", f"a message of {len(frame)} bytes is past the limit")
        if self.link and not self.pending:
            self.take_news(self.link, 0)
        idle = None if self.pending else self.program
        if idle and (not idle.is_usable() or is_served(self.place)):
            self.abandon()
        ticket = self.pending[self.last_tag] = Ticket(request, self.last_tag, frame)
        if self.program or (self.link and self.link.up):
            self.send(ticket)
        return ticket

    def send(self, ticket: Ticket) -> None:
        request = ticket.request
        if ticket.times_sent and request["op"] == "undo" and request.get("ids") is None:
            raise Away("away", f"the server at {self.place} went away, and may have done this")
        ticket.times_sent += 1
        if self.program:
            self.program.send(len(ticket.frame), [ticket.frame])
        elif self.link:
            self.link.socket.send(ticket.frame, copy=False)

    def take_reply(self, frame: bytes) -> None:
        reply = msgpack.unpackb(frame)
        if (tag := reply.pop("tag", None)) in self.pending:
            self.pending.pop(tag).reply = reply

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
                    self.send(ticket)
            elif link.up:
                # A new socket, so that nothing which is still queued arrives out of its order.
                self.hang_up()
        elif ready:
            self.take_reply(link.socket.recv())

    def dial(self) -> Link:
        try:
            self.link = self.link or Link(self.place, self.key)
        except FileNotFoundError:
            raise Away("away", f"there is no server at {self.place}, and {NO_PROGRAM}") from None
        return self.link

    def wait(self, ticket: Ticket) -> Message:
        """The reply, ok or not."""
        start = time.monotonic()
        try:
            while ticket.reply is None:
                self.stand_in_if_needed()
                if self.program:
                    self.take_reply(self.program.receive())
                    continue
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
