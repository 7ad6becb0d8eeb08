"""`riffle feed` on a project that already holds something."""

import json
import random

import pytest
from support.service import Service
from support.tables import Fed, cells, exported, refusal

FIRST = "file,loc,depth,bug\na.c,10,4,0\nb.c,20,5,3\n"


def test_f7_columns_are_matched_by_name_and_synonyms_by_meaning(riffle):
    Fed(riffle, FIRST)
    done = riffle.run("feed", input="Defective,DEPTH,file,Loc\nY,6,c.c,30\nn,7,d.c,40\n")
    assert cells(exported(riffle))[2:] == [["c.c", 30, 6, "bad"], ["d.c", 40, 7, "good"]]
    assert "Y is read as bad" in done.stderr


def test_classes_that_are_not_the_projects_are_refused(riffle):
    Fed(riffle, FIRST)
    assert "are not the project's" in refusal(riffle, "file,loc,label\nc.c,1,x\nd.c,2,z\n")


def test_a_files_classes_yield_to_default_ones_that_are_in_use(riffle):
    Fed(riffle, FIRST, "--unlabelled")
    riffle.run("label", "a.c", "bad")
    riffle.run("feed", input="file,loc,depth,defective\nc.c,1,1,Y\n")
    assert [row["defective"] for row in exported(riffle)] == ["bad", None, "bad"]


def test_f8_a_broken_line_stores_nothing(riffle):
    lines = ["id,loc,bug\n", *(f"m{row},{row + 2},{row % 2}\n" for row in range(9100))]
    Fed(riffle, "".join(lines[:3]))
    message = refusal(riffle, "".join([*lines[:8999], "m,12x,0\n", *lines[9000:]]))
    assert 'in.txt, line 9000, column "loc": "12x" is not a number\nNothing was stored.' in message
    assert riffle.json("status")["rows"] == 2
    assert riffle.json("feed", input="".join(lines))["added"] == 9098


def test_f9_an_id_that_repeats_makes_the_same_modules_each_time(riffle):
    fed = Fed(riffle, "name,loc\nsay,1\nsay,2\nsay#2,3\nsay,4\n")
    assert fed.column("id") == ["say", "say#2", "say#2#2", "say#3"]
    again = riffle.json("feed", "in.txt")
    assert (again["added"], again["changed"]) == (0, 0)


def test_rows_with_no_id_are_neither_doubled_nor_overwritten(riffle):
    (riffle.folder / "other").mkdir()
    riffle.write("m.csv", "loc\n1\n2\n")
    riffle.write("other/m.csv", "loc\n3\n")
    paths = ["m.csv", "other/../m.csv", "other/m.csv"]
    assert [riffle.json("feed", path)["added"] for path in paths] == [2, 0, 1]
    piped = ["loc\n4\n", "loc\n5\n", "loc\n4\n"]
    assert [riffle.json("feed", input=text)["added"] for text in piped] == [1, 1, 0]


def test_replace_removes_only_after_a_clean_input_and_only_in_its_role(riffle):
    Fed(riffle, FIRST)
    riffle.run("feed", "--as", "test", input="file,loc,depth\nt.c,1,1\n")
    refusal(riffle, "file,loc,depth\n", "--replace")
    refusal(riffle, "file,loc,depth\na.c,10,x\n", "--replace")
    assert riffle.json("feed", "--replace", input="file,loc,depth\nb.c,20,5\n")["removed"] == 1
    assert [row["id"] for row in exported(riffle)] == ["b.c", "t.c"]


def test_modules_that_wait_for_another_extractor_are_told_of(riffle):
    riffle.run("feed", "--extractor", "sizes", input="file,loc\na.c,1\n")
    done = riffle.run("feed", "--extractor", "depths", input="file,depth\na.c,2\nb.c,3\n")
    assert "has not reported on them: 1" in done.stdout


def test_reference_classes_stay_out_of_the_goal(riffle):
    Fed(riffle, FIRST)
    as_reference = ("feed", "--as", "reference")
    riffle.run(*as_reference, input="file,loc,label\nr1,1,hard\nr2,2,easy\nr3,3,easy\n")
    riffle.run(*as_reference, "--goal", "slow", input="file,loc,slow\nr4,1,yes\nr5,2,no\n")
    riffle.run(*as_reference, input="file,loc,defective\nr6,1,yes\n")
    rows = exported(riffle, "--as", "reference")
    assert [row["bug"] for row in rows] == ["hard", "easy", "easy", "slow=yes", "slow=no", "bad"]
    assert json.loads(rows[0]["schema"])["goal"]["classes"] == ["good", "bad"]


def test_a_running_server_is_fed_the_same(riffle, serve):
    server = serve()
    riffle.run("feed", input=FIRST)
    assert server.call("status")["classes"] == {"good": 1, "bad": 1}


