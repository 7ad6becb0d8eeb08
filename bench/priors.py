"""Fits the priors that `riffle scan` ships, on the repositories in RIFFLE_REPOS.

The rows are those of `riffle backtest --rows`, and the weights are learned by `poisson` itself.
"""

import csv
import itertools
import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from harness import Skipped
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
MONTHS = 48
MOST_FIXES = 250  # a repository with more counts as if it had so many
SAMPLE_ROWS = 1024

Table = NDArray[np.float64]


@dataclass
class Period:
    start: str
    weights: Table
    fixes: Table
    cells: Table  # a row for each column, the first of which is the size


@dataclass
class Past:
    """One repository's periods, oldest first."""

    columns: list[str]
    periods: list[Period]

    @property
    def fixes(self) -> float:
        return float(sum(period.fixes.sum() for period in self.periods))

    @property
    def rate(self) -> float:
        """The modules that are fixed in a period, for each line."""
        fixed = sum(np.count_nonzero(period.fixes) for period in self.periods)
        return float(fixed / sum(period.weights @ period.cells[0] for period in self.periods))


def repositories() -> list[Path]:
    folder = os.environ.get("RIFFLE_REPOS")
    if not folder:
        raise Skipped("needs real repositories: set RIFFLE_REPOS to a folder of clones")
    return sorted(path for path in Path(folder).absolute().iterdir() if path.is_dir())


def riffle(build: Path, *arguments: str | Path | int) -> Any:
    """The JSON that a command prints."""
    command = [str(word) for word in (build / "riffle", *arguments, "--json")]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)} failed: {done.stderr[-2000:]}")
    return json.loads(done.stdout)


def read_past(path: Path) -> Past:
    with path.open(newline="") as file:
        heading, *rows = csv.reader(file)
    periods = []
    for start, group in itertools.groupby(rows, lambda row: row[0]):
        table = np.array([[float(cell or "nan") for cell in row[2:]] for row in group]).T
        periods.append(Period(start, table[0], table[1], table[2:]))
    return Past(heading[4:], periods)


def backtest(
    build: Path, repository: Path, per: str, months: int, scratch: Path, *more: str | Path
) -> Any:
    """By calendar months. The back-tests of a repository share the caches of one scan."""
    project = scratch / repository.name
    if not project.exists():
        riffle(build, "scan", repository, "--dir", project)
    options = ["--per", per, "--period", "1m", "--months", str(months), *more]
    return riffle(build, "backtest", repository, "--dir", project, *options)


def replay(build: Path, repository: Path, per: str, scratch: Path) -> Past:
    rows = scratch / f"{repository.name}.{per}.csv"
    backtest(build, repository, per, MONTHS, scratch, "--rows", rows)
    return read_past(rows)


def encoded(period: Period, length: float, share: float) -> Table:
    """In the form that bench/drivers/prior.c reads."""
    ends = np.cumsum(period.weights)
    even = np.searchsorted(ends, (np.arange(SAMPLE_ROWS) + 0.5) * ends[-1] / SAMPLE_ROWS)
    head = np.array([length, len(period.weights)])
    parts = [head, period.cells, period.weights * share, period.fixes]
    return np.concatenate([*parts, np.array([SAMPLE_ROWS]), period.cells[:, even]], axis=None)


def fit(build: Path, pasts: list[Past], model: Path) -> None:
    """Teaches all the periods in the order of their dates.

    A period of a repository that is fixed twice as often as the median one counts as twice as
    long, so that the model's base rate is that of the median repository.
    """
    pasts = [past for past in pasts if past.fixes]
    median = float(np.median([past.rate for past in pasts]))
    dated = []
    for past in pasts:
        length, share = past.rate / median, min(1, MOST_FIXES / past.fixes)
        dated += [(period.start, encoded(period, length, share)) for period in past.periods]
    dated.sort(key=lambda pair: pair[0])
    with tempfile.NamedTemporaryFile() as file:
        np.concatenate([numbers for _, numbers in dated]).tofile(file.name)
        subprocess.run([build / "bench_prior", file.name, model, *pasts[0].columns], check=True)


def main() -> None:
    build = ROOT / "build"
    with tempfile.TemporaryDirectory() as scratch:
        for per in ("function", "file"):
            pasts = [replay(build, path, per, Path(scratch)) for path in repositories()]
            model = ROOT / "clients" / "scan" / "priors" / f"{per}.model"
            fit(build, pasts, model)
            print(f"{model.relative_to(ROOT)}: {sum(past.fixes for past in pasts):.0f} fixes")


if __name__ == "__main__":
    try:
        main()
    except Skipped as reason:
        raise SystemExit(f"./dev prior {reason}") from None
