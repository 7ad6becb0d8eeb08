"""Forecasts and outcomes, through a real server."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from support.functions import COLUMNS, DAY, Functions

PER_LINE = {"order": "density", "opening_cost": 10, "period_days": 30}


@pytest.fixture
def project(serve):
    return serve()


@pytest.fixture
def code(project):
    """2,000 functions, with one month learned that had no risks, and so proved nothing."""
    functions = Functions(2000).feed(project, learners=["zeror"], **PER_LINE)
    functions.month(project, 0, functions.fixed(150))
    project.call("configure", learners=["probit", "nb"])
    return functions


def risks(project, code):
    return project.call("predict", ids=code.ids)["risk"]


def found_in(share, merits, lines, counts):
    order = np.argsort(-merits, kind="stable")
    read, met = np.cumsum(lines[order]), np.cumsum(counts[order])
    return np.interp(share * read[-1], np.r_[0, read], np.r_[0, met]) / met[-1]


def test_an_outcome_is_scored_on_the_recorded_risks_whatever_was_fed_since(project, code):
    recorded = np.array(risks(project, code))
    project.call("forecast", name="v1")
    project.call("put", feed="f", seq=2, ids=code.ids, columns={"heat": [1] * 2000})
    project.call("remove", ids=code.ids[:500])
    fixed = code.fixed(60)
    given = dict(zip(fixed, code.random.integers(1, 4, 60).tolist(), strict=True))
    reply = project.call("outcome", forecast="v1", ids=fixed, counts=list(given.values()))
    counts = np.array([given.get(id, 0) for id in code.ids])
    assert reply["auc"] == pytest.approx(roc_auc_score(counts > 0, recorded))
    assert reply["size_auc"] == pytest.approx(roc_auc_score(counts > 0, code.lines))
    merits = -np.log1p(-recorded) / (code.lines + 10)
    for share in reply["shares"]:
        assert share["found"] == pytest.approx(found_in(share["lines"], merits, code.lines, counts))
    status = project.call("status")
    assert (status["labelled"], status["eras"]) == (0, 2)


def test_what_is_fed_after_a_forecast_does_not_change_what_its_outcome_teaches(serve):
    answers = []
    for is_fed_again in (False, True):
        project = serve("--dir", f"project-{is_fed_again}")
        code = Functions(500).feed(project)
        project.call("forecast", name="v1")
        if is_fed_again:
            project.call("put", feed="f", seq=2, ids=code.ids[:50], columns={"heat": [99] * 50})
        project.call("outcome", forecast="v1", ids=code.fixed(50))
        answers.append(project.call("predict", learner="nb", columns=code.rows()["columns"]))
    assert answers[0] == answers[1] and None not in answers[0]["risk"]


def test_outcomes_alone_reach_management_and_leave_it_when_they_turn(project, code):
    assert project.call("status")["mode"] == "commissioning"
    assert code.month(project, 1, code.fixed(150))["mode"] == "management"
    modes = [code.month(project, month, code.fixed(40, -1))["mode"] for month in (2, 3)]
    assert "commissioning" in modes
    events = project.call("events")["events"]
    switches = [event["mode"] for event in events if event["topic"] == "mode"]
    assert switches[:2] == ["management", "commissioning"]


@pytest.mark.parametrize("fixes", [20, 400])
def test_fixes_that_fall_by_size_alone_prove_nothing(project, code, fixes):
    for month in range(1, 13):
        assert code.month(project, month, code.fixed(fixes, 0))["mode"] == "commissioning"


def test_a_list_that_the_model_has_learned_is_no_new_evidence(project):
    code = Functions(300).feed(project, learners=["knn"])
    noise = code.random.choice(code.ids, 100, replace=False).tolist()
    replies = [code.month(project, month, noise) for month in range(3)]
    assert replies[1]["auc"] > 0.7 and replies[1]["repeats"] == 100
    assert {reply["mode"] for reply in replies} == {"commissioning"}
    assert project.call("report")["pooled"] is None


def test_labels_that_the_model_has_learned_are_no_new_evidence(project):
    code = Functions(300).feed(project, learners=["knn"])
    noise = code.random.choice(code.ids, 100, replace=False).tolist()
    labels = ["bad" if id in noise else "good" for id in code.ids]
    project.call("put", feed="f", seq=2, ids=code.ids, labels=labels)
    reply = code.month(project, 0, noise)
    assert reply["auc"] > 0.7 and reply["mode"] == "commissioning"


def test_forecasts_of_one_period_count_its_defects_once(project, code):
    fixed = code.fixed(8)
    for name in "abcdef":
        project.call("forecast", name=name, time=30 * DAY, days=30)
    replies = [project.call("outcome", forecast=name, ids=fixed) for name in "abcdef"]
    assert [reply["repeats"] for reply in replies] == [0, 8, 8, 8, 8, 8]
    assert project.call("report")["pooled"]["defects"] == 8


def test_a_forecast_made_with_hindsight_is_no_evidence(project, code):
    code.month(project, 5, code.fixed(5))
    reply = code.month(project, 2, code.fixed(150))
    assert "later forecast" in reply["left_out"] and reply["mode"] == "commissioning"


def test_another_learner_cannot_claim_the_proof(project, code):
    assert code.month(project, 1, code.fixed(150))["mode"] == "management"
    project.call("configure", learners=["zeror"])
    assert project.call("status")["mode"] == "commissioning"


def test_resending_changes_nothing_and_a_correction_leaves_no_trace(project, code):
    before, right = risks(project, code), code.fixed(150)
    code.month(project, 1, right)
    after, report = risks(project, code), project.call("report")
    assert after != before
    assert project.call("forecast", name="m1", time=30 * DAY, days=30)["duplicate"]
    assert project.call("outcome", forecast="m1", ids=right[::-1])["duplicate"]
    wrong = project.call("outcome", forecast="m1", ids=code.fixed(150, -1))
    assert wrong["corrected"] and wrong["mode"] == "commissioning"
    project.call("outcome", forecast="m1", ids=right)
    assert (risks(project, code), project.call("report")) == (after, report)
    assert project.call("withdraw", forecasts=["m1", "none"])["withdrawn"] == ["m1"]
    assert risks(project, code) == before
    status = project.call("status")
    assert (status["mode"], status["eras"]) == ("commissioning", 1)
    events = [event for event in project.call("events")["events"] if event.get("name") == "m1"]
    assert [event["action"] for event in events] == ["record", *["outcome"] * 3, "withdraw"]


def test_a_replaced_forecast_owes_nothing_to_its_old_outcome(project, code):
    fixed = code.fixed(100)
    first = code.month(project, 1, fixed)
    assert project.request("forecast", name="m1")["error"] == "conflict"
    again = project.call("forecast", name="m1", time=30 * DAY, days=30, replace=True)
    assert again["replaced"] and not again["resolved"]
    assert project.call("outcome", forecast="m1", ids=fixed) == first


def test_a_restart_keeps_open_forecasts_and_outcomes(riffle, serve, project, code):
    project.call("forecast", name="open")
    code.month(project, 1, code.fixed(100))
    before = project.call("report"), risks(project, code)
    project.kill()
    again = serve()
    assert (again.call("report"), risks(again, code)) == before
    assert [forecast["name"] for forecast in before[0]["forecasts"]] == ["m0", "m1", "open"]
    assert again.call("outcome", forecast="open", ids=code.fixed(30))["auc"] > 0.6
    again.stop()
    riffle.run("check")


def test_own_rows_touch_no_module_and_a_weighted_sample_stands_for_them_all(project, code):
    past, before = Functions(20_000, seed=2), risks(project, code)
    fixed = past.fixed(300)
    project.call("forecast", name="all", **past.rows())
    is_fixed = np.isin(past.ids, fixed)
    chances = np.where(is_fixed, 1, np.minimum(1, past.lines / 150))
    kept = np.flatnonzero(past.random.random(20_000) < chances)
    project.call(
        "forecast",
        name="sample",
        ids=[past.ids[i] for i in kept],
        columns={name: np.array(v)[kept].tolist() for name, v in past.rows()["columns"].items()},
        weights=(1 / chances[kept]).tolist(),
    )
    assert risks(project, code) == before and project.call("status")["rows"] == 2000
    whole, part = (project.call("outcome", forecast=name, ids=fixed) for name in ("all", "sample"))
    assert part["auc"] == pytest.approx(whole["auc"], abs=0.02)
    assert part["shares"][1]["found"] == pytest.approx(whole["shares"][1]["found"], abs=0.04)


def test_own_rows_are_judged_beside_each_other_and_not_beside_todays_table(serve):
    aucs = []
    for scale in (1, 1000):
        project = serve("--dir", f"project-{scale}")
        today, past = Functions(500), Functions(1000, seed=2)
        today.heat *= scale
        today.feed(project)
        for month in (0, 1):
            project.call("forecast", name=f"m{month}", time=month * DAY, days=1, **past.rows())
            reply = project.call("outcome", forecast=f"m{month}", ids=past.fixed(80))
        aucs.append(reply["auc"])
    assert aucs[0] == pytest.approx(aucs[1], abs=0.005) and aucs[0] > 0.75


def test_a_large_outcome_is_learned_from_a_sample_that_keeps_its_rate(project):
    code = Functions(60_000).feed(project, learners=["probit"])
    code.month(project, 0, code.fixed(600))
    assert np.mean(risks(project, code)) == pytest.approx(0.01, rel=0.25)


def test_the_pool_of_the_last_year_leaves_out_older_periods(project, code):
    replies = [code.month(project, month, code.fixed(20)) for month in range(1, 16)]
    report = project.call("report")
    assert (report["pooled"]["forecasts"], report["pooled_year"]["forecasts"]) == (15, 12)
    tenth = report["pooled_year"]["shares"][1]
    assert tenth["found"] == pytest.approx(np.mean([r["shares"][1]["found"] for r in replies[3:]]))
    assert 0.1 < tenth["low"] < tenth["found"] < tenth["high"]
    assert report["pooled_year"]["summary"].startswith("Over the last 12 months, the first tenth")
    curve = [point["found"] for point in report["pooled_year"]["curve"]]
    assert curve == sorted(curve) and (curve[0], curve[10], curve[100]) == (0, tenth["found"], 1)


def test_bad_requests_are_refused_and_change_nothing(project):
    project.call("define", columns=COLUMNS)
    assert "no modules" in project.request("forecast", name="v1")["message"]
    own = {"ids": ["a", "b"], "columns": {"lines": [1, 2]}}
    project.call("forecast", name="v1", time=DAY, **own)
    before = project.call("report")
    for op, fields, words in [
        ("forecast", own | {"ids": ["a", "a"]}, "twice"),
        ("forecast", own | {"weights": [1, 0]}, "weights[1]"),
        ("forecast", own | {"days": 0}, "days"),
        ("forecast", own | {"time": 2**62}, "milliseconds"),
        ("forecast", {"ids": ["a"]}, "needs ids and columns"),
        ("outcome", {"ids": ["a", "c"]}, 'no module "c"'),
        ("outcome", {"ids": ["c"], "skip_unknown": True}, 'no module "c"'),
        ("outcome", {"ids": ["a"], "counts": [0]}, "counts[0]"),
        ("outcome", {"ids": ["a"], "counts": [-1]}, "counts[0]"),
        ("outcome", {"ids": ["a"], "time": 5}, "before its forecast"),
        ("outcome", {"ids": [], "forecast": "v2"}, "no forecast"),
    ]:
        named = {"name": "v2"} if op == "forecast" else {"forecast": "v1"}
        assert words in project.request(op, **named | fields)["message"]
    assert project.call("report") == before
