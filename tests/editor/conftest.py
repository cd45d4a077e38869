import pytest
from inspector_opening import chromium
from playwright.sync_api import expect, sync_playwright

PATIENCE = 60_000


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield chromium(playwright)


@pytest.fixture
def page(browser):
    """Fails its test on any error in the page's script."""
    page, errors = browser.new_page(viewport={"width": 1360, "height": 800}), []
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", lambda error: errors.append(error.stack))
    yield page
    page.close()
    assert not errors
