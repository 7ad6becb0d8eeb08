"""Large inputs, made by resampling real rows with jitter, as exact copies would flatter kNN."""

from pathlib import Path

import numpy as np
import pandas as pd
from harness import Bench

SLICE_ROWS = 200_000


def real_rows(bench: Bench) -> pd.DataFrame:
    """The 20 measures and the bug count of all the Java classes in the data."""
    tables = [pd.read_csv(path).iloc[:, -21:] for path in sorted(bench.data.glob("*.csv"))]
    return pd.concat(tables, ignore_index=True)


def resampled(
    bench: Bench, rows: int, columns: int = 20, discrete: int = 0, missing: float = 0, seed: int = 1
) -> pd.DataFrame:
    """Measures, of which the last `discrete` are words, and then `bug` as 0 or 1."""
    random = np.random.default_rng(seed)
    real = real_rows(bench)
    picks = random.integers(len(real), size=rows)
    measures = ["loc", *(name for name in real.columns if name not in ("loc", "bug"))]
    table = {}
    for number in range(columns):
        lap, place = divmod(number, len(measures))
        source = real[measures[place]].to_numpy()
        values = source[picks] * random.lognormal(0, 0.05 + 0.1 * lap, rows)
        values = values.round(0 if source.dtype.kind == "i" else 4)
        if number >= columns - discrete:
            cuts = np.quantile(source, [0.2, 0.4, 0.6, 0.8])
            values = np.array(list("abcde"), dtype=object)[np.searchsorted(cuts, values)]
        if missing:
            values[random.random(rows) < missing] = np.nan
        table[measures[place] + (f"_{lap}" if lap else "")] = values
    return pd.DataFrame({**table, "bug": (real["bug"].to_numpy()[picks] > 0).astype(int)})


def csv_file(
    bench: Bench, rows: int, columns: int = 20, discrete: int = 0, missing: float = 0
) -> Path:
    """Such a table as a CSV file, with an id in its first column, `name`. It is made once."""
    path = bench.inputs / f"{rows}x{columns}-{discrete}-{missing}.csv"
    if not path.exists():
        partial = path.with_suffix(".partial")
        with partial.open("w") as out:
            for first in range(0, rows, SLICE_ROWS):
                count = min(SLICE_ROWS, rows - first)
                table = resampled(bench, count, columns, discrete, missing, seed=1 + first)
                names = [f"src/p{row // 1000}/m{row}.c" for row in range(first, first + count)]
                table.insert(0, "name", names)
                table.to_csv(out, index=False, header=first == 0, float_format="%.10g")
        partial.rename(path)
    return path
