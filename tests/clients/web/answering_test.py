"""Giving, correcting and withdrawing answers in a browser, alone and beside a colleague."""

import time

import pytest
from selenium.webdriver import ActionChains, Keys
from support.browsers import in_both
from support.modules import define, holding, project, put, suspended


def shown(browser):
    return browser.wait_for(".sheet h1")


def name_of(browser):
    return browser.until(lambda: browser.element("#labeler").get_property("value"))


def answer(browser, key):
    """Answers the module that is shown, and returns it."""
    module = shown(browser)
    browser.press(key)
    browser.wait_for(".sheet .notice.done", module)
    return module


def settle(browser, server):
    """The labels that hold once all that was pressed has had its effect."""
    time.sleep(0.3)
    browser.wait_for(".notice")
    return holding(server)


@pytest.fixture
def colleague(firefox, web):
    yield firefox
    firefox.forget()


@in_both
def test_keys_label_skip_undo_and_stop(browser, serve, web):
    server = project(serve())
    browser.open(web().address, "view=label")
    first = answer(browser, "B")
    assert holding(server) == {first: ("bad", "first")}
    second = shown(browser)
    browser.press("u")
    browser.wait_for(".notice", "Undid “bad”")
    assert (shown(browser), holding(server)) == (first, {})
    browser.press("s")
    browser.wait_for(".notice", f"skipped: {first}")
    assert shown(browser) == second != first
    browser.press("q")
    browser.wait_for(".sheet", "Thank you")
    assert server.call("status")["leased"] == 0


def test_two_people_keep_their_own_modules_through_an_undo(browser, colleague, serve, web):
    server = project(serve(), count=2)
    address = web().address
    browser.open(address, "view=label")
    mine = shown(browser)
    colleague.open(address, "view=label")
    theirs = shown(colleague)
    assert mine != theirs and name_of(browser) != name_of(colleague)
    answer(browser, "b")
    browser.press("u")
    browser.wait_for(".notice", "Undid")
    answer(colleague, "g")
    colleague.wait_for(".empty", "leased to others")
    browser.wait_for(".given", name_of(colleague))
    assert answer(browser, "g") == mine
    assert holding(server) == {mine: ("good", "first"), theirs: ("good", name_of(colleague))}


def test_a_name_outlasts_a_restart_and_is_not_given_to_another(browser, serve, web):
    project(serve())
    site = web()
    browser.open(site.address, "view=label")
    answer(browser, "b")
    site.stop()
    address = web().address
    # Under another host name the browser is another visitor.
    browser.open(address.replace("127.0.0.1", "localhost"), "view=label")
    assert name_of(browser).startswith("first-")
    browser.wait_for(".given li", "first")
    assert browser.texts(".given .withdraw") == []
    browser.open(address, "view=label")
    assert name_of(browser) == "first"


def test_a_name_that_is_being_typed_is_left_alone(browser, serve, web):
    server = project(serve(), count=1)
    server.call("ask", labeler="second")
    browser.open(web().address, "view=label")
    name_of(browser)
    browser.element("#labeler").send_keys(" la")
    server.call("label", labeler="second", ids=["src/m0.c"], labels=["bad"])
    browser.wait_for(".empty", "No module is left")
    assert name_of(browser) == "first la"


@in_both
def test_a_double_click_or_a_key_after_a_click_gives_one_label(browser, serve, web):
    server = project(serve())
    browser.open(web().address, "view=label")
    module = shown(browser)
    ActionChains(browser.driver).click(browser.element(".answer")).pause(0.25).click().perform()
    browser.wait_for(".notice.done", module)
    browser.press(Keys.SPACE + Keys.ENTER)
    assert settle(browser, server) == {module: ("good", "first")}


def test_a_double_click_on_a_row_only_opens_it(browser, serve, web):
    server = project(serve())
    browser.open(web().address, "view=next")
    browser.wait_for(".tile")
    row = browser.element(".ranking a")
    ActionChains(browser.driver).click(row).pause(0.25).click().perform()
    assert settle(browser, server) == {}
    assert browser.wait_for("#module[open] h1")


