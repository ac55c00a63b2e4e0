import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from companion.devices.actions import add_device
from companion.devices.queries import COOKIE
from tests.factories import PASSWORD
from tests.live import PATIENCE

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
SIZES = {"phone": (390, 844), "tablet": (820, 1180), "desktop": (1366, 900)}

expect.set_options(timeout=PATIENCE * 1000)


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="module")
def launch():
    """Starts Chromium, with any further flags."""
    with sync_playwright() as playwright:
        names = ("chromium", "chromium-browser", "google-chrome", playwright.chromium.executable_path)
        path = next(filter(None, map(shutil.which, names)), None)
        if path is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium on PATH, so no browser tests")
        yield lambda *flags: playwright.chromium.launch(executable_path=path, args=[*QUIET, *flags])


@pytest.fixture(scope="module")
def browser(launch):
    return launch()


@pytest.fixture
def new_page(browser, site):
    """Each page is a separate browser. A script error or a refused inline script fails the test."""
    contexts, faults = [], []

    def open_page(size="desktop", **options):
        width, height = SIZES[size]
        options = {"viewport": {"width": width, "height": height}, **options}
        contexts.append(browser.new_context(base_url=site.url, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def tablet_of(new_page, site):
    """A paired tablet, not yet on any page."""

    def open_tablet(resident, size="tablet", **options):
        page = new_page(size, **options)
        token = add_device(resident=resident, name="Tablet")
        page.context.add_cookies([{"name": COOKIE, "value": token, "url": site.url}])
        return page

    return open_tablet


@pytest.fixture
def screen_of(new_page):
    """A browser in which this member of staff has just signed in."""

    def sign_in(user, size="desktop", page=None):
        page = page or new_page(size)
        page.goto("/portal/sign-in/")
        page.get_by_label("Username").fill(user.username)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url(lambda url: "sign-in" not in url)
        return page

    return sign_in
