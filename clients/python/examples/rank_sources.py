"""Feeds the Python files under a folder to a served project, and prints the riskiest."""

import sys
from collections.abc import Iterator
from pathlib import Path

import riffle


def measure(folder: Path) -> Iterator[dict[str, str | int]]:
    for path in sorted(folder.rglob("*.py")):
        text = path.read_bytes()
        yield {"path": str(path), "lines": text.count(b"\n"), "branches": text.count(b"if ")}


with riffle.Client() as project:
    project.feed(measure(Path(sys.argv[1])), ids="path", size="lines")
    for module in project.next(3):
        print(module["id"], module["why"], sep="\t")
