"""A pytest plugin: one Chromium for the whole run, since a thread can hold only one Playwright."""

import asyncio
import os
import shutil
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.programs import lacking

SETTING = "TURNHALL_CHROMIUM"
# The headless shell draws no window of its own, and so needs about half the CPU.
SHELLS = "chromium-headless-shell", "chrome-headless-shell"
NAMES = "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "msedge"
AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
FLAGS = (
    *("--disable-gpu", "--disable-quic"),
    # These save CPU: fewer processes and frames, no sound, and memory that is freed later.
    *("--in-process-gpu", "--disable-site-isolation-trials", "--disable-audio-output"),
    "--enable-features=NetworkServiceInProcess2",
    "--disable-features=RenderDocument,AudioServiceOutOfProcess,SpareRendererForSitePerProcess,"
    # Playwright switches these off too, but only the last such flag counts.
    "PaintHolding,HttpsUpgrades,MediaRouter,OptimizationHints,NetworkTimeServiceQuerying",
    "--js-flags=--no-flush-bytecode --no-memory-reducer --min-semi-space-size=16",
)
# The only rules of axe-core's that a change of theme can break.
COLOUR_RULES = "color-contrast", "link-in-text-block"

expect.set_options(timeout=30_000)


def find_chromium(playwright):
    """The one named in the setting, else the system's, else the one that Playwright downloaded."""
    chosen = os.environ.get(SETTING, "").strip()
    names = [chosen] if chosen else [*SHELLS, *NAMES, playwright.chromium.executable_path]
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright):
    path = find_chromium(playwright) or lacking(
        f"No Chromium. Install it, or name it in {SETTING}."
    )
    return playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        browser = launch(playwright)
        yield browser
        browser.close()


@pytest.fixture(autouse=True)
def _hide_playwrights_loop(request):
    """Playwright leaves its event loop marked as running, which would stop `asyncio.run`."""
    loop = asyncio._get_running_loop()
    if loop is None or "browser" in request.fixturenames:
        yield
        return
    asyncio._set_running_loop(None)
    yield
    asyncio._set_running_loop(loop)


def accessibility_faults(page, rules=()):
    """What axe-core finds wrong with the page: a line for each element and rule."""
    # Evaluated rather than added as a script, which the content security policy would refuse.
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ {_axe_source()} }}")
    how = {"resultTypes": ["violations"], "preload": False}
    if rules:
        how["runOnly"] = {"type": "rule", "values": [*rules]}
    violations = page.evaluate("how => axe.run(how).then(found => found.violations)", how)
    return [
        f"{rule['id']}: {rule['help']}: {node['html'][:200]}"
        for rule in violations
        for node in rule["nodes"]
    ]


@cache
def _axe_source():
    if not AXE.exists():
        lacking("axe-core is not installed. Run `npm ci`.")
    return AXE.read_text(encoding="utf-8")


if __name__ == "__main__":
    with sync_playwright() as running:
        raise SystemExit(find_chromium(running) is None)
