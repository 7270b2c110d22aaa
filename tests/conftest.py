import collections
import functools
import gc
import os
import shutil

import pytest
import shared_listings
import trusted_builds
from hypothesis import settings
from support import need, slow_case, write

from grader.batch.pool import default_jobs

# As the command does: the engine keeps many small objects, and few of them are in cycles.
gc.set_threshold(400_000, 10, 10)

pytest_plugins = ["pytester"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=150
)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers():
    """One more than the cores, since tests also wait: for time limits, servers and the disk."""
    return default_jobs() + 1


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks as slow each case that `slow_but_one_in` leaves out, before `-m` selects."""
    seen = collections.Counter()
    for item in items:
        if marker := item.get_closest_marker("slow_but_one_in"):
            table = item.function, "firefox" in item.name
            if seen[table] % marker.args[0] != 0:
                item.add_marker("slow")
            seen[table] += 1


def pytest_collection_finish():
    """Spares each later collection of garbage a look at the modules and the tests."""
    gc.freeze()


def pytest_sessionfinish():
    """Collects the garbage now, so that pytest's own last collection is short.

    A worker that has reported its end is sent SIGINT five seconds later. If it is still collecting
    then, that shows as a stray warning about a KeyboardInterrupt.
    """
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def own_environment(tmp_path_factory):
    """No test reads the user's cache, or takes on the manners of the CI service that runs it."""
    with pytest.MonkeyPatch.context() as patch:
        own = tmp_path_factory.getbasetemp()
        # Workers share one, so that each language's runtime is built once.
        cache = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "cache"
        write(cache / trusted_builds.MARKER, "")
        patch.setenv("GRADER_CACHE", str(cache))
        # Hundreds of commands start here, so bytecode is kept; but none is made for a whole venv.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        patch.setenv("PIP_COMPILE", "false")
        patch.setenv("PIP_DISABLE_PIP_VERSION_CHECK", "true")
        for name in list(os.environ):
            if name.startswith("GITHUB_") or name in ("NO_COLOR", "FORCE_COLOR", "GRADER_DEBUG"):
                patch.delenv(name)
        yield


@pytest.fixture(scope="session", autouse=True)
def hint_crashes_fail():
    """The grader carries on after a crash in the code for hints. A test must not."""

    def fail(error):
        pytest.fail(f"The code for hints crashed: {error!r}")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("grader.batch.examine.report_hint_crash", fail)
        yield


@pytest.fixture(scope="session", autouse=True)
def work_is_shared():
    with shared_listings.sharing, trusted_builds.trusting:
        yield


def launch(playwright, name):
    if name == "firefox":
        path = need(next(filter(shutil.which, ["firefox-esr", "firefox"]), "firefox-esr"))
        # This channel drives an ordinary Firefox, by WebDriver BiDi.
        return playwright.firefox.launch(executable_path=path, channel="moz-firefox")
    path = need(next(filter(shutil.which, ["chromium", "chromium-browser"]), "chromium"))
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    return playwright.chromium.launch(executable_path=path, args=quiet)


@pytest.fixture(scope="session")
def window_of():
    """One for each browser, since it is slow to open. Our pages keep nothing beyond their own tab."""
    from playwright.sync_api import sync_playwright

    @functools.cache
    def window(name):
        context = launch(playwright, name).new_context()
        context.new_page()  # The window would close with its last tab.
        return context

    with sync_playwright() as playwright:
        yield window


@pytest.fixture(params=["chromium", slow_case("firefox")])
def page(request, window_of):
    window = window_of(request.param)
    yield window.new_page()
    for tab in window.pages[1:]:
        tab.close()
