"""Durable puts, through the socket and through `riffle feed`, beside peers that store nothing."""

import json
import shutil
import time
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import inputs
import pandas as pd
from baselines import river_bayes, wabbit_seconds
from client import Client, peak_mb, put_frames
from harness import Bench, Result, rate

IN_FLIGHT = 32
BAYES: dict[str, Any] = {"learners": ["nb"], "era": 1000}


@dataclass
class Peer:
    name: str
    rows_a_second: float | None


@dataclass
class Run:
    seconds: float
    peak_mb: float
    report: dict[str, Any]
    latencies: list[float]


def new_project(bench: Bench) -> Path:
    project = bench.scratch / "project"
    shutil.rmtree(project, ignore_errors=True)
    return project


def through_socket(
    bench: Bench, table: pd.DataFrame, frames: list[bytes], settings: dict[str, Any], in_flight: int
) -> Run:
    """The clock stops at a report, so that no learning can be left for later."""
    with bench.server(new_project(bench)) as (endpoint, pid):
        client = Client(endpoint)
        client.define(table)
        client.call("configure", **settings)
        start = time.perf_counter()
        latencies = client.pump(frames, in_flight)
        report = client.call("report")
        return Run(time.perf_counter() - start, peak_mb(pid), report, latencies)


def through_command(bench: Bench, file: Path, settings: dict[str, Any], served: bool) -> Run:
    project = new_project(bench)
    with bench.server(project) as (endpoint, _):
        Client(endpoint).call("configure", **settings)
    with bench.server(project) if served else nullcontext(("", 0)) as (_, pid):
        feed = bench.time([bench.riffle, "feed", file, "--dir", project], 1)
        report = bench.time([bench.riffle, "report", "--json", "--dir", project], 1)
        peak = feed.peak_mb + (peak_mb(pid) if served else 0)
    return Run(feed.seconds, peak, json.loads(report.stdout), [])


def record(
    bench: Bench, job: str, rows: int, runs: list[Run], peer: Peer, target: float = 0
) -> Run:
    if any(run.report["rows"] != rows for run in runs):
        raise RuntimeError(f"{job}: riffle did not learn {rows} rows")
    best = min(runs, key=lambda run: run.seconds)
    result = Result(job, rate(rows / best.seconds), latencies=best.latencies, peak_mb=best.peak_mb)
    if peer.rows_a_second:
        result.peer = f"{peer.name} {rate(peer.rows_a_second)}"
        result.ratio = rows / best.seconds / peer.rows_a_second
        if target:
            result.target, result.met = f"{target:g}×", result.ratio >= target
    bench.add(result)
    return best


def wabbit_on(bench: Bench, file: Path, rows: int) -> Peer:
    seconds = wabbit_seconds(bench, file, rows)
    return Peer("Vowpal Wabbit", rows / seconds if seconds else None)


def with_bayes(bench: Bench, rows: int = 1_000_000) -> None:
    file = inputs.csv_file(bench, rows)
    table, wabbit = pd.read_csv(file), wabbit_on(bench, file, rows)
    frames = put_frames(table, 1000)
    for job, settings, in_flight, target in [
        ("`put`, 1,000,000 rows, 1,000 a message, `nb`, era 1,000", BAYES, IN_FLIGHT, 2),
        ("The same at era 1", {**BAYES, "era": 1}, IN_FLIGHT, 0),
        ("The same at era 1,000, with one message in flight", BAYES, 1, 0),
    ]:
        runs = [through_socket(bench, table, frames, settings, in_flight) for _ in range(3)]
        record(bench, job, rows, runs, wabbit, target)
    for served in (True, False):
        job = f"`feed` of those rows as CSV, `nb`, {'to a server' if served else 'with no server'}"
        runs = [through_command(bench, file, BAYES, served) for _ in range(2)]
        record(bench, job, rows, runs, wabbit)


def with_default_learners(bench: Bench, rows: int = 100_000) -> None:
    file = inputs.csv_file(bench, rows)
    table, theirs = pd.read_csv(file), river_bayes(bench, file)
    river = Peer("River", rows / theirs[0] if theirs else None)
    runs = [through_socket(bench, table, put_frames(table, 1000), {}, IN_FLIGHT) for _ in range(2)]
    job = "`put`, 100,000 rows, 1,000 a message, default learners and era"
    bad = record(bench, job, rows, runs, river, 4).report["learners"]["nb"]["classes"]["bad"]
    if theirs and abs(bad["c"] + bad["d"] - theirs[1]) > rows / 100:
        raise RuntimeError(f"River flags {theirs[1]} rows, and riffle has {bad}")
    runs = [through_command(bench, file, {}, served=False)]
    record(bench, "`feed` of those rows as CSV, with no server", rows, runs, river, 4)


def other_shapes(bench: Bench) -> None:
    for name, shape, rows_a_put, arrays in [
        ("columns as arrays", (100_000, 20, 0, 0), 1000, True),
        ("10 discrete columns", (100_000, 20, 10, 0), 1000, False),
        ("10% missing", (100_000, 20, 0, 0.1), 1000, False),
        ("5 columns", (200_000, 5, 0, 0), 1000, False),
        ("500 columns", (5000, 500, 0, 0), 1000, False),
        ("one row a message", (10_000, 20, 0, 0), 1, True),
    ]:
        file, rows = inputs.csv_file(bench, *shape), shape[0]
        table = pd.read_csv(file)
        frames = put_frames(table, rows_a_put, arrays)
        in_flight = IN_FLIGHT if rows_a_put > 1 else 1000
        runs = [through_socket(bench, table, frames, BAYES, in_flight) for _ in range(2)]
        record(
            bench, f"`put`, {rows:,} rows, `nb`, {name}", rows, runs, wabbit_on(bench, file, rows)
        )


def run(bench: Bench) -> None:
    with_bayes(bench)
    with_default_learners(bench)
    other_shapes(bench)
