import json
import re
import signal
import sys

import pytest
from support.modules import SOURCE, define, holding, project, put, scanned, suspended


def shown(screen):
    return re.search(r"^ (src/m\d\.c)$", screen.wait_for("Why:"), re.MULTILINE)[1]


@pytest.fixture
def one_function(riffle, serve):
    """A project of one function, in a file whose name a shell or an editor could misread."""
    server = serve()
    define(server)
    riffle.write("-x $(touch run).c", SOURCE)
    put(server, ["parse"], paths=["-x $(touch run).c"], lines=[120])
    return server


def test_one_key_labels_skips_and_undoes(serve, terminal):
    server = project(serve())
    screen = terminal("label", "--labeler", "first")
    first = shown(screen)
    assert "0% to management" in screen.text
    screen.press("b", then="1 labelled")
    assert holding(server) == {first: ("bad", "first")}
    second = shown(screen)
    screen.press("s", then=f"skipped: {second}")
    third = shown(screen)
    assert len({first, second, third}) == 3

    screen.press("u", then="Undid “skipped”")
    screen.press("U", then="0 labelled")
    assert (shown(screen), holding(server)) == (first, {})
    screen.press("u", then="Nothing to undo")
    screen.press("g", then="1 labelled")
    screen.press("G", then="2 labelled")
    assert holding(server) == {first: ("good", "first"), second: ("good", "first")}
    assert shown(screen) == third
    screen.press("q", then="You labelled 2 and skipped 0")
    screen.finish()


@pytest.mark.parametrize("ending", ["q", "\x03", "\x04", signal.SIGTERM, signal.SIGHUP])
def test_leaving_gives_the_leases_back_and_restores_the_terminal(serve, terminal, ending):
    server = project(serve())
    screen = terminal("label")
    shown(screen)
    assert server.call("status")["leased"] == 1
    assert not screen.is_cooked()
    (screen.process.send if isinstance(ending, str) else screen.process.kill)(ending)
    screen.finish()
    assert server.call("status")["leased"] == 0


def test_two_labelers_never_share_a_module(serve, terminal):
    project(serve(), count=1)
    first = terminal("label", "--labeler", "first")
    shown(first)
    second = terminal("label", "--labeler", "second")
    second.wait_for("leased to others")
    first.press("q")
    assert shown(second) == "src/m0.c"
    second.press("g", then="No module is left")


def test_labelling_goes_on_while_servers_come_and_go(serve, terminal):
    server = project(serve())
    screen = terminal("label")
    shown(screen)
    server.kill()
    screen.press("g", then="1 labelled")
    server = serve()
    screen.press("b", then="2 labelled")
    assert sorted(label for label, _ in holding(server).values()) == ["bad", "good"]


def test_an_answer_goes_to_the_version_that_was_shown(serve, terminal):
    server = project(serve(), count=1)
    screen = terminal("label")
    shown(screen)
    put(server, ["src/m0.c"], columns={"loc": [999], "branches": [9]})
    screen.press("b", then="Not saved yet")
    assert "It has changed since" in screen.text and holding(server) == {}
    screen.press("B", then="999")
    assert [one["label"] for one in server.call("module", id="src/m0.c")["versions"]] == [
        "bad",
        None,
    ]


def test_a_colleagues_answer_is_told_before_it_is_overridden(serve, terminal):
    server = project(serve())
    screen = terminal("label", "--labeler", "first")
    module = shown(screen)
    server.call("label", labeler="second", ids=[module], labels=["good"])
    screen.press("b", then="second has answered: good")
    assert holding(server) == {module: ("good", "second")}
    screen.press("B", then=f"bad: {module}")
    assert holding(server) == {module: ("bad", "first")}


def test_an_answer_that_is_meant_to_be_the_first_overrides_nobody(serve):
    server = project(serve())
    module, other = (query["id"] for query in server.call("ask", labeler="first", n=2)["queries"])
    for _ in range(2):
        server.call("label", labeler="first", ids=[module], labels=["bad"], first=True)
    late = server.request(
        "label", labeler="second", ids=[other, module], labels=["good", "good"], first=True
    )
    assert late["error"] == "conflict" and holding(server) == {module: ("bad", "first")}


def test_a_held_key_and_keys_typed_ahead_label_only_what_was_seen(serve, terminal):
    server = project(serve())
    screen = terminal("label")
    shown(screen)
    screen.press("bgsg", then="1 labelled")
    screen.press("g", then="2 labelled")
    screen.press("gggggg")
    screen.press("q", then="You labelled 2 and skipped 0")
    assert len(holding(server)) == 2


