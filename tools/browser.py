"""A real browser for the checks of the site and of the widgets."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
PATIENCE_MS = 180_000


@contextmanager
def offline_page() -> Iterator[Page]:
    """A page in headless Chromium, which can reach nothing but this machine."""
    program = os.environ.get("CHROME") or next(
        filter(None, map(shutil.which, NAMES)), ""
    )
    if not program:
        raise SystemExit("Install Chromium first, or set CHROME to the path of Chrome")
    flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program,
            args=[*flags, "--no-proxy-server", "--disable-quic"],
        )
        page = browser.new_page(viewport={"width": 1400, "height": 1000})
        page.set_default_timeout(PATIENCE_MS)
        yield page
