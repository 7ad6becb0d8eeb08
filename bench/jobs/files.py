"""Reading and writing each format, with no learning to speak of, beside pandas."""

import sys

import inputs
import pandas as pd
from harness import Bench, quickest

ROWS = 200_000


def run(bench: Bench) -> None:
    table = inputs.csv_file(bench, ROWS)
    lines = bench.scratch / "rows.jsonl"
    pd.read_csv(table).to_json(lines, orient="records", lines=True)
    start = bench.time([sys.executable, "-c", "import pandas"]).seconds
    for name, path, call in (
        ("CSV", table, "read_csv(sys.argv[1])"),
        ("JSON Lines", lines, "read_json(sys.argv[1], lines=True)"),
    ):
        ours = bench.time([bench.riffle, "replay", path, "--learners", "zeror", "--era", 1000])
        theirs = bench.time([sys.executable, "-c", f"import pandas, sys; pandas.{call}", path])
        bench.race(
            f"Reading {ROWS:,} rows of {name}", ours.seconds, "pandas", theirs.seconds - start, 2
        )
    bench.time([bench.riffle, "feed", "--dir", "project", "--unlabelled", table], 1)
    ours = bench.time([bench.riffle, "export", "--dir", "project", "out.csv"])
    frame = pd.read_csv(bench.scratch / "out.csv", low_memory=False)
    if len(frame) != ROWS:
        raise RuntimeError(f"the export has {len(frame)} rows")
    theirs_seconds = quickest(lambda: frame.to_csv(bench.scratch / "peer.csv", index=False))
    job = f"`export` of {ROWS:,} modules as CSV"
    bench.race(job, ours.seconds, "pandas' to_csv", theirs_seconds, 2).peak_mb = ours.peak_mb
