"""How a store grows, and how long it takes to open, when a table is fed every night."""

import json

import inputs
import pandas as pd
from harness import Bench, Result, duration

MODULES = 20_000
NIGHTS = (1, 100, 1000)
CASES: dict[str, tuple[list[str], int]] = {
    "no labels": (["--unlabelled"], 0),
    "`--replace` and a person's label every week": (["--unlabelled", "--replace"], 7),
    "all labels fed again": ([], 0),
}


def feed_nightly(bench: Bench, case: str, nights: tuple[int, ...]) -> None:
    """One column ticks, so every module gets a new version every night. A figure is the worst of
    the last ten nights, as the store grows between compactions."""
    options, nights_between_labels = CASES[case]
    table = pd.read_csv(inputs.csv_file(bench, MODULES))
    header, *lines = table.to_csv(index=False).splitlines()
    project, file = bench.scratch / f"project-{len(bench.results)}", bench.scratch / "table.csv"

    def riffle(*arguments: str, repeats: int = 1) -> tuple[float, str]:
        timing = bench.time([bench.riffle, *arguments, "--dir", project, "--json"], repeats)
        return timing.seconds, timing.stdout

    recent: list[tuple[int, float, float]] = []
    for night in range(1, nights[-1] + 1):
        aged = (f"{night + row % 900},{line}\n" for row, line in enumerate(lines))
        file.write_text(f"age_days,{header}\n" + "".join(aged))
        feeding, _ = riffle("feed", str(file), *options)
        if nights_between_labels and night % nights_between_labels == 0:
            query = json.loads(riffle("ask")[1])["queries"][0]
            riffle("label", query["id"], "bad" if night % 5 == 0 else "good")
        if any(0 <= last - night < 10 for last in nights):
            stored = sum(path.stat().st_size for path in project.glob("*.mdb"))
            recent.append((stored, riffle("status", repeats=3)[0], feeding))
        if night in nights:
            size, opening, feed = (max(figures) for figures in zip(*recent, strict=True))
            figure = (
                f"{size / 2**20:.1f} MiB; `status` {duration(opening)}; `feed` {duration(feed)}"
            )
            bench.add(Result(f"{MODULES:,} modules after night {night:,}, {case}", figure))
            recent.clear()


def run(bench: Bench) -> None:
    for number, case in enumerate(CASES):
        feed_nightly(bench, case, NIGHTS if bench.full or number == 0 else NIGHTS[:2])
