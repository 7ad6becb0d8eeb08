"""Writes seeds for message_fuzz.c to a folder: dialogues that use every operation."""

import struct
import sys
from pathlib import Path

import msgpack

IDS = ["s/a.c", "s/b.c", "s/c.c", "t/d.c", "t/e.c", "f.c"]
LOC = {"name": "loc", "type": "numeric", "extractor": "wc"}
LANG = {"name": "lang", "type": "discrete", "extractor": "wc"}
GOAL = {"name": "bug", "classes": ["good", "bad"], "target": "bad"}
CELLS = {"loc": [1, 2.5, None, -4, 1e12, 60], "lang": ["c", "py", None, "c", "c", "go"]}


def op(name, /, **fields):
    return {"op": name, **fields}


def put(seq, **fields):
    return op("put", feed="f", seq=seq, **fields)


START = [
    op("define", columns=[LOC, LANG], goal=GOAL, size="loc"),
    put(1, ids=IDS, columns=CELLS, labels=["good", "bad", "good", None, None, None]),
]
ONE = {"ids": IDS[3:4]}
ENDINGS = [
    [op("status", tag=[1, {"a": b"x"}]), op("schema"), op("report"), op("events", after=0, n=5)],
    [
        op("ask", labeler="x", n=2, strategy="uncertainty"),
        op("label", labeler="x", **ONE, labels=["bad"], versions=[1]),
        op("label", labeler="y", **ONE, labels=["good"]),
        op("undo", labeler="y"),
        op("labels", by="x", before=9, n=3),
    ],
    [
        op("configure", lease_seconds=1.5, audit_every=2, seed=7, strategy="random"),
        op("ask", labeler="x", n=3),
        op("skip", labeler="x", **ONE),
        op("release", labeler="x"),
        op("undo", labeler="x", **ONE),
        op("ask", labeler="y"),
    ],
    [op("predict", ids=IDS, learner="nb"), op("predict", columns=CELLS)],
    [op("next", n=2, by="density", search="c", under="t"), op("folders", under="s", n=2)],
    [op("module", id=IDS[0], version=1), op("rows", cells=True, examples=True, after=0, n=3)],
    [op("remove", **ONE), op("flush"), op("rows", extractor="wc"), {**START[1], "seq": 2}],
    [put(2, columns={"loc": struct.pack("<2d", 3, float("nan"))}), START[1], put(9)],
    [
        put(2, ids=IDS[:2], columns={"loc": [7, 8]}, paths=["p", None], lines=[1, 2]),
        put(3, **ONE, columns={"loc": [7]}, digests=["d"], weights=[2], labels=["bad"]),
        put(4, ids=["n"], columns={"loc": [7]}, labels=["bad"], labelers=["x"], labelled_at=[5]),
        put(5, ids=["o"], columns={"loc": [9]}, labels=["good"], fair=[0]),
    ],
    [
        put(2, ids=IDS, columns=CELLS, labels=list("pqpqpq"), **{"as": "reference"}),
        put(3, ids=["t"], columns={"loc": [5]}, **{"as": "test"}),
        op("compare", n=2),
    ],
    [
        op("define", columns=[{"name": "cc", "type": "numeric", "extractor": "mc"}]),
        op("define", goal={**GOAL, "classes": ["good", "bad", "ugly"]}),
        put(2, ids=IDS[1:], columns={"cc": [1, 2, 3, 4, 5]}, labels=["ugly"] * 5),
        op("flush"),
    ],
    [op("configure", era=2, learners=["knn", "oner"], window=2, repository="r"), op("flush")],
    [op("configure", learners=["nb", "probit"], discretize="mdl"), op("ask", labeler="x")],
]

for number, ending in enumerate(ENDINGS):
    frames = [msgpack.packb(request) for request in START + ending]
    (Path(sys.argv[1]) / f"seed-{number}").write_bytes(b"\xc1\xc1".join(frames))
