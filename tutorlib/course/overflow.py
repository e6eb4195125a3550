"""Report the slides that overflow, as measured by a headless browser."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

BROWSERS = (
    *("chromium", "chromium-browser", "google-chrome", "chrome", "msedge"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
TIMEOUT = 120  # seconds for one deck


def find_browser() -> str | None:
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def report_overflow(decks: list[Path], echo: Callable[[str], None]) -> None:
    """Pass a line to `echo` for each of `decks` that has a slide that does not fit."""
    browser = find_browser()
    for deck in decks:
        numbers = measure_overflow(browser, deck) if browser else None
        if numbers is None:
            echo(
                "The slides were not measured, which needs Chrome, Chromium or Edge. "
                "Each deck lists the slides that overflow below its first slide."
            )
            return
        if numbers:
            echo(
                f"{deck.name}: slides that overflow: {numbers}. Split or shorten them."
            )


def measure_overflow(browser: str, deck: Path) -> str | None:
    """Return the slide numbers that deck.js reports, or None if `browser` fails."""
    options = [
        "--headless",
        "--disable-background-networking",
        "--window-size=1280,720",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--no-sandbox")  # Chromium does not start as root without it
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        suppress(OSError, subprocess.SubprocessError),
    ):
        options += [f"--user-data-dir={profile}", "--virtual-time-budget=5000"]
        command = [browser, *options, "--dump-dom", deck.resolve().as_uri()]
        page = subprocess.check_output(
            command, stderr=subprocess.DEVNULL, timeout=TIMEOUT
        )
        if match := re.search(rb'data-overflow="([\d, ]*)"', page):
            return match[1].decode()
    return None
