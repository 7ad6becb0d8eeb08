"""The command on a pseudo-terminal, with an emulator to read its screen."""

import os
import termios
import time

import pexpect
import pyte
from support.program import PROGRAM

PATIENCE_SECONDS = 60


class Terminal:
    def __init__(self, folder, *arguments, size=(24, 80), **environment):
        inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        self.screen = pyte.Screen(size[1], size[0])
        self.stream = pyte.ByteStream(self.screen)
        self.output = b""
        self.process = pexpect.spawn(
            str(PROGRAM),
            list(map(str, arguments)),
            cwd=str(folder),
            env={**inherited, "TERM": "xterm-256color", **environment},
            dimensions=size,
        )
        self.process.delaybeforesend = None

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    def read(self):
        """Takes in all that is waiting, and tells whether more can come."""
        try:
            while True:
                received = self.process.read_nonblocking(1 << 16, 0.02)
                self.output += received
                self.stream.feed(received)
        except (pexpect.TIMEOUT, pexpect.EOF) as end:
            return isinstance(end, pexpect.TIMEOUT)

    def wait_for(self, wanted):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            is_open = self.read()
            if wanted in self.text:
                return self.text
            assert is_open and time.monotonic() < deadline, f"no {wanted!r} in\n{self.text}"

    def press(self, keys, then=""):
        self.process.send(keys)
        return self.wait_for(then)

    def is_cooked(self):
        wanted = termios.ECHO | termios.ICANON
        return termios.tcgetattr(self.process.child_fd)[3] & wanted == wanted

    def finish(self):
        """Waits for a clean exit that leaves the terminal as it was."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.read():
            assert time.monotonic() < deadline, self.text
        assert self.is_cooked()
        assert self.output.count(b"\033[?1049h") == self.output.count(b"\033[?1049l")
        assert not self.screen.cursor.hidden
        assert self.process.wait() == 0, self.text
