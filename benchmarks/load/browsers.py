"""The real browsers in the crowd: workers who press keys, and a lead who goes from page to page."""

import itertools
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import Browser, Page, expect, sync_playwright

from annotator.runtime import process
from benchmarks.load.crowd import PACE
from tests.support.harness import (
    OFFLINE,
    PATIENCE,
    drawn,
    free_port,
    installed_chromium,
    listens,
    turn_to,
    wait_until,
)

LEADS_PAGES = ("Overview", "Crowd", "Performance", "Reliability", "Items", "Classifier", "Shares", "Data")
FLAGS = (
    "--headless",
    "--no-sandbox",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    *OFFLINE,
)
READING = 5  # seconds on each page


@contextmanager
def chromium() -> Iterator[Browser]:
    """Started here, since Playwright's own would be in another session, where Linux ignores `give_way`."""
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        port, program = free_port(), installed_chromium() or playwright.chromium.executable_path
        flags = [*FLAGS, f"--remote-debugging-port={port}", f"--user-data-dir={profile}", "about:blank"]
        child = subprocess.Popen([program, *flags], stderr=subprocess.DEVNULL)
        try:
            wait_until(lambda: listens(port))
            yield playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}")
        finally:
            process.stop(child)


def give_way() -> None:
    """Real browsers have machines of their own, so these get the worker's low priority, thread by thread."""
    for each in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with suppress(psutil.Error):
            for id in [thread.id for thread in each.threads()] if psutil.LINUX else [each.pid]:
                psutil.Process(id).nice(process.LOW_PRIORITY)


def _new_page(browser: Browser) -> Page:
    page = browser.new_context().new_page()
    page.set_default_timeout(PATIENCE * 1000)
    return page


def arrive(page: Page, link: str) -> list[str]:
    """From the public link to the first item. Returns the paths that the browser fetched after consent."""
    page.goto(link)
    fetched = []
    page.on("response", lambda r: r.status == 200 and r.request.method == "GET" and fetched.append(r.url))
    page.get_by_role("button", name="I agree").click()
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_test_id("item-text")).to_be_visible()
    return [urlsplit(url).path for url in fetched if url.startswith("http")]


def work(links: list[str], ready: object, go: object, seconds: float) -> list[list[tuple[int, str]]]:
    """For each browser, the item on screen and the key at each press."""
    with chromium() as browser:
        pages = [_new_page(browser) for _ in links]
        ready.put([arrive(page, link) for page, link in zip(pages, links, strict=True)][0])
        pressed: list[list[tuple[int, str]]] = [[] for _ in pages]
        give_way()
        start = go.get()
        for turn in range(int(seconds / PACE) * len(pages)):
            time.sleep(max(0, start + turn * PACE / len(pages) - time.time()))
            if time.time() > start + seconds:
                break
            page, key = pages[turn % len(pages)], "123"[turn % 3]
            item = page.evaluate("""document.querySelector('[data-testid="item-text"]').dataset.item""")
            page.keyboard.press(key)
            pressed[turn % len(pages)].append((int(item), key))
        for page in pages:
            expect(page.get_by_test_id("save-state")).to_have_text("Saved")
        return pressed


def lead(link: str, ready: object, go: object, seconds: float) -> dict[str, list[float]]:
    """Seconds until each page was drawn. They have seen each once before the job starts."""
    times = defaultdict(list)
    with chromium() as browser:
        page = _new_page(browser)
        page.goto(link)
        drawn(page)
        for title in LEADS_PAGES:
            turn_to(page, title)
        give_way()
        ready.put(None)
        end = go.get() + seconds
        for title in itertools.cycle(LEADS_PAGES):
            if (start := time.time()) > end:
                return dict(times)
            turn_to(page, title)
            times[title].append(time.time() - start)
            time.sleep(READING)
    raise AssertionError
