"""Which commits count as fixes."""

import json

import pytest
from support.repositories import git
from support.scanning import by_id, code, scan


def fixes_among(riffle, repo, messages, *options):
    """Makes a commit of each message, unless that is done, and returns those that count."""
    if not repo.count:
        repo.commit("Start", {f"m{i}.c": code("f") for i in range(len(messages))})
        for i, message in enumerate(messages):
            repo.commit(message, {f"m{i}.c": code("f", f=["x++"])})
    why = by_id(scan(riffle, repo, *options), "why")
    return [text for i, text in enumerate(messages) if why[f"m{i}.c:f"].startswith("fixed")]


def test_fixes_are_told_from_cosmetic_ones_and_from_other_work(riffle, repo):
    fixes = [
        "Fix the off-by-one",
        "unix: FIXED a race",
        "Hotfix for login",
        "Bug 1234 - stop reading twice",
        "Avoid a crash at exit",
        "Fix a leak in the comment parser",
        "net: check the length\n\nFixes: 1a2b3c4d",
        "Fix the \udcff sign\n\nAlso a typo.",
        "fix(shared): prevent SSR comment escaping",
        "fix(compile-sfc): keep the style of a build",
        "fix!: refuse a bad test name",
        "Fix toggle-input and add test cases",
        "[fish] Fix whitespace characters in the command line",
        "Fix history formatting when perl is missing",
        "Fixed the comment parser",
    ]
    others = [
        *("Fix a typo", "fix compiler warnings", "Fix the build", "Fix indentation"),
        *("fix(docs): a link", "fix(test): a flake", "fix(ci): a crash", "docs: fix the link"),
        *("feat(ui): report a bug", "refactor: fix the shape", "test: cover a crash"),
        *("Add a prefix", "Add fixtures", "Remove a FIXME", "Add debug output", ""),
        *("Use fixed-length arrays", "Use a fixed seed", "Link to the bug tracker"),
        *(
            "Fix a flaky test on ARM",
            "Fix a name in the docs",
            "[doc] Fix a link",
            "Fix code style",
        ),
        "Add a cache\n\nWe may fix its size later.",
    ]
    assert fixes_among(riffle, repo, fixes + others) == fixes


def test_a_teams_patterns_replace_riffles(riffle, repo):
    messages = ["bug-7 typo", "Check the length\n\nBUG-12", "Fix the sign", "Fix a typo"]
    assert fixes_among(riffle, repo, messages, "--cosmetic", "") == messages[:1] + messages[2:]
    assert fixes_among(riffle, repo, messages, "--fixes", r"^BUG-\d+") == messages[:2]
    assert fixes_among(riffle, repo, messages, "--cosmetic", "typo") == messages[1:2]


MESSAGES = [
    "ZK-1: check the length",
    "ZK-12. Add a cache",
    "Close the socket (#12)",
    "Add a page\n\nCloses #123",
    "Fix a crash, like other/project#12",
]
JIRA = 'Summary,Issue key,Issue id,Issue Type\n"Two\nlines, ZK-12",ZK-1,1,Bug\nA,ZK-12,2,Story\n'


def jira_issue(key, kind):
    return {"key": key, "fields": {"issuetype": {"name": kind}}}


def github_issue(number, *labels):
    return {"number": number, "labels": [{"name": label} for label in labels]}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("# From the tracker\n\nzk-1 Wrong length\n#12\n", [0, 2]),
        ("ZK-12, 123\r\n", [1, 3]),
        ("https://github.com/a/b/issues/123\n", [3]),
        (JIRA, [0]),
        ("\ufeffExported today\n" + JIRA.replace(",", ";"), [0]),
        ("Key,Type\nZK-1,Fehler\nZK-12,Fehler\n", [0, 1]),
        ("Key\nZK-1\nZK-12\n", [0, 1]),
        (json.dumps({"issues": [jira_issue("ZK-1", "Task"), jira_issue("ZK-12", "Bug")]}), [1]),
        (json.dumps([{"number": 12}, {"number": 123}]), [2, 3]),
        (json.dumps([github_issue(12, "ui", "type: bug"), github_issue(123, "debug")]), [2]),
    ],
)
def test_a_list_or_an_export_says_which_are_fixes(riffle, repo, content, expected):
    riffle.write("listed", content)
    found = fixes_among(riffle, repo, MESSAGES, "--fixes-from", "listed")
    assert found == [MESSAGES[i] for i in expected]


def test_listed_commits_count_and_the_list_is_read_again_by_later_scans(riffle, repo):
    fixes_among(riffle, repo, MESSAGES)
    log = git(repo.path, "log", "--oneline", "--reverse").splitlines()[1:]
    riffle.write("listed", log[1] + "\n")
    assert fixes_among(riffle, repo, MESSAGES, "--fixes-from", "listed") == MESSAGES[1:2]
    riffle.write("listed", log[1] + "\n" + git(repo.path, "rev-parse", "HEAD^").upper())
    assert fixes_among(riffle, repo, MESSAGES) == [MESSAGES[1], MESSAGES[3]]
    assert fixes_among(riffle, repo, MESSAGES, "--fixes-from", "") == MESSAGES[4:]


def test_a_listed_commit_makes_its_pull_request_a_fix(riffle, repo):
    repo.commit("Start", {"a.c": code("f")})
    repo.commit("Check", {"a.c": code("f", f=["x++"])}, branch="side")
    repo.commit("Merge pull request #7 from a/b\n\nCheck", dict(repo.files), merge="side")
    riffle.write("listed", git(repo.save().path, "rev-parse", "side"))
    assert scan(riffle, repo, "--fixes-from", "listed")["scan"]["fixes"]["matched"] == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("ZK-1\nthe second\n", 'listed:2: "the" is neither'),
        ("Issue key,Type\nZK-1,Bug\nZK 2,Bug\n", 'listed:3: "ZK 2" is neither'),
        ('[{"title": "x"}]', "issue 1: it has no `number`"),
        ('[{"number": 1},\n', "listed:1"),
        ("Key,Type\nZK-1,Fehler\nZK-2,Aufgabe\n", "export only the bugs"),
        ("<rss/>", "as CSV"),
        ("[]", "lists no commit"),
    ],
)
def test_a_list_that_cannot_be_read_is_refused_with_its_place(riffle, repo, content, cause):
    repo.commit("Start", {"a.c": code("f")})
    riffle.write("listed", content)
    refusal = riffle.run("scan", repo.save().path, "--fixes-from", "listed", status=1).stderr
    assert cause in refusal.replace(", line ", ":") and not (riffle.folder / ".riffle").exists()
