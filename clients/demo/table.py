"""The demo's modules: real ones if the data is at hand, and otherwise synthetic ones."""

import csv
import math
import os
import random
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Table:
    origin: str
    ids: list[str]
    columns: dict[str, list[float]]
    labels: list[str]

    def half(self, number: int) -> list[str]:
        """The columns that extractor 0 or 1 measures."""
        return list(self.columns)[number::2]


def real(path: Path) -> Table:
    with path.open(newline="") as file:
        header, *rows = csv.reader(file)
    measures = range(3, len(header) - 1)
    return Table(
        f"{len(rows)} Java classes of Apache Ant 1.7, as labelled by Jureczko and Madeyski",
        [row[2] for row in rows],
        {header[c]: [float(row[c]) for row in rows] for c in measures},
        ["bad" if int(row[-1]) else "good" for row in rows],
    )


def synthetic(count: int = 600) -> Table:
    draw = random.Random(1)
    columns: dict[str, list[float]] = {"loc": [], "branches": [], "callers": [], "changes": []}
    labels = []
    for _ in range(count):
        size, churn = draw.gauss(0, 1), draw.gauss(0, 1)
        logs = [4.5 + size, 2 + size + draw.gauss(0, 0.5), draw.gauss(1, 1), 1.5 + churn]
        for values, log in zip(columns.values(), logs, strict=True):
            values.append(round(math.exp(log)))
        labels.append("bad" if size + churn + draw.gauss(0, 0.8) > 1 else "good")
    ids = [f"synthetic/m{number}.c" for number in range(count)]
    return Table(f"{count} synthetic modules, as RIFFLE_DATA is not set", ids, columns, labels)


def load() -> Table:
    path = Path(os.environ.get("RIFFLE_DATA", "")) / "ant-1.7.csv"
    return real(path) if path.exists() else synthetic()
