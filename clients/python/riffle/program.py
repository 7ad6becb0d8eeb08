"""`riffle pipe` as a child process, which stands in for a server."""

import contextlib
import fcntl
import os
import shutil
import subprocess
import weakref
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any, cast

from riffle.replies import Away

LENGTH_BYTES = 8
PIPE_BYTES = 1 << 20
NO_PROGRAM = "the riffle program is not on the PATH: install it, or set RIFFLE to its path"
CHECKOUT_BUILD = Path(__file__).resolve().parent.parent.parent.parent / "build" / "riffle"


def find_program() -> str | None:
    """The one that RIFFLE names, or that was built beside this package, or that is on the PATH."""
    places = (os.environ.get("RIFFLE", ""), str(CHECKOUT_BUILD), "riffle")
    return next(filter(None, map(shutil.which, places)), None)


def finish(process: "subprocess.Popen[bytes]", parent: int) -> None:
    if os.getpid() == parent:
        with contextlib.suppress(OSError):
            process.communicate()


class Program:
    """It ends when its input does, so it never outlives this process."""

    def __init__(self, *options: str, wait: float = 60) -> None:
        if not (program := find_program()):
            raise Away("away", NO_PROGRAM)
        self.parent = os.getpid()
        # In a session of its own, so that Ctrl-C in a notebook is for Python to handle.
        self.process = subprocess.Popen(
            [program, "pipe", *options],
            env=os.environ | {"RIFFLE_WAIT": str(wait)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        self.input = cast(IO[bytes], self.process.stdin)
        self.output = cast(IO[bytes], self.process.stdout)
        with contextlib.suppress(OSError):
            for pipe in (self.input, self.output):
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
        self.close = weakref.finalize(self, finish, self.process, self.parent)

    def is_usable(self) -> bool:
        return os.getpid() == self.parent and self.process.poll() is None

    def kill(self) -> None:
        self.process.kill()
        self.close()

    def gone(self) -> Away:
        return Away("away", f"the riffle program ended with status {self.process.wait()}")

    def send(self, length: int, pieces: Iterable[Any]) -> None:
        """One frame, from buffers that have `length` bytes in all."""
        try:
            self.input.write(length.to_bytes(LENGTH_BYTES, "little"))
            for piece in pieces:
                self.input.write(piece)
            self.input.flush()
        except BrokenPipeError:
            raise self.gone() from None

    def read(self, length: int) -> bytes:
        data = self.output.read(length)
        if len(data) < length:
            raise self.gone()
        return data

    def receive(self) -> bytes:
        return self.read(int.from_bytes(self.read(LENGTH_BYTES), "little"))
