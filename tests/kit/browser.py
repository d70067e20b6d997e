"""Fixtures that open pages in the Chromium on PATH. Tests that use them are marked `process`."""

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


# Not for the session: while Playwright runs, it holds the thread's event loop.
@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import expect, sync_playwright

    path = require(shutil.which("chromium"), "chromium")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture
def browse(chromium):
    """Opens a URL. The test fails if the page throws, or logs an error or a warning.

    The URLs that a page asks for are in its `asked_for`.
    """
    complaints, pages = [], []

    def note(message):
        if message.type in ("error", "warning"):
            complaints.append(message.text)

    def open_page(url, device=DESKTOP):
        pages.append(page := chromium.new_page(**device))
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
