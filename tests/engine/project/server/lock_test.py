"""Commands beside a process that holds the lock, and on a copy that cannot be written."""

import os
import shutil
import signal
import subprocess
import time

import pytest
from support.program import PROGRAM

TABLE = "id,loc,bug\n" + "".join(f"m{row},{row + 1},{row % 3 // 2}\n" for row in range(3000))
IMPATIENT = {**os.environ, "RIFFLE_WAIT": "0.3"}


def test_a_command_names_a_stopped_holder_of_the_lock_and_gives_up(riffle):
    riffle.run("feed", "-", input=TABLE)
    stop_at_sync = ("-e", "trace=fdatasync", "-e", "inject=fdatasync:signal=STOP:when=1")
    command = ["strace", "-D", "-o", "trace", *stop_at_sync, PROGRAM, "configure", "--era", "7"]
    holder = subprocess.Popen(command, cwd=riffle.folder, stdout=subprocess.DEVNULL)
    try:
        trace = riffle.folder / "trace"
        while not trace.exists() or "stopped by SIGSTOP" not in trace.read_text():
            assert holder.poll() is None
            time.sleep(0.01)
        message = riffle.run("status", env=IMPATIENT, status=1, timeout=20).stderr
        assert f"process {holder.pid} (" in message and "configure --era 7" in message
        assert "it is stopped" in message
    finally:
        holder.send_signal(signal.SIGKILL)
        holder.wait()
    assert riffle.json("status")["rows"] == 3000


@pytest.mark.parametrize("missing", [None, "lock", "snapshot.mdb"])
def test_a_read_only_copy_can_be_read_and_refuses_writes(riffle, missing):
    riffle.run("feed", "-", input=TABLE)
    copy = shutil.copytree(riffle.folder / ".riffle", riffle.folder / "copy")
    if missing:
        (copy / missing).unlink(missing_ok=True)
    subprocess.run(["chmod", "-R", "a-w", copy], check=True)
    # Root may write anywhere, until it gives that right up.
    humble = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []

    def run(*arguments):
        command = [*humble, PROGRAM, *arguments, "--dir", copy]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    for reading in ("status", "export", "next", "report"):
        assert run(reading).stdout == riffle.run(reading).stdout
    assert run("check").returncode == 0
    assert "cannot write" in run("label", "m1", "bad").stderr
    assert "read-only" in run("serve").stderr
    copy.chmod(0o700)
