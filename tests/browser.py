"""A real browser for the tests of the demo's page."""

import contextlib

from playwright.async_api import async_playwright

from tests.programs import need

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
REPORT_VIOLATIONS = """
document.addEventListener("securitypolicyviolation", (event) => {
  reportError(new Error(`CSP violation: ${event.violatedDirective} ${event.blockedURI}`));
});
"""


@contextlib.asynccontextmanager
async def open_page(url, **options):
    """The page at `url`. A script error or a CSP violation fails the test. `options` are Playwright's."""
    chromium = need("chromium")
    errors = []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        try:
            defaults = {"viewport": {"width": 1360, "height": 820}, "locale": "en-US", "timezone_id": "UTC"}
            page = await browser.new_page(**defaults | options)
            page.on("pageerror", lambda error: errors.append(error.stack or error.message))
            await page.add_init_script(REPORT_VIOLATIONS)
            await page.goto(url)
            yield page
        finally:
            await browser.close()
            assert not errors, "\n".join(errors)
