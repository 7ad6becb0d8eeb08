"""Small drawn tables for the workbench's commands."""

import numpy as np
import pandas as pd


def modules(rows=200, noise=6, seed=1):
    """`signal` and `echo` tell the class; the columns n0, n1... do not."""
    random = np.random.default_rng(seed)
    bad = random.random(rows) < 0.35
    table = pd.DataFrame({f"n{i}": random.normal(size=rows).round(3) for i in range(noise)})
    table["signal"] = (random.normal(size=rows) + 2.5 * bad).round(3)
    table["echo"] = (table["signal"] + random.normal(size=rows)).round(3)
    table["bug"] = np.where(bad, "bad", "good")
    return table


def saved(riffle, table, name="table.csv"):
    return riffle.write(name, table.to_csv(index=False))


def target_scores(report, learner):
    return report["learners"][learner]["classes"][report["target"]]
