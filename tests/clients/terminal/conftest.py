import pytest
from support.terminal import Terminal


@pytest.fixture
def terminal(riffle):
    """Starts commands on pseudo-terminals, and ends those that are left."""
    started = []

    def start(*arguments, **options):
        started.append(Terminal(riffle.folder, *arguments, **options))
        return started[-1]

    yield start
    for one in started:
        one.process.close(force=True)
