"""What riffle says of its own skill, through the commands."""

import json
import math
import random
import statistics

import pytest
from support import modules

DAY_MS = 86_400_000


def drawn(count, chance, seed=1):
    """Rows of a name, three measures and a label, which is 1 with `chance(size, churn)`."""
    draw = random.Random(seed)
    rows = []
    for row in range(count):
        size, churn = draw.gauss(0, 1), draw.gauss(0, 1)
        cells = [round(math.exp(4 + value)) for value in (size, churn, draw.gauss(0, 1))]
        rows.append([f"m{row}", *cells, int(draw.random() < chance(size, churn))])
    return rows


def noise(size, churn):
    return 0.2


def by_size(size, churn):
    return 1 / (1 + math.exp(2 - 2 * size))


def text(rows, header="name,loc,churn,age,bug"):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def by_label(rows, reverse=False):
    return sorted(rows, key=lambda row: row[-1], reverse=reverse)


def claims_skill(report):
    verdict = report["verdict"]
    return report["mode"] == "management" or verdict["beats_random"] or verdict["beats_size"]


def sorted_feeds(rows):
    return [[text(by_label(rows))]]


def repeated_feeds(rows):
    return [[text([row[0], row[1] + step, *row[2:]] for row in rows)] for step in range(3)]


def late_feeds(rows):
    hints = text(([row[0], 10 * row[-1] + row[1] % 3] for row in rows), "name,hint")
    return [[text(rows)], [hints, "--extractor", "late"]]


@pytest.mark.parametrize("feeds", [sorted_feeds, repeated_feeds, late_feeds])
def test_noise_seldom_earns_a_claim_of_skill(riffle, feeds):
    claims = 0
    for seed in range(8):
        for content, *options in feeds(drawn(200, noise, seed)):
            riffle.run("feed", "-", "--dir", seed, *options, input=content)
        claims += bool(claims_skill(riffle.json("report", "--dir", seed)))
    assert claims <= 1


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("chance", [noise, by_size])
def test_a_sorted_file_shows_no_skill_and_replay_says_why(riffle, chance, reverse):
    content = text(by_label(drawn(600, chance), reverse))
    assert not claims_skill(riffle.json("replay", "-", input=content))
    assert "came sorted by class" in riffle.run("replay", "-", input=content).stdout


def test_scores_that_a_drift_flatters_come_with_a_caution(riffle):
    rows = drawn(600, noise)
    assert riffle.json("replay", "-", input=text(rows))["caution"] is None
    riffle.run("feed", "-", input=text(by_label(rows)))
    assert "no sign of skill" in riffle.run("report").stdout


def test_a_sorted_table_gets_the_risks_of_a_shuffled_one_even_in_management(riffle):
    rows = drawn(1500, by_size)
    orders = [rows, by_label(rows), by_label(rows, True), rows[:300] + by_label(rows[300:])]
    means = []
    for project, order in enumerate(orders):
        riffle.run("feed", "-", "--dir", project, input=text(order))
        lines = riffle.run("export", "--to", "jsonl", "--dir", project).stdout.splitlines()
        means.append(statistics.mean(json.loads(line)["risk"] for line in lines))
    assert means[1:] == pytest.approx([means[0]] * 3, abs=0.03)


@pytest.mark.parametrize("reverse", [False, True])
def test_a_table_sorted_by_size_sounds_no_alarm(riffle, reverse):
    rows = drawn(1200, by_size)
    content = text(rows[:200] + sorted(rows[200:], key=lambda row: row[1], reverse=reverse))
    assert len(riffle.json("replay", "-", "--learners", "probit", input=content)["switches"]) == 1


def test_fed_labels_that_turn_round_end_management(riffle):
    rows = drawn(400, by_size)
    riffle.run("feed", "-", input=text(rows[:340]))
    assert riffle.json("status")["mode"] == "management"
    riffle.run("feed", "-", input=text([*row[:-1], 1 - row[-1]] for row in rows[340:]))
    assert [switch["mode"] for switch in riffle.json("report")["switches"]][1] == "commissioning"


def test_status_report_and_next_tell_one_story(riffle):
    rows = drawn(300, lambda size, churn: size > 0.3)
    riffle.run("feed", "-", "--unlabelled", input=text(rows))
    for row in rows[:30]:
        riffle.run("label", row[0], "bad" if row[-1] else "good")
    status, report = riffle.json("status"), riffle.json("report")
    assert status["evidence"] == report["evidence"] == riffle.json("next")["evidence"]
    assert status["evidence"]["standing"] == "proven" and report["verdict"]["beats_random"]
    assert status["evidence"]["summary"] in riffle.run("report").stdout
    assert "too few" not in riffle.run("report").stdout.lower()


def test_size_decides_while_the_model_is_worse(riffle):
    riffle.run("configure", "--learners", "oner")
    rows = drawn(1000, by_size)
    riffle.run("feed", "-", input=text(rows[:900] + [[*row[:-1], "?"] for row in rows[900:]]))
    report, listed = riffle.json("report"), riffle.json("next", "-n", 100)
    assert (report["verdict"]["against_size"], report["evidence"]["decides"]) == ("worse", "size")
    sizes = [module["size"] for module in listed["modules"]]
    assert sizes == sorted(sizes, reverse=True)
    truth = statistics.mean(row[-1] for row in rows)
    assert statistics.mean(m["risk"] for m in listed["modules"]) == pytest.approx(truth, abs=0.07)
    for command in ("status", "report", "next"):
        shown = riffle.run(command)
        assert "size decides" in shown.stdout + shown.stderr
    riffle.run("configure", "--order", "density")
    assert riffle.json("status")["evidence"]["decides"] == "oner"


def test_early_eras_are_not_held_against_the_model(riffle, data):
    riffle.run("feed", data / "ant-1.7.csv")
    report = riffle.json("report")
    assert report["verdict"]["against_size"] == "no proven lead"
    assert (report["mode"], report["evidence"]["decides"]) == ("management", "probit")


def test_evidence_lapses_after_years_of_change_and_not_after_one_round(serve):
    server = serve()
    modules.define(server)
    start = 18_000 * DAY_MS
    modules.put_labelled(server, 80, time=start)
    ids = [f"old/m{row}.c" for row in range(80)]

    def evidence_after(days, count):
        modules.put(
            server, ids[:count], columns={"loc": [days] * count}, time=start + days * DAY_MS
        )
        return server.call("status")["evidence"]

    assert evidence_after(300, 80)["standing"] == "proven"
    assert evidence_after(1000, 1)["standing"] == "proven"
    lapsed = evidence_after(1001, 80)
    assert (lapsed["standing"], lapsed["date"]) == ("lapsed", start)
    assert "2019-04-14" in lapsed["summary"]
    report = server.call("report")
    assert report["mode"] == "commissioning" and not report["verdict"]["beats_random"]
