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
from sklearn.utils.estimator_checks import check_estimator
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


def classifier(*arguments):
    return importlib.import_module("riffle.sklearn").RiffleClassifier(*arguments)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("learner", ["probit", "c45"])
def test_the_estimator_passes_scikit_learns_checks(learner):
    check_estimator(classifier(learner))


@pytest.mark.parametrize("names", [[0, 1, 2], [" loc ", "how  deep", "bugs "]])
def test_columns_may_have_names_that_a_header_cannot(names):
    frame = release(1)[["loc", "depth", "bugs"]]
    renamed = frame.set_axis(names, axis=1)
    model = package.train(renamed, names[2], "nb")
    expected = package.train(frame, "bugs", "nb")
    assert model.predict(renamed) == expected.predict(frame)
    assert model.score(renamed, names[2]) == expected.score(frame)


def test_a_categorical_of_numbers_is_discrete():
    texts = release(1)[["loc", "lang", "bugs"]]
    codes = texts.assign(lang=pd.Categorical(texts["lang"].map({"py": 1, "c": 2, "go": 3})))
    assert package.train(codes).predict(codes) == package.train(texts).predict(texts)
    fitted = classifier().fit(codes[["loc", "lang"]], codes["bugs"] > 0)
    assert fitted.types_ == {"loc": "numeric", "lang": "discrete"}


def test_a_date_is_left_out_as_in_a_file_and_a_missing_one_is_missing():
    frame = release(1)
    dates = pd.Series(pd.date_range("2020", periods=len(frame))).mask(frame["depth"].isna())
    assert package.train(frame.assign(seen=dates)).data == package.train(frame).data
    numbers = (dates - pd.Timestamp(0)) / pd.Timedelta(1, "ns")
    chances = [
        classifier("nb").fit(column.to_frame(), frame["bugs"] > 0).predict_proba(column.to_frame())
        for column in (dates, numbers)
    ]
    assert chances[0] == pytest.approx(chances[1])


@pytest.mark.parametrize(
    "labels", [["0", "1", "3"], ["N", "Y", "y", "?", ""], [-1, 1], [False, True, None]]
)
def test_labels_are_read_as_in_a_file(riffle, labels):
    frame = release(1)
    frame["bugs"] = [labels[count % len(labels)] for count in frame["bugs"]]
    frame.to_csv(riffle.folder / "old.csv", index=False)
    riffle.run("train", "old.csv", "--learner", "nb", "-o", "m")
    expected = package.Model.load(riffle.folder / "m")
    assert len(expected.description["goal"]["classes"]) == 2
    assert package.train(frame, "bugs", "nb").description == expected.description


def test_counts_mean_defects_whichever_class_is_the_target():
    frame = release(1)
    model = package.train(frame, "bugs", "zeror", target="good")
    assert model.predict(frame)["risk"][0] == pytest.approx((frame["bugs"] == 0).mean(), abs=0.01)
    named = frame.assign(bugs=np.where(frame["bugs"] > 0, "Y", "N")).rename(columns=str.upper)
    assert model.score(named) == model.score(frame)
