"""Forecasts, outcomes and the reading list, through the command, the protocol and Python."""

import importlib
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from client import Client
from harness import Bench, Result, duration, quickest

PACKAGE = Path(__file__).resolve().parents[2] / "clients" / "python"
MEASURES = 15
FUNCTIONS_A_FILE = 20
SETTINGS = {"order": "density", "opening_cost": 10, "period_days": 30, "strategy": "reading"}

# What is timed, as a command's arguments and as a request.
Reading = tuple[list[str], str, dict[str, Any]]
SERVED_READINGS: list[Reading] = [
    (["folders"], "folders", {"depth": 2}),
    (["findings"], "findings", {}),
]
READINGS: list[Reading] = [
    (["next"], "next", {}),
    (["next", "--budget", "2000"], "next", {"budget": 2000}),
    (["next", "--per", "file"], "next", {"per": "file"}),
    (["show", "src/0/0.c"], "module", {"id": "src/0/0.c"}),
    (["report"], "report", {}),
]


def functions(count: int) -> pd.DataFrame:
    """Half of the measures are counts, and half are ratios. `bug` is the chance of a fix."""
    random = np.random.default_rng(count)
    files = np.arange(count) // FUNCTIONS_A_FILE
    table = pd.DataFrame({"name": [f"src/{f // 30}/{f}.c:f{i}" for i, f in enumerate(files)]})
    table["loc"] = np.ceil(random.lognormal(2.7, 1.1, count))
    for measure in range(MEASURES):
        values = random.lognormal(0, 1, count)
        table[f"m{measure}"] = values if measure % 2 else np.floor(3 * values)
    rate = table["loc"] * table["m1"] * (1 + table["m2"])
    table["bug"] = -np.expm1(-0.01 * rate / rate.mean())
    return table


def feed(client: Client, table: pd.DataFrame) -> None:
    client.define(table)
    client.call("configure", **SETTINGS)
    for seq, first in enumerate(range(0, len(table), 20_000), 1):
        part = table.iloc[first : first + 20_000]
        ids = part["name"].tolist()
        columns = {name: part[name].to_numpy().tobytes() for name in part.columns[1:-1]}
        paths = [name.partition(":")[0] for name in ids]
        client.call("put", feed="bench", seq=seq, ids=ids, columns=columns, paths=paths)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def through_a_server(
    endpoint: str, table: pd.DataFrame, fixed: list[str]
) -> dict[str, list[float]]:
    """The seconds through the protocol and through Python. It leaves one outcome behind."""
    client = Client(endpoint)
    feed(client, table)
    rows = table.drop(columns="bug").set_index("name").iloc[:400_000]
    sys.path.insert(0, str(PACKAGE))
    with importlib.import_module("riffle").Client(endpoint) as python:
        times = {
            "`forecast`": [
                seconds(lambda: client.call("forecast", name="first")),
                seconds(lambda: python.forecast("second")),
            ],
            "`outcome`": [
                seconds(lambda: client.call("outcome", forecast="first", ids=fixed)),
                seconds(lambda: python.outcome("second", fixed)),
            ],
            f"`forecast` with {len(rows):,} rows of its own": [
                np.nan,
                seconds(lambda: python.forecast("own", rows)),
            ],
        }
        python.withdraw(["second", "own"])
        for arguments, op, fields in READINGS + SERVED_READINGS:
            times[f"`{' '.join(arguments)}`"] = [
                quickest(partial(each.call, op, **fields)) for each in (client, python)
            ]
    return times


def through_the_command(bench: Bench, project: Path, fixed: list[str]) -> dict[str, float]:
    def time_of(*arguments: str | Path, repeats: int = 1) -> float:
        return bench.time([bench.riffle, *arguments, "--dir", project], repeats).seconds

    listing = bench.scratch / "fixed.txt"
    listing.write_text("\n".join(fixed))
    times = {f"`{' '.join(words)}`": time_of(*words, repeats=3) for words, _, _ in READINGS}
    times["`forecast`"] = time_of("forecast", "third")
    times["`outcome`"] = time_of("outcome", "third", listing)
    return times


def run(bench: Bench) -> None:
    for count in (2_000, 500_000):
        table = functions(count)
        fixed = table["name"][np.random.default_rng(0).random(count) < table["bug"]].tolist()
        project = bench.scratch / f"functions-{count}"
        with bench.server(project) as (endpoint, _):
            served = through_a_server(endpoint, table, fixed)
        commands = through_the_command(bench, project, fixed)
        for job, (protocol, python) in served.items():
            ways = {"command": commands.get(job, np.nan), "protocol": protocol, "Python": python}
            said = [f"{way} {duration(t)}" for way, t in ways.items() if not np.isnan(t)]
            bench.add(Result(f"{job}, on {count:,} functions", ", ".join(said)))
