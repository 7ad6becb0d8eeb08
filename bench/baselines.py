"""The streaming peers, on a table from `inputs.csv_file`. Each gives None if it is absent."""

from pathlib import Path

import pandas as pd
from harness import Bench

PEERS = Path(__file__).resolve().parent / "peers"


def wabbit_file(table: Path) -> Path:
    """The table in the form that Vowpal Wabbit reads fastest: numbered features, and no zeros."""
    path = table.with_suffix(".vw")
    if path.exists():
        return path
    partial = table.with_suffix(".vw-partial")
    with partial.open("w") as out:
        for rows in pd.read_csv(table, dtype=str, keep_default_na=False, chunksize=20_000):
            for _, *cells, bug in rows.to_numpy().tolist():
                features = [
                    f"{number}{'=' if cell.isalpha() else ':'}{cell}"
                    for number, cell in enumerate(cells)
                    if cell and cell != "0"
                ]
                out.write(f"{'-1' if bug == '0' else '1'} | {' '.join(features)}\n")
    return partial.rename(path)


def wabbit_seconds(bench: Bench, table: Path, rows: int, repeats: int = 2) -> float | None:
    """Its model is not riffle's, so all that can be checked is that it took every row."""
    python = bench.peer("python")
    if not python:
        return None
    command = [python, PEERS / "wabbit.py", wabbit_file(table)]
    runs = [bench.time(command, repeats=1).stdout.split() for _ in range(repeats)]
    if any(int(taken) != rows for _, taken in runs):
        raise RuntimeError(f"Vowpal Wabbit did not take {rows} rows: {runs}")
    return min(float(seconds) for seconds, _ in runs)


def river_bayes(bench: Bench, table: Path) -> tuple[float, int] | None:
    """Seconds to test and then learn each row of a complete numeric table, and the rows flagged."""
    python = bench.peer("python")
    if not python:
        return None
    seconds, flagged = bench.time([python, PEERS / "river_bayes.py", table], 1).stdout.split()
    return float(seconds), int(flagged)
