"""The textbook learners beside scikit-learn and Weka, on the real files. `-s` shows the figures."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io import arff
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

WEKA = Path("/usr/share/java/weka.jar")
FILES = [
    *(f"{name}.csv" for name in ("ant-1.7", "camel-1.6", "jedit-4.1", "lucene-2.4", "poi-3.0")),
    *(f"{name}.csv" for name in ("prop-1", "prop-2", "synapse-1.2", "tomcat", "xalan-2.6")),
    *(f"{name}.arff" for name in ("JM1", "PC1", "PC4", "cm1")),
]
WINDOW = 10_000


def read(path):
    """The measures, and whether each module is defective."""
    if path.suffix == ".csv":
        table = pd.read_csv(path)
        return table.iloc[:, -21:-1], table["bug"].to_numpy() > 0
    table = pd.DataFrame(arff.loadarff(path)[0])
    return table.iloc[:, :-1], table.iloc[:, -1].to_numpy() == b"Y"


def flags_by_era(model, cells, bad, era, window):
    flags = []
    for first in range(era, len(cells), era):
        # Newest first: of rows at equal distance, scikit-learn tends to keep the first.
        held = np.arange(max(0, first - window), first)[::-1]
        scaler = StandardScaler().fit(cells[held])
        model.fit(scaler.transform(cells[held]), bad[held])
        flags.append(model.predict(scaler.transform(cells[first : first + era])))
    return np.concatenate(flags)


@pytest.mark.parametrize("name", FILES)
def test_nb_and_knn_count_as_scikit_learn_does(riffle, data, name):
    measures, bad = read(data / name)
    era = 50 if len(bad) < 5000 else 500
    report = riffle.json("replay", data / name, "--era", era, "--learners", "nb,knn")
    assert (report["rows"], report["tested"]) == (len(bad), len(bad) - era)
    peers = {
        "nb": (GaussianNB(), len(bad)),
        "knn": (KNeighborsClassifier(5, algorithm="brute"), WINDOW),
    }
    for learner, (model, window) in peers.items():
        flags = flags_by_era(model, measures.to_numpy(float), bad, era, window)
        counts = np.bincount(bad[era:] + 2 * flags, minlength=4)
        ours = report["learners"][learner]["classes"][report["target"]]
        gap = max(abs(ours[cell] - count) for cell, count in zip("abcd", counts, strict=True))
        print(f"{name} {learner}: off by {gap} rows, {gap / len(flags):.2%}")
        assert gap <= 0.01 * len(flags)


def rule_in(text):
    """The column, its cuts, and the classes between them."""
    rule = re.search(r"^(\S+):\n((?:\s+[<>an].*-> .*\n)+)", text, re.MULTILINE)
    cuts = [float(cut) for cut in re.findall(r"< (\S+)", rule[2])]
    return rule[1], cuts, re.findall(r"-> (\S+)", rule[2])


@pytest.mark.skipif(not WEKA.exists(), reason="needs Weka")
@pytest.mark.parametrize("name", FILES)
def test_oner_finds_the_rule_that_weka_finds(riffle, data, name):
    measures, bad = read(data / name)
    table = data / name
    if table.suffix == ".csv":
        header = "".join(f"@attribute {column} numeric\n" for column in measures)
        rows = measures.assign(bug=np.where(bad, "bad", "good")).to_csv(header=False, index=False)
        table = riffle.write(
            "t.arff", f"@relation t\n{header}@attribute bug {{good,bad}}\n@data\n{rows}"
        )
    command = ["java", "-cp", WEKA, "weka.classifiers.rules.OneR", "-t", table, "-no-cv", "-v"]
    theirs = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    ours = riffle.json("replay", data / name, "--learners", "oner")["learners"]["oner"]["model"]
    right = re.search(r"\((\d+)/\d+ instances correct", theirs)[1]
    column, cuts, classes = rule_in(ours)
    their_column, their_cuts, their_classes = rule_in(theirs)
    print(f"{name}: {column}, {len(their_cuts)} cuts, right on {right}")
    assert f"Right on {right} of the {len(bad)} rows" in ours
    assert column == their_column
    # A long rule is described by its first hundred branches.
    assert cuts == pytest.approx(their_cuts[:100])
    assert classes == their_classes[:100]
