"""The fixes that `riffle scan` finds in a tenth of the lines, beside other rankings.

Each repository in RIFFLE_REPOS is scored with a prior that was fitted on all the others. Every
fourth one, or with --full each, is also scanned month by month and scored from git alone.
"""

import statistics
from pathlib import Path
from typing import Any

import git_measure
import numpy as np
import priors
from harness import Bench, Result
from priors import Table, riffle

MONTHS, CHECKED_MONTHS = 24, 12
PEERS = ("bugspots", "commits", "complexity")
RANKINGS = ("riffle", "recent", *PEERS, "size")
PARTS = ("twentieth", "tenth", "fifth")
RISK_BANDS = (0, 0.003, 0.01, 0.03, 0.1, 0.3, 1)


def found(backtest: Any, ranking: str, part: str = "tenth") -> float:
    return float(backtest["rankings"][ranking][f"found_in_{part}_of_lines"])


def held_out_prior(bench: Bench, repository: Path, per: str) -> Path:
    return bench.scratch / f"{repository.name}.{per}.model"


def backtest(bench: Bench, repository: Path, per: str, months: int) -> Any:
    prior = held_out_prior(bench, repository, per)
    return priors.backtest(bench.build, repository, per, months, bench.scratch, "--prior", prior)


def compare(bench: Bench, repositories: list[Path], per: str) -> None:
    pasts = {path: priors.replay(bench.build, path, per, bench.scratch) for path in repositories}
    bench.note(f"{'per ' + per:18} fixes" + "".join(f"{name:>11}" for name in RANKINGS))
    scores = []
    for path in repositories:
        others = [past for other, past in pasts.items() if other != path]
        priors.fit(bench.build, others, held_out_prior(bench, path, per))
        scores.append(backtest(bench, path, per, MONTHS))
        shares = "".join(f"{found(scores[-1], name):11.2f}" for name in RANKINGS)
        bench.note(f"{path.name:18} {scores[-1]['fixes']:5}{shares}")
    means = {
        part: {name: statistics.mean(found(s, name, part) for s in scores) for name in RANKINGS}
        for part in PARTS
    }
    for part, mean in means.items():
        bench.note(f"{'mean, in a ' + part:24}" + "".join(f"{mean[n]:11.3f}" for n in RANKINGS))
    tenth = means["tenth"]
    best = max(PEERS, key=tenth.__getitem__)
    job = f"Fixes in a tenth of the lines, per {per}, {len(scores)} repositories"
    ratio = tenth["riffle"] / tenth[best]
    result = Result(job, f"{tenth['riffle']:.1%}", f"{best} {tenth[best]:.1%}", ratio)
    if per == "function":
        result.target, result.met = "1.6×", ratio >= 1.6
    bench.add(result)


def scan_month_by_month(bench: Bench, repository: Path, periods: list[Any]) -> list[Table]:
    """For each month, the listed modules' sizes, risks and fixes, in the list's order."""
    clone, project = (
        bench.scratch / f"{repository.name}.git",
        bench.scratch / "monthly" / repository.name,
    )
    project.parent.mkdir(exist_ok=True)
    git_measure.git(
        bench.scratch, "clone", "--quiet", "--bare", "--shared", str(repository), str(clone)
    )
    options = ["--prior", str(held_out_prior(bench, repository, "function")), "--period", "1m"]
    months = []
    for period in periods:
        start, end = period["at"]["commit"], period["until"]["commit"]
        git_measure.git(clone, "update-ref", "--no-deref", "HEAD", start)
        modules = riffle(bench.build, "scan", clone, "--dir", project, "-n", 10**6, *options)[
            "modules"
        ]
        sizes, risks = ([module[field] for module in modules] for field in ("size", "risk"))
        months.append(np.array([sizes, risks, git_measure.fix_weights(clone, start, end, modules)]))
    return months


def found_in_tenth(months: list[Table]) -> float:
    gained = sum(
        np.interp(sizes.sum() / 10, np.cumsum([0, *sizes]), np.cumsum([0, *fixes]))
        for sizes, _, fixes in months
    )
    return float(gained / sum(fixes.sum() for _, _, fixes in months))


def tell_calibration(bench: Bench, months: list[Table]) -> None:
    _, risks, fixes = np.concatenate(months, axis=1)
    for low, high in zip(RISK_BANDS, RISK_BANDS[1:], strict=False):
        if (band := (low <= risks) & (risks < high)).any():
            bench.note(
                f"risks from {low:.1%} to {high:.1%}: {band.sum()} functions, "
                f"{risks[band].mean():.2%} foreseen, {(fixes[band] > 0).mean():.2%} fixed"
            )
    fixed = f"{np.count_nonzero(fixes)} were, by git alone"
    bench.add(Result("Functions foreseen to be fixed", f"{risks.sum():.0f}", fixed))


def check_with_git(bench: Bench, repositories: list[Path]) -> None:
    own, independent, all_months = [], [], []
    for path in repositories:
        scores = backtest(bench, path, "function", CHECKED_MONTHS)
        months = scan_month_by_month(bench, path, scores["periods"])
        if fixes := sum(month[2].sum() for month in months):
            own.append(found(scores, "riffle"))
            independent.append(found_in_tenth(months))
            all_months += months
            bench.note(
                f"{path.name}: backtest {own[-1]:.2f} of {scores['fixes']} fixes, "
                f"git alone {independent[-1]:.2f} of {fixes:.0f}"
            )
    job = f"The same over {CHECKED_MONTHS} months, {len(own)} repositories"
    by_git = f"by git alone {statistics.mean(independent):.1%}"
    bench.add(Result(job, f"{statistics.mean(own):.1%}", by_git))
    tell_calibration(bench, all_months)


def run(bench: Bench) -> None:
    repositories = priors.repositories()
    compare(bench, repositories, "function")
    check_with_git(bench, repositories if bench.full else repositories[::4])
    compare(bench, repositories, "file")
