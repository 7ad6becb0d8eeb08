"""Runs the program that RIFFLE names, or else the release build."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("RIFFLE", ROOT / "build" / "riffle")).resolve()


class Riffle:
    def __init__(self, folder):
        self.folder = folder

    def run(self, *arguments, status=0, **options):
        """The finished process, which must have exited with `status`."""
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        options = {"cwd": self.folder, "timeout": 120, "text": True, **options}
        done = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, **options)
        assert done.returncode == status, done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def start(self, *arguments, **options):
        return subprocess.Popen([PROGRAM, *map(str, arguments)], cwd=self.folder, **options)

    def write(self, name, content):
        """A file in the working directory."""
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path