def test_history_withdraws_the_label_of_the_version_that_it_names(browser, serve, web):
    server = serve()
    define(server)
    for size, label in [(10, "bad"), (20, "good")]:
        put(server, ["pkg/__init__.py"], columns={"loc": [size], "branches": [1]})
        server.call("label", labeler="ann", ids=["pkg/__init__.py"], labels=[label])
    browser.open(web().address, "view=label")
    name_of(browser)
    browser.element("#labeler").send_keys(Keys.BACKSPACE * 9, "ann", Keys.ENTER)
    browser.wait_for(".given li:nth-child(2)", "version 1")
    assert browser.element(".given .name").text == "pkg/__init__.py"
    browser.click(".given li:nth-child(2) .withdraw")
    browser.wait_for(".given", "withdrawn")
    versions = server.call("module", id="pkg/__init__.py")["versions"]
    assert [version["label"] for version in versions] == [None, "good"]


@in_both
def test_a_correction_is_saved_on_choosing_and_is_what_u_takes_back(browser, serve, web):
    server = project(serve())
    browser.open(web().address, "view=label")
    first, second = answer(browser, "g"), answer(browser, "g")
    before = {first: ("good", "first"), second: ("good", "first")}
    browser.click(".given li:nth-child(2) .correct")
    browser.wait_for(".choice [value=bad]")
    browser.press(Keys.DOWN + Keys.DOWN)
    assert settle(browser, server) == before
    browser.press(Keys.ENTER)
    browser.wait_for(".given", "overridden")
    assert holding(server) == {**before, first: ("bad", "first")}
    browser.press("u")
    browser.wait_for(".notice", "Undid")
    assert holding(server) == before


def test_u_takes_back_an_answer_given_in_the_opened_module(browser, serve, web):
    server = project(serve())
    browser.open(web().address, "view=label")
    first, second = answer(browser, "g"), shown(browser)
    browser.press("e")
    browser.wait_for("#module h1", second)
    browser.press("b")
    browser.wait_for("#module td", "holds")
    browser.press(Keys.ESCAPE)
    browser.until(lambda: "module=" not in browser.driver.current_url)
    assert shown(browser) != second
    browser.press("u")
    browser.wait_for(".notice", "Undid")
    assert (shown(browser), holding(server)) == (second, {first: ("good", "first")})


@pytest.mark.parametrize("choices", ["view=label", "view=next&module=src/m0.c"])
@pytest.mark.parametrize("news", ["second has answered: good", "has changed", "been removed"])
def test_what_happened_meanwhile_is_told_before_an_answer_is_saved(
    browser, serve, web, choices, news
):
    server = project(serve(), count=1)
    browser.open(web().address, choices)
    browser.wait_for(".answer")
    if "second" in news:
        server.call("label", labeler="second", ids=["src/m0.c"], labels=["good"])
    elif "changed" in news:
        put(server, ["src/m0.c"], columns={"loc": [999], "branches": [9]})
    else:
        server.call("remove", ids=["src/m0.c"])
    browser.press("b")
    browser.wait_for(".notice.held", news)
    assert server.call("labels", by="first")["labels"] == []
    browser.press("b")
    browser.wait_for(".notice.done")
    assert server.call("module", id="src/m0.c", version=1)["label"] == "bad"


def test_an_answer_while_riffle_web_hangs_is_not_known_and_then_saved_once(browser, serve, web):
    server = project(serve())
    site = web()
    browser.open(site.address, "view=label")
    module = shown(browser)
    with suspended(site.process):
        browser.press("b")
        browser.wait_for(".notice.unsure", "Not known yet")
        browser.wait_for("#trouble", "out of date")
    browser.wait_for(".notice.done", module)
    browser.until(lambda: browser.texts("#trouble") == [""])
    assert holding(server) == {module: ("bad", "first")}


def test_skips_are_listed_and_can_be_withdrawn_one_by_one_or_all(browser, serve, web):
    server = project(serve(), count=2)
    browser.open(web().address, "view=label&whose=skipped")
    for _ in range(2):
        module = shown(browser)
        browser.press("s")
        browser.wait_for(".given", module)
    browser.wait_for(".empty", "skipped all")
    browser.click(".given .withdraw")
    assert answer(browser, "g") == module
    browser.press("r")
    assert shown(browser) != module
    assert server.call("labels", by="first")["skips"] == []
