"""How often outcomes prove a scanned project: the real ones, and ones that are drawn by size."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from client import Client
from harness import Bench, Result, Skipped

DAY_MS = 86_400_000
MANY_FIXES = 100
RUNS, FULL_RUNS = 4, 20
MOST_ROWS = 5000


def fixes_in_two_years(forecasts: list[dict[str, Any]]) -> float:
    since = max((forecast["outcome_time"] for forecast in forecasts), default=0) - 731 * DAY_MS
    return float(sum(forecast["defects"] for forecast in forecasts if forecast["time"] >= since))


def some_functions(client: Client) -> dict[str, Any]:
    page = client.call("rows", cells=True, n=MOST_ROWS)
    columns = {name: np.array(cells, "<f8").tobytes() for name, cells in page["columns"].items()}
    return {"ids": page["ids"], "columns": columns}


def is_ever_proved_by_chance(
    client: Client, rows: dict[str, Any], real: list[dict[str, Any]], seed: int
) -> bool:
    """Replays as many periods as the scan did, each with as many modules, drawn by their lines."""
    random = np.random.default_rng(seed)
    lines = np.frombuffer(rows["columns"][client.call("schema")["size"]])
    client.call("withdraw", forecasts=[forecast["name"] for forecast in real])
    modes = set()
    for period in real:
        count = min(period["defective"], len(lines) // 2)
        fixed = random.choice(rows["ids"], count, replace=False, p=lines / lines.sum()).tolist()
        client.call("forecast", **{key: period[key] for key in ("name", "time", "days")}, **rows)
        modes.add(client.call("outcome", forecast=period["name"], ids=fixed)["mode"])
    return "management" in modes


def run(bench: Bench) -> None:
    if "RIFFLE_REPOS" not in os.environ:
        raise Skipped("needs real repositories: set RIFFLE_REPOS")
    proved: list[bool] = []
    by_chance: list[bool] = []
    for repository in sorted(Path(os.environ["RIFFLE_REPOS"]).iterdir()):
        project = bench.scratch / repository.name
        scan = [str(bench.riffle), "scan", str(repository), "--dir", str(project), "--json"]
        mode = json.loads(subprocess.run(scan, check=True, capture_output=True).stdout)["mode"]
        with bench.server(project) as (endpoint, _):
            client = Client(endpoint)
            real, rows = client.call("forecasts")["forecasts"], some_functions(client)
            seeds = range(len(by_chance), len(by_chance) + (FULL_RUNS if bench.full else RUNS))
            by_chance += [is_ever_proved_by_chance(client, rows, real, seed) for seed in seeds]
        fixes = fixes_in_two_years(real)
        bench.note(f"{repository.name}: {fixes:.0f} fixes in two years, {mode}")
        if fixes >= MANY_FIXES:
            proved.append(mode == "management")
    for job, runs, target, met in [
        (f"Repositories with {MANY_FIXES} fixes", proved, "90%", np.mean(proved) >= 0.9),
        ("Outcomes drawn by size", by_chance, "at most 5%", np.mean(by_chance) <= 0.05),
    ]:
        share = f"{sum(runs)} of {len(runs)}"
        bench.add(Result(f"{job} that reach `management`", share, target=target, met=bool(met)))
