"""The page's views in a browser, against a real engine."""

import shlex

import pytest
from selenium.webdriver import Keys
from support.browsers import in_both
from support.modules import SOURCE, define, holding, project, put, put_labelled

MARKUP = "<img src=x onerror=alert(1)>"


@in_both
def test_the_empty_page_fills_and_follows_the_project_live(browser, serve, web):
    browser.open(web().address)
    browser.wait_for(".empty", "riffle scan")
    server = project(serve())
    browser.wait_for(".figure", "8modules")
    assert "commissioning" in browser.wait_for("#mode")
    put_labelled(server, 200)
    browser.wait_for("#mode", "management")
    browser.wait_for(".verdict", server.call("report")["verdict"]["summary"][1:])
    browser.wait_for(".notes", "Era ")
    assert {"probit", "zeror", "nb", "knn", "oner"} <= set(browser.texts(".u-label"))


def test_it_says_when_the_engine_is_away_and_recovers(browser, serve, web):
    server = project(serve())
    browser.open(web("--connect", server.endpoint).address, "view=label")
    module = browser.wait_for(".sheet h1")
    server.kill()
    browser.wait_for("#trouble", "The engine is away")
    server = serve("--bind", server.endpoint)
    browser.until(lambda: browser.texts("#trouble") == [""])
    browser.press("g")
    browser.wait_for(".notice.done")
    assert holding(server) == {module: ("good", "first")}


@in_both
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
    browser.wait_for(".ranking .chip", "bad")
    assert browser.focused() == "module lib/parse"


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
    browser.until(lambda: browser.focused() == "module big/b.c")


def test_a_search_finds_labelled_modules_outside_the_open_folder(browser, serve, web):
    server = project(serve())
    put(server, ["lib/parse.c"], labels=["bad"])
    browser.open(web().address, "view=next&under=src/")
    browser.wait_for(".ranking a")
    browser.press("/")
    browser.press(" parse " + Keys.ENTER)
    browser.until(lambda: browser.focused() == "module lib/parse.c")
    assert browser.texts(".ranking .chip") == ["bad"]


def test_the_list_keeps_to_a_budget_and_gives_the_risk_per_line(browser, serve, web):
    server = project(serve())
    put_labelled(server, 60)
    browser.open(web().address, "view=next&by=density")
    browser.element(".budget input").send_keys("100")
    listed = server.call("next", by="density", budget=100)["modules"]
    browser.until(lambda: browser.texts(".ranking .name") == [one["id"] for one in listed])
    shown = [float(text.split()[0]) for text in browser.texts(".ranking .density")]
    assert shown == pytest.approx([1000 * one["density"] for one in listed], rel=0.06)


@in_both
def test_back_leaves_the_view_however_many_modules_were_opened(browser, serve, web):
    project(serve())
    browser.open(web().address, "view=overview")
    browser.click("nav [data-key=next]")
    for number in range(3):
        browser.click(f".ranking [data-key='module src/m{number}.c']")
        browser.wait_for("#module[open] h1", f"m{number}.c")
        browser.press(Keys.ESCAPE)
        browser.until(lambda: "module=" not in browser.driver.current_url)
        assert browser.focused() == f"module src/m{number}.c"
    browser.driver.back()
    browser.wait_for("nav [aria-current]", "Overview")


def test_the_commands_that_it_shows_fill_its_own_project(browser, riffle, web):
    browser.open(web("--dir", "my project").address)
    command = browser.wait_for(".commands code", "measures.csv")
    riffle.write("measures.csv", "id,loc\na.c,10\nb.c,20\n")
    riffle.run(*shlex.split(command)[1:])
    browser.wait_for(".figure", "2modules")


def test_overview_follows_the_settings_and_hides_no_rows(browser, serve, web):
    server = project(serve())
    put_labelled(server, 60, **{"as": "reference"})
    server.call("define", columns=[{"name": "age", "type": "numeric", "extractor": "other"}])
    put(server, ["src/new.c"])
    browser.open(web().address)
    incomplete = server.call("status")["incomplete"]
    browser.wait_for(".figure", f"{incomplete} incomplete, and 60 for reference")
    assert "reference rows" in browser.wait_for(".panel-head", "Learners")
    server.call("configure", learners=["probit", "nb"])
    browser.until(lambda: browser.texts(".u-label")[1:] == ["probit", "nb", "zeror"])


def test_compare_puts_the_changed_measure_first(browser, serve, web):
    server = serve()
    define(server)
    known = {"loc": [10, 20, 30], "branches": [1, 2, 3]}
    put(server, ["a", "b", "c"], columns=known, **{"as": "reference"})
    put(server, ["a", "b", "c"], columns={**known, "branches": [3, 6, 9]}, **{"as": "test"})
    browser.open(web().address, "view=compare")
    browser.wait_for(".compared")
    # Two of the three values lie above all of the reference's.
    assert browser.texts(".compared .panel-head") == ["branchesdistance 0.67", "locdistance 0.00"]


def test_overview_says_that_there_is_no_size_to_compare_with(browser, riffle, web):
    rows = "".join(f"m{n},{n * 37 % 100},{int(n * 37 % 100 > 60)}\n" for n in range(100))
    riffle.run("feed", riffle.write("rows.csv", "id,depth,bug\n" + rows))
    browser.open(web().address)
    browser.wait_for(".chip", "no size column")
    assert "Size alone" not in browser.wait_for(".rivals")


def test_a_long_file_is_shown_whole(browser, riffle, serve, web):
    server = serve()
    define(server)
    riffle.write("a.c", SOURCE * 20 + "the end\n")
    put(server, ["a.c"])
    server.call("configure", repository=str(riffle.folder))
    browser.open(web().address, "module=a.c")
    assert browser.wait_for("#module [data-line='4001']") == "the end"


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_markup_stays_text_and_every_view_fits(browser, riffle, serve, web, width, scheme):
    server = serve()
    define(server, ["good", MARKUP])
    riffle.write("a.c", MARKUP)
    server.call("configure", repository=str(riffle.folder))
    put(server, [MARKUP + "wide" * 60], paths=["a.c"], feed=MARKUP, **{"as": "test"})
    put(server, [MARKUP, "other"], labels=[MARKUP, "good"], **{"as": "reference"})
    put(server, ["found"])
    server.call("label", labeler=MARKUP, ids=["found"], labels=[MARKUP], notes=[MARKUP * 9])
    address = web().address
    browser.emulate(width, 800, scheme)
    for choices, places in {
        "view=overview": ["td .name"],
        "view=next": [".ranking .name", ".tile"],
        "view=label": [".sheet h1", ".answer", ".source"],
        "view=findings": [".findings .note"],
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
