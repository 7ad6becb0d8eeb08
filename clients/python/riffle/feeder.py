"""Sends rows as numbered puts, many in flight, until each is acknowledged."""

from collections import deque
from typing import cast

from riffle.channel import Channel, Ticket
from riffle.replies import Message, Totals, checked

MOST_PUTS_IN_FLIGHT = 64
MOST_BYTES_IN_FLIGHT = 8 << 20
MOST_NAMES = 1000
LONGEST_STEM_BYTES = 240  # a name may have 256, with its number


class Feeder:
    """Numbers go on from the feed's last. If another sender takes them, it moves to NAME#2."""

    def __init__(self, channel: Channel, name: str) -> None:
        self.channel = channel
        self.name = name
        self.stem = name.encode()[:LONGEST_STEM_BYTES].decode(errors="ignore")
        self.names_tried = 1
        self.next_seq = self.ask_next_seq()
        self.flight: deque[Ticket] = deque()
        self.totals = dict.fromkeys(Totals.__annotations__, 0)

    def ask_next_seq(self) -> int:
        return int(self.channel.call("status")["feeds"].get(self.name, {}).get("next_seq", 1))

    def post(self, rows: Message) -> None:
        request = {**rows, "op": "put", "feed": self.name, "seq": self.next_seq}
        self.flight.append(self.channel.post(request))
        self.next_seq += 1

    def acknowledge(self, ticket: Ticket) -> bool:
        """A duplicate of what was sent only once is another sender's put, with the same content."""
        reply = self.channel.wait(ticket)
        if not reply["ok"] or (reply.get("duplicate") and ticket.times_sent == 1):
            return False
        for count in self.totals:
            self.totals[count] += reply.get(count, 0)
        return True

    def await_oldest(self) -> None:
        oldest = self.flight.popleft()
        if self.acknowledge(oldest):
            return
        reply = self.channel.wait(oldest)
        may_be_taken = reply.get("error") == "conflict" and self.names_tried < MOST_NAMES
        if not may_be_taken or self.ask_next_seq() <= oldest.request["seq"]:
            checked(reply)
        refused = [oldest, *(ticket for ticket in self.flight if not self.acknowledge(ticket))]
        self.flight.clear()
        self.names_tried += 1
        self.name = f"{self.stem}#{self.names_tried}"
        self.next_seq = self.ask_next_seq()
        for ticket in refused:
            self.post(ticket.request)

    def put(self, rows: Message) -> None:
        self.post(rows)
        while (
            len(self.flight) >= MOST_PUTS_IN_FLIGHT
            or sum(len(ticket.frame) for ticket in self.flight) >= MOST_BYTES_IN_FLIGHT
        ):
            self.await_oldest()

    def finish(self) -> Totals:
        while self.flight:
            self.await_oldest()
        return cast(Totals, self.totals)
