"""Dicts, NumPy arrays and DataFrames as blocks of columns. It imports neither NumPy nor pandas."""

import numbers
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

# A list, or a NumPy array of one dimension.
Values = Any
Columns = dict[str, Values]
# A dict of columns, dicts of rows, an array of rows by columns, a structured array or a DataFrame.
Table = Mapping[str, Any] | Iterable[Any]

BLOCK_ROWS = 4096
BLOCK_CELLS = 1 << 18


def values_of(column: Any) -> Values:
    """A Series loses its index, so that it is cut by position. Its missing cells become None."""
    if isinstance(column, str | bytes) or not isinstance(column, Iterable):
        raise TypeError(f"expected a value for each row, not {column!r}; put one row in a list")
    if hasattr(column, "isna"):
        series: Any = column
        array = series.to_numpy()
        return series.to_numpy(object, na_value=None) if array.dtype.kind == "O" else array
    if getattr(column, "ndim", 1) != 1:
        raise ValueError("a column must have one dimension")
    return column if hasattr(column, "dtype") else list(column)


def whole_columns(table: Any, names: Sequence[str] | None) -> Columns | None:
    """None for an iterable of rows, which is read only a block at a time."""
    if hasattr(table, "items"):
        pairs = [(str(name), values_of(column)) for name, column in table.items()]
    elif not hasattr(table, "dtype"):
        return None
    elif table.dtype.names:
        pairs = [(name, table[name]) for name in table.dtype.names]
    elif table.ndim == 2 and names is not None and len(names) == table.shape[1]:
        pairs = [(name, table[:, i]) for i, name in enumerate(names)]
    else:
        raise ValueError("an array needs two dimensions, and `columns` to name each column")
    if len(dict(pairs)) < len(pairs):
        raise ValueError("two columns have the same name")
    return dict(pairs)


def row_count(columns: Columns) -> int:
    lengths = {len(values) for values in columns.values()}
    if len(lengths) > 1:
        listed = ", ".join(f"{name}: {len(values)}" for name, values in columns.items())
        raise ValueError(f"the columns differ in length ({listed})")
    return lengths.pop() if lengths else 0


def columns_of_rows(rows: list[Any], names: Sequence[str] | None) -> Columns:
    if names is not None and rows and not isinstance(rows[0], Mapping):
        rows = [dict(zip(names, row, strict=True)) for row in rows]
    if not all(isinstance(row, Mapping) for row in rows):
        raise TypeError("rows must be dicts, or sequences whose `columns` are named")
    keys = dict.fromkeys(key for row in rows for key in row)
    return {str(key): [row.get(key) for row in rows] for key in keys}


def row_blocks(rows: Iterable[Any], names: Sequence[str] | None) -> Iterator[Columns]:
    """A column that a block lacks is still sent, as missing, once it has been seen."""
    remaining = iter(rows)
    seen: Columns = {}
    while block := list(islice(remaining, BLOCK_ROWS)):
        seen = dict.fromkeys(seen, [None] * len(block)) | columns_of_rows(block, names)
        yield seen


def blocks(
    table: Table, names: Sequence[str] | None, notes: Mapping[str, Any]
) -> Iterator[tuple[Columns, Columns]]:
    """Each block's measures and notes. A note is a column's name, or a value for each row."""
    whole = whole_columns(table, names)
    named = {note: name for note, name in notes.items() if isinstance(name, str)}
    given = {note: values_of(values) for note, values in notes.items() if note not in named}
    if whole is None and given:
        whole = columns_of_rows(list(table), names)
    for part in row_blocks(table, names) if whole is None else [whole]:
        for note, name in named.items():
            if part and name not in part:
                raise ValueError(f"there is no column {name!r} to take the {note} from")
        extras = given | {note: part.get(name, []) for note, name in named.items()}
        measures = {name: values for name, values in part.items() if name not in named.values()}
        count = row_count(measures | {f"({note})": values for note, values in extras.items()})
        step = max(1, min(BLOCK_ROWS, BLOCK_CELLS // max(1, len(measures))))
        for first in range(0, count, step):
            rows = slice(first, first + step)
            yield cut(measures, rows), cut(extras, rows)


def cut(columns: Columns, rows: slice) -> Columns:
    return {name: values[rows] for name, values in columns.items()}


def is_missing(cell: object) -> bool:
    return cell is None or (isinstance(cell, numbers.Real) and cell != cell)


def holds_times(values: Values) -> bool:
    """Whether they are NumPy's dates or durations, among which NaT is missing."""
    return hasattr(values, "dtype") and values.dtype.kind in "mM"


def type_of(values: Values) -> str | None:
    """None if no cell tells."""
    if hasattr(values, "dtype") and values.dtype.kind in "biuf":
        return "numeric"
    cells = [cell for cell in as_list(values) if not is_missing(cell)]
    if not cells:
        return None
    return "discrete" if any(isinstance(cell, str) for cell in cells) else "numeric"


def as_list(values: Values) -> list[Any]:
    cells: list[Any] = values.tolist() if hasattr(values, "tolist") else values
    return cells


def numeric_cells(values: Values) -> object:
    if hasattr(values, "dtype") and values.dtype.kind in "biuf":
        return values.astype("<f8", copy=False).tobytes()
    if holds_times(values):
        cells = values.astype("<f8")
        cells[values != values] = float("nan")
        return cells.tobytes()
    return [cell if cell is None or isinstance(cell, str) else float(cell) for cell in values]


def text_cells(values: Values) -> list[Any]:
    cells = as_list(values)
    if set(map(type, cells)) <= {str}:
        return cells
    return [None if is_missing(cell) else as_text(cell) for cell in cells]


def as_text(cell: object) -> str:
    """A missing cell turns whole numbers into floats, which must not change their names."""
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def encoded(columns: Columns, types: Mapping[str, str]) -> dict[str, object]:
    encoders = {"numeric": numeric_cells, "discrete": text_cells}
    return {name: encoders[types.get(name, "discrete")](values) for name, values in columns.items()}
