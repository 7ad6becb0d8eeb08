"""A project with every default: feeding it on all cores, its first report, and corrections."""

import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import inputs
import numpy as np
from baselines import wabbit_seconds
from client import Client
from harness import CORES, Bench, Result, Timing, duration

ROWS = 1_000_000


def command(bench: Bench, *arguments: str | Path) -> Timing:
    cores = ["env", "-u", "OMP_NUM_THREADS", "taskset", "-c", ",".join(map(str, CORES))]
    return bench.time([*cores, bench.riffle, *arguments, "--dir", "project", "--json"], 1)


def feed_anew(bench: Bench, file: Path, *options: str) -> Timing:
    shutil.rmtree(bench.scratch / "project", ignore_errors=True)
    return command(bench, "feed", file, *options)


def add_time(bench: Bench, job: str, timing: Timing, most: float | None = None) -> None:
    result = Result(job, duration(timing.seconds), peak_mb=timing.peak_mb)
    if most:
        result.target, result.met = duration(most), timing.seconds <= most
    bench.add(result)


def others_meanwhile(bench: Bench, endpoint: str, job: str, op: str, **fields: object) -> None:
    """Times one request, and those that another client makes meanwhile, which need no model."""
    slow, other, waits = Client(endpoint), Client(endpoint), []
    slow.call("status")
    with ThreadPoolExecutor() as pool:
        begun = time.perf_counter()
        reply = pool.submit(slow.call, op, **fields)
        while not reply.done():
            start = time.perf_counter()
            other.call("schema")
            waits.append(time.perf_counter() - start)
        reply.result()
    figure = (
        f"{duration(time.perf_counter() - begun)}; {len(waits)} other requests were answered, "
        f"the slowest in {duration(max(waits))}"
    )
    bench.add(Result(f"{job}, on a server with one core", figure, latencies=waits))


def correct_on_a_server(bench: Bench, module: str, label: str, reports: bool) -> None:
    with bench.server(bench.scratch / "project") as (endpoint, _):
        fields = {"labeler": "bench", "ids": [module], "labels": [label]}
        others_meanwhile(bench, endpoint, "The same", "label", **fields)
        if reports:
            others_meanwhile(bench, endpoint, "The `report` after that", "report")


def million_rows(bench: Bench) -> None:
    file = inputs.csv_file(bench, ROWS)
    feed = min((feed_anew(bench, file) for _ in range(3)), key=lambda run: run.seconds)
    job = "`feed`, 1,000,000 labelled rows, every default, durable, all cores"
    if wabbit := wabbit_seconds(bench, file, ROWS):
        bench.race(job, feed.seconds, "Vowpal Wabbit", wabbit, 1).peak_mb = feed.peak_mb
    else:
        add_time(bench, job, feed)
    report = command(bench, "report")
    if json.loads(report.stdout)["rows"] != ROWS:
        raise RuntimeError(f"riffle did not learn {ROWS} rows")
    add_time(bench, "The first `report` after it, for which four more learners learn", report)
    add_time(bench, "The next `report`", command(bench, "report"))
    labels = [command(bench, "label", "src/p0/m0.c", name) for name in ("bad", "good")]
    add_time(bench, "Correcting the first of those labels", labels[-1], 1.4)
    correct_on_a_server(bench, "src/p0/m0.c", "bad", reports=True)


def many_classes(bench: Bench, rows: int = 16_000, classes: int = 250) -> None:
    table = inputs.resampled(bench, rows).drop(columns="bug")
    places = table["loc"].rank(pct=True) * classes + np.random.default_rng(1).normal(0, 20, rows)
    table["class"] = [f"k{int(place) % classes}" for place in places]
    table.insert(0, "name", [f"m{row}" for row in range(rows)])
    table.to_csv(bench.scratch / "classes.csv", index=False)
    feed_anew(bench, bench.scratch / "classes.csv", "--goal", "class", "--target", "k0")
    labels = [command(bench, "label", "m0", name) for name in ("k1", "k2")]
    add_time(
        bench, f"Correcting the first of {rows:,} labels in {classes} classes", labels[-1], 3.2
    )
    correct_on_a_server(bench, "m0", "k1", reports=False)


def wide_table(bench: Bench, rows: int = 5000, columns: int = 2000) -> None:
    allowed = 2 * 8 * rows * columns / 2**20

    def measure(when: str) -> None:
        sizes = {
            "the snapshot": (bench.scratch / "project" / "snapshot.mdb").stat().st_size / 2**20,
            "the memory of `status`": command(bench, "status").peak_mb,
        }
        for name, size in sizes.items():
            job = f"{rows:,} rows of {columns:,} columns, {when}: {name}"
            bench.add(Result(job, f"{size:.0f} MB", "", None, f"{allowed:.0f} MB", size <= allowed))

    feed_anew(bench, inputs.csv_file(bench, rows, columns))
    measure("after `feed`")
    if bench.full:
        add_time(bench, "The first `report` on them", command(bench, "report"))
        measure("after `report`")


def run(bench: Bench) -> None:
    million_rows(bench)
    many_classes(bench)
    wide_table(bench)
