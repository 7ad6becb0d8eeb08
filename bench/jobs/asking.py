"""`label` and then `ask` through the socket, beside refitting a forest and scoring the pool."""

import subprocess
import time

import pandas as pd
from client import Client
from harness import Bench, median_and_p99, quickest
from inputs import csv_file
from sklearn.ensemble import RandomForestClassifier

ROUNDS = 300


def time_rounds(endpoint: str, defective: pd.Series) -> list[float]:
    """The seconds of each round, from sending a label to having the next query."""
    client = Client(endpoint)
    module = client.call("ask", labeler="bench")["queries"][0]["id"]
    latencies = []
    for _ in range(ROUNDS):
        label = "bad" if defective[module] else "good"
        start = time.perf_counter()
        client.call("label", labeler="bench", ids=[module], labels=[label])
        module = client.call("ask", labeler="bench")["queries"][0]["id"]
        latencies.append(time.perf_counter() - start)
    return latencies


def time_forest(table: pd.DataFrame, repeats: int) -> float:
    """With 50 trees, half the default, on cells that are already in its own type."""
    measures = table.drop(columns="bug").to_numpy("float32")
    labels = table["bug"].to_numpy()

    def choose() -> object:
        forest = RandomForestClassifier(50, random_state=1).fit(measures[:100], labels[:100])
        return abs(forest.predict_proba(measures)[:, 1] - 0.5).argmin()

    return quickest(choose, repeats)


def run(bench: Bench) -> None:
    for rows, name, repeats in [(100_000, "100k", 3), (1_000_000, "1M", 1)]:
        path = csv_file(bench, rows)
        table = pd.read_csv(path, index_col="name")
        with bench.server(bench.scratch / name) as (endpoint, _):
            feed = [str(bench.riffle), "feed", str(path), "--unlabelled", "--connect", endpoint]
            subprocess.run(feed, check=True, capture_output=True)
            latencies = time_rounds(endpoint, table["bug"])
        job = f"`label`, then `ask`, on a pool of {name}"
        median, _ = median_and_p99(latencies)
        result = bench.race(job, median, "scikit-learn's forest", time_forest(table, repeats), 20)
        result.latencies = latencies
