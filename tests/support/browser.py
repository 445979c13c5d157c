"""The system's Chromium, driven by Playwright."""

import shutil
from contextlib import contextmanager

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=90_000)


@contextmanager
def chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    executable = next(filter(None, map(shutil.which, names)), None)
    if executable is None:
        pytest.skip("Install Chromium to run the browser tests.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable)
        yield browser
        browser.close()


@contextmanager
def signed_in(browser, server, url=None):
    """Yield a page of the app. An error in its console, or a dialog, fails the test."""
    size = {"width": 1360, "height": 900}
    with browser.new_context(base_url=url or server.url, viewport=size) as context:
        context.set_default_timeout(120_000)
        page = context.new_page()
        page.errors = []
        page.on("console", lambda said: said.type == "error" and page.errors.append(said.text))
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        page.on("dialog", lambda dialog: (page.errors.append(dialog.message), dialog.accept()))
        page.goto(server.link.removeprefix(server.url))
        yield page
    assert page.errors == []


def audit(page):
    found = Axe().run(page).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert not serious, [(page.url, each["id"], each["nodes"][0]["html"]) for each in serious]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
