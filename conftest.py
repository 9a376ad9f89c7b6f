"""Settings shared by the tests and by nbval's runs of the notebooks."""

from lessons import warm_up


def pytest_sessionstart(session):
    warm_up()


def pytest_collectstart(collector):
    # HTML repeats an output's picture or its plain text. nbval compares the plain text.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)
