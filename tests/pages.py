"""What the tests of every page share."""

import pytest

only_in_chromium = pytest.mark.parametrize("page", ["chromium"], indirect=True)
"""In Firefox, Playwright cannot emulate print or a colour scheme, and hangs going back to a file."""


def barriers(page):
    """What axe finds against the page as it now stands, by rule."""
    from axe_playwright_python.sync_playwright import Axe

    found = Axe().run(page).response["violations"]
    return {one["id"]: [node["html"][:200] for node in one["nodes"][:3]] for one in found}
