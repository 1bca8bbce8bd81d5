"""Debian's Chromium, or any other on the PATH, driven by Playwright."""

import shutil
from contextlib import contextmanager

from tests.support import unavailable

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def opened_page(path):
    """The page, and a list of all that it did besides: each request, dialog and error."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        unavailable("needs Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        page, events = browser.new_page(offline=True), []
        page.on("request", lambda x: x.url.startswith(("data:", "blob:", path.as_uri())) or events.append(x.url))
        page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
        page.on("pageerror", events.append)
        page.on("console", lambda message: message.type == "error" and events.append(message.text))
        page.goto(path.as_uri())
        yield page, events
        browser.close()
