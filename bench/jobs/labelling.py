"""How soon the page is usable, and how soon a key brings the next module, on a large project."""

import os
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import inputs
import numpy as np
from client import Client
from harness import CORES, Bench, Result, Skipped, duration, median_and_p99

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests"))

from support.browser import Browser, Site, has_chromium  # noqa: E402
from support.program import Riffle  # noqa: E402
from support.terminal import Terminal  # noqa: E402

MODULES = 100_000
LABELLED = 1_000
KEYS = 40
SETTLING_SECONDS = 3  # Chromium goes on starting after it first answers

# What must have been drawn for each view to be of use.
READY = {"overview": ".uplot", "next": ".tile", "label": ".source"}

# Seconds from the start of navigation, or from the next key, to the frame that shows the result.
AFTER_PAINT = "const painted = (then) => requestAnimationFrame(() => setTimeout(then));"
TIME_LOAD = f"""{AFTER_PAINT}
const [selector, done] = arguments;
const look = () => document.querySelector(selector)
    ? painted(() => done(performance.now() / 1000)) : setTimeout(look, 5);
look();"""
TIME_KEY = f"""{AFTER_PAINT}
window.waited = new Promise((done) => addEventListener("keydown", (key) => {{
    const watcher = new MutationObserver(() => {{
        watcher.disconnect();
        painted(() => done((performance.now() - key.timeStamp) / 1000));
    }});
    watcher.observe(document.querySelector(".front"), {{ childList: true }});
}}, {{ once: true }}));"""


def make_project(bench: Bench, project: Path) -> None:
    """Resampled measures. Each module is a place in one of riffle's own files, to have source."""
    table = inputs.resampled(bench, MODULES)
    files = sorted(str(path.relative_to(ROOT)) for path in ROOT.glob("engine/**/*.c"))
    paths = [files[row % len(files)] for row in range(MODULES)]
    labels = np.where(table["bug"][:LABELLED], "bad", "good").tolist()
    with bench.server(project) as (endpoint, _):
        client = Client(endpoint)
        client.define(table.assign(name=""))
        client.call("configure", repository=str(ROOT))
        client.call(
            "put",
            feed="bench",
            seq=1,
            ids=[f"{path}:f{row}" for row, path in enumerate(paths)],
            paths=paths,
            columns={name: table[name].to_numpy("<f8").tobytes() for name in table.columns[:-1]},
            labels=labels + [None] * (MODULES - LABELLED),
        )


def page_keys(browser: Browser) -> list[float]:
    waits = []
    for press in range(KEYS):
        browser.driver.execute_script(TIME_KEY)
        browser.press("ggb"[press % 3])
        waits.append(browser.driver.execute_async_script("waited.then(arguments[0])"))
        browser.wait_for(".notice.done")
    return waits


def terminal_keys(bench: Bench, project: Path) -> list[float]:
    terminal = Terminal(bench.scratch, "label", "--dir", project, size=(50, 120)).process
    waits = []
    terminal.expect_exact("quit")
    for press in range(KEYS):
        time.sleep(0.01)  # a key that comes before its module is drawn does not count
        start = time.perf_counter()
        terminal.send("gb"[press % 2])
        terminal.expect("✓.*quit".encode())
        waits.append(time.perf_counter() - start)
    terminal.send("q")
    terminal.read()
    return waits


def add(bench: Bench, job: str, waits: list[float], aim: float) -> None:
    """The aim is met only if the slowest wait is within it."""
    typical = duration(median_and_p99(waits)[0])
    job = f"{job}, {MODULES:,} modules"
    bench.add(Result(job, typical, "", None, duration(aim), max(waits) <= aim, waits))


def measure(bench: Bench, browser: Browser, project: Path, setting: str) -> None:
    loads = []
    with ExitStack() as sites:
        for view, selector in READY.items():
            site = Site(Riffle(bench.scratch), "--dir", project)
            sites.callback(site.stop)
            browser.open(site.address, f"view={view}")
            loads.append(browser.driver.execute_async_script(TIME_LOAD, selector))
        keys = page_keys(browser)
        browser.driver.get("about:blank")
    add(bench, f"The page is usable, {setting}", loads, 1)
    add(bench, f"A key to the next module on the page, {setting}", keys, 0.1)
    add(
        bench,
        f"A key to the next module in a terminal, {setting}",
        terminal_keys(bench, project),
        0.1,
    )


def run(bench: Bench) -> None:
    if not has_chromium():
        raise Skipped("needs chromium and chromedriver")
    project = bench.scratch / "project"
    make_project(bench, project)
    with ExitStack() as stack:
        # There is no peer to be fair to, and a browser does not share one core with its server.
        stack.callback(os.sched_setaffinity, 0, os.sched_getaffinity(0))
        os.sched_setaffinity(0, CORES)
        browser = Browser()
        stack.callback(browser.driver.quit)
        time.sleep(SETTLING_SECONDS)
        measure(bench, browser, project, "no server")
        with bench.server(project):
            measure(bench, browser, project, "with a server")
