"""`riffle export`, and feeding its result back."""

import csv
import io
import json
import subprocess
from pathlib import Path

import pytest
from support.tables import exported

AWKWARD = [
    "=1+1",
    "'=x",
    "@sum",
    "-2",
    "NA",
    "?",
    "007",
    " padded ",
    'a,"b"\nc',
    "it's\\",
    "#x",
    "é",
]


def fill(riffle, measure):
    """Through ARFF, in which any text can be quoted."""
    text = f"@relation r\n@attribute id string\n@attribute {measure} real\n"
    text += "@attribute kind string\n@attribute state {hard,easy}\n@data\n"
    for row, word in enumerate(AWKWARD):
        text += f"{word!r},{0.1 * row},{word!r},{['hard', 'easy', '?'][row % 3]}\n"
    options = ("--target", "easy", "--size", measure, "--discrete", "kind")
    riffle.run("feed", *options, "--extractor", "tool", input=text)
    riffle.run("label", "--labeler", "first", "@sum", "hard")


def without_risks(rows):
    risk = "riffle.risk" if "riffle.risk" in rows[0] else "risk"
    return [{**row, risk: None} for row in rows]


@pytest.mark.parametrize("measure", ["bulk", "risk"])
@pytest.mark.parametrize("ending", ["csv", "whole-arff", "jsonl"])
def test_an_export_is_fed_back_to_the_same_table(riffle, ending, measure):
    fill(riffle, measure)
    riffle.run("export", f"out.{ending}", "--to", ending)
    riffle.run("feed", "--dir", "copy", f"out.{ending}")
    original = exported(riffle)
    assert [row["kind"] for row in original] == AWKWARD
    assert without_risks(exported(riffle, "--dir", "copy")) == without_risks(original)
    again = riffle.json("feed", f"out.{ending}")
    assert (again["added"], again["changed"], again["labelled"]) == (0, 0, 0)


def test_a_chosen_row_keeps_its_labeler_and_does_not_become_fair(riffle):
    fill(riffle, "bulk")
    riffle.run("feed", "--dir", "copy", input=riffle.run("export").stdout)
    row = exported(riffle, "--dir", "copy")[2]
    assert (row["id"], row["state"], row["labeler"], row["fair"]) == ("@sum", "hard", "first", 0)


def test_no_cell_is_a_formula(riffle):
    fill(riffle, "=bulk")
    table = list(csv.reader(io.StringIO(riffle.run("export").stdout)))
    assert len(table) == len(AWKWARD) + 1
    assert not [cell for row in table for cell in row if cell.strip().startswith(tuple("=+-@"))]


def test_risks_are_no_measures_even_without_the_schema(riffle):
    riffle.run("feed", input="id,loc,bug,fair,risk\na,5,good,1,0.1\nb,6,bad,0,0.9\n")
    columns = json.loads(exported(riffle)[0]["schema"])["columns"]
    assert [column["name"] for column in columns] == ["loc"]


def test_rows_keep_their_roles(riffle):
    riffle.run("feed", riffle.write("a.csv", "id,loc\na,1\n"))
    riffle.run("feed", riffle.write("b.csv", "id,loc\nb,2\n"), "--as", "test")
    riffle.run("feed", riffle.write("c.csv", "id,loc,bug\nc,3,1\n"), "--as", "reference")
    riffle.run("feed", "--dir", "copy", input=riffle.run("export").stdout)
    roles = [riffle.json("show", name, "--dir", "copy")["as"] for name in "ab"]
    assert roles == ["bulk", "test"]
    reference = riffle.run("export", "--as", "reference").stdout
    assert "reference" in riffle.run("feed", "--dir", "copy", input=reference, status=1).stderr


def test_weka_learns_from_the_measures_of_an_arff_export(riffle):
    weka = Path("/usr/share/java/weka.jar")
    rows = "".join(f"m{n},{n},v{n % 450},{'YN'[n < 300]},{1 + n % 2}\n" for n in range(900))
    content = "id,loc,team,bug,w\n" + rows + "open,5,v1,,1\n"
    riffle.run("feed", "--weight", "w", "--discrete", "team", input=content)
    riffle.run("export", "out.arff")
    text = (riffle.folder / "out.arff").read_text()
    assert [line.split()[1] for line in text.split("\n") if line.startswith("@attribute")] == [
        "'loc'",
        "'team'",
        "'bug'",
    ]
    assert "\n1,'v1','N',{2}\n" in text
    if not weka.exists():
        pytest.skip("needs Weka")
    command = ["java", "-cp", weka, "weka.classifiers.trees.J48", "-no-cv", "-t", "out.arff"]
    assert "loc <= 299: N" in subprocess.check_output(command, cwd=riffle.folder, text=True)


def test_a_failed_export_leaves_the_old_file_and_nothing_else(riffle):
    fill(riffle, "bulk")
    old = riffle.write("out.csv", "old")
    riffle.run("export", "out.csv", "--as", "nobody", status=1)
    assert (old.read_text(), list(riffle.folder.glob("out*"))) == ("old", [old])


def test_sarif_has_what_code_scanning_needs_and_follows_a_module_that_moves(riffle):
    def first_run(line):
        riffle.run("feed", input=f"file,function,line,end_line,loc\na b.c,f,{line},40,30\n")
        return json.loads(riffle.run("next", "--format", "sarif").stdout)["runs"][0]

    before, after = first_run(3), first_run(9)
    (rule,) = after["tool"]["driver"]["rules"]
    assert all(rule[part]["text"] for part in ("shortDescription", "fullDescription", "help"))
    (result,) = after["results"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b.c"},
        "region": {"startLine": 9, "startColumn": 1, "endLine": 40, "endColumn": 2},
    }
    assert result["partialFingerprints"]["primaryLocationLineHash"]
    assert result["partialFingerprints"] == before["results"][0]["partialFingerprints"]
