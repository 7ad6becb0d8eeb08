"""JSON Lines."""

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


@pytest.mark.parametrize("content", ['[\n{"loc": 1}\n]\n', '{"loc": 1,}\n', '{"loc": 1} 2\n'])
def test_a_line_that_is_not_one_object_is_refused(riffle, content):
    assert "line 1: not one JSON object" in refusal(riffle, content)
