"""Runs the benchmark jobs, and prints one table of their results."""

import argparse
import importlib
import os
import sys
import tempfile
import time
import traceback
from pathlib import Path

from harness import CORES, Bench, Result, Skipped, duration, median_and_p99

HERE = Path(__file__).resolve().parent
HEADINGS = ["Job", "riffle", "Peer", "Ratio", "Target", "Median / 99th", "Peak memory"]


def cells(result: Result) -> list[str]:
    verdict = {None: "", True: ", met", False: ", **missed**"}[result.met]
    latencies = median_and_p99(result.latencies) if len(result.latencies) else ()
    return [
        result.job,
        result.riffle,
        result.peer,
        "" if result.ratio is None else f"{result.ratio:.{1 if result.ratio < 100 else 0}f}×",
        result.target + verdict,
        " / ".join(map(duration, latencies)),
        "" if result.peak_mb is None else f"{result.peak_mb:.0f} MB",
    ]


def print_table(results: list[Result]) -> None:
    lines = [HEADINGS, *map(cells, results)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print("|", " | ".join(map(str.ljust, line, widths)), "|")


def run_job(name: str, build: Path, full: bool, results: list[Result]) -> bool:
    inputs = Path(os.environ.get("RIFFLE_INPUTS", build / "inputs"))
    inputs.mkdir(exist_ok=True)
    print(name, flush=True)
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            job = importlib.import_module(f"jobs.{name}")
            job.run(Bench(build, Path(scratch), inputs, full, results))
        except Skipped as reason:
            print(f"  skipped: {reason}")
        except Exception:
            traceback.print_exc()
            return False
    print(f"  ({time.monotonic() - start:.0f} s)", flush=True)
    return True


def main() -> int:
    jobs = sorted(path.stem for path in (HERE / "jobs").glob("[a-z]*.py"))
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("jobs", nargs="*", help=f"any of {', '.join(jobs)}; all by default")
    parser.add_argument("--full", action="store_true", help="also run the long sweeps")
    parser.add_argument("--unpinned", action="store_true", help="for a machine that is busy")
    options = parser.parse_args()
    if unknown := set(options.jobs) - set(jobs):
        parser.error(f"there is no job {unknown.pop()}")
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    if not options.unpinned:
        os.sched_setaffinity(0, {CORES[-1]})
    results: list[Result] = []
    build = HERE.parent / "build"
    passed = [run_job(name, build, options.full, results) for name in options.jobs or jobs]
    print()
    print_table(results)
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
