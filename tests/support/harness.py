"""A real server and a real browser, for tests and benchmarks."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

from annotator.core import coders
from annotator.core.study import Study
from app import MENU

CHECKOUT = Path(__file__).resolve().parents[2]
INTERCODER = (sys.executable, "-m", "intercoder.cli")
PATIENCE = 120
RERUNS = Path(__file__).with_name("reruns.js").read_text("utf-8")
OFFLINE = (
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)  # Chromium's flags


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def listens(port: int) -> bool:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def wait_until(condition: Callable[[], object], seconds: float = PATIENCE) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)


class Server:
    """`intercoder serve` on a free loopback port, for the length of a `with` block."""

    def __init__(
        self, place: Path, *options: str, command: Sequence[str] = INTERCODER, cwd: Path = CHECKOUT
    ) -> None:
        self.port = free_port()
        self.command = [*command, "serve", str(place), "--port", str(self.port), "--no-browser", *options]
        self.cwd = cwd
        self.environment: dict[str, str] = {}
        self._log = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)

    @property
    def log(self) -> str:
        """All that the server and its workers have printed since the last start."""
        return Path(self._log.name, "log").read_text("utf-8", "replace")

    def start(self) -> None:
        with Path(self._log.name, "log").open("wb") as log:
            self.process = subprocess.Popen(
                self.command, cwd=self.cwd, env=os.environ | self.environment, stdout=log, stderr=log
            )
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            if link := re.search(r"(http\S+)(/owner/[\w-]+)\S*\s", self.log):
                self.url = link[1].replace("localhost", "127.0.0.1")
                self._owner_link = self.url + link[2]
                if listens(self.port):
                    return
            time.sleep(0.02)
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.log}")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def stop(self) -> None:
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(20)
        self.kill()

    def __enter__(self) -> "Server":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def owner_link(self, study: Study | None = None) -> str:
        return self._owner_link + (f"?study={quote(study.name)}" if study else "")

    def invite(self, study: Study, name: str, role: str) -> str:
        return coders.link(study, coders.invite(study, name, role), self.url)


class StreamlitServer(Server):
    """The same, started by `streamlit run app.py`."""

    def __init__(self, workspace: Path) -> None:
        super().__init__(workspace)
        self.command = [sys.executable, "-m", "streamlit", "run", "app.py", f"--server.port={self.port}"]
        self.environment["INTERCODER_WORKSPACE"] = str(workspace)


def installed_chromium() -> str | None:
    return shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    """The system's Chromium if there is one, else Playwright's own."""
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=installed_chromium(), args=["--disable-gpu", "--disable-quic", *flags]
        )
        yield browser
        browser.close()


def drawn(page: Page) -> None:
    """Wait until Streamlit has drawn the page, and fail if it shows an exception."""
    page.wait_for_selector(
        "[data-testid=stApp][data-test-script-state=notRunning] [data-testid=stElementContainer]",
        state="attached",
    )
    expect(page.locator("[data-stale=true], [data-testid=stSkeleton]")).to_have_count(0)
    assert not page.get_by_test_id("stException").count(), (
        "The page raised an exception: see the server's log."
    )


def settle(page: Page) -> None:
    """As `drawn`, with Streamlit's answer to all that was done on the page since an earlier call."""
    page.wait_for_function(RERUNS)
    drawn(page)


def press(target: Locator) -> None:
    """Click one of Streamlit's controls, with the page at rest before and after."""
    page = target.page
    expect(target).to_be_visible()
    settle(page)
    page.evaluate("document.activeElement.blur()")  # A field sends what was typed when it is left.
    settle(page)
    # A chart that loads late could move the control from under a real pointer, between down and up.
    target.click(trial=True)
    target.evaluate("target => (target.closest('label')?.control ?? target).click()")
    settle(page)


def link_to(page: Page, title: str) -> Locator:
    """The menu's link to a screen, after opening the area that it lies in."""
    area = next((area for area in MENU if title in [screen.title for screen in area.screens]), None)
    first = area is None or area.screens[0].title == title
    inside = area and page.title() in [f"{screen.title} · Intercoder" for screen in area.screens]
    sidebar = page.locator(".st-key-areas").get_by_text(area.title if area else title, exact=True)
    if area is None or len(area.screens) == 1 or (first and not inside):
        return sidebar
    if not inside:
        press(sidebar)
    return page.locator(".st-key-screens").get_by_text(title, exact=True)


def open_page(page: Page, title: str) -> None:
    """Go to one of a lead's screens by its title."""

    def arrived() -> bool:
        settle(page)
        press(link_to(page, title))
        return page.title() == f"{title} · Intercoder"

    wait_until(arrived)  # A page that refreshes itself can overtake the click.


def turn_to(page: Page, title: str) -> None:
    """As `open_page`, without its pauses, for benchmarks that time it."""
    link_to(page, title).click()
    expect(page).to_have_title(f"{title} · Intercoder")
    drawn(page)
