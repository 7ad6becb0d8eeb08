"""The output of lizard, pmccabe and cloc."""

import shutil
import subprocess

import pytest
from support.tables import Fed, cells, exported, refusal

LIZARD = """5,3,34,3,5,"clamp@1-5@./a.c","./a.c","clamp","clamp( int x , int lo , int hi)",1,5
2,1,13,2,2,"say@1-2@./b, "c".py","./b, "c".py","say","say( a = "x,y" )",1,2
3,2,7,1,3,"say@4-6@./b, "c".py","./b, "c".py","say","say( b )",4,6
"""
PMCCABE = """Modified McCabe Cyclomatic Complexity
|   Traditional McCabe Cyclomatic Complexity
3\t4\t5\t1\t5\ta.c(1): clamp
3\t4\t6\t1\t9\ta.c
3\t4\t6\tn/a\t9\tTotal
"""
CLOC = """       3 text files.

language,filename,blank,comment,code,"github.com/AlDanial/cloc v 1.96  T=0.02 s"
Python,./b, "c".py,1,0,5
C,./a.c,0,2,10
C/C++ Header,./e.h,0,0,1
SUM,,1,2,16
"""
ODD = 'b, "c".py'


def test_a_function_is_named_by_its_file_and_keeps_its_line(riffle):
    fed = Fed(riffle, LIZARD)
    assert fed.cells == [
        ["a.c:clamp", 5, 3, 34, 3, 5, None],
        [f"{ODD}:say", 2, 1, 13, 2, 2, None],
        [f"{ODD}:say#2", 3, 2, 7, 1, 3, None],
    ]
    assert (fed.column("path"), fed.column("line")) == (["a.c", ODD, ODD], [1, 1, 4])


def test_functions_roll_up_to_files(riffle):
    assert Fed(riffle, LIZARD, "--per", "file").cells[1] == [ODD, 5, 3, 20, 3, 5, 2, 2, None]


def test_banners_and_totals_are_not_modules(riffle):
    assert Fed(riffle, PMCCABE).cells == [["a.c:clamp", 3, 4, 5, 5, None]]
    assert Fed(riffle, CLOC).column("id") == [ODD, "a.c", "e.h"]


def test_cloc_reads_the_same_after_a_spreadsheet_saved_it(riffle):
    saved = (
        '"Language";"Filename";"Blank";"Comment";"Code";"github.com/AlDanial/cloc v 1.96"\n'
        '"C";"./a.c";"0";"2";"10";\n;;;;;\nC; b.c; 1; 0; 5;\n"SUM";"";"1";"2";"15";\n'
    )
    assert Fed(riffle, saved).cells == [["a.c", "C", 0, 2, 10, None], ["b.c", "C", 1, 0, 5, None]]


def test_each_function_gets_its_files_measures(riffle):
    riffle.run("feed", input=LIZARD)
    riffle.run("feed", input=CLOC)
    assert [row["code"] for row in exported(riffle)] == [10, 5, 5]
    assert riffle.json("status")["pool"] == 3


def test_functions_join_a_project_of_files(riffle):
    riffle.run("feed", input=CLOC)
    riffle.run("feed", input=LIZARD)
    joined = [(row["id"], row["code"], row["max_ccn"]) for row in exported(riffle)]
    assert joined == [(ODD, 5, 2), ("a.c", 10, 3), ("e.h", 1, None)]


def test_a_function_that_moves_is_the_same_module(riffle):
    riffle.run("feed", input=LIZARD)
    moved = LIZARD.replace("@1-5@", "@11-15@").replace(",1,5\n", ",11,15\n")
    fed = riffle.json("feed", input=moved)
    assert (fed["added"], fed["changed"]) == (0, 0)
    assert exported(riffle)[0]["line"] == 11


def test_a_default_argument_of_several_lines_is_read(riffle):
    broken = '4,2,18,1,4,"f@1-4@./a.js","./a.js","f","f ( a = `x\n\n3,4` , b )",1,4\n'
    assert Fed(riffle, broken + LIZARD).column("id")[:2] == ["a.js:f", "a.c:clamp"]
    assert "line 1: " in refusal(riffle, broken.split("\n")[0] + "\n" + LIZARD)


def test_a_foreign_line_is_refused(riffle):
    assert 'line 4: "Traceback" is not a line' in refusal(riffle, LIZARD + "Traceback\n")
    scaled = CLOC.replace("code,", "code,scale,3rd gen. equiv,")
    assert 'line 3: "language,filename' in refusal(riffle, scaled)


@pytest.mark.parametrize(
    ("command", "first_cells"),
    [
        ("lizard --csv .", ["a.c:sign", 4, 2]),
        ("lizard --csv -V .", ["a.c:sign", 4, 2]),
        ("pmccabe -v -t a.c", ["a.c:sign", 2, 2]),
        ("pmccabe -F a.c", ["a.c", 2, 2]),
        ("cloc --by-file --csv .", ["a.c", "C", 0]),
    ],
)
def test_the_real_programs_are_read(riffle, command, first_cells):
    if not shutil.which(command.split()[0]):
        pytest.skip(f"needs {command.split()[0]}")
    riffle.write("a.c", "int sign(int x) {\n  if (x < 0) return -1;\n  return 1;\n}\n")
    output = subprocess.check_output(command.split(), cwd=riffle.folder, text=True)
    riffle.run("feed", input=output)
    assert [row[:3] for row in cells(exported(riffle))] == [first_cells]


def pmccabe_of(*paths):
    return "".join(f"3\t4\t5\t1\t5\t{path}(1): clamp\n" for path in paths)


@pytest.mark.parametrize("output", [LIZARD, CLOC, pmccabe_of("./a.c")])
@pytest.mark.parametrize("start", ["{real}/", "{link}/", "{real}//src/.././", "../code/"])
def test_a_file_has_one_id_however_its_path_is_spelled(riffle, output, start):
    link, real = riffle.folder / "link", riffle.folder / "code"
    real.mkdir()
    link.symlink_to(real)
    riffle.folder = real
    riffle.run("feed", input=output)
    fed = riffle.json("feed", input=output.replace("./", start.format(real=real, link=link)))
    assert (fed["added"], fed["changed"]) == (0, 0)


def test_paths_are_named_from_the_working_directory_or_else_the_home(riffle):
    home, work = riffle.folder, riffle.folder / "work"
    work.mkdir()
    riffle.write("work/a.c", "")
    paths = [work / "a.c", home / "work2/b.c", home / "a.c", f"{home}2/c.c"]
    riffle.run("feed", "--dir", home / ".riffle", input=pmccabe_of(*paths), cwd=work)
    names = ["a.c", "work2/b.c", *paths[2:]]
    assert [row["id"] for row in exported(riffle)] == [f"{name}:clamp" for name in names]
