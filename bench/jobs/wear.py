"""Uses that a project must take in its stride: late reports, many leases, and a wide table."""

import time

import inputs
import numpy as np
import pandas as pd
from client import Client
from harness import Bench, Result, duration, median_and_p99

MIB = 2**20


def late_reports(bench: Bench, rows: int) -> None:
    file, project = inputs.csv_file(bench, rows), bench.scratch / "late"
    bench.time([bench.riffle, "feed", file, "--dir", project], 1)
    waits = []
    with bench.server(project) as (endpoint, _):
        client = Client(endpoint)
        client.call("define", columns=[{"name": "late", "type": "numeric", "extractor": "slow"}])
        for seq, module in enumerate(client.call("rows", n=100)["ids"], 1):
            start = time.perf_counter()
            client.call("put", feed="slow", seq=seq, ids=[module], columns={"late": [seq]})
            client.call("status")
            waits.append(time.perf_counter() - start)
    job = f"A late report and a `status`, {rows:,} learned rows"
    bench.add(Result(job, duration(median_and_p99(waits)[0]), latencies=waits))


def many_leases(bench: Bench, asks: int) -> None:
    file, project = inputs.csv_file(bench, 100_000), bench.scratch / "leases"
    bench.time([bench.riffle, "feed", file, "--unlabelled", "--dir", project], 1)
    with bench.server(project) as (endpoint, _):
        client = Client(endpoint)
        for labeler in range(asks):
            client.call("ask", labeler=f"l{labeler}", n=10, strategy="random")
    status = bench.time([bench.riffle, "status", "--dir", project])
    bench.add(
        Result(f"`status` with no server after {asks:,} `ask`s of 10", duration(status.seconds))
    )


def wide_table(bench: Bench, rows: int, columns: int) -> None:
    cells = np.random.default_rng(1).integers(0, 999, (rows, columns)) + 0.5
    table = pd.DataFrame(cells).add_prefix("c").assign(bug=(cells[:, 0] > 800) * 1)
    file, project = bench.scratch / "wide.csv", bench.scratch / "wide"
    table.to_csv(file, index=False)
    allowed = 2 * cells.nbytes / MIB
    for command in (["feed", str(file)], ["report"]):
        bench.time([bench.riffle, *command, "--dir", project], 1)
        snapshot = (project / "snapshot.mdb").stat().st_size / MIB
        memory = bench.time([bench.riffle, "status", "--dir", project], 1).peak_mb
        job = f"{rows:,} rows of {columns:,} columns, after `{command[0]}`"
        figure = f"a snapshot of {snapshot:.0f} MB; `status` takes {memory:.0f} MB"
        met = max(snapshot, memory) <= allowed
        bench.add(Result(job, figure, target=f"{allowed:.0f} MB each", met=met))


def run(bench: Bench) -> None:
    late_reports(bench, 50_000)
    many_leases(bench, 9000 if bench.full else 2000)
    wide_table(bench, 5000, 2000)
