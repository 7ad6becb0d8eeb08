"""Training from Python, held to the command and to scikit-learn."""

import importlib
import pickle
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support.program import ROOT

sys.path.insert(0, str(ROOT / "clients" / "python"))
package = importlib.import_module("riffle")


def release(seed, rows=300):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "name": [f"module{seed}_{i}" for i in range(rows)],
            "loc": random.integers(5, 900, rows),
            "depth": random.normal(size=rows).round(3),
            "lang": random.choice(["c", "py", "go"], rows),
        }
    )
    frame["bugs"] = random.poisson(frame["loc"] / 900 + (frame["lang"] == "c") / 2)
    frame.loc[::17, "depth"] = None
    return frame


@pytest.mark.parametrize("learner", ["probit", "nb", "c45", "mlp"])
def test_a_frame_gives_what_its_file_gives(riffle, learner):
    old, new = release(1), release(2)
    old.to_csv(riffle.folder / "old.csv", index=False)
    new.to_csv(riffle.folder / "new.csv", index=False)
    riffle.run("train", "old.csv", "--learner", learner, "-o", "command.model")
    expected = riffle.json("predict", "new.csv", "--model", "command.model")
    model = package.train(old, learner=learner)
    assert b"module1" not in model.data
    model.save(riffle.folder / "python.model")
    assert riffle.json("predict", "new.csv", "--model", "python.model") == expected
    loaded = package.Model.load(riffle.folder / "command.model")
    assert loaded.predict(new[new.columns[::-1]]) == {k: expected[k] for k in ("classes", "risk")}
    assert loaded.score(new) == expected["learners"][learner]
    report = riffle.json("crossval", "old.csv", "--learners", learner, "--folds", 3)
    assert package.crossval(old, "bugs", [learner], folds=3) == report


def test_rows_with_no_label_are_not_learned():
    frame = release(1)
    frame.loc[:99, "bugs"] = None
    assert package.train(frame, learner="nb").description["rows"] == 200


def test_wrong_input_names_its_cause_and_the_next_call_works():
    frame = release(1)
    with pytest.raises(package.RiffleError, match='no learner "c46"'):
        package.train(frame, learner="c46")
    with pytest.raises(ValueError, match="goal="):
        package.train(frame[["loc", "depth"]])
    with pytest.raises(package.RiffleError, match="row 1 cannot have the weight -1"):
        package.train(frame, weights=-np.ones(len(frame)))
    with pytest.raises(package.RiffleError, match="not a model"):
        package.Model(b"loc,bugs\n").predict(frame)
    model = package.train(frame)
    with pytest.raises(ValueError, match="none of the model's columns"):
        model.predict({"other": [1]})
    with pytest.raises(ValueError, match="'loc' must hold numbers"):
        model.predict({"loc": ["many"]})
    assert model.predict(frame[:0]) == {"classes": [], "risk": []}


def test_the_estimator_works_in_a_pipeline_and_agrees_with_gaussian_bayes():
    rows, classes = load_iris(return_X_y=True)
    ours = make_pipeline(StandardScaler(), package.RiffleClassifier("nb"))
    theirs = make_pipeline(StandardScaler(), GaussianNB())
    found = cross_val_score(ours, rows, classes, n_jobs=2)
    assert found.tolist() == cross_val_score(theirs, rows, classes).tolist()
    assert ours.fit(rows, classes).predict_proba(rows).sum(axis=1) == pytest.approx(1)


def test_the_estimator_can_be_searched_cloned_and_pickled():
    frame = release(3)
    rows, classes = frame[["loc", "depth", "lang"]], frame["bugs"] > 0
    grid = {"learner": ["zeror", "probit"]}
    search = GridSearchCV(package.RiffleClassifier(size="loc"), grid, scoring="roc_auc")
    best = search.fit(rows, classes).best_estimator_
    assert best.learner == "probit"
    assert best.predict(rows).dtype == bool
    chances = best.predict_proba(rows)
    assert (pickle.loads(pickle.dumps(best)).predict_proba(rows) == chances).all()
    assert (clone(best).fit(rows, classes).predict_proba(rows) == chances).all()
