"""A made-up code base of functions, in which fixes fall on hot lines."""

import numpy as np

DAY = 86_400_000
COLUMNS = [{"name": name, "type": "numeric"} for name in ("lines", "heat", "noise")]


class Functions:
    def __init__(self, count, seed=1):
        self.random = np.random.default_rng(seed)
        self.paths = [f"src/part{i % 40 % 3}/file{i % 40}.c" for i in range(count)]
        self.ids = [f"{path}:f{i}" for i, path in enumerate(self.paths)]
        self.lines = np.ceil(self.random.lognormal(2.7, 1.1, count))
        self.heat = np.round(self.random.lognormal(0, 1.2, count), 2)
        self.noise = self.random.integers(0, 50, count)

    def rows(self):
        columns = {name: getattr(self, name).tolist() for name in ("lines", "heat", "noise")}
        return {"ids": self.ids, "columns": columns}

    def feed(self, project, **settings):
        project.call("define", columns=COLUMNS, size="lines")
        project.call("configure", **settings)
        project.call("put", feed="f", seq=1, paths=self.paths, **self.rows())
        return self

    def fixed(self, count, power=1):
        """Distinct ids, drawn by size times heat to that power."""
        chances = self.lines * self.heat**power
        picks = self.random.choice(len(self.ids), count, replace=False, p=chances / chances.sum())
        return [self.ids[i] for i in picks]

    def month(self, project, number, fixed):
        """Forecasts the current table, and returns the reply to its outcome."""
        project.call("forecast", name=f"m{number}", time=number * 30 * DAY, days=30)
        return project.call("outcome", forecast=f"m{number}", ids=fixed)
