"""Finds Chromium. Run as a module, it installs one if there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Browser, Playwright, sync_playwright

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# The 3-D view needs WebGL, which a machine with no graphics card draws in software.
_FLAGS = ["--enable-unsafe-swiftshader", "--disable-background-networking"]


def find(playwright: Playwright) -> str | None:
    candidates = [os.environ.get("CHROMIUM", ""), *_NAMES, playwright.chromium.executable_path]
    return next(filter(None, map(shutil.which, candidates)), None)


def launch(playwright: Playwright) -> Browser:
    path = find(playwright)
    if not path:
        raise RuntimeError("No Chromium. Run `python -m tests.support.chromium`, or set CHROMIUM.")
    return playwright.chromium.launch(executable_path=path, args=_FLAGS)


def install() -> None:
    with sync_playwright() as playwright:
        if find(playwright):
            return
    release = Path("/etc/os-release")
    if release.exists() and "ID=debian" in release.read_text().split() and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-y", "-qq", "chromium"], check=True)
    else:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    install()
