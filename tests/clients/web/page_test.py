"""The page in Chromium, against a real engine."""

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select
from support.browser import Browser, has_chromium
from support.modules import SOURCE, define, holding, project, put, put_labelled

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def chromium():
    if not has_chromium():
        pytest.skip("needs chromium and chromedriver")
    started = Browser()
    yield started
    started.driver.quit()


@pytest.fixture
def browser(chromium, web):
    chromium.emulate(1280, 900)
    yield chromium
    chromium.driver.get("about:blank")
    assert chromium.errors() == []


def shown(browser):
    return browser.wait_for(".sheet h1")


def test_keys_label_skip_undo_and_stop(browser, serve, web):
    server = project(serve())
    browser.open(web().address, "view=label")
    first = shown(browser)
    browser.press("b")
    browser.wait_for(".notice.done", first)
    assert holding(server) == {first: ("bad", "first")}
    second = shown(browser)
    browser.press("u")
    browser.wait_for(".notice", "Undid bad")
    assert (shown(browser), holding(server)) == (first, {})
    browser.press("s")
    browser.wait_for(".notice", f"Skipped {first}")
    assert shown(browser) == second != first
    browser.press("e")
    browser.wait_for("#module h1", second)
    browser.press("g")
    browser.wait_for("#module td", "holds")
    browser.press(Keys.ESCAPE)
    browser.until(lambda: shown(browser) != second)
    browser.press("q")
    browser.wait_for(".sheet", "Thank you")
    assert server.call("status")["leased"] == 0


def test_two_labelers_get_different_modules_and_can_correct_each_other(browser, serve, web):
    server = project(serve())
    address = web().address
    browser.open(address, "view=label")
    first_tab, first = browser.driver.current_window_handle, shown(browser)
    browser.driver.switch_to.new_window("window")
    # Under another host name the browser is another visitor.
    browser.open(address.replace("127.0.0.1", "localhost"), "view=label")
    second = shown(browser)
    browser.press("g")
    browser.wait_for(".given", second)
    browser.driver.close()
    browser.driver.switch_to.window(first_tab)

    browser.wait_for(".given", "first-2")
    assert shown(browser) == first != second
    assert holding(server) == {second: ("good", "first-2")}
    Select(browser.element(".given select")).select_by_value("bad")
    browser.wait_for(".given", "overridden")
    assert holding(server) == {second: ("bad", "first")}
    browser.element(".given button").click()
    browser.wait_for(".given", "withdrawn")
    assert holding(server) == {second: ("good", "first-2")}
    browser.element(".given select").send_keys("b")
    browser.wait_for(".notice.done")
    assert holding(server) == {second: ("good", "first-2"), first: ("bad", "first")}


def test_the_empty_page_fills_and_follows_the_project_live(browser, serve, web):
    browser.open(web().address)
    browser.wait_for(".empty", "riffle scan")
    server = project(serve())
    browser.wait_for(".figure", "8modules")
    assert "commissioning" in browser.wait_for("#mode")
    put_labelled(server, 200)
    browser.wait_for("#mode", "management")
    browser.wait_for(".chips", "beats random")
    browser.wait_for(".notes", "Era ")
    assert {"probit", "zeror", "nb", "knn", "oner"} <= set(browser.texts(".u-label"))


def test_it_says_when_the_engine_is_away_and_recovers(browser, serve, web):
    server = project(serve())
    browser.open(web("--connect", server.endpoint).address, "view=label")
    module = shown(browser)
    server.kill()
    browser.wait_for("#trouble", "The engine is away")
    server = serve("--bind", server.endpoint)
    browser.until(lambda: browser.texts("#trouble") == [""])
    browser.press("g")
    browser.wait_for(".notice.done")
    assert holding(server) == {module: ("good", "first")}


def test_the_keyboard_alone_finds_opens_and_labels_a_module(browser, riffle, serve, web):
    server = project(serve())
    put(server, ["lib/parse"], paths=["parse.c"], lines=[120])
    riffle.write("parse.c", SOURCE)
    server.call("configure", repository=str(riffle.folder))
    browser.open(web().address)
    browser.wait_for(".figure")
    browser.press("]")
    browser.wait_for(".ranking a")
    assert browser.texts(".ranking .name") == [one["id"] for one in server.call("next")["modules"]]
    browser.press("/")
    browser.press("PARS")
    browser.until(lambda: browser.texts(".ranking .name") == ["lib/parse"])
    browser.press(Keys.ENTER)
    browser.press(Keys.ENTER)
    assert browser.wait_for("#module .marked") == "int line_120 = 120;"
    browser.wait_for("#module .source", "opening")
    pane, line = (browser.element(f"#module .{name}").rect for name in ("source", "marked"))
    assert 0 < line["y"] - pane["y"] < 100
    assert set(browser.texts("#module .measure")) == {"loc", "branches"}
    browser.press("b")
    browser.wait_for("#module td", "holds")
    assert holding(server) == {"lib/parse": ("bad", "first")}
    browser.press(Keys.ESCAPE)
    browser.until(lambda: not browser.texts("#module[open]"))


def test_the_map_is_sized_by_lines_and_narrows_the_list(browser, serve, web):
    server = serve()
    define(server)
    sizes = {"loc": [100, 200, 100], "branches": [1, 2, 3]}
    put(server, ["big/a.c", "big/b.c", "small/c.c"], columns=sizes)
    browser.open(web().address, "view=next")
    big, small = (browser.element(f".tile[aria-label^={name}]") for name in ("big", "small"))
    areas = [tile.rect["width"] * tile.rect["height"] for tile in (big, small)]
    assert areas[0] / areas[1] == pytest.approx(3, rel=0.02)
    big.send_keys(Keys.ENTER)
    browser.until(lambda: sorted(browser.texts(".ranking .name")) == ["big/a.c", "big/b.c"])


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_markup_stays_text_and_every_view_fits(browser, riffle, serve, web, width, scheme):
    server = serve()
    define(server, ["good", MARKUP])
    riffle.write("a.c", MARKUP)
    server.call("configure", repository=str(riffle.folder))
    put(server, [MARKUP + "wide" * 60], paths=["a.c"], feed=MARKUP, **{"as": "test"})
    put(server, [MARKUP, "other"], labels=[MARKUP, "good"], **{"as": "reference"})
    address = web().address
    browser.emulate(width, 800, scheme)
    for choices, places in {
        "view=overview": ["td .name"],
        "view=next": [".ranking .name", ".tile"],
        "view=label": [".sheet h1", ".answer", ".source"],
        "view=compare": [".compared", "td a"],
        f"view=compare&module={MARKUP}{'wide' * 60}": ["#module h1", "#module .source"],
    }.items():
        browser.open(address, choices)
        for place in places:
            browser.wait_for(place, MARKUP)
        assert len(browser.texts("img")) == 1, "only the logo"
        root = browser.element("html")
        assert root.get_property("scrollWidth") <= width, choices
        assert root.get_attribute("data-theme") == scheme
    loaded = browser.driver.execute_script("return performance.getEntriesByType('resource')")
    assert all(entry["name"].startswith(address.split("?")[0]) for entry in loaded)


def test_without_the_token_there_is_no_page(browser, web):
    browser.open(web().address.split("?")[0])
    assert "Open the whole address" in browser.wait_for("body")
