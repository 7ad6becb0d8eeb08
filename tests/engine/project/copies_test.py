"""A table that one file holds several times is evidence only once."""

import random

import pytest


def table(rows):
    return "a,b,c,d,bug\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def noise(count, values):
    draw = random.Random(1)
    return [[*(draw.randrange(values) for _ in "abcd"), draw.randrange(2)] for _ in range(count)]


@pytest.mark.parametrize("order", [list, sorted])
def test_noise_that_is_repeated_in_a_file_proves_nothing(riffle, order):
    riffle.run("feed", riffle.write("rows.csv", table(order(noise(150, 1000) * 6))))
    report = riffle.json("report")
    assert (report["mode"], report["fair"]["tested"]) == ("commissioning", 149)


def test_rows_that_are_equal_by_chance_all_count(riffle):
    riffle.run("feed", riffle.write("rows.csv", table(noise(900, 3))))
    assert riffle.json("report")["fair"]["tested"] == 899
