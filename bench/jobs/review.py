"""`riffle review` on real commits: its time, its order, and the files that it misses.

Which changed lines were fixed later comes from `git blame` alone. The project is scanned at each
month's start, so it knows nothing of what follows a commit.
"""

import json
import os
import re
import statistics
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import Bench, Result, Skipped

REPOSITORIES = ["aiohttp", "fzf", "hugo", "redis", "rubocop", "vue"]
MONTH = 30 * 86_400
REVIEWED_MONTHS, AWAITED_MONTHS, MOST_COMMITS, NEXT_COMMITS = 6, 12, 120, 5
LEAST_FUNCTIONS = 3
FIX = re.compile(r"\b(fix(e[sd])?|bug|crash)\b", re.IGNORECASE)
COSMETIC = re.compile(r"\b(typos?|docs?|tests?|lint|ci|build|warnings?|comments?)\b", re.IGNORECASE)

Module = dict[str, Any]


def git(folder: Path, *arguments: str) -> str:
    done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, check=True)
    return done.stdout.decode(errors="replace")


def replaced_spans(folder: Path, fix: str) -> Iterator[tuple[str, list[str]]]:
    for patch in git(folder, "diff", "-U0", f"{fix}^", fix).split("\ndiff --git ")[:30]:
        path = re.search(r"^--- a/(.*)$", patch, re.MULTILINE)
        hunks = re.findall(r"^@@ -(\d+)(?:,(\d+))? ", patch, re.MULTILINE)
        spans = [f"-L{first},+{max(int(count or 1), 1)}" for first, count in hunks if first != "0"]
        if path and spans:
            yield path[1], spans


def fixed_lines(folder: Path, start: str, fixes: list[str]) -> dict[tuple[str, str], set[int]]:
    """By the commit that wrote them and their path there."""
    lines = defaultdict(set)
    for fix in fixes:
        for path, spans in replaced_spans(folder, fix):
            options = ["--first-parent", "--line-porcelain", *spans, f"{start}..{fix}^"]
            blamed = git(folder, "blame", *options, "--", path)
            for commit, line, then in re.findall(
                r"^([0-9a-f]{40}) (\d+) .*?^filename (.*?)$", blamed, re.MULTILINE | re.DOTALL
            ):
                lines[commit, then].add(int(line))
    return lines


def changed_lines(module: Module) -> set[int]:
    return {line for first, last in module["changed"] for line in range(first, last + 1)}


def found_in_first_fifth(modules: list[Module], cost: str) -> float:
    """The share of the fixed functions. One that the fifth ends in counts in proportion."""
    left, found = sum(module[cost] for module in modules) / 5, 0.0
    for module in modules:
        found += module["fixed"] * max(0, min(1, left / module[cost]))
        left -= module[cost]
    return found / int(sum(module["fixed"] for module in modules))


def review_commits(bench: Bench, folder: Path) -> Iterator[tuple[list[Module], list[bool]]]:
    """Each commit's modules, and for each file that it missed whether that changed soon after."""
    log = git(folder, "log", "--first-parent", "--reverse", "--format=%H %ct %s").splitlines()
    commits = [(line[:40], int(line.split()[1]), line.split(" ", 2)[2]) for line in log]
    start = commits[-1][1] - (REVIEWED_MONTHS + AWAITED_MONTHS) * MONTH
    first = next(i for i, (_, time, _) in enumerate(commits) if time >= start)
    fixes = [
        c
        for c, _, subject in commits[first:]
        if FIX.search(subject) and not COSMETIC.search(subject)
    ]
    fixed = fixed_lines(folder, commits[first - 1][0], fixes)
    scanned = 0
    for i, (commit, time, _) in enumerate(commits[first : first + MOST_COMMITS], first):
        if time > start + REVIEWED_MONTHS * MONTH:
            return
        if time > scanned + MONTH:
            git(folder, "update-ref", "--no-deref", "HEAD", commits[i - 1][0])
            bench.time([bench.riffle, "scan"], 1, folder)
            scanned = time
        printed = bench.time([bench.riffle, "review", f"{commit}^!", "--json"], 1, folder).stdout
        review = json.loads(printed)
        for module in review["modules"]:
            module["changed_lines"] = len(changed_lines(module))
            module["fixed"] = bool(changed_lines(module) & fixed[commit, module["path"]])
        soon = git(folder, "diff", "--name-only", commit, commits[i + NEXT_COMMITS][0]).splitlines()
        yield review["modules"], [missing["path"] in soon for missing in review["missing"]]


def judge(bench: Bench, folders: list[Path]) -> None:
    reviews = [review for folder in folders for review in review_commits(bench, folder)]
    lists = [m for m, _ in reviews if len(m) >= LEAST_FUNCTIONS and any(x["fixed"] for x in m)]
    in_diff = [sorted(modules, key=lambda m: (m["path"], m["changed"])) for modules in lists]
    for cost, words in {"size": "the functions' lines", "changed_lines": "changed lines"}.items():
        ours, theirs = (
            statistics.mean(found_in_first_fifth(modules, cost) for modules in side)
            for side in (lists, in_diff)
        )
        job = f"Later-fixed functions in the first fifth of {words}, over {len(lists)} commits"
        bench.add(Result(job, f"{ours:.0%}", f"the diff's order {theirs:.0%}", ours / theirs))
    named = [changed for _, missing in reviews for changed in missing]
    job = f"Missing files that changed within {NEXT_COMMITS} commits, in {len(reviews)} reviews"
    bench.add(Result(job, f"{sum(named)} of {len(named)}"))


def run(bench: Bench) -> None:
    home = Path(os.environ.get("RIFFLE_REPOS", "")).resolve()
    if not (home / "redis").exists():
        raise Skipped("needs real histories: set RIFFLE_REPOS")
    git(bench.scratch, "clone", "-q", "--shared", str(home / "redis"), "timed")
    review = [str(bench.riffle), "review", "HEAD~10"]
    for job, target in {"with no project": None, "with a project": 1}.items():
        seconds = bench.time(review, 3, bench.scratch / "timed").seconds
        met = seconds < target if target else None
        bench.add(
            Result(
                f"`review` of ten commits of redis, {job}",
                f"{seconds:.2f} s",
                target="1 s" if target else "",
                met=met,
            )
        )
        bench.time([bench.riffle, "scan"], 1, bench.scratch / "timed")
    if bench.full:
        for name in REPOSITORIES:
            git(bench.scratch, "clone", "-q", "--shared", "--bare", str(home / name), name)
        judge(bench, [bench.scratch / name for name in REPOSITORIES])
