"""`nb` and `knn` on rows in memory, and `knn` through `replay`, beside the libraries for them."""

import json
import subprocess
import time
from pathlib import Path
from typing import SupportsFloat

import faiss
import inputs
import numpy as np
from baselines import PEERS
from harness import Bench, Result, quickest, rate
from numpy.typing import NDArray
from peers.bayes import risks_by_era

Table = NDArray[np.float64]  # measures, and then the class as 0 or 1

QUERIES = 10_000
FAISS = f"faiss ({faiss.get_compile_options().strip().split()[-1].lower()})"


def learner_in_memory(
    bench: Bench, learner: str, table: Table, first: int, era: int
) -> tuple[float, Table]:
    """The seconds and the risks for the rows after `first`. An era of 0 only tests them."""
    rows, risks = bench.scratch / "rows", bench.scratch / "risks"
    table.tofile(rows)
    driver = bench.build / "bench_learner"
    timing = bench.time([driver, learner, rows, table.shape[1] - 1, first, era, risks], repeats=1)
    return float(timing.stdout), np.fromfile(risks)


def check_agreement(peer: str, differing: SupportsFloat, allowed: float) -> None:
    if float(differing) > allowed:
        raise RuntimeError(f"{peer} answers otherwise on {differing:.3%} of the rows")


def add_rates(
    bench: Bench,
    job: str,
    count: int,
    unit: str,
    ours: float,
    peers: dict[str, float],
    target: float,
) -> Result:
    """Against the quickest of the peers."""
    result = Result(
        job,
        rate(count / ours, unit),
        "; ".join(f"{peer} {rate(count / seconds, unit)}" for peer, seconds in peers.items()),
        min(peers.values()) / ours,
        f"{target:g}×",
        min(peers.values()) / ours >= target,
    )
    bench.add(result)
    return result


def bayes_in_memory(bench: Bench, table: Table) -> None:
    era, count = 1000, len(table) - 1000
    cells, bad = np.ascontiguousarray(table[:, :-1]), table[:, -1].astype(np.int64)
    ours, risks = learner_in_memory(bench, "nb", table, era, era)
    check_agreement("scikit-learn", np.mean(abs(risks - risks_by_era(cells, bad, era)) > 1e-4), 0)
    theirs = quickest(lambda: risks_by_era(cells, bad, era), repeats=2)
    job = "`nb` in memory, test then train"
    add_rates(bench, f"{job}, era 1,000", count, "rows", ours, {"scikit-learn": theirs}, 20)
    by_row, _ = learner_in_memory(bench, "nb", table, era, 1)
    bench.add(Result(f"{job}, era 1", rate(count / by_row)))


def standardised(table: Table, stored: int) -> NDArray[np.float32]:
    cells = table[:, :-1]
    return np.asarray((cells - cells[:stored].mean(0)) / cells[:stored].std(0), np.float32)


def search_with_faiss(points: NDArray[np.float32], stored: int) -> tuple[float, NDArray[np.int64]]:
    """The seconds of the search alone, and the neighbours of the points after the stored ones."""
    index = faiss.IndexFlatL2(points.shape[1])
    index.add(points[:stored])
    start = time.perf_counter()
    _, neighbours = index.search(points[stored:], 5)
    return time.perf_counter() - start, neighbours


def built_nanoflann(bench: Bench) -> Path | None:
    program = bench.scratch / "nanoflann"
    source = PEERS / "nanoflann.cpp"
    command = ["c++", "-std=c++17", "-O3", "-march=native", str(source), "-o", str(program)]
    if subprocess.run(command, capture_output=True).returncode:
        bench.note("nanoflann is left out: it needs libnanoflann-dev")
        return None
    return program


def knn_queries(bench: Bench, rows: Table) -> None:
    nanoflann = built_nanoflann(bench)
    for stored in (1000, 10_000, 68_000):
        table = rows[: stored + QUERIES]
        points = standardised(table, stored)
        ours, risks = learner_in_memory(bench, "knn", table, stored, 0)
        searches = [search_with_faiss(points, stored) for _ in range(3 if stored < 68_000 else 1)]
        found = {FAISS: min(searches, key=lambda search: search[0])}
        if nanoflann:
            points.tofile(bench.scratch / "points")
            timing = bench.time([nanoflann, "points", stored, "found"], repeats=1)
            neighbours = np.fromfile(bench.scratch / "found", np.uint32).reshape(-1, 5)
            found["nanoflann"] = float(timing.stdout), neighbours.astype(np.int64)
        # The peers work in float32, and break ties in their own ways.
        for peer, (_, rows_found) in found.items():
            check_agreement(peer, np.mean(abs(table[rows_found, -1].mean(1) - risks) > 0.01), 0.01)
        peers = {peer: seconds for peer, (seconds, _) in found.items()}
        add_rates(bench, f"`knn` queries on {stored:,} rows", QUERIES, "queries", ours, peers, 2)


def knn_replay(bench: Bench) -> None:
    """faiss is not charged for reading the file, nor for new z-scores in each era."""
    count, era = 69_000, 100
    options = ["--learners", "knn", "--era", str(era), "--window", "0", "--json"]
    ours = bench.time([bench.riffle, "replay", inputs.csv_file(bench, count), *options])
    table = inputs.resampled(bench, count).to_numpy(float)
    cells = table[:, :-1].astype(np.float32)
    means = np.cumsum(table[:, :-1], axis=0) / np.arange(1, count + 1)[:, None]
    squares = np.cumsum(table[:, :-1] ** 2, axis=0) / np.arange(1, count + 1)[:, None]
    theirs, flagged = 0.0, 0
    for stored in range(era, count, era):
        mean, deviation = means[stored - 1], np.sqrt(squares[stored - 1] - means[stored - 1] ** 2)
        points = (cells[: stored + era] - mean.astype(np.float32)) / deviation.astype(np.float32)
        seconds, neighbours = search_with_faiss(points, stored)
        theirs += seconds
        flagged += int(np.sum(table[neighbours, -1].mean(1) > 0.5))
    bad = json.loads(ours.stdout)["learners"]["knn"]["classes"]["bad"]
    check_agreement("faiss", abs(bad["c"] + bad["d"] - flagged) / count, 0.001)
    job = "`replay`, 69k rows, `knn`, era 100, `--window 0`"
    target = 8 if "generic" in FAISS else 3
    result = add_rates(bench, job, count, "rows", ours.seconds, {FAISS: theirs}, target)
    result.peak_mb = ours.peak_mb


def run(bench: Bench) -> None:
    table = np.ascontiguousarray(inputs.resampled(bench, 1_000_000).to_numpy(float))
    bayes_in_memory(bench, table)
    knn_replay(bench)
    knn_queries(bench, table)
