"""Small synthetic projects for the tests of the terminal and the page."""

import random
import signal
from contextlib import contextmanager

from support.repositories import Repository, function, git

SOURCE = "/* opening */\n" + "".join(f"int line_{n} = {n};\n" for n in range(2, 201))


def define(server, classes=("good", "bad")):
    server.call(
        "define",
        columns=[{"name": name, "type": "numeric"} for name in ("loc", "branches")],
        goal={"name": "bug", "classes": list(classes), "target": classes[-1]},
        size="loc",
    )


def scanned(riffle, bare=False):
    """A scanned repository of two functions. `parse` has lines 4 to 9, and a fix of line 6."""
    repository = Repository(riffle.folder / "repository")
    text = function("helper") + function("parse", 3)
    repository.commit("Import", {"src/a.c": text}, day=1)
    repository.commit("Fix the second case", {"src/a.c": text.replace("== 1", "== 7")}, day=200)
    repository.save(checkout=not bare)
    git(repository.path, "config", "core.bare", str(bare))
    riffle.run("scan", repository.path / ".git" if bare else repository.path)
    return repository


def put(server, ids, **fields):
    """Modules whose size rises with their place in `ids`."""
    draw = random.Random(1)
    columns = {
        "loc": [10 * (place + 1) for place in range(len(ids))],
        "branches": [draw.randint(1, 40) for _ in ids],
    }
    seq = server.call("status")["feeds"].get("measurer", {"next_seq": 1})["next_seq"]
    server.call("put", **{"feed": "measurer", "seq": seq, "ids": ids, "columns": columns, **fields})


def put_labelled(server, count, **fields):
    """Enough to prove the model: the larger half is bad."""
    sizes = [random.Random(row).randint(5, 900) for row in range(count)]
    put(
        server,
        [f"old/m{row}.c" for row in range(count)],
        columns={"loc": sizes, "branches": [size // 9 for size in sizes]},
        labels=["bad" if size > 450 else "good" for size in sizes],
        **fields,
    )


def project(server, count=8):
    define(server)
    put(server, [f"src/m{number}.c" for number in range(count)])
    return server


@contextmanager
def suspended(process):
    process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


def holding(server):
    """People's labels that hold, as {id: (class, labeler)}."""
    labels = server.call("labels")["labels"]
    return {
        given["id"]: (given["label"], given["labeler"])
        for given in labels
        if given["state"] == "holds"
    }
