"""The calls of the protocol, in Python's terms."""

import getpass
import os
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, Literal, Self, cast

from riffle import forecasts, tables
from riffle.channel import Channel
from riffle.feeder import Feeder
from riffle.replies import Message, Module, Prediction, Query, Totals
from riffle.schema import Schema
from riffle.tables import Table

# The name of one of the table's columns, or a value for each row.
Note = str | Iterable[Any] | None

EVENT_POLL_SECONDS = 0.05
PREDICTED_IDS = 10_000
NOTE_TYPES = {"lines": "numeric", "end_lines": "numeric", "weights": "numeric"}


def id_list(ids: str | Iterable[Any]) -> list[str]:
    return [ids] if isinstance(ids, str) else tables.text_cells(tables.values_of(ids))


def ids_in_index(table: Any) -> Any:
    """A DataFrame's index, unless it only numbers the rows."""
    index = table.index if hasattr(table, "iloc") else None
    if index is None or index.nlevels > 1 or (index.name is None and index.dtype.kind != "O"):
        return None
    return index


class IdGuard:
    """Refuses a second row with the same id, which would silently replace the first."""

    def __init__(self) -> None:
        self.blocks: list[list[str]] = []
        self.distinct: set[str] = set()

    def admit(self, ids: list[str]) -> None:
        expected = len(self.distinct) + len(ids)
        self.blocks.append(ids)
        self.distinct.update(ids)
        if len(self.distinct) < expected:
            repeated, _ = Counter(chain(*self.blocks)).most_common(1)[0]
            raise ValueError(f"two rows have the id {repeated!r}")


