"""Tables in the shapes that metrics tools, public data sets, pandas and R give them."""

import random

import pytest
from support.tables import Fed, exported, refusal


def table(header, row, count=30, separator=","):
    """`row` makes the cells of each row from its number and a source of counts."""
    draw = random.Random(1)
    rows = [header.split(), *(row(n, lambda: draw.randrange(1, 900)) for n in range(count))]
    return "".join(separator.join(map(str, cells)) + "\n" for cells in rows)


def flag(n):
    return "true" if n % 3 else "false"


def day(n):
    return f"2015/3/{1 + n // 2} 10:15"


# The table, and then its first id, measures, goal and size.
SHAPES = {
    "classes": (
        table("file class type cbo loc", lambda n, r: [f"K{n}.java", f"a.K{n}", "class", r(), r()]),
        ("K0.java:a.K0", "type cbo loc", None, "loc"),
    ),
    "methods": (
        table(
            "file class method constructor line loc hasJavaDoc",
            lambda n, r: [f"C{n // 9}.java", f"C{n // 9}", f"m{n}/0", "false", r(), r(), flag(n)],
        ),
        ("C0.java:C0:m0/0", "constructor loc hasJavaDoc", None, "loc"),
    ),
    "a path beside the file's name": (
        table(
            "Language Provider Filename Lines Code Comments",
            lambda n, r: ["Go", f"p{n}/main.go", "main.go", r(), r(), r()],
        ),
        ("p0/main.go", "Language Lines Code Comments", None, "Code"),
    ),
    "a folder beside the file's name": (
        table("directory file loc", lambda n, r: [f"p{n // 2}", f"m{n % 2}.go", r()]),
        ("p0/m0.go", "loc", None, "loc"),
    ),
    "a package beside the class": (
        table("package classname loc", lambda n, r: [f"a.p{n // 2}", f"K{n % 2}", r()]),
        ("a.p0:K0", "loc", None, "loc"),
    ),
    "changes": (
        table(
            "transactionid commitdate la fix bug", lambda n, r: [3 * n, day(n), r(), n % 2, n % 3]
        ),
        ("0", "la fix", "bug", None),
    ),
    "commits": (
        table(
            "commit_id project buggy author_date la",
            lambda n, r: [f"c0ffee{n:x}", "a/b", flag(n), 1_500_000_000 + r(), r()],
        ),
        ("c0ffee0", "la", "buggy", None),
    ),
    "defects before and after a release": (
        table(
            "plugin filename pre post TLOC",
            lambda n, r: [f"org.p{n % 3}", f"/p/K{n}.java", r() % 4, n % 3, r()],
            separator=";",
        ),
        ("/p/K0.java", "plugin pre TLOC", "post", "TLOC"),
    ),
    "bugs by severity": (
        table(
            "classname numberOfLinesOfCode numberOfBugsFoundUntil: bugs majorBugs",
            lambda n, r: [f"org::a::K{n}", r(), r(), n % 3, n % 3 // 2],
            separator=" ; ",
        ),
        (
            "org::a::K0",
            "numberOfLinesOfCode numberOfBugsFoundUntil:",
            "bugs",
            "numberOfLinesOfCode",
        ),
    ),
    "entities of several kinds": (
        table(
            "Kind Name File CountLineCode",
            lambda n, r: [
                ["Class", "File"][n % 2],
                [f"K{n}", f"K{n}.cs"][n % 2],
                f"K{n | 1}.cs",
                r(),
            ],
        ),
        ("K1.cs:K0", "Kind CountLineCode", None, "CountLineCode"),
    ),
    "a key, a name and a path": (
        table("key name path ncloc", lambda n, r: [f"app:p{n}/a.c", "a.c", f"p{n}/a.c", r()]),
        ("p0/a.c", "ncloc", None, "ncloc"),
    ),
    "a shuffled index": (
        table("index file loc", lambda n, r: [n * 7 % 30, f"f{n}.c", r()]),
        ("f0.c", "loc", None, "loc"),
    ),
    "an index that was read and written again": (
        table('"" ...1 file loc', lambda n, r: [f'"{n + 1}"', n + 1, f"f{n}.c", r()]),
        ("f0.c", "loc", None, "loc"),
    ),
    "an index of names": (
        table('"" loc', lambda n, r: [f"f{n}", r()]),
        ("f0", "loc", None, "loc"),
    ),
    "names that do not fit their values": (
        table(
            "file code index line revision bugs",
            lambda n, r: [f"f{n}.c", [200, 404, 500][n % 3], r() / 7, r() / 7, r(), r() / 3000],
        ),
        ("f0.c", "code index line revision bugs", None, None),
    ),
    "variables": (
        table("file class method variable usage", lambda n, r: ["A.c", "A", "m/0", f"v{n}", r()]),
        ("A.c:A:m/0:v0", "usage", None, None),
    ),
    "a package in two plugins": (
        table("plugin packagename post NOCU", lambda n, r: [f"p{n % 2}", f"q{n % 25}", n % 3, r()]),
        ("p0:q0", "NOCU", "post", None),
    ),
    "two labellings": (
        table("File COMM RealBug HeuBug", lambda n, r: [f"K{n}.java", r(), flag(n), flag(n // 2)]),
        ("K0.java", "COMM", "RealBug", None),
    ),
    "dates with the names of months": (
        table(
            "opened closed loc",
            lambda n, r: [f"{n}/Mar/21 10:15 AM", f"Mon Mar {n} 10:15:00 2021 +0100", r()],
        ),
        ("in.txt:1", "loc", None, "loc"),
    ),
    "a last column of trouble": (
        table("file loc broken", lambda n, r: [f"f{n}.c", r(), flag(n)]),
        ("f0.c", "loc", "broken", "loc"),
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_is_read_with_no_option(riffle, shape):
    content, expected = SHAPES[shape]
    fed = Fed(riffle, content)
    goal = fed.schema.get("goal", {}).get("name")
    first = fed.rows[0].get("riffle.id") or fed.rows[0]["id"]
    assert (first, " ".join(fed.types), goal, fed.schema.get("size")) == expected
    assert "#2" not in str(fed.rows)


def defective(n):
    return n % 4 == 0


LEAKS = {
    "a count": lambda n: (n % 5 + 1) * defective(n),
    "a count with gaps": lambda n: "" if n == 4 else (n % 5 + 1) * defective(n),
    "a density": lambda n: defective(n) / (n + 2),
    "an opposite": lambda n: int(not defective(n)),
    "words": lambda n: "yes" if defective(n) else "no",
    "a severity": lambda n: ["low", "high"][n % 8 // 4] if defective(n) else "none",
}


@pytest.mark.parametrize("leak", LEAKS)
def test_a_copy_of_the_goal_is_left_out_whatever_its_name(riffle, leak):
    content = table("x7 loc defective", lambda n, r: [LEAKS[leak](n), r(), "NY"[defective(n)]])
    fed = Fed(riffle, content)
    assert list(fed.types) == ["loc"]
    assert "x7: a copy or count of the goal" in fed.guesses


def test_a_good_measure_and_a_coincidence_are_kept(riffle):
    almost = table("x defective", lambda n, r: [r() * (defective(n) or n == 1), "NY"[defective(n)]])
    assert list(Fed(riffle, almost).types) == ["x"]
    assert list(Fed(riffle, "x,label\n0,good\n0,good\n4,bad\n5,bad\n").types) == ["x"]


def test_the_goal_and_the_size_can_be_none(riffle):
    fed = Fed(riffle, "loc,bug\n5,0\n6,2\n", "--goal", "none", "--size", "none")
    assert fed.schema == {"columns": fed.schema["columns"]}
    assert list(fed.types) == ["loc", "bug"]


@pytest.mark.parametrize(
    "rows",
    ["1,0\n2,1\n3,-1\n", "1,-1\n2,1\n" * 3000 + "3,0\n", "1,0\n2,-1\n"],
    ids=["three", "late", "two"],
)
def test_minus_one_beside_zero_is_ambiguous(riffle, rows):
    assert "--goal-bins" in refusal(riffle, "loc,label\n" + rows)


def test_the_options_settle_what_minus_one_means(riffle):
    content = "loc,bug\n5,0\n6,1\n7,-1\n8,0\n9,-1\n"
    binned = Fed(riffle, content, "--goal-bins", "-1=good,0=good,*=bad")
    assert binned.column("bug") == ["good", "bad", "good", "good", "good"]
    named = Fed(riffle, content, "--goal", "bug", "--discrete", "bug")
    assert named.column("bug") == ["0", "1", "-1", "0", "-1"]


CLASSES = "file,class,loc\nA.java,p.A,700\nB.java,p.B,30\n"
MORE_CLASSES = "class,loc,file\np.A$In,5,A.java\np.A,700,A.java\np.B,30,B.java\n"


def ids(riffle):
    return [row["id"] for row in exported(riffle)]


def test_a_new_class_takes_no_other_ones_id(riffle):
    riffle.run("feed", input=CLASSES)
    assert riffle.json("feed", input=MORE_CLASSES)["changed"] == 0
    assert ids(riffle) == ["A.java:p.A", "B.java:p.B", "A.java:p.A$In"]


def test_a_whole_number_is_one_id_with_or_without_a_point(riffle):
    riffle.run("feed", input="id,loc\n7,1\n8,2\n")
    assert riffle.json("feed", input="id,loc\n7.0,1\n8.0,2\n")["added"] == 0


def test_a_project_keeps_the_columns_that_its_ids_were_first_made_of(riffle):
    riffle.run("feed", "--id", "class", input=CLASSES)
    riffle.run("feed", input="file,class,loc\nC.java,p.C,9\n")
    assert ids(riffle) == ["p.A", "p.B", "p.C"]


def test_a_remembered_column_that_names_no_row_here_is_no_id(riffle):
    riffle.run("feed", input="name,loc\np.A,1\np.B,2\n")
    riffle.run("feed", riffle.write("in.csv", table("name loc", lambda n, r: ["app", r()])))
    assert ids(riffle)[2:4] == ["in.csv:1", "in.csv:2"]


@pytest.mark.parametrize(
    ("held", "content"),
    [
        ("A.java", CLASSES),
        ("A.java:m", "file,class,method,loc\nA.java,p.A,m,700\n"),
        (day(0), table("transactionid commitdate loc", lambda n, r: [n, day(n), 700])),
        ("7.0", "id,loc\n7.0,700\n"),
        ("in.txt:1", table("commit loc", lambda n, r: [f"c0ffee{n}", 700])),
    ],
    ids=["file", "function", "date", "number", "row"],
)
def test_ids_that_were_made_in_another_way_go_on_matching(riffle, held, content):
    riffle.run("feed", input=f"id,loc,fair,risk\n{held},700,,\nother,1,,\nmore,2,,\n")
    fed = riffle.json("feed", riffle.write("in.txt", content))
    assert fed["accepted"] - fed["added"] == 1


def test_older_ids_of_files_alone_are_not_handed_from_class_to_class(riffle):
    riffle.run("feed", input="id,loc,fair,risk\nA.java,700,,\nB.java,30,,\nB.java#2,4,,\n")
    same = CLASSES + "B.java,p.B$In,4\n"
    assert riffle.json("feed", input=same + "C.java,p.C,1\nC.java,p.D,2\n")["changed"] == 0
    assert 'rows of "A.java" apart' in refusal(riffle, same + "A.java,p.A$In,5\n")
    assert 'rows of "B.java" apart' in refusal(riffle, CLASSES)
    assert riffle.json("feed", "--id", "file", input=CLASSES)["added"] == 0
    riffle.run("feed", "--id", "file,class", "--replace", "--force", input=CLASSES)
    assert riffle.json("feed", input=MORE_CLASSES)["added"] == 1


def test_a_model_is_not_called_a_project(riffle):
    content = table("loc bug", lambda n, r: [r(), n % 2])
    riffle.write("train.csv", content)
    riffle.write("test.csv", table("loc depth bug", lambda n, r: [r(), r(), n % 2]))
    told = riffle.run("crossval", "train.csv", "--test", "test.csv", "--learners", "nb").stderr
    assert "new to the model: depth" in told
    assert "as in the model" in told


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name,version,name,loc\n", "has no rows, only a header"),
        ("file,loc\na.c,1\nb\0.c,2\n", "line 3: it holds a NUL byte"),
        ("file,loc\n" + "a.c,1\n" * 20000 + "b\0.c,2\n", 'line 20002, column "file"'),
        ("id,bug\na,1\nb,0\n", "no measures"),
    ],
    ids=["header", "NUL", "late NUL", "labels"],
)
def test_a_table_with_nothing_to_read_is_refused_with_the_true_cause(riffle, content, cause):
    assert cause in refusal(riffle, content)


def test_labels_alone_are_not_scored(riffle):
    assert "no measures" in riffle.run("replay", "-", input="id,bug\na,1\nb,0\n", status=1).stderr
