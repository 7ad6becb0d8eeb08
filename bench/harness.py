"""What every benchmark job gets: the program, inputs, a stopwatch and the table of results.

A job is a module in `jobs/` with `def run(bench: Bench) -> None`. The whole run is pinned to one
core, with one thread for numeric libraries. A job that sees the two sides disagree raises.
"""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

Command = Sequence[str | Path | int]

CORES = sorted(os.sched_getaffinity(0))
WEKA = Path("/usr/share/java/weka.jar")


class Skipped(Exception):
    """Ends a job that lacks its data or a peer. The run says so and goes on."""


@dataclass
class Timing:
    """The quickest of some runs of a process."""

    seconds: float
    cpu_seconds: float
    peak_mb: float
    stdout: str


@dataclass
class Result:
    """One line of the table. `met` is None where there is no target."""

    job: str
    riffle: str
    peer: str = ""
    ratio: float | None = None
    target: str = ""
    met: bool | None = None
    latencies: Sequence[float] = ()  # in seconds
    peak_mb: float | None = None


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.0f} µs"
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def rate(per_second: float, unit: str = "rows") -> str:
    if per_second >= 0.9995e6:
        return f"{per_second / 1e6:.3g}M {unit}/s"
    return f"{per_second / 1e3:.3g}k {unit}/s"


def median_and_p99(latencies: Sequence[float]) -> tuple[float, float]:
    ordered = sorted(latencies)
    return statistics.median(ordered), ordered[int(0.99 * len(ordered))]


def quickest(work: Callable[[], object], repeats: int = 3) -> float:
    """The least seconds that `work` takes in this process."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


@dataclass
class Bench:
    build: Path
    scratch: Path  # this job's own, and empty at its start
    inputs: Path  # generated inputs, kept between jobs and runs
    full: bool  # also run the long sweeps
    results: list[Result] = field(default_factory=list)

    @property
    def riffle(self) -> Path:
        return self.build / "riffle"

    @property
    def data(self) -> Path:
        """The folder of real defect data."""
        folder = Path(os.environ.get("RIFFLE_DATA", ""))
        if not (folder / "ant-1.7.csv").exists():
            raise Skipped("needs the defect data: set RIFFLE_DATA")
        return folder.resolve()

    def peer(self, program: str) -> Path | None:
        """A program of the environment of Vowpal Wabbit and River. Says so if that is absent."""
        path = Path(os.environ.get("RIFFLE_PEERS", self.build / "peers")) / "bin" / program
        if not path.exists():
            self.note("Vowpal Wabbit and River are left out: they need micromamba")
            return None
        return path

    def time(self, command: Command, repeats: int = 3, cwd: Path | None = None) -> Timing:
        """Runs a whole process, which must succeed."""
        usage = self.scratch / "usage"
        # A child of this process would inherit its peak memory, so `time` stands between.
        timed = ["/usr/bin/time", "-o", str(usage), "-f", "%U %S %M", *map(str, command)]
        timings = []
        for _ in range(repeats):
            start = time.perf_counter()
            done = subprocess.run(timed, capture_output=True, text=True, cwd=cwd or self.scratch)
            seconds = time.perf_counter() - start
            if done.returncode:
                raise RuntimeError(f"{' '.join(timed[5:])} failed: {done.stderr[-2000:]}")
            user, system, peak_kb = map(float, usage.read_text().split())
            timings.append(Timing(seconds, user + system, peak_kb / 1024, done.stdout))
        return min(timings, key=lambda timing: timing.seconds)

    @contextmanager
    def server(self, project: Path) -> Iterator[tuple[str, int]]:
        """The endpoint and process id of a server that has a core to itself, if there are two."""
        socket = self.scratch / f"{project.name}.socket"
        socket.unlink(missing_ok=True)
        serve = [self.riffle, "serve", "--dir", project, "--bind", f"ipc://{socket}"]
        command = ["taskset", "-c", str(CORES[0]), *map(str, serve)]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as up:
            try:
                while not socket.exists():
                    if up.poll() is not None:
                        raise RuntimeError("the server did not start")
                    time.sleep(0.005)
                yield f"ipc://{socket}", up.pid
            finally:
                up.terminate()

    def add(self, result: Result) -> None:
        self.results.append(result)
        self.note(f"{result.job}: {result.riffle}; {result.peer or result.target}")

    def race(self, job: str, ours: float, peer: str, theirs: float, target: float | None) -> Result:
        """Adds the seconds of both sides, with the least ratio that is aimed for."""
        ratio = theirs / ours
        result = Result(job, duration(ours), f"{peer} {duration(theirs)}", ratio)
        if target is not None:
            result.target, result.met = f"{target:g}×", ratio >= target
        self.add(result)
        return result

    def note(self, text: str) -> None:
        print(f"  {text}", flush=True)
