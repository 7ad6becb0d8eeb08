"""`riffle rank`, `discretize` and `experiment` beside Weka, on JM1 and PC4."""

import json
import re
from pathlib import Path

from harness import WEKA, Bench, Skipped, Timing
from weka import COUNTERPARTS

TARGET = 10
EVALUATORS = {
    "infogain": "InfoGainAttributeEval",
    "chisquared": "ChiSquaredAttributeEval",
    "oner": "OneRAttributeEval",
    "cfs": "CfsSubsetEval",
}
FILTERS = {
    "entropy": ["supervised.attribute.Discretize"],
    "frequency:10": ["unsupervised.attribute.Discretize", "-F", "-B", "10"],
    "width:10": ["unsupervised.attribute.Discretize", "-B", "10"],
}


def weka(bench: Bench, name: str, *options: str | Path) -> Timing:
    return bench.time(["java", "-cp", WEKA, f"weka.{name}", *options], repeats=1)


def race_ranker(bench: Bench, table: Path, ranker: str) -> None:
    ours = bench.time([bench.riffle, "rank", table, "--rankers", ranker, "--json"], repeats=5)
    search = "weka.attributeSelection." + ("BestFirst" if ranker == "cfs" else "Ranker")
    theirs = weka(bench, f"attributeSelection.{EVALUATORS[ranker]}", "-s", search, "-i", table)
    best = json.loads(ours.stdout)["rankers"][ranker]["measures"][0]["name"]
    leaders = re.findall(r"^(?: *[\d.]+ +\d+)? +(\w+)$", theirs.stdout, re.MULTILINE)
    # OneR's accuracies lie close together, and the two sides draw different folds.
    if ranker != "oner" and best not in (leaders if ranker == "cfs" else leaders[:1]):
        raise RuntimeError(f"{ranker}: riffle leads with {best}, Weka with {leaders}")
    bench.race(f"`rank` by `{ranker}` on JM1", ours.seconds, "Weka", theirs.seconds, TARGET)


def race_discretizer(bench: Bench, table: Path, method: str) -> None:
    ours = bench.time([bench.riffle, "discretize", table, "--method", method, "-o", "-"], repeats=5)
    name, *options = FILTERS[method]
    theirs = weka(bench, f"filters.{name}", *options, "-c", "last", "-i", table)
    if len(ours.stdout.splitlines()) - 1 != len(theirs.stdout.split("@data")[1].split()):
        raise RuntimeError(f"{method}: the two sides wrote different numbers of rows")
    job = f"`discretize` JM1 by `{method}`, and write it"
    bench.race(job, ours.seconds, "Weka", theirs.seconds, TARGET)


def race_experiment(bench: Bench, table: Path) -> None:
    """Weka trains and tests the same 16 treatments in one process, as the members of a vote.

    Its command also trains on the whole table, so its 9 folds are 10 rounds, as riffle's 10 are.
    """
    grid = ["--rankers", "infogain,chisquared", "--top", "5,10,20", "--learners", "nb,c45"]
    ours = bench.time(
        [bench.riffle, "experiment", table, *grid, "--folds", 10, "--repeats", 1, "--json"]
    )
    schemes = []
    for treatment in json.loads(ours.stdout)["treatments"]:
        schemes += [
            "-B",
            "weka.classifiers.meta.AttributeSelectedClassifier"
            f" -E weka.attributeSelection.{EVALUATORS[treatment['ranker']]}"
            f' -S "weka.attributeSelection.Ranker -N {treatment["n"]}"'
            f" -W weka.classifiers.{COUNTERPARTS[treatment['learner']]}",
        ]
    theirs = weka(bench, "classifiers.meta.Vote", *schemes, "-t", table, "-x", "9", "-o", "-v")
    if "Stratified cross-validation" not in theirs.stdout:
        raise RuntimeError("Weka did not run the grid")
    bench.race("`experiment` of 16 treatments on PC4", ours.seconds, "Weka", theirs.seconds, TARGET)


def run(bench: Bench) -> None:
    if not WEKA.exists():
        raise Skipped("needs Weka")
    for ranker in EVALUATORS:
        race_ranker(bench, bench.data / "JM1.arff", ranker)
    for method in FILTERS:
        race_discretizer(bench, bench.data / "JM1.arff", method)
    race_experiment(bench, bench.data / "PC4.arff")
