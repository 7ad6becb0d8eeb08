"""scikit-learn's naive Bayes, put through eras. `bayes.py FILE ERA` counts the rows flagged."""

import sys

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.naive_bayes import GaussianNB


def risks_by_era(
    cells: NDArray[np.float64], bad: NDArray[np.int64], era: int
) -> NDArray[np.float64]:
    """Of all rows after the first era. The variance floor is small enough for raw columns."""
    model = GaussianNB(var_smoothing=1e-18).partial_fit(cells[:era], bad[:era], classes=[0, 1])
    risks = []
    for first in range(era, len(cells), era):
        rows = slice(first, first + era)
        risks.append(model.predict_proba(cells[rows])[:, 1])
        model.partial_fit(cells[rows], bad[rows])
    return np.concatenate(risks)


if __name__ == "__main__":
    table = pd.read_csv(sys.argv[1], usecols=lambda name: name != "name").to_numpy()
    found = risks_by_era(table[:, :-1], table[:, -1].astype(np.int64), int(sys.argv[2]))
    print(np.sum(found > 0.5))
