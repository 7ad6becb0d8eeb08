"""How soon the page is usable, and how soon a key brings the next module, on a large scan."""

import os
import random
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from harness import CORES, Bench, Result, Skipped, duration, median_and_p99

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests"))

from support.browser import Browser, Site, has_chromium  # noqa: E402
from support.program import Riffle  # noqa: E402
from support.repositories import Repository, function  # noqa: E402
from support.terminal import Terminal  # noqa: E402

FILES, FUNCTIONS_IN_A_FILE, COMMITS = 10_000, 50, 1_000
MODULES = FILES * FUNCTIONS_IN_A_FILE
KEYS = 20
READING_SECONDS = 0.5  # before each key
SETTLING_SECONDS = 3  # Chromium goes on starting after it first answers

# What must have been drawn for each view to be of use.
READY = {
    "Overview": ("view=overview", ".forecasts .uplot"),
    "Next with its map": ("view=next", ".tile"),
    "A search": ("view=next&search=f7_1", ".ranking a"),
    "Findings": ("view=findings", ".findings li"),
    "Label": ("view=label", ".source"),
}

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
    """Scans a made-up repository, in which two years of work go to a few hundred of the files."""
    draw = random.Random(1)
    sources = {
        f"part{file % 20}/area{file % 400}/unit{file}.c": [
            function(f"f{file}_{place}", draw.randrange(6)) for place in range(FUNCTIONS_IN_A_FILE)
        ]
        for file in range(FILES)
    }
    repository = Repository(bench.scratch / "repository")
    repository.commit("Import", {path: "".join(parts) for path, parts in sources.items()})
    busy = draw.sample(list(sources), 300)
    for number in range(COMMITS):
        path = draw.choice(busy)
        sources[path][draw.randrange(5)] = function(f"step{number}", draw.randrange(6))
        message = draw.choice(["Fix a wrong result", "Extend a function"])
        repository.commit(message, {path: "".join(sources[path])}, day=2 + number * 730 // COMMITS)
    Riffle(bench.scratch).run("scan", repository.save().path, "--dir", project, timeout=None)


def page_keys(browser: Browser) -> list[float]:
    waits = []
    for _ in range(KEYS):
        time.sleep(READING_SECONDS)
        browser.driver.execute_script(TIME_KEY)
        browser.press("n")
        waits.append(browser.driver.execute_async_script("waited.then(arguments[0])"))
        browser.wait_for(".notice.done")
    return waits


def terminal_keys(bench: Bench, project: Path) -> list[float]:
    terminal = Terminal(bench.scratch, "label", "--dir", project, size=(50, 120)).process
    waits = []
    terminal.expect_exact("quit")
    for press in range(KEYS):
        time.sleep(READING_SECONDS)
        start = time.perf_counter()
        terminal.send("nN"[press % 2])  # the same key twice in a row might be one that is held down
        terminal.expect("✓.*quit".encode())
        waits.append(time.perf_counter() - start)
    terminal.send("q")
    terminal.read()
    return waits


def add(bench: Bench, job: str, waits: list[float], aim: float) -> None:
    """The aim is met only if the slowest wait is within it."""
    typical = duration(median_and_p99(waits)[0])
    job = f"{job}, {MODULES:,} functions"
    bench.add(Result(job, typical, "", None, duration(aim), max(waits) <= aim, waits))


def measure(bench: Bench, browser: Browser, project: Path, setting: str) -> None:
    site = Site(Riffle(bench.scratch), "--dir", project)
    with ExitStack() as stack:
        stack.callback(site.stop)
        for view, (choices, selector) in READY.items():
            browser.driver.get("about:blank")
            browser.open(site.address, choices)
            wait = browser.driver.execute_async_script(TIME_LOAD, selector)
            add(bench, f"{view} is usable, {setting}", [wait], 1)
        keys = page_keys(browser)
        browser.driver.get("about:blank")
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
