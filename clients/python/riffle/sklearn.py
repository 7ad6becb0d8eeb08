"""Any of riffle's learners as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from riffle import arrays, tables, workbench
from riffle.arrays import Arrays, Labels
from riffle.replies import Away, RiffleError


def columns_of(X: Any) -> tables.Columns:
    if hasattr(X, "iloc"):
        return arrays.columns_of(X)
    matrix = X.toarray() if hasattr(X, "toarray") else np.asarray(X)
    # scikit-learn's checks look for these words.
    if matrix.dtype.kind == "c":
        raise ValueError("Complex data not supported")
    if matrix.ndim != 2:
        raise ValueError(f"Reshape your data to rows by columns: its shape is {matrix.shape}")
    if not matrix.shape[1]:
        raise ValueError(
            f"X has 0 feature(s) (shape={matrix.shape}) while a minimum of 1 is required."
        )
    return {f"x{c}": cells for c, cells in enumerate(arrays.by_columns(matrix))}


class RiffleClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Every column of X is a measure: discrete if it is text or categorical. NaN is a missing cell.

    `target` is the class to find, by default the last of `classes_`. `size` is the name or the
    place of the column that says how large a module is. `model_` is the fitted `riffle.Model`.
    """

    def __init__(
        self,
        learner: str = "probit",
        *,
        target: Any = None,
        size: str | int | None = None,
        discretize: str | None = None,
        ranker: str | None = None,
        top: int | None = None,
        window: int = 0,
        seed: int = 1,
    ) -> None:
        self.learner = learner
        self.target = target
        self.size = size
        self.discretize = discretize
        self.ranker = ranker
        self.top = top
        self.window = window
        self.seed = seed

    def _labels(self, y: Any, taken: tables.Columns) -> Labels:
        y = column_or_1d(y, warn=True)
        check_classification_targets(y)
        self.classes_ = np.unique(y)
        classes = tables.text_cells(self.classes_)
        if len(classes) < 2:
            raise ValueError("y has only one class, which leaves nothing to learn")
        target = classes[-1] if self.target is None else tables.as_text(self.target)
        name = "y" + "_" * max(map(len, taken), default=0) if "y" in taken else "y"
        goal = {"name": name, "classes": classes, "target": target}
        return Labels(goal, np.searchsorted(self.classes_, y))

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        columns = columns_of(X)
        self.types_ = {name: tables.type_of(cells) or "numeric" for name, cells in columns.items()}
        self.types_ |= dict.fromkeys(arrays.categoricals_of(X), "discrete")
        self.n_features_in_ = len(columns)
        if hasattr(X, "iloc"):
            self.feature_names_in_ = np.array(list(columns), object)
        options = self.get_params()
        del options["target"]
        options["learners"] = options.pop("learner")
        if isinstance(self.size, int | np.integer):
            options["size"] = list(columns)[self.size]
        labels = self._labels(y, columns)
        if sample_weight is not None:
            sample_weight = column_or_1d(sample_weight)
            check_consistent_length(labels.numbers, sample_weight)
            labels = Labels(labels.goal, np.where(sample_weight == 0, np.nan, labels.numbers))
        rows = Arrays(columns, self.types_, labels, sample_weight)
        try:
            self.model_ = workbench.Model(workbench.call("train", rows, **options).file)
        except Away:
            raise
        except RiffleError as refusal:
            raise ValueError(str(refusal)) from refusal
        return self

    def _answer(self, X: Any) -> tuple[Any, Any]:
        check_is_fitted(self, "model_")
        columns = columns_of(X)
        if not (hasattr(X, "iloc") and hasattr(self, "feature_names_in_")):
            if len(columns) != self.n_features_in_:
                raise ValueError(
                    f"X has {len(columns)} features, but {type(self).__name__} is expecting "
                    f"{self.n_features_in_} features as input"
                )
            columns = dict(zip(self.types_, columns.values(), strict=True))
        if absent := [name for name in self.types_ if name not in columns]:
            raise ValueError(f"X lacks columns that were fitted: {', '.join(absent)}")
        return self.model_.answer(Arrays(columns, self.types_))

    def predict(self, X: Any) -> Any:
        """A row that the learner has no answer for gets the first class."""
        numbers, _ = self._answer(X)
        return self.classes_[np.where(numbers == workbench.NO_CLASS, 0, numbers)]

    def predict_proba(self, X: Any) -> Any:
        """A row that the learner has no answer for gets equal chances."""
        _, chances = self._answer(X)
        return np.where(np.isnan(chances), 1 / len(self.classes_), chances)

    def _more_tags(self) -> dict[str, Any]:
        shuffled = {"check_sample_weights_invariance": "probit depends on the order of the rows"}
        return {"allow_nan": True, "_xfail_checks": self.learner == "probit" and shuffled}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
