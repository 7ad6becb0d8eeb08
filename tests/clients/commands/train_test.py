"""Models as files: `train`, `predict --model`, `crossval --test` and a project's prior."""

import csv
import hashlib
import random
import struct

import pytest
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import GaussianNB

WHOLE_TABLE_LEARNERS = ["c45", "adtree", "bayesnet", "rbf", "mlp", "vote", "boost"]


def rows_of(seed, count=300, sign=1):
    """Deep modules are defective, which no learner expects beforehand."""
    draw = random.Random(seed)
    for i in range(count):
        depth = round(draw.gauss(0, 1), 6)
        bugs = int(sign * depth + draw.gauss(0, 0.6) > 0.5)
        yield {"id": f"r{seed}_{i}", "loc": draw.randint(5, 900), "depth": depth, "bugs": bugs}


def write(riffle, name, rows, columns=("id", "loc", "depth", "bugs")):
    rows = list(rows)
    with open(riffle.folder / name, "w", newline="") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return rows


@pytest.fixture
def releases(riffle):
    return write(riffle, "v1.csv", rows_of(1)), write(riffle, "v2.csv", rows_of(2))


def test_a_model_predicts_by_column_name_as_scikit_learn_does(riffle, releases):
    old, new = releases
    riffle.run("train", "v1.csv", "--learner", "nb", "-o", "m")
    write(riffle, "turned.csv", new, ("bugs", "depth", "id", "loc"))
    reply = riffle.json("predict", "turned.csv", "--model", "m")
    cells = [[[row["loc"], row["depth"]] for row in rows] for rows in (old, new)]
    risks = GaussianNB().fit(cells[0], [row["bugs"] for row in old]).predict_proba(cells[1])[:, 1]
    assert reply["risk"] == pytest.approx(risks, abs=0.02)
    assert reply["ids"] == [row["id"] for row in new]
    auc = roc_auc_score([row["bugs"] for row in new], reply["risk"])
    assert reply["learners"]["nb"]["classes"]["bad"]["auc"] == pytest.approx(auc, abs=0.005)
    assert "Scores on the 300 rows" in riffle.run("predict", "v2.csv", "--model", "m").stdout
    write(riffle, "unlabelled.csv", new, ("id", "loc", "depth"))
    unlabelled = riffle.json("predict", "unlabelled.csv", "--model", "m")
    assert unlabelled["risk"] == reply["risk"] and "learners" not in unlabelled
    assert not (riffle.folder / ".riffle").exists()


def test_only_rows_with_a_label_are_scored(riffle, releases):
    riffle.run("train", "v1.csv", "--learner", "zeror", "-o", "m")
    riffle.write("some.csv", "id,loc,bugs\na,1,\nb,2,1\nc,3,0\nd,4,\ne,5,\nf,6,0\n")
    reply = riffle.json("predict", "some.csv", "--model", "m")
    scores = reply["learners"]["zeror"]["classes"]["bad"]
    assert (reply["tested"], scores["a"], scores["b"]) == (3, 2, 1)


@pytest.mark.parametrize("learner", ["zeror", "nb", "probit", "knn", *WHOLE_TABLE_LEARNERS])
@pytest.mark.parametrize("options", [[], ["--discretize", "frequency:4"]])
def test_a_model_holds_no_ids_and_says_if_it_holds_rows(riffle, releases, learner, options):
    done = riffle.run("train", "v1.csv", "--learner", learner, "-o", "m", *options)
    model = (riffle.folder / "m").read_bytes()
    assert b"r1_" not in model
    held = sum(struct.pack("<d", row["depth"]) in model for row in releases[0])
    says_so = "made of training rows" in done.stderr
    assert says_so == (learner in ("knn", "probit"))
    assert held <= {"knn": 300, "probit": 64}.get(learner, 10)


def test_testing_on_the_next_release_gives_each_model_s_scores(riffle, releases):
    options = ["--discretize", "entropy", "--top", 1]
    report = riffle.json("crossval", "v1.csv", "--test", "v2.csv", "--learners", "nb,c45", *options)
    assert list(report["learners"]) == ["nb", "c45", "zeror"]
    written = riffle.json("train", "v1.csv", "--learner", "c45", "-o", "m", *options)
    assert [column["name"] for column in written["columns"]] == ["depth"]
    scores = riffle.json("predict", "v2.csv", "--model", "m")["learners"]
    assert scores["c45"] == report["learners"]["c45"]


