"""How much `probit` and `informed` learn from few labels, beside a random forest and size alone.

`riffle simulate` splits each file into a pool and a held-out half, and asks for five labels at a
time, audits included. The forest gets random labels from the same pools and is scored on the same
held-out rows. Every figure is a mean over the files and the splits.
"""

import json
import statistics
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from harness import Bench, Result
from scipy.io import arff
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score

SPLITS = 20
CHECKS = [5, 10, 20, 30, 50, 100]
BUDGET = 100

Document = dict[str, Any]


def simulate(bench: Bench, path: Path, *options: object, splits: int = SPLITS) -> Document:
    command = [bench.riffle, "simulate", path, "--strategies", "informed", "--repeats", splits]
    arguments = [*map(str, command), *map(str, options), "--json"]
    document: Document = json.loads(
        subprocess.run(arguments, capture_output=True, check=True).stdout
    )
    return document


def point(simulation: Document, strategy: int, labels: int, measure: str) -> float:
    points = {each["labels"]: each for each in simulation["curves"][strategy]["points"]}
    return float(points[labels][measure]["mean"])


def read_table(path: Path) -> tuple[pd.DataFrame, pd.Series]:
    if path.suffix == ".arff":
        table = pd.DataFrame(arff.loadarff(path)[0])
        return table.iloc[:, :-1], table.iloc[:, -1] == b"Y"
    table = pd.read_csv(path)
    return table.iloc[:, -21:-1], table["bug"] > 0


def score_forest(path: Path, risks: pd.DataFrame) -> dict[str, float]:
    """The forest's AUC on the whole budget, and riffle's as scikit-learn computes it."""
    measures, defective = read_table(path)
    scores = []
    for split, held_out in risks.groupby("repeat"):
        rows = held_out["row"].to_numpy() - 1
        truth = defective.iloc[rows]
        pool = np.random.default_rng(split).permutation(np.setdiff1d(range(len(measures)), rows))
        forest = RandomForestClassifier(50, random_state=split)
        forest.fit(measures.iloc[pool[:BUDGET]], defective.iloc[pool[:BUDGET]])
        chances = {
            "riffle": held_out["risk"],
            f"forest {BUDGET}": forest.predict_proba(measures.iloc[rows])[:, -1],
        }
        scores.append({name: roc_auc_score(truth, each) for name, each in chances.items()})
    return dict(pd.DataFrame(scores).mean())


def measure_file(bench: Bench, path: Path) -> tuple[dict[str, float], pd.DataFrame]:
    """The file's figures, and the final risks of its held-out rows."""
    simulation = simulate(bench, path, "--risks", bench.scratch / "risks.csv")
    risks = pd.read_csv(bench.scratch / "risks.csv").query("strategy == 'informed'")
    figures = score_forest(path, risks)
    if abs(figures.pop("riffle") - point(simulation, 0, BUDGET, "auc")) > 1e-9:
        raise RuntimeError(f"{path.name}: riffle and scikit-learn disagree on the AUC")
    for labels in [0, *CHECKS]:
        figures[f"informed {labels}"] = point(simulation, 0, labels, "auc")
        figures[f"random {labels}"] = point(simulation, 1, labels, "auc")
    figures["size"] = simulation["baselines"]["largest"]["auc"]["mean"]
    figures["g"] = point(simulation, 0, 30, "g")
    figures["proven"] = share_proven(simulation)
    return figures, risks.assign(hit=risks["class"] == simulation["target"])


def share_proven(simulation: Document) -> float:
    return statistics.mean(bool(switches) for switches in simulation["curves"][0]["switches"])


def at_least(bench: Bench, job: str, ours: float, peer: str, theirs: float, lead: float) -> None:
    target = f"{lead:+.2f}" if lead else "no lower"
    bench.add(
        Result(job, f"{ours:.3f}", f"{peer} {theirs:.3f}", None, target, ours >= theirs + lead)
    )


