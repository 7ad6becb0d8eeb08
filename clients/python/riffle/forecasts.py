"""The fields of a forecast and of an outcome, from Python's values."""

import datetime
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from riffle import tables
from riffle.replies import Message

Time = datetime.date | int | None


def milliseconds(time: Time) -> int | None:
    """A date stands for its first moment in UTC."""
    if not isinstance(time, datetime.date):
        return time
    if not isinstance(time, datetime.datetime):
        time = datetime.datetime.combine(time, datetime.time(), datetime.UTC)
    return round(time.timestamp() * 1000)


def joined(parts: list[Message]) -> Message:
    """Encoded blocks as one. A column that the first blocks lack has no place in a forecast."""
    if any(part.keys() != parts[0].keys() for part in parts):
        raise ValueError("the first rows of a forecast must name all its columns")
    return {
        name: b"".join(part[name] for part in parts)
        if isinstance(first, bytes)
        else list(chain.from_iterable(part[name] for part in parts))
        for name, first in parts[0].items()
    }


def own_rows(
    table: tables.Table,
    columns: Sequence[str] | None,
    notes: Mapping[str, Any],
    types: Mapping[str, str],
) -> Message:
    given = {key: note for key, note in notes.items() if note is not None}
    blocks = list(tables.blocks(table, columns, given))
    if not blocks or "ids" not in given:
        raise ValueError("a forecast's table needs rows, and their ids")
    measures = joined([tables.encoded(part, types) for part, _ in blocks])
    extras = joined([tables.encoded(part, {"weights": "numeric"}) for _, part in blocks])
    return extras | {"columns": measures}


def has_counts(defective: Any) -> bool:
    """A Series of texts holds ids, as a DataFrame's column does."""
    if hasattr(defective, "isna") and hasattr(defective, "items"):
        return tables.type_of(tables.values_of(defective)) != "discrete"
    return hasattr(defective, "items")


def counted(defects: Any) -> Message:
    """The modules whose count is neither 0 nor missing."""
    counts = tables.values_of(defects if hasattr(defects, "isna") else defects.values())
    cells = zip(defects.keys(), counts, strict=True)
    pairs = [(name, n) for name, n in cells if not tables.is_missing(n) and n != 0]
    return {
        "ids": tables.text_cells([name for name, _ in pairs]),
        "counts": [float(n) for _, n in pairs],
    }