class Client:
    """A connection to a project, for one thread at a time.

    `place` is an endpoint such as "tcp://host:5555", or a project's directory, which needs no
    server. Without it, the project is the one that the `riffle` command finds from the working
    directory. `key` is a file from `riffle key add`. A refusal raises RiffleError, and `timeout`
    seconds with no reply raise Away.
    """

    def __init__(
        self,
        place: str | os.PathLike[str] | None = None,
        *,
        key: str | os.PathLike[str] | None = None,
        labeler: str | None = None,
        timeout: float = 60,
    ) -> None:
        self._channel = Channel(None if place is None else os.fspath(place), key, timeout)
        self._labeler = labeler

    def close(self) -> None:
        self._channel.abandon()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def call(self, op: str, **fields: object) -> Message:
        """Any operation of the protocol. Returns its reply."""
        return self._channel.call(op, **fields)

    def define(self, classes: Sequence[str], target: str, goal: str = "bug") -> None:
        """Names the classes, which are otherwise "good" and "bad", and the one to find."""
        self.call("define", goal={"name": goal, "classes": list(classes), "target": target})

    def feed(
        self,
        table: Table,
        *,
        columns: Sequence[str] | None = None,
        ids: Note = None,
        labels: Note = None,
        paths: Note = None,
        lines: Note = None,
        end_lines: Note = None,
        digests: Note = None,
        notes: Note = None,
        weights: Note = None,
        size: str | None = None,
        extractor: str | None = None,
        role: Literal["bulk", "test", "reference"] | None = None,
        name: str = "python",
    ) -> Totals:
        """Sends rows, defining new columns on the way, and returns once all are durable.

        `table` is a dict of columns, an iterable of dicts, a DataFrame, a structured array, or an
        array whose `columns` are named. `ids` to `weights` each name a column or give a value for
        each row. `name` is the feed's. After an error, some rows may be stored; rows that have ids
        can safely be fed again.
        """
        ids = ids_in_index(table) if ids is None else ids
        given = dict(
            ids=ids, labels=labels, paths=paths, lines=lines, digests=digests, weights=weights
        )
        given |= dict(end_lines=end_lines, notes=notes)
        beside = {key: note for key, note in given.items() if note is not None}
        schema, feeder = Schema(self._channel, creates=True), Feeder(self._channel, name)
        guard = IdGuard()
        try:
            for measures, extras in tables.blocks(table, columns, beside):
                put = tables.encoded(
                    {key: cells for key, cells in extras.items() if key != "labels"}, NOTE_TYPES
                )
                if "ids" in put:
                    guard.admit(cast(list[str], put["ids"]))
                if "labels" in extras:
                    put["labels"] = schema.class_names(extras["labels"])
                measures = schema.fit_columns(measures, extractor, size)
                feeder.put(put | {"as": role, "columns": tables.encoded(measures, schema.types)})
            return feeder.finish()
        except BaseException:
            self._channel.abandon()
            raise

    def remove(self, ids: str | Iterable[Any]) -> int:
        """Returns how many modules were removed."""
        return int(self.call("remove", ids=id_list(ids))["removed"])

    def _as_labeler(self, op: str, **fields: object) -> Message:
        return self.call(op, labeler=self._labeler or getpass.getuser(), **fields)

    def ask(self, n: int = 1, strategy: str | None = None) -> list[Query]:
        """The modules whose labels would teach the most, leased to this labeler."""
        return cast(list[Query], self._as_labeler("ask", n=n, strategy=strategy)["queries"])

    def label(self, labels: Mapping[str, str | bool | int]) -> Message:
        """Gives modules their classes, by id. True is the target, and False the other class."""
        classes: Sequence[object] = [label for _, label in labels.items()]
        if not all(isinstance(label, str) for label in classes):
            classes = Schema(self._channel).class_names(classes)
        return self._as_labeler("label", ids=id_list(labels.keys()), labels=classes)

    def skip(self, ids: str | Iterable[Any]) -> None:
        self._as_labeler("skip", ids=id_list(ids))

    def undo(self, ids: str | Iterable[Any] | None = None) -> list[Message]:
        """Withdraws this labeler's label or skip on each module, or else the latest one."""
        return list(self._as_labeler("undo", ids=None if ids is None else id_list(ids))["undone"])

    def predict(
        self,
        table: Table | None = None,
        *,
        columns: Sequence[str] | None = None,
        ids: str | Iterable[Any] | None = None,
        learner: str | None = None,
    ) -> Prediction:
        """A class and a risk for each row of a table, or for each of the modules with these ids."""
        if table is not None and ids is None:
            types = Schema(self._channel).types
            parts = tables.blocks(table, columns, {})
            requests: Iterable[Message] = (
                {"columns": tables.encoded(part, types)} for part, _ in parts
            )
        elif table is None and ids is not None:
            wanted = id_list(ids)
            starts = range(0, len(wanted), PREDICTED_IDS)
            requests = ({"ids": wanted[first : first + PREDICTED_IDS]} for first in starts)
        else:
            raise TypeError("predict takes either a table or ids")
        prediction = Prediction(classes=[], risk=[])
        for request in requests:
            reply = self.call("predict", learner=learner, **request)
            prediction["classes"] += reply["classes"]
            prediction["risk"] += reply["risk"]
        return prediction

    def next(
        self,
        n: int | None = None,
        by: Literal["risk", "density"] | None = None,
        under: str | None = None,
        *,
        budget: float | None = None,
        per: Literal["module", "file", "folder"] = "module",
    ) -> list[Module]:
        """The unlabelled modules to look at first, in the project's order unless `by` is given.

        They are 10 unless `n` says otherwise, or as many as fit in a `budget` of lines.
        """
        reply = self.call("next", n=n, by=by, under=under, budget=budget, per=per)
        return cast(list[Module], reply["modules"])

    def findings(self, n: int | None = None) -> list[Message]:
        """The defects that people have found, newest first."""
        return list(self.call("findings", n=n)["findings"])

    def forecast(
        self,
        name: str,
        table: Table | None = None,
        *,
        columns: Sequence[str] | None = None,
        ids: Note = None,
        weights: Note = None,
        time: forecasts.Time = None,
        days: float | None = None,
        note: str | None = None,
        replace: bool = False,
    ) -> Message:
        """Records every current module's risk under a name.

        Given a table, as for `feed`, it records the risks of those rows instead, and touches no
        current module. `time` is a datetime, a date, or milliseconds since 1970.
        """
        rows: Message = {}
        if table is not None:
            notes = {"ids": ids_in_index(table) if ids is None else ids, "weights": weights}
            rows = forecasts.own_rows(table, columns, notes, Schema(self._channel).types)
        elif ids is not None or weights is not None:
            raise TypeError("ids and weights need a table")
        moment = forecasts.milliseconds(time)
        return self.call(
            "forecast", name=name, time=moment, days=days, note=note, replace=replace, **rows
        )

    def outcome(
        self,
        forecast: str,
        defective: str | Iterable[Any] | Mapping[Any, float],
        *,
        time: forecasts.Time = None,
        skip_unknown: bool = False,
    ) -> Message:
        """Says which modules of a forecast turned out defective, and returns its scores.

        `defective` is their ids, or a dict or Series of each module's count of defects.
        """
        if forecasts.has_counts(defective):
            fields = forecasts.counted(defective)
        else:
            fields = {"ids": id_list(defective)}
        moment = forecasts.milliseconds(time)
        return self.call(
            "outcome", forecast=forecast, time=moment, skip_unknown=skip_unknown, **fields
        )

    def withdraw(self, names: str | Iterable[str], *, outcomes_only: bool = False) -> list[str]:
        """Withdraws forecasts, or only their outcomes. Returns the names of those there were."""
        reply = self.call("withdraw", forecasts=id_list(names), outcomes_only=outcomes_only)
        return list(reply["withdrawn"])

    def status(self) -> Message:
        return self.call("status")

    def report(self) -> Message:
        return self.call("report")

    def events(self, after: int = 0, wait: float | None = None) -> Iterator[Message]:
        """Every event whose number follows `after`, in order and with no gap, as they happen.

        It ends when none has come for `wait` seconds, or never if that is None.
        """
        quiet_since = time.monotonic()
        while True:
            events = self.call("events", after=after)["events"]
            if events:
                after = events[-1]["number"]
                yield from events
                quiet_since = time.monotonic()
            elif wait is not None and time.monotonic() - quiet_since >= wait:
                return
            else:
                time.sleep(EVENT_POLL_SECONDS)
