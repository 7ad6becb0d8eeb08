"""A table as the arrays that `riffle pipe --workbench` takes. It needs NumPy."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from riffle import tables
from riffle.replies import Message
from riffle.tables import Columns, Table, Values

SAMPLED_ROWS = 1024
CACHED_CELLS = 1 << 15


class Labels(NamedTuple):
    goal: Message
    numbers: Any
    """Each row's place among the goal's classes, or NaN."""


def columns_of(table: Table, names: Sequence[str] | None = None) -> Columns:
    whole = tables.whole_columns(table, names)
    return tables.columns_of_rows(list(table), names) if whole is None else whole


def categoricals_of(table: Any) -> set[str]:
    """A DataFrame's categorical columns, which are discrete even if they hold numbers."""
    kinds = table.dtypes.items() if hasattr(table, "iloc") else []
    return {str(name) for name, kind in kinds if kind.name == "category"}


def numbered(values: Values) -> tuple[list[str], Any]:
    """The distinct texts, and each cell's place among them or NaN."""
    cells = tables.text_cells(values)
    texts = [text for text in dict.fromkeys(cells) if text is not None]
    places = {None: np.nan} | {text: place for place, text in enumerate(texts)}
    return texts, np.fromiter(map(places.__getitem__, cells), float, len(cells))


def as_numbers(name: str, values: Values) -> Any:
    try:
        numbers = np.ascontiguousarray(values, "<f8")
    except (ValueError, TypeError) as error:
        raise type(error)(f"the column {name!r} must hold numbers: {error}") from None
    return np.where(np.isnat(values), np.nan, numbers) if tables.holds_times(values) else numbers


def distinct(values: Values) -> tuple[list[str], Any]:
    """The distinct cells as texts, an empty one if missing, and each cell's place among them."""
    if hasattr(values, "dtype") and values.dtype.kind in "biuf":
        cells, places = np.unique(values, return_inverse=True)
        return [text or "" for text in tables.text_cells(cells)], places
    texts, places = numbered(values)
    return [*texts, ""], np.nan_to_num(places, nan=len(texts)).astype(int)


def headings_of(columns: Columns) -> dict[str, str]:
    """For each column, a name that a file's header can have, which a number is not."""
    headings: dict[str, str] = {}
    taken = set(columns)
    for place, name in enumerate(columns):
        heading = " ".join(name.split())
        if not heading or heading[0] in "0123456789+-." or (heading != name and heading in taken):
            heading = f"measure{place} {heading}".strip()
        headings[name] = heading
        taken.add(heading)
    return headings


def as_written(values: Values) -> list[Any]:
    if not tables.holds_times(values):
        return tables.as_list(values)
    cells = values if values.dtype.kind == "M" else values.astype(float)
    return tables.as_list(np.where(np.isnat(values), "", cells.astype(str)))


def as_csv(header: Iterable[str], rows: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue().encode()


def sample_as_csv(columns: Columns, headings: Iterable[str]) -> bytes:
    """Rows from all over the table, from which the program guesses what each column is for."""
    step = max(1, -(-tables.row_count(columns) // SAMPLED_ROWS))
    sample = (as_written(cells[::step]) for cells in columns.values())
    return as_csv(headings, zip(*sample, strict=True))


class Arrays:
    """The measures that `types` names, and of labelled rows only those that have a label."""

    def __init__(
        self,
        columns: Columns,
        types: dict[str, str],
        labels: Labels | None = None,
        weights: Values | None = None,
    ) -> None:
        self.cells = {name: columns[name] for name in types}
        extras = {"(labels)": labels and labels.numbers, "(weights)": weights}
        self.rows = tables.row_count(
            self.cells | {name: values for name, values in extras.items() if values is not None}
        )
        self.kept: Any = slice(None)
        if labels and np.isnan(labels.numbers).any():
            self.kept = np.flatnonzero(~np.isnan(labels.numbers))
            self.rows = len(self.kept)
        self.classes = labels.numbers[self.kept].astype("<u2") if labels else b""
        self.weights = b"" if weights is None else as_numbers("weights", weights)[self.kept]
        values = {}
        for name, kind in types.items():
            if kind == "discrete":
                values[name], self.cells[name] = numbered(self.cells[name])
        described = [{"name": name, "type": kind} for name, kind in types.items()]
        self.fields: Message = {"rows": self.rows, "columns": described, "values": values}
        if labels:
            self.fields["goal"] = labels.goal

    def cell_bytes(self) -> int:
        return 8 * self.rows * len(self.cells)

    def each_column(self) -> Iterator[Any]:
        """One at a time, so that no second copy of the table is made."""
        return (as_numbers(name, cells)[self.kept] for name, cells in self.cells.items())


def by_columns(matrix: Any) -> Any:
    """The transpose, copied a few rows at a time so that they stay in the cache."""
    if matrix.flags.f_contiguous or matrix.dtype.kind not in "biuf":
        return matrix.T
    columns = np.empty(matrix.shape[::-1])
    step = max(8, CACHED_CELLS // max(1, matrix.shape[1]))
    for first in range(0, len(matrix), step):
        columns[:, first : first + step] = matrix[first : first + step].T
    return columns