def test_an_answer_to_a_hanging_server_is_not_known_until_it_is_back(serve, terminal):
    server = project(serve())
    screen = terminal("label", "--labeler", "first")
    module = shown(screen)
    with suspended(server.process):
        screen.press("b", then="Not known yet")
    screen.wait_for(f"✓ bad: {module}")
    assert holding(server) == {module: ("bad", "first")}


def test_skipped_modules_can_be_brought_back(serve, terminal):
    project(serve(), count=1)
    screen = terminal("label")
    shown(screen)
    screen.press("s", then="You have skipped all")
    screen.press("r")
    assert shown(screen) == "src/m0.c"


def test_arrows_and_pasted_text_are_not_answers(serve, terminal):
    server = project(serve())
    screen = terminal("label")
    shown(screen)
    screen.press("\033[B\033OB\033[1;5B\033b\033[200~good bugs\033[201~u", then="Nothing to undo")
    assert holding(server) == {}


def test_the_source_opens_at_the_modules_line_and_scrolls(one_function, terminal):
    screen = terminal("label")
    assert "-x $(touch run).c:120" in screen.wait_for("120 ▶ int line_120 = 120;")
    screen.press("\033[H", then="1 │ /* opening */")
    screen.press("\033[F", then="int line_200")
    screen.process.setwinsize(8, 30)
    screen.press("?q")
    screen.finish()


def test_a_scanned_function_is_shown_as_measured_and_a_defect_takes_a_note(riffle, terminal):
    repository = scanned(riffle)
    (repository.path / "src/a.c").write_text("on another branch")
    riffle.run("label", "src/a.c:helper", "good")
    screen = terminal("label", "--labeler", "first", TZ="UTC")
    text = screen.wait_for("Did you find a defect in this function?")
    assert re.search(r"2021-04-01 \w{7}  Fix the second case", text)
    marks = re.findall(r"^ (\d) ([┃│])", text, re.MULTILINE)
    assert marks == [(line, "┃" if line == "6" else "│") for line in "456789"]
    screen.press("y", then="What is wrong?")
    screen.press("quits é\x7f\033[200~at\n7\033[201~\r", then="defect: src/a.c:parse")
    [finding] = riffle.json("show", "src/a.c:parse")["labels"]
    assert (finding["label"], finding["note"]) == ("bad", "quits at 7")


def test_the_editor_gets_the_path_as_one_absolute_argument(one_function, riffle, terminal):
    script = f"#!{sys.executable}\nimport json, sys\njson.dump(sys.argv[1:], open('got', 'w'))\n"
    editor = riffle.write("vim", script + "open(sys.argv[-1], 'w').write('rewritten')\n")
    editor.chmod(0o755)
    screen = terminal("label", EDITOR=f"{editor} --wait")
    screen.wait_for("line_120")
    screen.press("e", then="rewritten")
    path = str(riffle.folder.resolve() / "-x $(touch run).c")
    assert json.loads((riffle.folder / "got").read_text()) == ["--wait", "+120", path]
    assert not (riffle.folder / "run").exists()
    screen.press("q")
    screen.finish()


def test_control_characters_are_harmless_and_no_color_is_respected(riffle, serve, terminal):
    server = serve()
    define(server)
    riffle.write("a.c", "\033]0;title\a \u202e \x9b31m\n")
    put(server, ["id\033[31m\n"], paths=["a.c"])
    screen = terminal("label", NO_COLOR="1")
    text = screen.wait_for(r"\x1b]0;title\x07 \u202e \x9b31m")
    assert r"id\x1b[31m\x0a" in text
    assert not re.search(rb"\033(\[[0-9;]*m|\])", screen.output)


def test_any_of_many_classes_has_a_key(serve, terminal):
    server = serve()
    define(server, [f"kind {number}" for number in range(1, 121)])
    put(server, ["src/m0.c"])
    screen = terminal("label", "--labeler", "first", size=(80, 100))
    screen.wait_for("[117] kind 117")
    screen.press("11", then="Class 11_")
    screen.press("7", then="1 labelled")
    assert holding(server) == {"src/m0.c": ("kind 117", "first")}


def test_without_a_terminal_it_says_what_to_do(riffle):
    assert "needs a terminal" in riffle.run("label", status=2).stderr
