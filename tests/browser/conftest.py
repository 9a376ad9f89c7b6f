import os

import pytest

from tests.browser.lab import find_chromium, open_lab


@pytest.fixture(scope="session")
def chromium():
    if not find_chromium():
        verdict = pytest.fail if os.environ.get("LESSONS_REQUIRE_ALL") else pytest.skip
        verdict("no Chromium or Chrome on PATH; install one, or set CHROMIUM to its path")


@pytest.fixture(scope="module")
def lab(chromium):
    with open_lab() as opened:
        yield opened
