"""Training and predicting, by the command and from Python, beside scikit-learn and Weka."""

import importlib
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import inputs
import pandas as pd
import weka
from baselines import PEERS
from harness import WEKA, Bench, Command, quickest
from peers.models import estimator
from sklearn.base import clone
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score

PACKAGE = Path(__file__).resolve().parents[2] / "clients" / "python"
SIZES = [1_000, 200_000]
LEARNERS = ["probit", "nb", "c45"]
IN_WEKA = weka.COUNTERPARTS | {"probit": "functions.Logistic"}
AUC_MARGIN = 0.02


def race_commands(bench: Bench, rows: int, learner: str) -> None:
    table, runs = inputs.csv_file(bench, rows), 3 if rows < 10_000 else 1
    peer: Command = [sys.executable, PEERS / "models.py"]
    java: Command = ["java", "-cp", WEKA, f"weka.classifiers.{IN_WEKA[learner]}"]
    arff = weka.arff_file(bench, table)
    steps: dict[str, tuple[Command, Command, Command]] = {
        "train": (
            [bench.riffle, "train", table, "--learner", learner, "-o", "ours"],
            [*peer, "train", table, learner, "pickled"],
            [*java, "-t", arff, "-d", "weka.model", "-no-cv", "-o", "-v"],
        ),
        "predict": (
            [bench.riffle, "predict", table, "--model", "ours"],
            [*peer, "predict", table, "pickled"],
            [*java, "-T", arff, "-l", "weka.model", "-p", "0"],
        ),
    }
    for step, (own, scikit, theirs) in steps.items():
        job, ours = f"`{step}`, `{learner}`, {rows:,} rows", bench.time(own).seconds
        bench.race(job, ours, "scikit-learn", bench.time(scikit, runs).seconds, 2)
        if bench.full or rows < 10_000 or learner == "nb":
            bench.race(job, ours, "Weka", bench.time(theirs, runs).seconds, 2)


def race_python(bench: Bench, rows: int, learner: str) -> None:
    table = pd.read_csv(inputs.csv_file(bench, rows), index_col="name")
    labels = table.pop("bug")
    sides = importlib.import_module("riffle").RiffleClassifier(learner), estimator(learner)
    steps: dict[str, Callable[[Any], object]] = {
        "fit": lambda side: side.fit(table, labels),
        "predict_proba": lambda side: side.predict_proba(table),
        "cross_val_score": lambda side: cross_val_score(side, table, labels, cv=3),
    }
    for step, work in steps.items():
        runs = 5 if rows < 10_000 else 1 + (learner != "c45")
        ours, theirs = (quickest(partial(work, side), runs) for side in sides)
        bench.race(
            f"Python's `{step}`, `{learner}`, {rows:,} rows", ours, "scikit-learn", theirs, 2
        )
    if rows < 10_000:
        unseen = inputs.resampled(bench, 5_000, seed=2)
        truth = unseen.pop("bug")
        fitted = (clone(side).fit(table, labels).predict_proba(unseen)[:, 1] for side in sides)
        our_auc, their_auc = (roc_auc_score(truth, risks) for risks in fitted)
        if our_auc < their_auc - AUC_MARGIN:
            raise RuntimeError(f"{learner}: riffle has the AUC {our_auc}, its peer {their_auc}")


def run(bench: Bench) -> None:
    sys.path.insert(0, str(PACKAGE))
    os.environ["RIFFLE"] = str(bench.riffle)
    for rows in SIZES:
        for learner in LEARNERS:
            race_commands(bench, rows, learner)
            race_python(bench, rows, learner)
