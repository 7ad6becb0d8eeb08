"""Feed a riffle project, label it and ask what to look at next; or train models on tables."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from riffle.client import Client
from riffle.replies import Away, Module, Prediction, Query, RiffleError, Totals

if TYPE_CHECKING:
    from riffle.sklearn import RiffleClassifier as RiffleClassifier
    from riffle.workbench import Model as Model
    from riffle.workbench import crossval as crossval
    from riffle.workbench import train as train

__all__ = ["Away", "Client", "Module", "Prediction", "Query", "RiffleError", "Totals"]

# These need NumPy or scikit-learn, which a client does not, so they are imported on first use.
HOMES = {
    "Model": "workbench",
    "train": "workbench",
    "crossval": "workbench",
    "RiffleClassifier": "sklearn",
}


def __getattr__(name: str) -> Any:
    if name not in HOMES:
        raise AttributeError(f"module 'riffle' has no attribute {name!r}")
    return getattr(import_module(f"riffle.{HOMES[name]}"), name)
