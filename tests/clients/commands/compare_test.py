import random

import pytest
from scipy.stats import ks_2samp


def feed(riffle, role, **columns):
    rows = zip(*columns.values(), strict=True)
    lines = [f"m{number},{','.join(map(str, row))}" for number, row in enumerate(rows)]
    riffle.write(f"{role}.csv", "\n".join([f"id,{','.join(columns)}", *lines]))
    riffle.run("feed", f"{role}.csv", "--as", role)


def test_the_changed_measure_comes_first_by_its_distance(riffle):
    draw = random.Random(1)
    known = {name: [draw.randint(1, 60) for _ in range(90)] for name in ("calls", "loc", "depth")}
    ours = {**known, "loc": [3 * size for size in known["loc"]], "depth": known["calls"]}
    feed(riffle, "reference", **known)
    feed(riffle, "test", **ours)
    measures = riffle.json("compare")["measures"]
    assert [measure["name"] for measure in measures] == ["loc", "depth", "calls"]
    for measure in measures:
        expected = ks_2samp(ours[measure["name"]], known[measure["name"]]).statistic
        assert measure["distance"] == pytest.approx(expected)


def test_a_value_that_the_reference_never_has_is_named(riffle):
    feed(riffle, "reference", language=["c", "c", "go", "go"] * 5, loc=range(20))
    feed(riffle, "test", language=["c", "c", "c", "zig"] * 5, loc=range(20))
    language = riffle.json("compare")["measures"][0]
    # Half of |.75 - .5| + |0 - .5| + |.25 - 0|.
    assert (language["distance"], language["unseen"]) == (0.5, {"zig": 0.25})
    assert 'language is "zig" in 25% of the local rows' in riffle.run("compare").stdout


def test_tables_with_no_measure_in_common_say_so(riffle):
    feed(riffle, "reference", calls=[3, 9, 4])
    feed(riffle, "test", depth=[1, 7, 2])
    assert "no measure in common" in riffle.run("compare").stdout
