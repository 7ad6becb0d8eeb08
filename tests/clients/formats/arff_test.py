"""ARFF in all the forms that Weka reads."""

import pytest
from support.tables import Fed, refusal

HEADER = """% A comment
@RELATION 'two words'

@attribute 'lines of code' REAL % another
@attribute "lang"\t{c, 'c++', 'it\\'s', NA}
@Attribute depth integer
@attribute verdict{Y,N}
@DATA
"""
ROWS = """10,c,1,N
% between rows

20 , 'c++' , ? , Y,
30 'it\\'s' 3 N % spaces part values too
{0 40, 3 N}
{1 NA, 2 5}, {2.5}
60,?,6,?
70,c,7,N, {0.5}
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_f6_comments_quotes_sparse_rows_and_weights_are_read(riffle, ending):
    fed = Fed(riffle, (HEADER + ROWS).replace("\n", ending))
    assert [row[1:] for row in fed.cells] == [
        [10, "c", 1, "N"],
        [20, "c++", None, "Y"],
        [30, "it's", 3, "N"],
        [40, "c", 0, "N"],
        [0, "NA", 5, "Y"],
        [60, None, 6, None],
        [70, "c", 7, "N"],
    ]
    assert fed.column("weight") == [1, 1, 1, 1, 2.5, None, 0.5]
    assert fed.schema["goal"] == {"name": "verdict", "classes": ["Y", "N"], "target": "Y"}
    assert fed.schema["size"] == "lines of code"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,go,1,N", '"go" is not among'),
        ("1,c,1,maybe", '"maybe" is not among'),
        ("1,c,1", "ends before a value for verdict"),
        ("1,c,1,N,2", "expected the end of the row"),
        ("{2 1, 0 1}", "expected a later attribute"),
        ("{9 1}", "expected a later attribute"),
        ("1,'c,1,N", "never closed"),
        ("1,c,1,N,{-1}", "is no weight"),
    ],
)
def test_a_broken_row_is_refused_with_its_line(riffle, row, cause):
    message = refusal(riffle, HEADER + row)
    assert "line 9" in message
    assert cause in message
