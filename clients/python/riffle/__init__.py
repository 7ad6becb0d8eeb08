"""A client of `riffle serve`: feed modules, label them, and ask what to look at next."""

from riffle.client import Client
from riffle.replies import Away, Module, Prediction, Query, RiffleError, Totals

__all__ = ["Away", "Client", "Module", "Prediction", "Query", "RiffleError", "Totals"]
