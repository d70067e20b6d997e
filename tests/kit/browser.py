"""Fixtures that open pages in the browsers on PATH. Tests that use them are marked `process`.

Every test runs in Chromium. Those marked `firefox` also run there, and with BSPFORGE_FIREFOX=all
so do the rest. Playwright cannot touch Firefox, so a phone there needs the mark `scripted_touch`.
"""

import os
import shutil

import pytest

from kit.programs import require

DESKTOP = {"viewport": {"width": 1200, "height": 800}}
PHONE = {
    "viewport": {"width": 390, "height": 800},
    "device_scale_factor": 2,
    "is_mobile": True,
    "has_touch": True,
}


def cut_off(page, selector):
    """The texts of those elements that reach past the screen's sides, or past their parent's."""
    return page.eval_on_selector_all(
        selector,
        """(all) => all.filter((each) => {
            const { left, right } = each.getBoundingClientRect();
            const parent = each.parentElement;
            const overflows = parent.clientWidth && parent.scrollWidth > parent.clientWidth + 1;
            return left < 0 || right > screen.width || overflows;
        }).map((each) => each.textContent)""",
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "firefox: always runs in Firefox too")
    config.addinivalue_line("markers", "scripted_touch: makes its own touches in Firefox")


def pytest_generate_tests(metafunc):
    if "browser" in metafunc.fixturenames:
        is_core = metafunc.definition.get_closest_marker("firefox")
        wanted = is_core or os.environ.get("BSPFORGE_FIREFOX") == "all"
        names = ["chromium", "firefox"] if wanted else ["chromium"]
        metafunc.parametrize("browser", names, indirect=True, scope="module")


# Not for the session: while Playwright runs, it holds the thread's event loop.
@pytest.fixture(scope="module")
def browser(request):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        if request.param == "chromium":
            path = require(shutil.which("chromium"), "chromium")
            launched = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        else:
            path = require(shutil.which("firefox-esr") or shutil.which("firefox"), "firefox-esr")
            # This channel drives an ordinary Firefox, through WebDriver BiDi.
            launched = playwright.firefox.launch(channel="moz-firefox", executable_path=path)
        yield launched
        launched.close()


def is_firefox(browser):
    return browser.browser_type.name == "firefox"


@pytest.fixture
def browse(browser, request):
    """Opens a URL. The test fails if the page throws, or logs an error or a warning.

    The URLs that a page asks for are in its `asked_for`; Firefox leaves out those of files.
    """
    complaints, pages = [], []

    def note(message):
        if message.type in ("error", "warning"):
            complaints.append(message.text)

    def open_page(url, device=DESKTOP):
        can_touch = not is_firefox(browser) or request.node.get_closest_marker("scripted_touch")
        if device.get("has_touch") and not can_touch:
            pytest.skip("Playwright cannot touch Firefox")
        pages.append(page := browser.new_page(**device))
        page.asked_for = []
        page.on("request", lambda request: page.asked_for.append(request.url))
        page.on("console", note)
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.goto(url)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert complaints == []
