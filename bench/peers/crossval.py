"""`crossval.py FILE.arff LEARNER` cross-validates scikit-learn's form of a learner on ten folds.

It prints the accuracy, the AUC, and the seconds that the folds alone took.
"""

import sys
import time

import pandas as pd
from scipy.io import arff
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier, VotingClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

TREE = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=1)
STUMP = DecisionTreeClassifier(criterion="entropy", max_depth=1)
BOOST = AdaBoostClassifier(STUMP, n_estimators=10, algorithm="SAMME", random_state=1)

# The network and the boosting are of riffle's size, as scikit-learn's defaults are much slower.
# It has no alternating tree, so ten stumps vote in that one's place.
MODELS = {
    "zeror": DummyClassifier(),
    "nb": GaussianNB(var_smoothing=1e-18),
    "knn": make_pipeline(StandardScaler(), KNeighborsClassifier(5)),
    "c45": TREE,
    "mlp": make_pipeline(StandardScaler(), MLPClassifier((11,), "tanh", random_state=1)),
    "vote": VotingClassifier(
        [("nb", GaussianNB()), ("c45", TREE), ("boost", BOOST)], voting="soft"
    ),
    "boost": BOOST,
}

if __name__ == "__main__":
    table = pd.DataFrame(arff.loadarff(sys.argv[1])[0])
    cells, bad = table.iloc[:, :-1].to_numpy(), table.iloc[:, -1].to_numpy() == b"Y"
    folds = StratifiedKFold(10, shuffle=True, random_state=1)
    start = time.perf_counter()
    risks = cross_val_predict(MODELS[sys.argv[2]], cells, bad, cv=folds, method="predict_proba")[
        :, 1
    ]
    seconds = time.perf_counter() - start
    print(((risks > 0.5) == bad).mean(), roc_auc_score(bad, risks), seconds)