def test_an_experiment_writes_its_winner(riffle, releases):
    options = ["--learners", "zeror,nb", "--top", 1, "--repeats", 1, "-o", "m"]
    winner = riffle.json("experiment", "v1.csv", *options)["treatments"][0]
    assert (winner["learner"], winner["n"]) == ("nb", 1)
    riffle.run("train", "v1.csv", "--learner", "nb", "--top", 1, "-o", "same")
    assert (riffle.folder / "m").read_bytes() == (riffle.folder / "same").read_bytes()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda model: model[:-1], "cut short"),
        (lambda model: model[:20], "cut short"),
        (lambda model: b"", "not a model"),
        (lambda model: b"id,loc\n" * 20, "not a model"),
        (lambda model: model + b"\n", "damaged"),
        (lambda model: model[:-1] + bytes([model[-1] ^ 1]), "checksum"),
        (lambda model: model[:12] + b"\x02" + model[13:], "newer riffle"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(riffle, releases, change, cause):
    riffle.run("train", "v1.csv", "--learner", "c45", "-o", "m")
    riffle.write("m", change((riffle.folder / "m").read_bytes()))
    assert cause in riffle.run("predict", "v2.csv", "--model", "m", status=1).stderr
    assert cause in riffle.run("configure", "--prior", "m", status=1).stderr


def test_a_huge_model_is_refused_unread(riffle, releases):
    riffle.run("train", "v1.csv", "--learner", "nb", "-o", "m")
    with open(riffle.folder / "m", "r+b") as file:
        file.truncate(1 << 40)
    assert "MiB at most" in riffle.run("predict", "v2.csv", "--model", "m", status=1).stderr


def test_the_input_is_never_overwritten(riffle, releases):
    assert "is the input" in riffle.run("train", "v1.csv", "-o", "./v1.csv", status=2).stderr


@pytest.mark.parametrize("learner", ["probit", "c45"])
def test_a_prior_answers_until_labels_come_and_yields_if_it_is_wrong(riffle, releases, learner):
    riffle.run("train", "v1.csv", "--learner", learner, "-o", "m")
    digest = hashlib.sha256((riffle.folder / "m").read_bytes()).hexdigest()
    assert riffle.json("configure", "--prior", "m")["prior"] == digest
    expected = riffle.json("predict", "v2.csv", "--model", "m")["risk"]
    (riffle.folder / "m").unlink()
    riffle.run("feed", "v2.csv", "--unlabelled")
    assert riffle.json("predict", "v2.csv")["risk"] == pytest.approx(expected)
    write(riffle, "turned.csv", rows_of(3, 100, sign=-1))
    riffle.run("feed", "turned.csv")
    later = write(riffle, "later.csv", rows_of(4, sign=-1))
    risks = riffle.json("predict", "later.csv")["risk"]
    assert roc_auc_score([row["bugs"] for row in later], risks) > 0.85
    assert riffle.json("configure", "--prior", "none")["prior"] is None


@pytest.mark.parametrize("learner", WHOLE_TABLE_LEARNERS)
def test_a_learner_of_whole_tables_can_decide_in_a_project(riffle, releases, learner):
    riffle.run("configure", "--learners", learner)
    riffle.run("feed", "v1.csv")
    riffle.run("feed", "v2.csv", "--unlabelled")
    assert riffle.json("status")["learner"] == learner
    risks = riffle.json("predict", "v2.csv", "--learner", learner)["risk"]
    assert roc_auc_score([row["bugs"] for row in releases[1]], risks) > 0.8
    assert len(riffle.json("ask", "-n", 3)["queries"]) == 3
    riffle.run("check")


def test_labels_that_a_prior_may_have_seen_are_no_evidence_for_it(riffle):
    write(riffle, "noise.csv", rows_of(1, 700, sign=0))
    riffle.run("feed", "noise.csv")
    before = riffle.json("report")
    riffle.run("train", "--learner", "knn", "-o", "m")
    riffle.run("configure", "--prior", "m")
    after = riffle.json("report")
    assert (after["mode"], after["fair"]["tested"]) == ("commissioning", 0)
    riffle.run("configure", "--prior", "none")
    assert riffle.json("report") == before
    riffle.run("configure", "--prior", "m")
    write(riffle, "more.csv", rows_of(2, 50, sign=0))
    riffle.run("feed", "more.csv")
    riffle.run("configure", "--prior", "m")
    assert riffle.json("report")["fair"]["tested"] == 50
    riffle.run("check")


@pytest.mark.parametrize("others", [["ok"], ["ok", "unsure"]])
def test_a_prior_may_share_only_the_name_of_the_target(riffle, releases, others):
    rows = [
        row | {"bugs": "bad" if row["bugs"] else others[row["loc"] % len(others)]}
        for row in releases[0]
    ]
    write(riffle, "named.csv", rows)
    riffle.run("train", "named.csv", "--target", "bad", "--learner", "nb", "-o", "m")
    write(riffle, "new.csv", releases[1], ("id", "loc", "depth"))
    riffle.run("feed", "new.csv")
    riffle.run("configure", "--prior", "m")
    expected = riffle.json("predict", "new.csv", "--model", "m")["risk"]
    assert riffle.json("predict", "new.csv")["risk"] == pytest.approx(expected)


def test_a_prior_of_other_columns_is_not_ignored_silently(riffle, releases):
    write(riffle, "depths.csv", releases[0], ("id", "depth", "bugs"))
    write(riffle, "sizes.csv", releases[1], ("id", "loc"))
    riffle.run("train", "depths.csv", "-o", "m")
    riffle.run("configure", "--prior", "m")
    riffle.run("feed", "sizes.csv")
    assert riffle.json("status")["prior_unused"]
    riffle.run("configure", "--prior", "none")
    assert "prior_unused" not in riffle.json("status")
    assert "must have a column" in riffle.run("configure", "--prior", "m", status=1).stderr
