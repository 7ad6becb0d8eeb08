"""`riffle replay` as a whole process, beside Vowpal Wabbit and pandas with scikit-learn."""

import json
import sys
from dataclasses import astuple, dataclass

import inputs
from baselines import PEERS, wabbit_seconds
from harness import Bench, Result, Timing, duration, rate


@dataclass
class Shape:
    rows: int
    columns: int = 20
    discrete: int = 0
    missing: float = 0

    def __str__(self) -> str:
        parts = [
            f"{self.rows:,} rows",
            f"{self.columns} columns" if self.columns != 20 else "",
            f"{self.discrete} discrete columns" if self.discrete else "",
            f"{self.missing:.0%} missing" if self.missing else "",
        ]
        return ", ".join(filter(None, parts))


MILLION = Shape(1_000_000)
SWEEP = [
    Shape(300),
    Shape(200_000, 5),
    Shape(5000, 500),
    Shape(100_000, discrete=10),
    Shape(100_000, missing=0.1),
]
LONG_SWEEP = [Shape(10_000), Shape(100_000, 100), Shape(50_000, 500), Shape(10_000_000)]


def wabbit_on(bench: Bench, shape: Shape) -> float | None:
    return wabbit_seconds(bench, inputs.csv_file(bench, *astuple(shape)), shape.rows)


def replay(bench: Bench, shape: Shape, *options: str | int, repeats: int = 5) -> Timing:
    table = inputs.csv_file(bench, *astuple(shape))
    timing = bench.time([bench.riffle, "replay", table, "--json", *options], repeats)
    if json.loads(timing.stdout)["rows"] != shape.rows:
        raise RuntimeError(f"riffle did not take {shape.rows} rows")
    return timing


def race_wabbit(
    bench: Bench, shape: Shape, era: int, theirs: float | None, target: float
) -> Timing:
    ours = replay(bench, shape, "--learners", "nb", "--era", era)
    job = f"`replay`, {shape}, `nb`, era {era:,}"
    if theirs:
        bench.race(job, ours.seconds, "Vowpal Wabbit", theirs, target).peak_mb = ours.peak_mb
    else:
        bench.add(Result(job, duration(ours.seconds), peak_mb=ours.peak_mb))
    return ours


def race_scikit(bench: Bench, ours: Timing) -> None:
    script = PEERS / "bayes.py"
    theirs = bench.time([sys.executable, script, inputs.csv_file(bench, MILLION.rows), 1000], 1)
    bad = json.loads(ours.stdout)["learners"]["nb"]["classes"]["bad"]
    if abs(bad["c"] + bad["d"] - int(theirs.stdout)) > MILLION.rows / 10_000:
        raise RuntimeError(f"scikit-learn flags {theirs.stdout} rows, and riffle has {bad}")
    bench.race("The same", ours.seconds, "pandas + scikit-learn", theirs.seconds, 2)


def million_rows(bench: Bench) -> None:
    wabbit = wabbit_on(bench, MILLION)
    one_learner(bench, wabbit)
    ours = race_wabbit(bench, MILLION, 1000, wabbit, 5)
    race_scikit(bench, ours)
    race_wabbit(bench, MILLION, 100, wabbit, 2)
    slowdown = race_wabbit(bench, MILLION, 1, wabbit, 2).seconds / ours.seconds
    job = "The same at era 1, against era 1,000"
    bench.add(Result(job, f"{slowdown:.2f}× the time", target="2×", met=slowdown <= 2))


def one_learner(bench: Bench, wabbit: float | None) -> None:
    """`probit` beside Vowpal Wabbit, and `oner` beside `nb`."""
    for era, target in [(1000, 2), (1, 1)]:
        times = {
            learner: replay(bench, MILLION, "--learners", learner, "--era", era, repeats=3)
            for learner in ("probit", "nb", "oner")
        }
        auc = json.loads(times["probit"].stdout)["learners"]["probit"]["classes"]["bad"]["auc"]
        job = f"`replay`, {MILLION}, `probit`, era {era:,} (AUC {auc:.3f})"
        if wabbit:
            bench.race(job, times["probit"].seconds, "Vowpal Wabbit", wabbit, target)
        else:
            bench.add(Result(job, duration(times["probit"].seconds)))
        bench.race("The same with `oner`", times["oner"].seconds, "`nb`", times["nb"].seconds, 0.5)


def growth(bench: Bench) -> None:
    """Ten times the rows through all the default learners, at their default era."""
    small, large = (MILLION, Shape(10_000_000)) if bench.full else (Shape(100_000), MILLION)
    before, after = (replay(bench, shape, repeats=1) for shape in (small, large))
    longer = after.seconds / before.seconds
    bench.add(
        Result(
            f"`replay`, {large}, default learners, against a tenth of the rows",
            f"{rate(large.rows / after.seconds)}; {longer:.1f}× the time",
            target="12× the time",
            met=longer <= 12,
            peak_mb=after.peak_mb,
        )
    )


def memory(bench: Bench) -> None:
    """The million rows through a pipe, once and ten times. By then every bounded store is full."""
    script = '(cat "$1"; for _ in $(seq 2 "$2"); do tail -n +2 "$1"; done) | "$0" replay - $3'
    options = "--json" if bench.full else "--json --learners nb"
    table = inputs.csv_file(bench, MILLION.rows)
    once, tenfold = (
        bench.time(["sh", "-c", script, bench.riffle, table, laps, options], 1) for laps in (1, 10)
    )
    if json.loads(tenfold.stdout)["rows"] != 10 * MILLION.rows:
        raise RuntimeError("riffle did not take all the rows from the pipe")
    larger = tenfold.peak_mb / once.peak_mb
    job = "`replay`, 10M rows from a pipe, against 1M"
    met = larger <= 1.1
    bench.add(Result(job, f"{larger:.2f}× the memory", "", None, "1.1×", met, (), tenfold.peak_mb))


def run(bench: Bench) -> None:
    million_rows(bench)
    for shape in SWEEP + LONG_SWEEP * bench.full:
        race_wabbit(bench, shape, 100, wabbit_on(bench, shape), 2)
    growth(bench)
    memory(bench)
