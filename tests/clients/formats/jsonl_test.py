"""JSON Lines."""

import json

import pytest
from support.tables import Fed, refusal


def test_keys_come_in_any_order_nested_or_absent(riffle):
    lines = (
        '{"id": "a\\u00e9", "m": {"loc": 5}, "tags": [1, 2], "buggy": false}\n\n'
        '{"buggy": true, "depth": 1.5e1, "id": "b\\"", "m": {"loc": null}}\n'
    )
    fed = Fed(riffle, lines)
    assert list(fed.types) == ["m.loc", "depth"]
    assert fed.cells == [["aé", 5, None, "false"], ['b"', None, 15, "true"]]


def test_what_python_writes_for_no_number_is_missing(riffle):
    values = [1, float("nan"), float("inf"), -float("inf"), None, 2]
    lines = "".join(json.dumps({"id": f"m{n}", "x": x}) + "\n" for n, x in enumerate(values))
    assert Fed(riffle, lines).column("x") == [1, None, None, None, None, 2]


def test_comments_and_what_lists_hold_are_skipped(riffle):
    lines = '# today\n// by hand\n{"id": "a", "calls": [{"id": "b"}, [1]], "loc": 5}\r\n# end'
    assert Fed(riffle, lines).cells == [["a", 5, None]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[\n{"loc": 1}\n]\n', "line 1: not one JSON object. It is a JSON array; `jq -c '.[]'`"),
        ("[" + '{"loc": 1},' * 500_000, "It is a JSON array"),
        ('{\n"loc": 1\n}\n', "`jq -c .`"),
        ('{"loc": 1}\n{"loc": 1,}\n', "line 2: not one JSON object, at byte 11"),
        ('{"loc": 1} 2\n', "line 1: not one JSON object, at byte 12"),
        ('{"loc": 1}\n7\n', "line 2: not one JSON object"),
        ('{"loc": 1, "loc": 2}\n', 'line 1: the key "loc" is given twice'),
        ('{"loc": ' + "[" * 100_000 + "\n", "nests too deep"),
        ('{"loc":{"0":5,"1":7},"bug":{"0":0,"1":1}}', 'orient="records"'),
    ],
    ids=["array", "long array", "indented", "comma", "more", "number", "twice", "deep", "columns"],
)
def test_a_line_that_is_not_one_object_is_refused(riffle, content, cause):
    assert cause in refusal(riffle, content)