def report_learning(bench: Bench, files: pd.DataFrame) -> None:
    mean = files.mean()
    forest, final = mean[f"forest {BUDGET}"], mean[f"informed {BUDGET}"]
    at_least(bench, "AUC, 20 labels", mean["informed 20"], "forest at 100", forest, 0)
    at_least(bench, "AUC, 100 labels", final, "forest", forest, 0.03)
    at_least(bench, "AUC, 100 labels", final, "size alone", mean["size"], 0.03)
    for labels in CHECKS:
        ours, rivals = mean[f"informed {labels}"], mean[[f"random {labels}", "size"]]
        peer = "`random` {:.3f}, size {:.3f}".format(*rivals)
        met = bool(ours >= rivals.max())
        bench.add(Result(f"AUC, {labels} labels", f"{ours:.3f}", peer, None, "no lower", met))
    bench.add(Result("`g`, 30 labels", f"{mean['g']:.4f}", target=".70", met=mean["g"] >= 0.7))
    proven = mean["proven"]
    bench.add(
        Result("In `management` by 100 labels", f"{proven:.0%}", "", None, "85%", proven >= 0.85)
    )


def report_calibration(bench: Bench, risks: pd.DataFrame) -> None:
    """Each file counts the same, however many rows it has."""
    risks = risks.assign(weight=1 / risks.groupby("file")["risk"].transform("size"))
    weighted = risks[["risk", "hit"]].mul(risks["weight"], axis=0).assign(weight=risks["weight"])
    bins = weighted.groupby((risks["risk"] * 10).round().astype(int)).sum().astype(float)
    rates = bins[["risk", "hit"]].div(bins["weight"], axis=0)
    bench.note(
        "risk given, and share defective: "
        + "; ".join(f"{risk:.2f} {hit:.2f}" for risk, hit in rates.itertuples(index=False))
    )
    error = (bins["risk"] - bins["hit"]).abs().sum() / bins["weight"].sum()
    bench.add(Result("Calibration error, 100 labels", f"{error:.3f}"))


def report_chance(bench: Bench, paths: list[Path]) -> None:
    proven = statistics.mean(share_proven(simulate(bench, path, "--shuffle")) for path in paths)
    bench.add(
        Result(
            "The same on shuffled labels", f"{proven:.1%}", "", None, "5% at most", proven <= 0.05
        )
    )


def report_recovery(bench: Bench, paths: list[Path]) -> None:
    """A pool of under 200 rows runs out early, and is scored where it does."""
    delays, aucs = [], []
    for path in paths:
        options = ("--budget", 2 * BUDGET, "--invert-after", BUDGET)
        curve = simulate(bench, path, *options, splits=SPLITS // 2)["curves"][0]
        aucs.append(curve["auc"]["mean"])
        for switches in curve["switches"]:
            before = sum(labels <= BUDGET for labels in switches)
            if before % 2:
                delays.append(switches[before] - BUDGET if switches[before:] else np.inf)
    delay, auc = statistics.median(delays), statistics.mean(aucs)
    job = "Labels inverted after 100: "
    bench.add(
        Result(
            job + "labels until `commissioning`",
            f"{delay:.0f}",
            "",
            None,
            "25 at most",
            delay <= 25,
        )
    )
    bench.add(Result(job + "AUC 100 later", f"{auc:.3f}", target=".70", met=auc > 0.7))


def measure_files(bench: Bench, paths: list[Path]) -> tuple[pd.DataFrame, pd.DataFrame]:
    measured = {path.stem: measure_file(bench, path) for path in paths}
    files = pd.DataFrame({name: figures for name, (figures, _) in measured.items()}).T
    files.loc["mean"] = files.mean()
    shown = [name for name in files if not name.startswith("random") or name == f"random {BUDGET}"]
    for line in files[shown].to_string(float_format="%.3f").splitlines():
        bench.note(line)
    risks = pd.concat(each.assign(file=name) for name, (_, each) in measured.items())
    return files.drop("mean"), risks.reset_index()


def releases_of(bench: Bench, path: Path) -> list[Path]:
    """A file of several releases as one file for each."""
    releases = []
    for version, rows in pd.read_csv(path).groupby("version"):
        releases.append(bench.scratch / f"{path.stem}-{version}.csv")
        rows.to_csv(releases[-1], index=False)
    return releases


def run(bench: Bench) -> None:
    tables = sorted(path for path in bench.data.iterdir() if path.suffix in (".csv", ".arff"))
    paths = [path for path in tables if not path.name.startswith("prop-")]
    files, risks = measure_files(bench, paths)
    report_learning(bench, files)
    report_chance(bench, paths)
    report_recovery(bench, paths)
    report_calibration(bench, risks)
    if bench.full:
        others = [path for path in tables if path not in paths]
        measure_files(bench, [release for path in others for release in releases_of(bench, path)])
