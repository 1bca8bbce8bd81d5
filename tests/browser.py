"""Debian's Chromium, or any other on the PATH, driven by Playwright."""

import shutil
from contextlib import contextmanager

from tests.support import unavailable

WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def opened_page(path):
    """The page, and a list of all that it did besides: each request, dialog and error. A URL gets WebGL too."""
    is_served = isinstance(path, str)
    address = path if is_served else path.as_uri()
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        unavailable("needs Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=QUIET + (WEBGL if is_served else ["--disable-gpu"])
        )
        page, events = browser.new_page(offline=not is_served), []
        page.on("request", lambda x: x.url.startswith(("data:", "blob:", address)) or events.append(x.url))
        page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
        page.on("pageerror", events.append)
        page.on("console", lambda message: message.type == "error" and events.append(message.text))
        page.goto(address)
        yield page, events
        browser.close()
