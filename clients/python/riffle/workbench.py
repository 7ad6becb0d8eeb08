"""Training, predicting and cross-validating, by the riffle program's own code. It needs NumPy."""

import os
import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import msgpack
import numpy as np

from riffle import arrays, tables
from riffle.arrays import Arrays, Labels
from riffle.channel import plain
from riffle.program import Program
from riffle.replies import Message, Prediction, RiffleError, checked
from riffle.tables import Table, Values

CROSSVAL_LEARNERS = ("probit", "nb", "knn", "oner", "c45")
FLOOR_LEARNER = "zeror"
MOST_MODEL_BYTES = 1 << 30
NO_CLASS = 0xFFFF

threads = threading.local()


class Reply(NamedTuple):
    fields: Message
    cells: bytes
    classes: bytes
    weights: bytes
    file: bytes


def call(op: str, table: Arrays | None = None, file: bytes = b"", **fields: object) -> Reply:
    """Each thread has a program of its own, which is started once."""
    program: Program | None = getattr(threads, "program", None)
    if not program or not program.is_usable():
        program = threads.program = Program("--workbench")
    given = {name: value for name, value in fields.items() if value is not None}
    request = msgpack.packb({"op": op} | (table.fields if table else {}) | given, default=plain)
    try:
        program.send(len(request), [request])
        program.send(table.cell_bytes() if table else 0, table.each_column() if table else [])
        for frame in (table.classes, table.weights, file) if table else (b"", b"", file):
            program.send(memoryview(frame).nbytes, [frame])
        reply, *frames = [program.receive() for _ in Reply._fields]
    except BaseException:
        program.kill()
        raise
    return Reply(checked(msgpack.unpackb(reply)), *frames)


def labels_of(values: Values, goal: Message) -> Labels:
    """The program reads each distinct label as in a file: a count, a synonym, or missing."""
    texts, places = arrays.distinct(values)
    file = arrays.as_csv(["place", "goal"], enumerate(texts))
    reply = call("labels", None, file, goal=goal | {"name": "goal"})
    classes = np.frombuffer(reply.classes, "<u2")
    numbers = np.where(classes == NO_CLASS, np.nan, classes)
    return Labels(goal | {"classes": reply.fields["goal"]["classes"]}, numbers[places])


class Model:
    """A trained learner. Its bytes are the file that `riffle train` writes."""

    def __init__(self, data: bytes) -> None:
        self.data = data

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        if os.path.getsize(path) > MOST_MODEL_BYTES:
            raise RiffleError("limit", f"{path} is too large to be a model")
        model = cls(Path(path).read_bytes())
        model.description  # noqa: B018 - it refuses a damaged file now, and not at its first use
        return model

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_bytes(self.data)

    @cached_property
    def description(self) -> Message:
        """Its `learner`, `columns`, `goal`, `rows` and `rows_held`, and the `model` in words."""
        return call("describe", file=self.data).fields

    def __str__(self) -> str:
        return str(self.description["model"])

    def _types_in(self, columns: tables.Columns) -> dict[str, str]:
        own = {column["name"].lower(): column["type"] for column in self.description["columns"]}
        types = {name: own[name.lower()] for name in columns if name.lower() in own}
        if not types:
            raise ValueError(f"the table has none of the model's columns: {', '.join(own)}")
        return types

    def answer(self, table: Arrays) -> tuple[Any, Any]:
        """Each row's class as a number or NO_CLASS, and its chances, as rows by classes."""
        reply = call("predict", table, self.data)
        chances = np.frombuffer(reply.cells, "<f8").reshape(-1, max(table.rows, 1))
        return np.frombuffer(reply.classes, "<u2"), chances.T

    def predict(self, table: Table, *, columns: Sequence[str] | None = None) -> Prediction:
        """A class and a risk for each row. Columns are matched by name; the rest are missing."""
        cells = arrays.columns_of(table, columns)
        numbers, chances = self.answer(Arrays(cells, self._types_in(cells)))
        if not len(numbers):
            return Prediction(classes=[], risk=[])
        goal = self.description["goal"]
        names = np.array([*goal["classes"], None], object)
        risks = chances[:, goal["classes"].index(goal["target"])].astype(object)
        risks[numbers == NO_CLASS] = None
        classes = names[np.minimum(numbers, len(names) - 1)]
        return Prediction(classes=classes.tolist(), risk=risks.tolist())

    def score(self, table: Table, goal: str | None = None) -> Message:
        """{"classes": {class: scores}} over the rows that have a label in the column `goal`."""
        cells, own = arrays.columns_of(table), self.description["goal"]
        if goal is None:
            alike = [name for name in cells if name.lower() == own["name"].lower()]
            goal = alike[0] if len(alike) == 1 else own["name"]
        if (goal := str(goal)) not in cells:
            raise ValueError(f"there is no column {goal!r} to take the labels from")
        labelled = Arrays(cells, self._types_in(cells), labels_of(cells[goal], own))
        return {"classes": call("predict", labelled, self.data).fields["classes"]}


