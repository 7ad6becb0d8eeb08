"""Feeding arrays through the Python package, beside the same rows packed beforehand."""

import importlib
import sys
import time
from pathlib import Path

import inputs
import numpy as np
import pandas as pd
from client import Client, put_frames
from harness import Bench, Result, rate

ROWS = 1_000_000
PACKAGE = Path(__file__).resolve().parents[2] / "clients" / "python"


def run(bench: Bench) -> None:
    sys.path.insert(0, str(PACKAGE))
    package = importlib.import_module("riffle")
    table = pd.read_csv(inputs.csv_file(bench, ROWS))
    frames = put_frames(table, 1000)
    measures = table.drop(columns=["name", "bug"])
    array = np.ascontiguousarray(measures, dtype=float)
    ids, labels = table["name"].tolist(), table["bug"].to_numpy()

    def speed(form: str, repeat: int) -> float:
        with bench.server(bench.scratch / f"{form[-5:]}{repeat}") as (endpoint, _):
            raw = Client(endpoint)
            raw.define(table)
            raw.call("configure", learners=["nb"], era=1000)
            start = time.perf_counter()
            with package.Client(endpoint) as client:
                if form == "frames":
                    raw.pump(frames, 32)
                elif form == "an array":
                    client.feed(array, columns=list(measures), ids=ids, labels=labels)
                else:
                    client.feed(table, ids="name", labels="bug")
            seconds = time.perf_counter() - start
            if raw.call("status")["labelled"] != ROWS:
                raise RuntimeError(f"{form}: rows are missing")
            return ROWS / seconds

    forms = ("frames", "an array", "a DataFrame")
    best = {form: max(speed(form, repeat) for repeat in range(2)) for form in forms}
    socket = best.pop("frames")
    for form, ours in best.items():
        job = f"Python's `feed`, {ROWS:,} labelled rows as {form}, `nb`"
        peer = f"messages packed beforehand {rate(socket)}"
        bench.add(Result(job, rate(ours), peer, ours / socket, "0.5×", ours / socket >= 0.5))
