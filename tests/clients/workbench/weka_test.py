"""Cuts, merits and subsets are Weka's."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support.studies import modules

WEKA = Path("/usr/share/java/weka.jar")
NASA = ["JM1.arff", "PC1.arff", "PC4.arff", "cm1.arff"]
JAVA = [
    "ant-1.7",
    "camel-1.6",
    "jedit-4.1",
    "lucene-2.4",
    "poi-3.0",
    "synapse-1.2",
    "tomcat",
    "xalan-2.6",
]

pytestmark = pytest.mark.skipif(not WEKA.exists(), reason="needs Weka")


def weka(name, path, *options):
    command = ["java", "-XX:TieredStopAtLevel=1", "-cp", WEKA, f"weka.{name}", "-i", path, *options]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def check_merits(ranking, evaluator, path):
    printed = weka(f"attributeSelection.{evaluator}", path)
    lines = re.findall(r"^ *([\d.]+) +\d+ (\S+)$", printed, re.MULTILINE)
    ours = {measure["name"]: measure["merit"] for measure in ranking["measures"]}
    assert {name for _, name in lines} == set(ours)
    decimals = max(len(merit.partition(".")[2]) for merit, _ in lines)
    for merit, name in lines:
        assert ours[name] == pytest.approx(float(merit), abs=0.51 * 10**-decimals), name


def check_subset(ranking, path):
    printed = weka(
        "attributeSelection.CfsSubsetEval", path, "-s", "weka.attributeSelection.BestFirst"
    )
    assert set(ranking["subset"]) == set(
        printed.split("Selected attributes:")[1].split("\n", 1)[1].split()
    )


def check_cuts(columns, path):
    printed = weka("filters.supervised.attribute.Discretize", path, "-c", "last")
    lines = dict(re.findall(r"^@attribute (\S+) (\{'.*)$", printed, re.MULTILINE))
    assert set(lines) == set(columns)
    for name, bins in lines.items():
        cuts = [float(cut) for cut in re.findall(r"(?:inf|\d)-(-?[\d.]+)\]", bins)]
        assert columns[name]["cuts"] == pytest.approx(cuts, abs=1e-6), name


def check_all(riffle, ours, theirs):
    rankers = riffle.json("rank", ours, "--rankers", "infogain,chisquared,cfs")["rankers"]
    check_merits(rankers["infogain"], "InfoGainAttributeEval", theirs)
    check_merits(rankers["chisquared"], "ChiSquaredAttributeEval", theirs)
    check_subset(rankers["cfs"], theirs)
    check_cuts(riffle.json("discretize", ours, "--method", "entropy")["columns"], theirs)


@pytest.mark.parametrize("name", NASA)
def test_on_functions(riffle, data, name):
    check_all(riffle, data / name, data / name)


@pytest.mark.parametrize("name", JAVA)
def test_on_classes(riffle, data, name):
    table = pd.read_csv(data / f"{name}.csv").iloc[:, -21:]
    table["bug"] = np.where(table["bug"] > 0, "bad", "good")
    check_all(riffle, data / f"{name}.csv", riffle.write("t.csv", table.to_csv(index=False)))


def test_with_missing_cells_discrete_columns_and_three_classes(riffle):
    table = modules(600, noise=2)
    table["side"] = np.where(table["echo"] + table["n0"] > 1, "left", "right")
    table["bug"] = np.where(table["n1"] > 1, "odd", table.pop("bug"))
    missing = np.random.default_rng(2).random(table.shape) < 0.15
    missing[:, -1] = False
    path = riffle.write("t.csv", table.mask(missing).to_csv(index=False, na_rep="?"))
    check_all(riffle, path, path)
