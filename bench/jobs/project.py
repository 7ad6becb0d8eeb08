"""The aims that have no peer: opening a project, its memory, its growth, and a labeler's wait."""

import itertools
import json
import shutil
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import inputs
import pandas as pd
from client import Client, peak_mb, put_frames
from harness import Bench, Command, Result, Timing, duration, median_and_p99, rate


def command(bench: Bench, project: Path, *arguments: str | Path, repeats: int = 1) -> Timing:
    return bench.time([bench.riffle, *arguments, "--dir", project, "--json"], repeats)


def fed_project(bench: Bench, modules: int) -> tuple[Path, Timing]:
    """A project with the default settings and a tenth of its modules labelled, and the feeding."""
    file, labelled = inputs.csv_file(bench, modules), bench.scratch / "labelled.csv"
    with file.open() as lines:
        labelled.write_text("".join(itertools.islice(lines, 1 + modules // 10)))
    project = bench.scratch / f"project-{modules}"
    first = command(bench, project, "feed", labelled)
    rest = command(bench, project, "feed", file, "--unlabelled")
    rest.seconds += first.seconds
    status = json.loads(command(bench, project, "status").stdout)
    if (status["rows"], status["labelled"]) != (modules, modules // 10):
        raise RuntimeError(f"the project is not as fed: {status}")
    return project, rest


def command_times(bench: Bench, project: Path, repeats: int) -> dict[str, Timing]:
    """Each `ask` has to draw a query, and each `undo` to withdraw a label."""
    runs: dict[str, list[Timing]] = defaultdict(list)
    for _ in range(repeats):
        runs["ask"].append(command(bench, project, "ask"))
        module = json.loads(runs["ask"][-1].stdout)["queries"][0]["id"]
        runs["label"].append(command(bench, project, "label", module, "bad"))
        for name in ("undo", "status", "next"):
            runs[name].append(command(bench, project, name))
        metrics: Command = [bench.riffle, "status", "--prometheus", "--dir", project]
        runs["status --prometheus"].append(bench.time(metrics, 1))
    return {name: min(timings, key=lambda run: run.seconds) for name, timings in runs.items()}


def measure(bench: Bench, modules: int, aims: tuple[float, float] | None) -> dict[str, Timing]:
    """`aims` are the seconds for most commands, and for `next`."""
    project, feeding = fed_project(bench, modules)
    times = command_times(bench, project, 5 if modules < 1_000_000 else 3)
    shutil.rmtree(project)
    for name, timing in times.items() if aims else ():
        aim = aims[name == "next"] if aims else 0
        job = f"`{name}` with no server, {modules:,} modules"
        met = timing.seconds <= aim
        bench.add(
            Result(job, duration(timing.seconds), "", None, duration(aim), met, (), timing.peak_mb)
        )
    return {**times, "feed": feeding}


def judge_memory(bench: Bench, modules: int, times: dict[str, Timing]) -> None:
    with inputs.csv_file(bench, modules).open() as lines:
        id_bytes = sum(line.index(",") for line in lines)
    allowed = (2 * 8 * 20 * modules + id_bytes) / 2**20
    name, most = max(times.items(), key=lambda item: item[1].peak_mb)
    job, figure = (
        f"Most memory of any command, {modules:,} modules",
        f"{most.peak_mb:.0f} MB (`{name}`)",
    )
    bench.add(Result(job, figure, target=f"{allowed:.0f} MB", met=most.peak_mb <= allowed))


def judge_growth(
    bench: Bench, job: str, small: dict[str, Timing], large: dict[str, Timing]
) -> None:
    factors = {name: large[name].seconds / small[name].seconds for name in small}
    figure = ", ".join(f"`{name}` {factor:.1f}×" for name, factor in factors.items())
    bench.add(Result(job, figure, target="12× the time", met=max(factors.values()) <= 12))


def labeler_during_feed(bench: Bench, rows: int, settings: dict[str, list[str]], name: str) -> None:
    table = pd.read_csv(inputs.csv_file(bench, rows))
    frames, waits = put_frames(table, 1000), []
    with (
        bench.server(bench.scratch / f"busy-{rows}") as (endpoint, pid),
        ThreadPoolExecutor() as pool,
    ):
        labeler = Client(endpoint)
        labeler.define(table)
        labeler.call("configure", **settings)
        pool_ids = [f"pool/{row}" for row in range(10_000)]
        cells = table.drop(columns=["name", "bug"])[: len(pool_ids)].to_dict("list")
        labeler.call("put", feed="pool", seq=1, ids=pool_ids, columns=cells)
        begun = time.perf_counter()
        feeding = pool.submit(Client(endpoint).pump, frames, 64)
        while not feeding.done():
            start = time.perf_counter()
            module = labeler.call("ask", labeler="first")["queries"][0]["id"]
            asked = time.perf_counter()
            labeler.call("label", labeler="first", ids=[module], labels=["good"])
            waits += [asked - start, time.perf_counter() - asked]
        feeding.result()
        job = f"A labeler's requests during a feed of {rows:,} rows, {name}"
        figure = f"{len(waits)} answered; the feed {rate(rows / (time.perf_counter() - begun))}"
        met = median_and_p99(waits)[1] <= 0.1
        bench.add(Result(job, figure, "", None, "99% in 100 ms", met, waits, peak_mb(pid)))


def run(bench: Bench) -> None:
    measure(bench, 5000, (0.02, 0.02))
    tenth, million = measure(bench, 100_000, None), measure(bench, 1_000_000, (0.3, 1))
    judge_memory(bench, 1_000_000, million)
    judge_growth(bench, "1,000,000 modules against 100,000", tenth, million)
    if bench.full:
        huge = measure(bench, 10_000_000, None)
        judge_memory(bench, 10_000_000, huge)
        judge_growth(bench, "10,000,000 modules against 1,000,000", million, huge)
    labeler_during_feed(bench, 100_000, {}, "default learners")
    labeler_during_feed(bench, 1_000_000, {"learners": ["nb"]}, "`nb`")
