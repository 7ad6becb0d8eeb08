"""Where a month's fixes fell on a list of modules, worked out from git alone.

It shares no code and no method with `riffle backtest`, which follows lines from commit to commit.
Here one diff leads from the list's commit to each fix's parent, and the rule for fixes is simpler.
"""

import re
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MOST_FILES = 30
FIX = re.compile(r"\b((bug|hot)?fix(e[sd]|ing)?|bug|crash|leak|regression)\b", re.I)
TRIFLE = re.compile(r"\b(typos?|docs?|comments?|warnings?|lint|style|build|ci|tests?)\b", re.I)
HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")

Module = dict[str, Any]  # as `next` gives it


@dataclass
class Hunk:
    """The lines, counted from 0, that were replaced, and those that replaced them."""

    old: range
    new: range


def git(repository: Path, *arguments: str) -> str:
    command = ["git", "-C", str(repository), "-c", "core.quotePath=false", *arguments]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode(errors="replace")


def fixes_between(repository: Path, start: str, end: str) -> list[str]:
    """A merged pull request is known by its title, which follows the merge's first line."""
    fixes = []
    log = git(repository, "log", "--first-parent", "-z", "--format=%H%n%B", f"{start}..{end}")
    for entry in log.split("\0")[:-1]:
        commit, *lines = [line for line in entry.split("\n") if line] + ["", ""]
        title = lines[lines[0].startswith("Merge pull request")]
        if FIX.search(title) and not TRIFLE.search(title):
            fixes.append(commit)
    return fixes


def span(first: str, count: str | None) -> range:
    length = int(count or 1)
    start = int(first) - (length > 0)
    return range(start, start + length)


def hunks_by_path(repository: Path, old: str, new: str, paths: list[str]) -> dict[str, list[Hunk]]:
    hunks: dict[str, list[Hunk]] = defaultdict(list)
    diff = git(repository, "diff", "-U0", "--no-renames", "--diff-filter=M", old, new, "--", *paths)
    for line in diff.split("\n"):
        if line.startswith("diff --git "):
            path = line.rpartition(" b/")[2]
        elif found := HUNK.match(line):
            hunks[path].append(Hunk(span(found[1], found[2]), span(found[3], found[4])))
    return hunks


def origins(line: int, since: list[Hunk]) -> list[int]:
    """A replaced line stands for the one that it replaced, an inserted one for its neighbours."""
    shift = 0
    for hunk in since:
        if line in hunk.new and hunk.old:
            return [hunk.old[(line - hunk.new.start) * len(hunk.old) // len(hunk.new)]]
        if line in hunk.new:
            return [hunk.old.start - 1, hunk.old.start]
        if line >= hunk.new.stop:
            shift = hunk.old.stop - hunk.new.stop
    return [line + shift]


def owners_of(modules: list[Module]) -> dict[str, dict[int, int]]:
    """For each path and line, the place in the list of the shortest module that spans it."""
    owners: dict[str, dict[int, int]] = defaultdict(dict)
    spans = [range(module["line"] - 1, module["end_line"]) for module in modules]
    for place in sorted(range(len(modules)), key=lambda place: -len(spans[place])):
        owners[modules[place]["path"]].update(dict.fromkeys(spans[place], place))
    return owners


def fix_weights(repository: Path, start: str, end: str, modules: list[Module]) -> list[float]:
    """Each fix weighs 1, shared equally among its hunks in the listed modules."""
    weights = [0.0] * len(modules)
    owners = owners_of(modules)
    for fix in fixes_between(repository, start, end):
        changed = git(repository, "diff", "--name-only", "--no-renames", "-z", f"{fix}^", fix)
        paths = [path for path in changed.split("\0") if path in owners]
        if not 0 < len(paths) <= MOST_FILES:
            continue
        since = hunks_by_path(repository, start, f"{fix}^", paths)
        struck = []
        for path, hunks in hunks_by_path(repository, f"{fix}^", fix, paths).items():
            for hunk in hunks:
                lines = hunk.old or [hunk.old.start - 1, hunk.old.start]
                first = [origin for line in lines for origin in origins(line, since[path])]
                if places := [owners[path][line] for line in first if line in owners[path]]:
                    struck.append(places)
        for places in struck:
            for place in places:
                weights[place] += 1 / len(struck) / len(places)
    return weights
