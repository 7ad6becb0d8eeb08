"""`probit` on tables of three classes or more, beside scikit-learn's logistic regression."""

import pandas as pd
import pytest
from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


@pytest.mark.parametrize(("name", "folds"), [("iris", 10), ("wine", 10), ("digits", 3)])
def test_probit_is_about_as_accurate_as_logistic_regression(riffle, name, folds):
    cells, classes = getattr(datasets, f"load_{name}")(return_X_y=True)
    table = pd.DataFrame(cells).add_prefix("x").assign(kind=[f"k{each}" for each in classes])
    path = riffle.write("t.csv", table.to_csv(index=False))
    options = ["--goal", "kind", "--learners", "probit", "--folds", folds, "--repeats", 2]
    counts = riffle.json("crossval", path, *options)["learners"]["probit"]["classes"].values()
    accuracy = sum(each["d"] for each in counts) / sum(each["d"] + each["b"] for each in counts)
    peer = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    splits = StratifiedKFold(folds, shuffle=True, random_state=1)
    assert accuracy >= cross_val_score(peer, cells, classes, cv=splits).mean() - 0.02
