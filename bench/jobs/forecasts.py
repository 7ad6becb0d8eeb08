"""Forecasts, outcomes and the reading list, through the command, the protocol and Python."""

import importlib
import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from client import Client
from harness import Bench, Result, Timing, duration, quickest

PACKAGE = Path(__file__).resolve().parents[2] / "clients" / "python"
MEASURES = 15
FUNCTIONS_A_FILE = 20
# Those of a scanned project.
SETTINGS = {
    "learners": ["poisson"],
    "order": "density",
    "opening_cost": 10,
    "period_days": 30,
    "strategy": "reading",
}
ROUND = "`ask`, then `label`"

# What is timed, as a command's arguments and as a request.
Reading = tuple[list[str], str, dict[str, Any]]
FOLDERS: Reading = (["folders"], "folders", {"depth": 2})  # it has no command
READINGS: list[Reading] = [
    (["status"], "status", {}),
    (["findings"], "findings", {}),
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


def python_client(place: str | Path) -> Any:
    sys.path.insert(0, str(PACKAGE))
    return importlib.import_module("riffle").Client(place)


def round_seconds(client: Any) -> float:
    """The median, as an audit is drawn without ranking anything."""

    def ask_and_label() -> None:
        module = client.call("ask", labeler="bench")["queries"][0]["id"]
        client.call("label", labeler="bench", ids=[module], labels=["bad"])

    return float(np.median([seconds(ask_and_label) for _ in range(5)]))


def through(client: Any, name: str, fixed: list[str]) -> dict[str, float]:
    """The seconds through a client of the protocol. It leaves a forecast with its outcome."""
    times = {
        "`forecast`": seconds(lambda: client.call("forecast", name=name)),
        "`outcome`": seconds(lambda: client.call("outcome", forecast=name, ids=fixed)),
        ROUND: round_seconds(client),
    }
    for words, op, fields in [*READINGS, FOLDERS]:
        times[f"`{' '.join(words)}`"] = quickest(partial(client.call, op, **fields))
    return times


def through_python(place: str | Path, table: pd.DataFrame, fixed: list[str]) -> dict[str, float]:
    """With no server, the time to open the project is left out, as it is spent only once."""
    rows = table.drop(columns="bug").set_index("name").iloc[:400_000]
    with python_client(place) as python:
        python.call("status")
        times = through(python, "second", fixed)
        own = f"`forecast` with {len(rows):,} rows of its own"
        times[own] = seconds(lambda: python.forecast("own", rows))
        python.withdraw(["second", "own"])
    return times


def through_the_command(bench: Bench, project: Path, fixed: list[str]) -> dict[str, float]:
    def run_it(*arguments: str | Path, repeats: int = 1) -> Timing:
        return bench.time([bench.riffle, *arguments, "--dir", project], repeats)

    listing = bench.scratch / "fixed.txt"
    listing.write_text("\n".join(fixed))
    times = {f"`{' '.join(words)}`": run_it(*words, repeats=3).seconds for words, _, _ in READINGS}
    asked = run_it("ask", "--json")
    module = json.loads(asked.stdout)["queries"][0]["id"]
    times[ROUND] = asked.seconds + run_it("label", module, "bad").seconds
    times["`forecast`"] = run_it("forecast", "third").seconds
    times["`outcome`"] = run_it("outcome", "third", listing).seconds
    run_it("forecast", "third", "--withdraw")
    return times


def run(bench: Bench) -> None:
    start = bench.time([bench.riffle, "--version"], 10).seconds
    bench.add(Result("Starting the program", duration(start)))
    for count in (2_000, 500_000):
        table = functions(count)
        fixed = table["name"][np.random.default_rng(0).random(count) < table["bug"]].tolist()
        project = bench.scratch / f"functions-{count}"
        with bench.server(project) as (endpoint, _):
            client = Client(endpoint)
            feed(client, table)
            protocol = through(client, "first", fixed)
            python = through_python(endpoint, table, fixed)
        ways = {
            "command": through_the_command(bench, project, fixed),
            "protocol": protocol,
            "Python": python,
            "Python with no server": through_python(project, table, fixed),
        }
        for job in python:
            said = [f"{way} {duration(times[job])}" for way, times in ways.items() if job in times]
            bench.add(Result(f"{job}, on {count:,} functions", ", ".join(said)))
