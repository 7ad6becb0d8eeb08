"""The guides' commands work, and print what the guides show."""

import re
import shutil

from support.guide import follow
from support.repositories import function, git, simulated


def form(line, numbers):
    """The line without its alignment, and without its figures if it matches `numbers`."""
    if re.search(numbers, line):
        line = re.sub(r"[-+]?\d[\d.]*", "#", line)
    return " ".join(line.split())


def check(name, folder, numbers, unstable):
    """Each line that is shown must be printed, in that order, unless it matches `unstable`."""
    checked = 0
    for command, shown, printed in follow(name, folder):
        assert bool(shown) == bool(printed), f"{command}\n{printed}"
        rest = iter(form(line, numbers) for line in printed)
        for line in shown:
            if line.strip() not in ("", "...") and not re.search(unstable, line):
                assert form(line, numbers) in rest, "\n".join([command, line, "", *printed])
                checked += 1
    assert checked >= 25


def test_a_team_can_follow_its_guide(tmp_path):
    repository = simulated(tmp_path / "redis")
    files = {
        "src/db.c": function("setKey"),
        "src/t_set.c": function("smembersCommand", 2),
    }
    repository.commit("Add two commands", files, day=1500)
    fixed = {"src/t_set.c": function("smembersCommand", 3)}
    repository.commit("Fix a hang", fixed, branch="fix-smembers", day=1501)
    git(repository.save(checkout=True).path, "branch", "-m", "unstable")
    rows_of_redis = r"^ *[\d.]+% +\d+  src/|^ +[0-9a-f]{7} |since \w+ 20|, lines \d|left out:"
    check("team.md", repository.path, r"\d", rows_of_redis + r"|^/home|^Cosmetic")


# The figures of learners move as they are improved. Counts of rows do not.
FIGURES = r"\d\.\d|\d%|\d-\d|records"


def test_an_admin_can_follow_their_guide(tmp_path, data):
    shutil.copy(data / "ant-1.7.csv", tmp_path)
    check("admin.md", tmp_path, FIGURES, r"org\.apache")


def test_a_researcher_can_follow_their_guide(tmp_path, data):
    for table in ("ant-1.7.csv", "camel-1.6.csv"):
        shutil.copy(data / table, tmp_path)
    winners = r"^ +\d+  cfs |^Fewest|^Keep"
    check("researcher.md", tmp_path, FIGURES, winners + r"|org\.apache")
