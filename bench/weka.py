"""Weka's counterpart of each learner, and the real files in the form that Weka reads."""

import re
from pathlib import Path

import pandas as pd
from harness import WEKA, Bench, Command, Skipped

COUNTERPARTS = {
    "zeror": "rules.ZeroR",
    "oner": "rules.OneR",
    "nb": "bayes.NaiveBayes",
    "knn": "lazy.IBk",
    "c45": "trees.J48",
    "adtree": "trees.ADTree",
    "bayesnet": "bayes.BayesNet",
    "rbf": "functions.RBFNetwork",
    "mlp": "functions.MultilayerPerceptron",
    "vote": "meta.Vote",
    "boost": "meta.AdaBoostM1",
}
VOTERS = ["nb", "c45", "adtree"]


def arff_file(bench: Bench, path: Path) -> Path:
    """A real file as ARFF. Of a CSV file it has what riffle takes: 20 measures, and good or bad."""
    if path.suffix == ".arff":
        return path
    table = pd.read_csv(path).iloc[:, -21:]
    table["bug"] = (table["bug"] > 0).map({True: "bad", False: "good"})
    measures = "".join(f"@attribute {name} numeric\n" for name in table.columns[:-1])
    rows = table.to_csv(index=False, header=False)
    converted = bench.scratch / f"{path.stem}.arff"
    converted.write_text(f"@relation t\n{measures}@attribute bug {{bad,good}}\n@data\n{rows}")
    return converted


def crossval_command(learner: str, table: Path) -> Command:
    """Ten folds with default options. The model and its training scores are not printed."""
    if not WEKA.exists():
        raise Skipped("needs Weka")
    command: list[str | Path] = ["java", "-cp", WEKA, f"weka.classifiers.{COUNTERPARTS[learner]}"]
    for voter in VOTERS * (learner == "vote"):
        command += ["-B", f"weka.classifiers.{COUNTERPARTS[voter]}"]
    return [*command, "-t", table, "-i", "-o", "-v"]


def scores_in(printed: str) -> tuple[float, float]:
    """The accuracy, and the area under the ROC curve."""
    accuracy = re.findall(r"^Correctly Classified Instances +\d+ +(\S+)", printed, re.MULTILINE)
    areas = re.findall(r"^Weighted Avg\..* (\S+) *$", printed, re.MULTILINE)
    return float(accuracy[-1]) / 100, float(areas[-1])
