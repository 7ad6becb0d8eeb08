import pytest
from support.browser import Browser, Site, has_chromium, has_firefox, start_firefox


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


@pytest.fixture(scope="session")
def chromium():
    if not has_chromium():
        pytest.skip("needs chromium and chromedriver")
    started = Browser()
    yield started
    started.driver.quit()


@pytest.fixture(scope="session")
def firefox():
    if not has_firefox():
        pytest.skip("needs firefox-esr and geckodriver")
    started = Browser(start_firefox)
    yield started
    started.driver.quit()


@pytest.fixture
def browser(request, web):
    """Chromium, or the browser that the test is parametrized with."""
    started = request.getfixturevalue(getattr(request, "param", "chromium"))
    is_chromium = started.driver.name != "firefox"
    if is_chromium:
        started.emulate(1280, 900)
    yield started
    started.forget()
    assert not is_chromium or started.errors() == []
