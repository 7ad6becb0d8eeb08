"""scikit-learn as `models.py train FILE LEARNER MODEL` and `models.py predict FILE MODEL`."""

import pickle
import sys
from pathlib import Path
from typing import Any

import pandas as pd


def estimator(learner: str) -> Any:
    """Imported here, so that a run pays only for the learner that it uses."""
    if learner == "nb":
        from sklearn.naive_bayes import GaussianNB

        return GaussianNB()
    if learner == "c45":
        from sklearn.tree import DecisionTreeClassifier

        return DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=1)
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return make_pipeline(StandardScaler(), LogisticRegression())


if __name__ == "__main__":
    table, model = pd.read_csv(sys.argv[2], index_col="name"), Path(sys.argv[-1])
    labels = table.pop("bug")
    if sys.argv[1] == "train":
        model.write_bytes(pickle.dumps(estimator(sys.argv[3]).fit(table, labels)))
    else:
        risks = pickle.loads(model.read_bytes()).predict_proba(table)[:, 1]
        pd.Series(risks, table.index).round(3).to_csv(sys.stdout)
