"""Which directory is the project, for the command and for both clients."""

import shutil
import subprocess
import sys

import pytest
from support.program import PROGRAM, ROOT, Riffle

sys.path.insert(0, str(ROOT / "clients/python"))
import riffle as package
from riffle.location import locate


def git(folder, *arguments):
    settings = ("user.name=Tester", "user.email=tester@example.org", "protocol.file.allow=always")
    options = [word for setting in settings for word in ("-c", setting)]
    subprocess.run(["git", *options, *arguments], cwd=folder, check=True, capture_output=True)


@pytest.fixture
def root(riffle):
    root = riffle.folder / "repository"
    for folder in ("one", "two/deep"):
        (root / folder).mkdir(parents=True)
        (root / folder / "main.c").write_text("int main(void) {\n    return 0;\n}\n")
    git(root, "init")
    git(root, "add", ".")
    git(root, "commit", "-m", "Start")
    return root


def feed(folder, count, *options):
    table = "id,loc\n" + "".join(f"m{row},{row + 1}\n" for row in range(count))
    Riffle(folder).run("feed", "-", *options, input=table)


def rows(folder, *options):
    return Riffle(folder).json("status", *options)["rows"]


def where(folder, given=None):
    """As the command has it, which must also be as Python has it."""
    found = Riffle(folder).json("where", *(("--dir", given) if given else ()))["directory"]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert str(locate(given)) == found
    return found


def test_outside_a_repository_the_project_is_dot_riffle(riffle):
    assert where(riffle.folder) == str(riffle.folder / ".riffle")
    assert where(riffle.folder, "elsewhere") == str(riffle.folder / "elsewhere")


def test_each_folder_has_its_own_project_which_git_clean_leaves(root):
    folders = [root, root / "one", root / "two", root / "two/deep"]
    for count, folder in enumerate(folders, 1):
        feed(folder, count)
    git(root, "clean", "-ffdx")
    assert [rows(folder) for folder in folders] == [1, 2, 3, 4]
    assert all(where(folder).startswith(f"{root}/.git/riffle/") for folder in folders)
    assert where(root, "one") == where(root, "one/.riffle") == where(root / "one")
    (root.parent / "link").symlink_to(root / "one")
    assert where(root.parent / "link") == where(root / "one")


def test_a_scanned_project_is_the_roots_and_is_found_from_any_subfolder(root):
    feed(root / "one", 77)
    Riffle(root / "two").run("scan")
    git(root, "clean", "-ffdx")
    assert where(root) == where(root / "two") == where(root / "two/deep")
    assert rows(root / "two/deep") == rows(root) > 0
    assert rows(root / "one") == 77


def test_an_existing_dot_riffle_goes_on_working(root):
    Riffle(root).run("scan", "--dir", ".riffle")
    feed(root / "one", 77, "--dir", ".riffle")
    Riffle(root / "two").run("scan")
    assert where(root / "two") == where(root) == str(root / ".riffle")
    assert rows(root / "one") == 77
    assert not (root / ".git/riffle").exists()


def test_work_trees_submodules_and_bare_repositories_have_projects_of_their_own(root):
    git(root, "worktree", "add", "../linked")
    git(root.parent, "clone", "--bare", "repository", "bare.git")
    git(root, "submodule", "add", str(root.parent / "bare.git"), "part")
    assert where(root.parent / "linked") == f"{root}/.git/worktrees/linked/riffle/root"
    assert where(root / "part") == f"{root}/.git/modules/part/riffle/root"
    assert where(root.parent / "bare.git") == f"{root.parent}/bare.git/riffle/root"


def test_a_project_moves_with_its_repository(root):
    feed(root / "one", 5)
    assert rows(shutil.move(root, root.parent / "moved") / "one") == 5


def test_rows_without_ids_are_named_from_the_projects_own_folder(root):
    (root / "one/table.csv").write_text("loc,wmc\n10,1\n20,2\n")
    Riffle(root).run("feed", "one/table.csv")
    Riffle(root / "one").run("feed", "table.csv", "--dir", "..")
    ids = [module["id"] for module in Riffle(root).json("next")["modules"]]
    assert len(ids) == 2 and all(each.startswith("one/table") for each in ids)


def test_both_clients_reach_the_server_of_a_deep_folder(root, monkeypatch):
    folder = root / ("long" * 40)
    folder.mkdir()
    shutil.copy(root / "one/main.c", folder)
    monkeypatch.chdir(folder)
    server = Riffle(folder).start("serve", stdout=subprocess.PIPE)
    try:
        server.stdout.readline()
        subprocess.run([PROGRAM.with_name("count_lines"), ".riffle", "main.c"], check=True)
        for place in (None, ".riffle", "."):
            with package.Client(place) as client:
                assert client.status()["rows"] == 1
    finally:
        server.terminate()
        server.communicate()
