"""`riffle scan` of real repositories on all cores, beside `git log --numstat` and lizard.

lizard reads only the files that riffle ranks, in one process. The first scan is of the commit
before the last, and the second of the last.
"""

import json
import os
import shutil
import statistics
import subprocess
from pathlib import Path

from harness import CORES, Bench, Command, Result, Skipped, Timing

USUAL = ["flask", "redis", "vue", "jellyfin", "git"]
MOST_MB = 1024


def git(folder: Path, *arguments: str | Path) -> None:
    subprocess.run(["git", "-C", folder, *arguments], check=True, capture_output=True)


def time_scan(bench: Bench, clone: Path) -> Timing:
    cores = ["taskset", "-c", ",".join(map(str, CORES)), "env", "-u", "OMP_NUM_THREADS"]
    project = clone.with_suffix(".riffle")
    return bench.time([*cores, bench.riffle, "scan", clone, "--dir", project, "--json"], 1)


def time_peers(bench: Bench, clone: Path) -> float:
    project = clone.with_suffix(".riffle")
    listing: Command = [bench.riffle, "next", "--dir", project, "--per", "file", "-n", 100_000]
    modules = json.loads(bench.time([*listing, "--json"], 1).stdout)["modules"]
    paths = [module["id"] for module in modules]
    git(clone, "checkout", "HEAD", "--", *paths)
    # git stops at an object that the clone lacks, and lizard can hang. What they took until then
    # counts, which favours them.
    commands = ["git log --numstat", 'timeout 240 lizard --csv "$@"']
    runs = [["sh", "-c", f"{command} >/dev/null; true", "sh", *paths] for command in commands]
    return sum(bench.time(run, 1, clone).seconds for run in runs)


def race(bench: Bench, source: Path) -> tuple[float, float]:
    clone = bench.scratch / source.name
    git(bench.scratch, "clone", "--shared", "--no-checkout", source, clone)
    git(clone, "tag", "--force", "last")
    git(clone, "update-ref", "HEAD", "last^")
    first = time_scan(bench, clone)
    git(clone, "update-ref", "HEAD", "last")
    second = time_scan(bench, clone)
    if json.loads(second.stdout)["scan"]["periods"]["withdrawn"]:
        bench.note("the last commit changes the length of a period, so all is replayed")
    theirs = time_peers(bench, clone)
    peers = "`git log --numstat` + lizard"
    result = bench.race(f"A first `scan` of {source.name}", first.seconds, peers, theirs, 2)
    result.peak_mb = first.peak_mb
    bench.race("The same, after one more commit", second.seconds, peers, theirs, 10)
    if source.name == "git":
        peak = f"{first.peak_mb:.0f} MB"
        bench.add(Result("Its memory", peak, target="1 GB", met=first.peak_mb <= MOST_MB))
    shutil.rmtree(clone)
    return theirs / first.seconds, theirs / second.seconds


def run(bench: Bench) -> None:
    folder = Path(os.environ.get("RIFFLE_REPOS", "/nonexistent"))
    sources = [path for path in sorted(folder.glob("*")) if bench.full or path.name in USUAL]
    if not sources or not shutil.which("lizard"):
        raise Skipped("needs lizard, and repositories in the folder that RIFFLE_REPOS names")
    first, second = zip(*(race(bench, source) for source in sources), strict=True)
    for job, ratios, target in (("first", first, 2), ("second", second, 10)):
        middle = statistics.median(ratios)
        name = f"A {job} `scan`, the median of {len(sources)} repositories"
        bench.add(Result(name, "", ratio=middle, target=f"{target}×", met=middle >= target))
