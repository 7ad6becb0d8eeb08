"""How often riffle claims skill on labels that have nothing to do with the measures.

Each run feeds a new project through the command. A claim is `management`, or a verdict that the
model beats random or size alone. The runs differ in their seed, rows and share of defects.
"""

import json
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Bench, Result

RUNS = 100

Feeds = Callable[[pd.DataFrame], list[pd.DataFrame]]


def noise(seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    rows = int(random.choice([150, 300, 750, 2000]))
    bulk = random.normal(size=rows)
    table = {"name": [f"m{row}" for row in range(rows)]}
    measures = {
        name: np.exp(3 + bulk + random.normal(0, 0.7, rows)).round()
        for name in ("loc", "wmc", "cbo", "rfc", "churn")
    }
    labels = random.random(rows) < random.choice([0.1, 0.2, 0.4])
    return pd.DataFrame({**table, **measures, "bug": labels.astype(int)})


def sorted_in_parts(table: pd.DataFrame) -> list[pd.DataFrame]:
    parts = table.assign(part=np.arange(len(table)) // 60)
    return [parts.sort_values(["part", "bug"], kind="stable").drop(columns="part")]


def late_column(table: pd.DataFrame) -> list[pd.DataFrame]:
    return [table, table[["name"]].assign(hint=table["bug"] * 10 + table["loc"] % 3)]


CASES: dict[str, Feeds] = {
    "in random order": lambda table: [table],
    "sorted, clean rows first": lambda table: [table.sort_values("bug", kind="stable")],
    "sorted, defective rows first": lambda table: [table.sort_values("bug", kind="stable")[::-1]],
    "sorted within parts of 60 rows": sorted_in_parts,
    "fed three times, with other sizes": lambda table: [
        table.assign(loc=table["loc"] + step) for step in range(3)
    ],
    "given a late column that copies the goal": late_column,
}


def riffle(bench: Bench, project: Path, *arguments: str, text: str = "") -> str:
    command = [str(bench.riffle), *arguments, "--dir", str(project)]
    return subprocess.run(command, input=text, text=True, capture_output=True, check=True).stdout


def claims_skill(bench: Bench, project: Path, feeds: list[pd.DataFrame]) -> bool:
    for table in feeds:
        late = [] if "bug" in table else ["--extractor", "late"]
        riffle(bench, project, "feed", "-", *late, text=table.to_csv(index=False))
    report = json.loads(riffle(bench, project, "report", "--json"))
    verdict = report["verdict"]
    return bool(report["mode"] == "management" or verdict["beats_random"] or verdict["beats_size"])


def run(bench: Bench) -> None:
    for number, (case, feeds) in enumerate(CASES.items()):
        claims = sum(
            claims_skill(bench, bench.scratch / f"{number}-{seed}", feeds(noise(seed)))
            for seed in range(RUNS)
        )
        job, met = f"Claims of skill on noise {case}", claims <= 0.05 * RUNS
        bench.add(Result(job, f"{claims} of {RUNS}", target="5% at most", met=met))
