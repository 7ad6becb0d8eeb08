import pytest
from support.browser import Site


@pytest.fixture
def web(riffle):
    """Starts `riffle web` on the test's project. It must end cleanly."""
    sites = []

    def start(*options):
        sites.append(Site(riffle, "--labeler", "first", *options))
        return sites[-1]

    yield start
    for site in sites:
        site.stop()
