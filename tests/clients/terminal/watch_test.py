import json
import signal
import subprocess

import pytest
from support.modules import project, put_labelled


@pytest.fixture
def watch(riffle):
    """Starts `riffle watch` into a pipe."""
    started = []

    def start(*options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(riffle.start("watch", *options, **pipes))
        if "--after" not in options:
            assert "Watching" in started[-1].stderr.readline()
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def label(server, module, name="bad"):
    server.call("label", labeler="first", ids=[module], labels=[name])


def test_a_pipe_gets_one_line_an_event_from_now_on(serve, watch):
    server = project(serve())
    label(server, "src/m0.c")
    process = watch()
    server.call("skip", labeler="two\nlines\033[2J", ids=["src/m1.c"])
    label(server, "src/m0.c", "good")
    assert process.stdout.readline().endswith("label  two\\x0alines\\x1b[2J skipped src/m1.c\n")
    assert process.stdout.readline().endswith("label  first corrected src/m0.c as good\n")


def test_it_misses_nothing_over_a_restart(riffle, serve, watch):
    server = project(serve())
    process = watch("--json", "--after", "0")
    label(server, "src/m0.c")
    seen = [json.loads(process.stdout.readline())]
    server.kill()
    riffle.run("label", "src/m1.c", "good")
    server = serve()
    label(server, "src/m2.c")
    events = server.call("events")["events"]
    seen += [json.loads(process.stdout.readline()) for _ in events[1:]]
    assert seen == events
    assert sum(event["topic"] == "label" for event in seen) == 3


def test_it_waits_for_a_remote_engine_that_is_away(riffle, serve, watch):
    server = project(serve())
    process = watch("--connect", server.endpoint)
    server.kill()
    assert "away" in process.stderr.readline()
    riffle.run("label", "src/m1.c", "good")
    serve("--bind", server.endpoint)
    assert "back" in process.stderr.readline()
    assert "src/m1.c as good" in process.stdout.readline()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, None])
def test_a_signal_or_a_closed_pipe_ends_it_cleanly(serve, watch, ending):
    project(serve())
    process = watch()
    if ending:
        process.send_signal(ending)
    else:
        process.stdout.close()
    assert process.wait(60) == 0
    assert process.stderr.read() == ""


def test_a_terminal_gets_a_live_view(serve, terminal):
    server = project(serve())
    screen = terminal("watch", size=(30, 100))
    assert "measurer" in screen.wait_for("○ commissioning")
    put_labelled(server, 200)
    screen.wait_for("● management")
    assert "decides" in screen.wait_for("probit")
    server.kill()
    label(serve(), "src/m3.c")
    screen.wait_for("first labelled src/m3.c as bad")
    screen.press("q")
    screen.finish()


def test_forecasts_notes_and_changes_of_the_columns_are_worded(riffle, serve, watch):
    server = project(serve())
    label(server, "src/m0.c")
    process = watch()
    server.call("label", labeler="first", ids=["src/m0.c"], labels=["bad"], notes=["off by one"])
    server.call("forecast", name="v1")
    riffle.run("rename", "branches", "paths")
    riffle.run("retire", "paths")
    for ending in [
        "first changed the note of src/m0.c as bad",
        "v1 is recorded, of 8 rows",
        "branches is renamed to paths",
        "retired paths",
    ]:
        assert process.stdout.readline().endswith(f"{ending}\n")
