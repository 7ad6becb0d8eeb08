"""Follows a guide of the manual: saves its programs, and runs its commands in a shell."""

import contextlib
import getpass
import os
import re
import socket
import subprocess
import sys

from support.program import PROGRAM, ROOT
from support.repositories import ENVIRONMENT

GUIDES = ROOT / "docs" / "guides"
PORTS = ("5555", "9464")


def steps(text):
    """Each command that follows a `$`, with the lines that are shown under it."""
    for block in re.findall(r"```console\n(.*?)```", text, re.DOTALL):
        for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, *shown = step.splitlines()
            yield command, shown


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return str(listener.getsockname()[1])


def swapped(text, ports):
    return re.sub(rf"\b({'|'.join(ports)})\b", lambda port: ports[port[1]], text)


def follow(name, folder):
    """Yields each command, the lines that the guide shows, and those that it printed."""
    text = (GUIDES / name).read_text()
    ports = {port: free_port() for port in PORTS}
    shown_ports = {free: port for port, free in ports.items()}
    for program, file in re.findall(r"```python\n(# (\w+\.py)\n.*?)```", text, re.DOTALL):
        (folder / file).write_text(swapped(program, ports))
    paths = [PROGRAM.parent, os.path.dirname(sys.executable), os.environ["PATH"]]
    environment = ENVIRONMENT | {
        "PATH": os.pathsep.join(map(str, paths)),
        "PYTHONPATH": str(ROOT / "clients" / "python"),
        "PYTHONDONTWRITEBYTECODE": "1",
        "RIFFLE": str(PROGRAM),
    }
    options = dict(cwd=folder, env=environment, text=True, stdin=subprocess.DEVNULL)
    options |= dict(stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    with contextlib.ExitStack() as running:
        for command, shown in steps(text):
            line = swapped(command, ports)
            if line.endswith("&"):
                server = subprocess.Popen(["bash", "-c", f"exec {line[:-1]}"], **options)
                running.enter_context(server)
                running.callback(server.terminate)
                printed = "".join(server.stdout.readline() for _ in shown)
            else:
                done = subprocess.run(
                    ["bash", "-o", "pipefail", "-c", line], timeout=120, **options
                )
                printed = done.stdout
                refused = bool(re.match(r"riffle \w+: ", printed))
                assert done.returncode == int(refused), f"{command}\n{printed}"
            printed = swapped(printed, shown_ports).replace(str(folder), "/home/me/work")
            yield command, shown, printed.replace(f"by {getpass.getuser()} ", "by me ").splitlines()
