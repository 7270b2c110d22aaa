"""Drives the marking page in a browser."""

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def settle(page):
    page.wait_for_selector('body[aria-busy="false"] #student', state="attached")


def visit(page, link):
    page.on("pageerror", lambda error: pytest.fail(str(error)))
    page.goto(link)
    settle(page)
    return page


def press(page, *keys):
    """A key by its name, or text to type if it starts with a colon."""
    for key in keys:
        page.keyboard.type(key[1:]) if key.startswith(":") else page.keyboard.press(key)
        settle(page)


def click(page, name):
    page.get_by_role("button", name=name).click()
    settle(page)


def comment(page, text, points=""):
    press(page, "c", f":{text}", "Tab", f":{points}", "Enter")