def guessed_schema(cells: tables.Columns, goal: object, target: object, size: object) -> Message:
    """The program guesses what each column is for, as it does for a file."""
    headings = arrays.headings_of(cells)
    given = {"goal": goal, "size": size}
    fields = {use: headings.get(str(name), name) for use, name in given.items() if name is not None}
    if target is not None:
        fields["target"] = tables.as_text(target)
    schema = call("guess", None, arrays.sample_as_csv(cells, headings.values()), **fields).fields
    if "goal" not in schema:
        raise ValueError("no column looks like the goal: name it with goal=")
    names = {heading: name for name, heading in headings.items()}
    for column in [*schema["columns"], schema["goal"]]:
        column["name"] = names[column["name"]]
    return schema | {"size": names.get(schema.get("size", ""))}


def study_of(
    table: Table,
    goal: str | None,
    *,
    columns: Sequence[str] | None = None,
    target: str | None = None,
    size: str | None = None,
    weights: str | Values | None = None,
    **options: object,
) -> tuple[Arrays, Message]:
    cells = arrays.columns_of(table, columns)
    weights = cells.pop(weights) if isinstance(weights, str) else weights
    schema = guessed_schema(cells, goal, target, size)
    types = {column["name"]: column["type"] for column in schema["columns"]}
    types |= dict.fromkeys(
        arrays.categoricals_of(table) & set(types) - {schema["size"]}, "discrete"
    )
    labels = labels_of(cells[schema["goal"]["name"]], schema["goal"])
    if unknown := set(options) - {"discretize", "ranker", "top", "window", "cleanse", "seed"}:
        raise TypeError(f"there is no option {unknown.pop()!r}")
    return Arrays(cells, types, labels, weights), {"seed": 1, "size": schema["size"]} | options


def train(table: Table, goal: str | None = None, learner: str = "probit", **options: Any) -> Model:
    """A model of the labelled rows, as from `riffle train`.

    The options are `target`, `size`, `weights`, `columns`, `discretize`, `ranker`, `top`, `window`,
    `cleanse` and `seed`.
    """
    rows, fields = study_of(table, goal, **options)
    return Model(call("train", rows, learners=learner, **fields).file)


def crossval(
    table: Table,
    goal: str | None = None,
    learners: Sequence[str] = CROSSVAL_LEARNERS,
    *,
    folds: int = 10,
    repeats: int = 1,
    **options: Any,
) -> Message:
    """The report of `riffle crossval --json`. It takes the options of `train`."""
    rows, fields = study_of(table, goal, **options)
    named = learners.split(",") if isinstance(learners, str) else learners
    names = ",".join(dict.fromkeys([*named, FLOOR_LEARNER]))
    return call("crossval", rows, learners=names, folds=folds, repeats=repeats, **fields).fields
