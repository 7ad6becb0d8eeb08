"""A week's work on a scanned repository, in a browser."""

import pytest
from selenium.webdriver import Keys
from support.browsers import in_both
from support.modules import scanned
from support.repositories import function, simulated


@pytest.mark.parametrize("bare", [False, True])
def test_a_function_is_shown_as_measured_with_its_changes_and_fixes(browser, riffle, web, bare):
    repository = scanned(riffle, bare)
    repository.commit("Move on", {"src/a.c": function("other")}, day=201)
    repository.save(checkout=not bare)
    browser.open(web().address, "module=src/a.c:parse")
    assert browser.wait_for("#module .changed") == "    if (x == 7) return 1;"
    assert browser.texts("#module [data-line]") == (
        function("parse", 3).replace("== 1", "== 7").splitlines()
    )
    assert len(browser.texts("#module .changed")) == 1
    assert "Apr 2021" in browser.wait_for("#module .fixes li", "Fix the second case")
    assert "within" in browser.wait_for("#module .period")


@in_both
def test_a_defect_takes_a_note_and_is_followed_until_it_is_fixed(browser, riffle, web):
    repository = scanned(riffle)
    riffle.run("label", "src/a.c:helper", "good")
    browser.open(web().address, "view=label")
    browser.wait_for(".question", "Did you find a defect in this function?")
    browser.press("y")
    browser.wait_for(".note-form")
    browser.press("seven is unlucky" + Keys.ENTER)
    browser.wait_for(".notice.done", "defect: src/a.c:parse")
    browser.click("nav [data-key=findings]")
    assert "first" in browser.wait_for(".findings li", "seven is unlucky")
    assert browser.texts(".findings .chip") == ["Open"]

    browser.click(".findings .link")
    browser.element(".findings input").send_keys(Keys.END, " here", Keys.ENTER)
    browser.wait_for(".findings .note", "seven is unlucky here")
    for day, message, state in [(210, "Add a case", "Changed"), (220, "Fix a case", "Fixed")]:
        text = function("helper") + function("parse", 3).replace("== 1", f"== {day}")
        repository.commit(message, {"src/a.c": text}, day=day)
        riffle.run("scan", repository.save().path)
        browser.wait_for(".findings .chip", state)


@in_both
def test_overview_tells_reports_story_and_the_map_goes_down_to_functions(browser, riffle, web):
    riffle.run("scan", simulated(riffle.folder / "repository", commits=200, files=30).path)
    report = riffle.json("report")
    browser.open(web().address)
    browser.wait_for(".forecasts h1", report["pooled_year"]["summary"])
    browser.wait_for(".progress p", riffle.json("status")["evidence"]["summary"][1:])
    lines, found = browser.texts(".forecasts .u-value")[:2]
    tenth = report["pooled_year"]["shares"][1]
    assert (lines, tenth["lines"]) == ("10%", 0.1)
    assert float(found[:-1]) == pytest.approx(100 * tenth["found"], abs=0.5)
    assert {"Forecast", "Fix", "AUC"} <= set(browser.texts(".terms dt"))

    browser.click("nav [data-key=next]")
    for under in ["part1/", "part1/unit1.c/"]:
        browser.enter(f".tile[data-key='under {under}']")
        browser.wait_for(".trail", under)
    browser.enter(".tile[data-key^='module part1/unit1.c:']")
    browser.wait_for("#module .question", "in this function?")
