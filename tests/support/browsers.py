"""The mark of the page's main flows, which are tested in Firefox as well as in Chromium."""

import pytest

in_both = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