def test_a_module_keeps_its_role_when_none_is_given(riffle):
    Fed(riffle, FIRST, "--as", "test")
    riffle.run("feed", "in.txt")
    assert [row["role"] for row in exported(riffle)] == ["test", "test"]


def test_withheld_labels_still_name_the_classes(riffle):
    riffle.run("feed", "--unlabelled", input="id,loc,defective\na,1,N\nb,9,Y\n")
    status = riffle.json("status")
    assert (status["pool"], status["target"], status["classes"]) == (2, "Y", {"N": 0, "Y": 0})
    assert riffle.json("label", "b", "Y")["labelled"] == 1


def numbered(first, count, age=0, digest=False):
    rows = (f"m{n},{n + 1},{age}" + f",d{n}" * digest + "\n" for n in range(first, first + count))
    return "id,loc,age_days" + ",digest" * digest + "\n" + "".join(rows)


@pytest.mark.parametrize("column", ["age_days", "typo"])
def test_replace_refuses_whole_to_remove_over_half(riffle, column):
    riffle.run("feed", input=numbered(0, 10))
    before = exported(riffle)
    short = numbered(0, 4, age=1).replace("age_days", column)
    assert "--force" in refusal(riffle, short, "--replace")
    assert exported(riffle) == before
    assert riffle.json("feed", "--replace", "--force", input=short)["removed"] == 6


def test_two_replacements_at_once_leave_the_rows_of_one(riffle):
    paths = [riffle.write(f"{first}.csv", numbered(first, 3000)) for first in (0, 5000)]
    riffle.run("feed", paths[0])
    for _ in range(3):
        feeds = [riffle.start("feed", path, "--replace", "--force") for path in paths]
        assert [feed.wait() for feed in feeds] == [0, 0]
        held = {int(row["id"][1:]) for row in exported(riffle)}
        assert held in (set(range(3000)), set(range(5000, 8000)))


def test_labels_that_new_values_outdate_are_counted_and_kept_in_view(riffle):
    riffle.run("feed", input=numbered(0, 5))
    riffle.run("label", "m1", "bad")
    assert "values changed: 1." in riffle.run("feed", input=numbered(0, 5, age=1)).stdout
    assert [exported(riffle)[1][name] for name in ("label", "last_label")] == [None, "bad"]


def test_a_label_holds_while_its_digest_does(riffle):
    riffle.run("feed", input=numbered(0, 5, digest=True))
    riffle.run("label", "m1", "bad")
    assert riffle.json("feed", input=numbered(0, 5, age=1, digest=True))["outdated"] == 0
    assert exported(riffle)[1]["label"] == "bad"


def test_labels_alone_go_to_known_modules_and_add_none(riffle):
    riffle.run("feed", input=numbered(0, 3))
    assert "no id matches" in refusal(riffle, "id,bug\nx,1\ny,0\n")
    fed = riffle.json("feed", input="id,bug,note\nm0,1,leaks\nm1,,\nx,0,\n")
    assert (fed["labelled"], fed["unmatched"]) == (1, 1)
    rows = exported(riffle)
    assert [row["id"] for row in rows] == ["m0", "m1", "m2"]
    assert (cells(rows)[0], rows[0]["note"]) == (["m0", 1, 0, "bad"], "leaks")


def test_a_teammates_export_changes_no_measure_and_no_label_of_a_person(riffle):
    riffle.run("feed", "--dir", "theirs", input=numbered(0, 4, age=9, digest=True))
    for name in ("m0", "m1"):
        riffle.run(
            "label", "--dir", "theirs", "--labeler", "second", name, "bad", "--note", "=a\nb"
        )
    riffle.run("feed", input=numbered(0, 3, digest=True))
    riffle.run("label", "m1", "good")
    riffle.run("feed", input=riffle.run("export", "--dir", "theirs").stdout)
    rows = exported(riffle)
    assert cells(rows) == [["m0", 1, 0, "bad"], ["m1", 2, 0, "good"], ["m2", 3, 0, None]]
    assert (rows[0]["labeler"], rows[0]["note"]) == ("second", "=a\nb")


def test_a_feed_of_many_messages_tells_of_every_era_and_leaves_sound_models(riffle):
    header = ",".join(["file", *(f"m{column}" for column in range(40)), "bug"])
    draw = random.Random(1).randrange
    lines = [f"f{row}.c," + ",".join(str(draw(99)) for _ in range(40)) for row in range(30_000)]
    riffle.run("configure", "--learners", "nb", "--era", "1000")
    riffle.run("feed", input="\n".join([header, *(f"{line},{draw(2)}" for line in lines)]))
    with Service(riffle) as service:
        events = service.call("events")["events"]
    closed = [event["closed"] for event in events if event["topic"] == "era"]
    assert len(closed) > 1 and sum(closed) == 30
    riffle.run("check")
