import os
import signal
import subprocess

import pytest
from support.service import DEFINITION, Service, rows


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_cleanly(riffle, stop):
    with Service(riffle) as service:
        service.process.send_signal(stop)
        assert service.process.wait(60) == 0
    assert not (riffle.folder / ".riffle/requests").exists()


def test_a_second_server_is_refused_and_the_first_goes_on(riffle):
    with Service(riffle) as service:
        assert "already running" in riffle.run("serve", status=1).stderr
        taken = riffle.run("serve", "--dir", "other", "--bind", service.endpoint("bind"), status=1)
        assert "already in use" in taken.stderr
        assert riffle.json("status") == service.call("status")


def test_commands_find_the_server_of_a_deep_directory(riffle):
    directory = riffle.folder.joinpath(*["d" * 100] * 4)
    events = riffle.folder / "events"
    with Service(riffle, "--dir", "shallow", "--publish", f"ipc://{events}"):
        assert events.exists()
    with riffle.start("serve", "--dir", directory, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert "endpoint" in server.stdout.readline()
            assert riffle.json("status", "--connect", f"ipc://{directory}/requests")["rows"] == 0
            assert riffle.json("status", "--dir", directory)["rows"] == 0
        finally:
            server.terminate()


def test_a_wrong_endpoint_is_wrong_usage(riffle):
    assert "tcp://HOST:PORT" in riffle.run("serve", "--bind", "5555", status=2).stderr


def test_a_command_gives_up_on_a_server_that_is_away_or_stopped(riffle):
    impatient = {"env": {**os.environ, "RIFFLE_WAIT": "0.3"}, "status": 1}
    assert riffle.json("status", "--connect", "ipc://nobody", **impatient)["error"] == "away"
    with Service(riffle) as service:
        service.process.send_signal(signal.SIGSTOP)
        assert riffle.json("status", **impatient)["error"] == "away"
        service.process.send_signal(signal.SIGCONT)


def test_commands_at_once_take_turns_and_lock_out_no_server(riffle):
    with Service(riffle) as service:
        service.call("define", **DEFINITION)
        service.call("put", **rows(1, 200))
    with riffle.start("watch", stdout=subprocess.DEVNULL) as watch:
        try:
            ask = ("ask", "-n", 3, "--labeler")
            askers = [riffle.start(*ask, i, stdout=subprocess.DEVNULL) for i in range(12)]
            with Service(riffle):
                pass
            assert [asker.wait(60) for asker in askers] == [0] * 12
            assert watch.poll() is None
        finally:
            watch.terminate()
    assert riffle.json("status")["leased"] == 36
