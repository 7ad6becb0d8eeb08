"""The models of the trees beside those that Weka and scikit-learn make of the same rows."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

WEKA = Path("/usr/share/java/weka.jar")
needs_weka = pytest.mark.skipif(not WEKA.exists(), reason="needs Weka")


def drawn(seed, classes, rows=500):
    """Four measures, the last in steps, and a class that depends on three of them and on luck."""
    random = np.random.default_rng(seed)
    cells = random.normal(size=(rows, 4)).round(4)
    cells[:, 3] = random.integers(3, size=rows)
    signal = cells[:, 0] + cells[:, 1] * (cells[:, 3] - 1) + random.normal(0, 0.7, rows)
    return cells, np.searchsorted(np.quantile(signal, np.arange(1, classes) / classes), signal)


def arff_of(riffle, cells, labels, missing=0.0):
    """The last measure is discrete."""
    words = np.c_[cells[:, :3].astype(str), [f"v{cell:.0f}" for cell in cells[:, 3]]]
    words[np.random.default_rng(1).random(words.shape) < missing] = "?"
    header = "".join(f"@attribute m{number} numeric\n" for number in range(3))
    classes = ",".join(f"c{label}" for label in sorted(set(labels)))
    header += f"@attribute m3 {{v0,v1,v2}}\n@attribute class {{{classes}}}\n"
    rows = "".join(f"{','.join(row)},c{label}\n" for row, label in zip(words, labels, strict=True))
    return riffle.write("t.arff", f"@relation t\n{header}@data\n{rows}")


def our_model(riffle, table, learner):
    report = riffle.json("crossval", table, "--learners", learner, "--folds", 2, "--models")
    return report["learners"][learner]["model"]


def wekas_model(table, learner):
    command = ["java", "-cp", WEKA, f"weka.classifiers.{learner}", "-t", table, "-no-cv", "-v"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def outline(tree):
    """Each line's depth, measure and relation. J48 puts a cut on the value below, not half way."""
    return re.findall(r"^((?:\|   )*)(\S+) (<=|>|= \w+)", tree, re.MULTILINE)


def leaves(tree):
    return [
        (name, pytest.approx(float(rows), abs=0.011), pytest.approx(float(errors or 0), abs=0.011))
        for name, rows, errors in re.findall(r": (\w+) \(([\d.]+)/?([\d.]*)\)", tree)
    ]


@needs_weka
@pytest.mark.parametrize(("classes", "missing"), [(2, 0), (3, 0), (2, 0.05)])
def test_c45_grows_the_tree_that_j48_grows(riffle, classes, missing):
    table = arff_of(riffle, *drawn(1, classes), missing)
    ours, theirs = our_model(riffle, table, "c45"), wekas_model(table, "trees.J48")
    assert len(outline(theirs)) > 10
    assert outline(ours) == outline(theirs)
    assert leaves(ours) == leaves(theirs)


@needs_weka
@pytest.mark.parametrize("missing", [0, 0.05])
def test_adtree_finds_the_rules_that_weka_finds(riffle, missing):
    table = arff_of(riffle, *drawn(2, 2), missing)
    ours, theirs = our_model(riffle, table, "adtree"), wekas_model(table, "trees.ADTree")
    found, expected = (re.findall(r"\((\d+)\) ?(\S+) .*: [+-]?(\S+)", t) for t in (ours, theirs))
    assert len(expected) > 10
    assert [(rule, name, float(say)) for rule, name, say in found] == [
        (rule, name, float(say)) for rule, name, say in expected
    ]


@pytest.mark.parametrize("classes", [2, 4])
def test_boost_gives_its_stumps_the_votes_that_scikit_learn_gives(riffle, classes):
    cells, labels = drawn(3, classes)
    cells[:, 3] = 0
    stump = DecisionTreeClassifier(criterion="entropy", max_depth=1)
    theirs = AdaBoostClassifier(stump, n_estimators=10, algorithm="SAMME").fit(cells, labels)
    ours = our_model(riffle, arff_of(riffle, cells, labels), "boost")
    votes = [float(vote) for vote in re.findall(r"a vote of (\S+)", ours)]
    assert votes == pytest.approx(theirs.estimator_weights_, abs=0.001)
