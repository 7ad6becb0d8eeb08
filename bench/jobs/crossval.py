"""`riffle crossval` of each learner beside Weka and scikit-learn: its time, and its quality."""

import json
import sys
from pathlib import Path

import numpy as np
import weka
from baselines import PEERS
from harness import Bench, Result, Timing, duration

ACCURACY_MARGIN, AUC_MARGIN = 0.015, 0.02
IN_SCIKIT = ["zeror", "nb", "knn", "c45", "mlp", "vote", "boost"]
SLOW_IN_WEKA = ["mlp", "vote"]
REPEATS = 5


def crossval(bench: Bench, table: Path, learner: str, repeats: int, runs: int) -> Timing:
    options = ["--learners", learner, "--repeats", str(repeats), "--json"]
    return bench.time([bench.riffle, "crossval", table, *options], runs)


def scores_of(timing: Timing, learner: str) -> tuple[float, float]:
    report = json.loads(timing.stdout)
    target = report["learners"][learner]["classes"][report["target"]]
    return target["acc"], target["auc"]


def check_no_worse(ours: tuple[float, float], theirs: tuple[float, float], race: str) -> None:
    """Speed that came from learning less would not count."""
    if ours[0] < theirs[0] - ACCURACY_MARGIN or ours[1] < theirs[1] - AUC_MARGIN:
        raise RuntimeError(f"{race}: riffle has the accuracy and AUC {ours}, its peer {theirs}")


def race(bench: Bench, learner: str) -> None:
    table = bench.data / "JM1.arff"
    ours = crossval(bench, table, learner, repeats=1, runs=5)
    scores = scores_of(ours, learner)
    job = f"`crossval` of `{learner}` on JM1"
    if bench.full or learner not in SLOW_IN_WEKA:
        theirs = bench.time(weka.crossval_command(learner, table), repeats=1)
        check_no_worse(scores, weka.scores_in(theirs.stdout), f"{learner} against Weka")
        bench.race(job, ours.seconds, "Weka", theirs.seconds, 10).peak_mb = ours.peak_mb
    if learner in IN_SCIKIT:
        theirs = bench.time([sys.executable, PEERS / "crossval.py", table, learner], repeats=1)
        accuracy, auc, folds = map(float, theirs.stdout.split())
        check_no_worse(scores, (accuracy, auc), f"{learner} against scikit-learn")
        peer = f"scikit-learn (its folds alone {duration(folds)})"
        bench.race(job, ours.seconds, peer, theirs.seconds, 2)


def weka_scores(bench: Bench, learner: str, table: Path) -> tuple[float, float]:
    """They never change and take minutes in all, so they are kept with the inputs."""
    kept = bench.inputs / f"weka-{learner}-{table.stem}.txt"
    if not kept.exists():
        command = weka.crossval_command(learner, weka.arff_file(bench, table))
        kept.write_text(bench.time(command, repeats=1).stdout)
    return weka.scores_in(kept.read_text())


def compare_quality(bench: Bench, learner: str) -> None:
    tables = sorted([*bench.data.glob("*.arff"), *bench.data.glob("*.csv")])
    small = [table for table in tables if not table.name.startswith("prop-")]
    ours = np.array([scores_of(crossval(bench, t, learner, REPEATS, 1), learner) for t in small])
    theirs = np.array([weka_scores(bench, learner, table) for table in small])
    gaps = ours - theirs
    bench.add(
        Result(
            f"Mean accuracy and AUC of `{learner}` on {len(small)} files",
            "{:.1%}, {:.3f}".format(*ours.mean(axis=0)),
            "Weka {:.1%}, {:.3f}".format(*theirs.mean(axis=0))
            + "; least lead on a file {:+.1%}, {:+.3f}".format(*gaps.min(axis=0)),
            target=f"within {ACCURACY_MARGIN:.1%}, {AUC_MARGIN}",
            met=bool(np.all(gaps.mean(axis=0) >= [-ACCURACY_MARGIN, -AUC_MARGIN])),
        )
    )


def run(bench: Bench) -> None:
    for learner in weka.COUNTERPARTS:
        race(bench, learner)
    for learner in weka.COUNTERPARTS if bench.full else []:
        compare_quality(bench, learner)
