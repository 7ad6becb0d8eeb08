"""What every command does with its words, and when memory runs out."""

import resource
import subprocess

import pytest
from support.program import PROGRAM
from support.service import unsanitized


def table(rows):
    return "id,loc,wmc\n" + "".join(f"m{row},{row % 977 + 1},{row % 31}\n" for row in range(rows))


def test_a_short_option_may_touch_its_value(riffle):
    riffle.run("feed", "-", input=table(5) + "-n2,1,1\n")
    for words in (["-n2"], ["-n=2"], ["-n", "2"]):
        assert len(riffle.json("next", *words)["modules"]) == 2
    assert len(riffle.json("ask", "--labeler", "-n2", "-n3")["queries"]) == 3
    assert "-n2" in riffle.run("show", "--", "-n2").stdout


@pytest.mark.parametrize("port", ["102717", "65536", "80abc", "-1", "", "1;127.0.0.1:70000"])
@pytest.mark.parametrize("words", ["serve --bind", "serve --subscribe", "status --connect"])
def test_a_port_that_is_no_port_is_refused(riffle, words, port):
    assert "65535" in riffle.run(*words.split(), f"tcp://127.0.0.1:{port}", status=2).stderr
    assert not (riffle.folder / ".riffle").exists()


@unsanitized
@pytest.mark.parametrize("command", ["status", "export"])
def test_too_little_memory_gives_a_message_or_the_right_answer(riffle, command):
    riffle.run("feed", "-", input=table(200_000))
    expected = riffle.run(command).stdout
    statuses = set()
    for megabytes in [*range(60, 200, 7), 4000]:
        done = subprocess.run(
            [PROGRAM, command],
            cwd=riffle.folder,
            capture_output=True,
            text=True,
            check=False,
            preexec_fn=lambda most=megabytes << 20: resource.setrlimit(
                resource.RLIMIT_AS, (most, most)
            ),
        )
        statuses.add(done.returncode)
        if done.returncode == 0:
            assert done.stdout == expected
        else:
            assert done.returncode == 1 and "memory" in done.stderr, (megabytes, done.stderr)
    assert statuses == {0, 1}
