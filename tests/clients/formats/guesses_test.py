"""What is guessed of a table: its id, goal, target, size and types, and what is left out."""

from collections import Counter

import pytest
from support.tables import Fed, refusal


def test_f1_the_id_is_the_name_that_differs(riffle, data):
    fed = Fed(riffle, (data / "ant-1.7.csv").read_bytes())
    assert fed.rows[0]["id"] == "org.apache.tools.ant.taskdefs.rmic.RmicAdapterFactory"
    assert (len(fed.types), fed.schema["size"]) == (20, "loc")
    assert Counter(fed.column("bug")) == {"bad": 166, "good": 579}


def test_f2_equal_rows_with_no_id_are_each_a_module(riffle, data):
    fed = Fed(riffle, (data / "prop-1.csv").read_bytes())
    assert Counter(fed.column("bug")) == {"bad": 2738, "good": 18471 - 2738}
    assert len(fed.types) == 20
    assert "version" not in fed.types


@pytest.mark.parametrize(
    ("common", "rare", "target"),
    [
        ("Y", "N", "Y"),
        ("no", "yes", "yes"),
        ("TRUE", "FALSE", "TRUE"),
        ("Buggy", "Clean", "Buggy"),
        ("b'true'", "b'false'", "b'true'"),
        ("1", "0", "bad"),
        ("1", "-1", "bad"),
        ("easy", "hard", "hard"),
    ],
)
def test_f3_the_target_is_the_defective_class_or_else_the_rarer(riffle, common, rare, target):
    fed = Fed(riffle, f"loc,label\n5,{common}\n6,{rare}\n7,{common.swapcase()}\n")
    assert fed.schema["goal"]["target"] == target
    assert len(fed.schema["goal"]["classes"]) == 2
    assert f"target: {target}" in fed.guesses


def test_the_rarer_class_is_that_of_the_whole_file(riffle):
    riffle.write("sorted.csv", "loc,kind\n" + "1,hard\n" * 5000 + "2,easy\n" * 6000)
    assert riffle.json("replay", "sorted.csv", "--learners", "zeror")["target"] == "hard"


def test_f5_a_part_of_the_goal_is_left_out(riffle):
    content = "loc,severeBugs,bugsLastYear,zero,bugs\n5,0,1,0,0\n6,1,0,0,2\n7,0,0,0,1\n"
    fed = Fed(riffle, content)
    assert list(fed.types) == ["loc", "bugsLastYear", "zero"]
    assert "severeBugs: a part of the goal" in fed.guesses
    assert "severeBugs" not in Fed(riffle, content, "--unlabelled").types
    assert "severeBugs" in Fed(riffle, content, "--numeric", "severeBugs").types


def test_a_second_form_of_the_goal_is_left_out(riffle):
    assert list(Fed(riffle, "loc,bug_count,defective\n5,0,N\n6,3,Y\n").types) == ["loc"]


def test_l5_a_class_that_comes_late_is_added(riffle):
    rows = "1,good\n2,bad\n" * 2500 + "3,ugly\n"
    fed = Fed(riffle, "loc,label\n" + rows)
    assert fed.schema["goal"] == {
        "name": "label",
        "classes": ["good", "bad", "ugly"],
        "target": "bad",
    }


def test_l13_a_column_of_paths_is_no_measure(riffle):
    rows = "".join(f"m{r},src/f{r}.c,{r + 2},{r % 2}\n" for r in range(10))
    assert list(Fed(riffle, "id,where,loc,bug\n" + rows).types) == ["loc"]


@pytest.mark.parametrize("last", ["depth\na.c,5,1\nb.c,6,0\nc.c,7,1", "lang\na,5,c\nb,6,py\nc,7,c"])
def test_a_last_column_that_is_a_measure_is_no_goal(riffle, last):
    assert "goal" not in Fed(riffle, "file,loc," + last).schema


def test_options_overrule_every_guess(riffle):
    fed = Fed(
        riffle,
        "file,key,loc,bytes,level,w,junk,post,bug\na.c,k1,1,9,1,2,0,x,0\nb.c,k2,2,8,2,3,0,z,1\n",
        *("--id", "key", "--size", "bytes", "--discrete", "level", "--weight", "w"),
        *("--ignore", "junk,bug", "--goal", "post", "--target", "x"),
    )
    assert fed.cells == [["k1", 1, 9, "1", "x"], ["k2", 2, 8, "2", "z"]]
    assert (fed.column("weight"), fed.column("path")) == ([2, 3], ["a.c", "b.c"])
    assert (fed.schema["size"], fed.schema["goal"]["target"]) == ("bytes", "x")


def test_an_option_for_no_column_lists_the_columns(riffle):
    assert 'no column "bgu"; it has loc, bug' in refusal(riffle, "loc,bug\n1,0\n", "--goal", "bgu")


def test_a_numeric_goal_is_binned(riffle):
    content = "loc,hours\n11,0\n12,1\n13,5\n14,9\n"
    ruled = Fed(riffle, content, "--goal", "hours", "--goal-bins", "0=good,*=bad")
    assert ruled.column("hours") == ["good", "bad", "bad", "bad"]
    halved = Fed(riffle, content, "--goal", "hours", "--goal-bins", "frequency:2")
    low, high = halved.schema["goal"]["classes"]
    assert halved.column("hours") == [low, low, high, high]
    assert halved.schema["goal"]["target"] == high


def test_numbers_that_json_gives_as_text_are_numbers(riffle):
    lines = '{"id": "a", "loc": "5", "bug": "0"}\n{"id": "b", "loc": "NA", "bug": "2"}\n'
    assert Fed(riffle, lines).cells == [["a", 5, "good"], ["b", None, "bad"]]


def test_among_numbered_classes_the_rarest_is_the_target(riffle):
    done = riffle.run("feed", input="file,loc,class\na,1,1\nb,2,2\nc,5,3\nd,3,1\ne,4,3\n")
    assert "target: 2, the rarest" in done.stderr


def test_percentages_are_numbers(riffle):
    riffle.run("feed", input="file,coverage\na,35.5%\nb,7 %\n")
    assert [riffle.json("show", name)["measures"][0]["value"] for name in "ab"] == [35.5, 7]
