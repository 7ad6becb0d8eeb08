"""`riffle scan` of 20,000 commits, beside `git log --numstat` and the parser on their own."""

import json
import runpy
import shutil
from pathlib import Path

from harness import Bench, Result, duration

COMMITS = 20_000
PARSERS: dict[str, list[str]] = {
    "lizard": ["--csv"],
    "pmccabe": [],
    "cloc": ["--by-file", "--csv", "--quiet"],
}
BUILDER = Path(__file__).resolve().parents[2] / "tests" / "support" / "repositories.py"


def race(bench: Bench, files: int, parsers: list[str]) -> None:
    folder = bench.scratch / f"files{files}"
    repository = runpy.run_path(str(BUILDER))["simulated"](folder, COMMITS, files)
    repository.save(checkout=True)
    # As a clone would be packed: fast-import's own packs are slow for both sides to read.
    bench.time(["git", "repack", "-adfq"], 1, folder)
    log = bench.time(["git", "log", "--numstat"], 2, folder)
    sources = [str(path.relative_to(folder)) for path in folder.glob("part*/*.c")]
    for parser in parsers:
        if not shutil.which(parser):
            bench.note(f"{parser} is left out: it is not installed")
            continue
        parse = bench.time([parser, *PARSERS[parser], *sources], 1, folder)
        project = bench.scratch / f"{parser}{files}"
        command = [bench.riffle, "scan", folder, "--parser", parser, "--dir", project, "--json"]
        scan = bench.time([str(word) for word in command], 1)
        summary = json.loads(scan.stdout)["scan"]
        if (summary["files"], summary["commits"]["all"]) != (files, COMMITS):
            raise RuntimeError(f"the scan missed files or commits: {summary}")
        job = f"`scan`, {COMMITS:,} commits, {files:,} files, {parser}"
        theirs = log.seconds + parse.seconds
        result = bench.race(job, scan.seconds, f"`git log --numstat` + {parser}", theirs, 0.5)
        result.peak_mb = scan.peak_mb
    repository.edit("Fix one more", "part0/unit0.c", day=1500)
    repository.save()
    again = bench.time([str(word) for word in command], 1)
    bench.add(Result("The same, after one more commit", duration(again.seconds)))


def run(bench: Bench) -> None:
    race(bench, 1000, ["lizard", "cloc", "pmccabe"])
    if bench.full:
        race(bench, 100, ["lizard", "pmccabe"])
        race(bench, 10_000, ["lizard", "pmccabe"])
