"""Fixtures for tests that drive the built program."""

import os
import subprocess
from pathlib import Path

import pytest
from support.program import Riffle
from support.server import Server

# The program then ends at a read of a field that a reply does not have.
os.environ["RIFFLE_STRICT"] = "1"


@pytest.fixture
def riffle(tmp_path):
    """The command, run in an empty directory."""
    return Riffle(tmp_path)


@pytest.fixture
def serve(riffle):
    """Starts servers on the test's project, and stops those that are left at its end."""
    servers = []

    def start(*options):
        servers.append(Server(riffle, *options))
        return servers[-1]

    yield start
    for server in servers:
        try:
            server.stop()
        except subprocess.TimeoutExpired:
            server.kill()
            raise


@pytest.fixture
def data():
    """The folder of real defect data."""
    folder = Path(os.environ.get("RIFFLE_DATA", ""))
    if not (folder / "ant-1.7.csv").exists():
        pytest.skip("needs the defect data: set RIFFLE_DATA")
    return folder.resolve()
