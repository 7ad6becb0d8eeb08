"""Delimited text as people save it, and its limits."""

import csv
import io
import random
import resource

import pytest
from support.program import PROGRAM
from support.tables import Fed, cells, exported, refusal

CLEAN = "file,loc,ratio,bugs\na.c,1200,0.5,0\nb.c,30,,2\nc.c,7,-1.25,0\n"
TABLE = [["a.c", 1200, 0.5, "good"], ["b.c", 30, None, "bad"], ["c.c", 7, -1.25, "good"]]
SEMICOLONS = CLEAN.replace(",", ";").replace("0.5", "0,5").replace("1.25", "1,25")
FORMS = {
    "clean": CLEAN,
    "decimal commas": SEMICOLONS,
    "points for thousands": SEMICOLONS.replace("1200", "1.200"),
    "commas for thousands": CLEAN.replace("1200", '"1,200"'),
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line feed": CLEAN.strip(),
    "F4 spaces and a separator at the end": SEMICOLONS.replace(";", " ; ").replace("\n", " ; \n"),
    "all quoted": '"' + CLEAN.strip().replace(",", '","').replace("\n", '"\n"') + '"\n',
    "upper-case header": CLEAN.replace("file,loc,ratio,bugs", "FILE,LOC,Ratio,BUGS"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,,\n"),
    "title": "Metrics, March 2024\n\n" + CLEAN,
    "padded title": "Metrics,,,\n" + CLEAN,
    "comments": "# measured today\n" + CLEAN + "# the end\n",
    "NA": CLEAN.replace(",,", ",NA,"),
    "question mark": CLEAN.replace(",,", ",?,"),
    "total": CLEAN + "Total,1237,-0.75,2\n",
    "units": CLEAN.replace("bugs\n", "bugs\n,(lines),(%),(count)\n"),
    "exponents": CLEAN.replace("1200", "1.2E+03"),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_way_of_saving_gives_the_clean_table(riffle, form):
    assert Fed(riffle, FORMS[form]).cells == TABLE


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("file;loc\na.c;1,200\nb.c;3\n", 'line 2, column "loc": "1,200" can be read with'),
        (CLEAN + "d.c,1\n", "line 5: the header has 4 columns, but this row has 2"),
        (CLEAN + "d.c,1,2,3,4\n", "line 5: the header has 4 columns, but this row has 5"),
        (CLEAN + '"d.c,1,2,3\n', "line 5: the quote that opens cell 1 is never closed"),
        ('file,loc\n"a\nb",1\nc,2\nd,x\n', 'line 5, column "loc": "x" is not a number'),
        ("1,2,3\n4,5,6\n", "line 1: expected a header"),
        ("5,3,34,4,6,a,b,c,d,1,7\n2,1,9,0,2,a,b,e,f,7,8\n", "line 1: expected a header"),
        ("file,loc,loc\na.c,1,2\n", "column 3 needs a name of its own"),
        (CLEAN.encode("utf-16"), "is not UTF-8"),
        (CLEAN.replace("a.c", "é.c").encode("latin-1"), 'line 2, column "file"'),
        ("", "is empty"),
        ("file,loc\n", "has no rows"),
    ],
)
def test_a_broken_or_ambiguous_file_is_refused_with_its_cause(riffle, content, cause):
    assert cause in refusal(riffle, content)
    assert not (riffle.folder / ".riffle").exists()


def test_the_decimal_mark_can_be_chosen(riffle):
    content = "file;loc\na.c;1,200\n"
    assert Fed(riffle, content, "--decimal", "comma").column("loc") == [1.2]
    assert Fed(riffle, content, "--decimal", "point").column("loc") == [1200]


@pytest.mark.parametrize("separator", ",;\t")
def test_what_pythons_writer_wrote_is_read_back_from_a_file_and_a_pipe(riffle, separator):
    draw = random.Random(1)
    rows = [
        [
            f"m{''.join(draw.choices('ab ,;é' + chr(34) + chr(10), k=draw.randrange(40)))}{row}",
            round(draw.lognormvariate(0, 6), draw.randrange(18)) * draw.choice([1, 1, -1]),
            draw.choice(["c", "py", "a longer name than sixteen", "x longer name than sixteen"]),
            draw.choice(["good", "bad"]),
        ]
        for row in range(6000)
    ]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["id", "x", "lang", "bug"], *rows])
    options = ("--unlabelled",)
    expected = [[*row[:3], None] for row in rows]
    assert Fed(riffle, text.getvalue(), *options).cells == expected
    riffle.run("feed", "--dir", "piped", *options, input=text.getvalue().encode(), text=False)
    assert cells(exported(riffle, "--dir", "piped")) == expected


def cap_resources():
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    # The sanitizers reserve terabytes of address space.
    if "asan" not in str(PROGRAM):
        resource.setrlimit(resource.RLIMIT_DATA, (256 << 20, 256 << 20))


PAST_LIMITS = {
    "line": (lambda: "id,x\n" + "a" * (9 << 20), "limit of 4194304 bytes"),
    "open quote": (lambda: 'id,x\na,1\n"' + "a,1\n" * (3 << 20), "limit of 4194304 bytes"),
    "id": (lambda: "id,x\n" + "a" * 4097 + ",1\n", "limit of 4096 bytes"),
    "name": (lambda: "id," + "x" * 257 + "\na,1\n", "limit of 256 bytes"),
    "columns": (lambda: ",".join(f"c{c}" for c in range(100_000)) + "\n", "limit of 4096 columns"),
    "classes": (
        lambda: "x,bug\n" + "".join(f"1,k{r // 9}\n" for r in range(2700)),
        "limit of 256 classes",
    ),
    "distinct values": (
        lambda: "x,lang\n" + "1,c\n" * 5000 + "".join(f"1,v{r}\n" for r in range(1_000_000)),
        "limit of 1000000 distinct values",
    ),
}


@pytest.mark.parametrize("limit", PAST_LIMITS)
def test_input_past_a_limit_is_refused_in_little_memory_and_time(riffle, limit):
    content, cause = PAST_LIMITS[limit]
    assert cause in refusal(riffle, content(), preexec_fn=cap_resources)


def test_endless_binary_input_is_refused(riffle):
    with open("/dev/zero", "rb") as zeros:
        assert "not UTF-8" in riffle.run("feed", stdin=zeros, status=1).stderr
