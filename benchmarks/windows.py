"""The Windows build under Wine: import, train, serve, code, export, back up and restore.

    apt install wine wine64 binutils-mingw-w64-x86-64     # and micromamba on the path
    python -m benchmarks.windows FOLDER

FOLDER gets conda-forge's Python for Windows and PyPI's Windows wheels, and can be used again.
"""

import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import click
import pandas as pd
import psutil

from annotator.core import cache
from benchmarks import large_study
from tests import format_1
from tests.support import harness
from tests.support.clients import Deck, Tab, client
from tests.support.harness import CHECKOUT, Server, chromium, open_page, wait_until
from tests.support.steps import code_by

UV = (sys.executable, "-m", "uv", "--quiet", "pip", "install", "--python-platform", "windows")
# Rust's libraries call a function that Wine has only from version 9. An older one does the same.
PROCESS_PRNG = "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
# Wine's Python does not start with a plain file as its output.
THROUGH_PIPES = ("bash", "-c", 'exec "$@" < <(:) > >(cat) 2>&1', "bash")
SHARING = """
import pathlib, sys, threading
from annotator.core import cache
path = pathlib.Path(sys.argv[1])
cache.write(path, 1)
reader = path.open("rb")
threading.Timer(0.3, reader.close).start()
assert cache.write(path, 2) and cache.read(path) == 2
"""


def install(folder: Path) -> Path:
    home = folder / "winpy"
    if not home.exists():
        conda = ["create", "-y", "-q", "-p", home, "--platform", "win-64", "-c", "conda-forge", "python=3.12"]
        subprocess.run(["micromamba", *conda], check=True)
    site = ["--python-version", "3.12", "--target", home / "Lib" / "site-packages"]
    subprocess.run([*UV, *site, "--reinstall-package", "intercoder", CHECKOUT], check=True)
    (home / "prng.def").write_text(PROCESS_PRNG)
    link = "x86_64-w64-mingw32-ld --dll -e 0 -o bcryptprimitives.dll prng.def"
    subprocess.run(link.split(), cwd=home, check=True)
    (home / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)  # Wine 8 crashes in it, and Python does without.
    return home / "python.exe"


@contextmanager
def wine(prefix: Path) -> Iterator[None]:
    """Wine's server as a child. As a daemon it is scheduled apart, and crawls on a busy machine."""
    prefix.mkdir(exist_ok=True)
    with subprocess.Popen(["wineserver", "--foreground", "--persistent"]) as server:
        try:
            time.sleep(1)
            subprocess.run(["wine", "winecfg", "-v", "win10"], check=True, stderr=subprocess.DEVNULL)
            yield
        finally:
            server.send_signal(signal.SIGINT)  # On this one it first ends its programs.


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


class Windows:
    def __init__(self, python: Path, folder: Path) -> None:
        self.python, self.folder = ["wine", str(python)], folder
        self.intercoder = [*self.python, "-m", "intercoder.cli"]

    def running(self) -> bool:
        home = windows_path(Path(self.python[1]).parent)
        programs = ((each.info["cmdline"] or [""])[0] for each in psutil.process_iter(["cmdline"]))
        return any(program == self.python[1] or program.startswith(home) for program in programs)

    def run(self, *arguments: object, program: list[str] | None = None) -> str:
        command = [*(program or self.intercoder), *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, input=b"", capture_output=True)
        said = done.stderr.decode(errors="replace")
        assert done.returncode == 0 and "Traceback" not in said, said
        print("ok:", arguments[0], flush=True)
        return done.stdout.decode().strip()


def code_during_an_import(windows: Windows, server: Server, study: str) -> int:
    """Returns how many answers were acknowledged."""
    http = client(windows.run("invite", study, "Deck", "--role", "expert", "--base-url", server.url))
    deck, statuses = Deck(int(http.landed["coder"]), random.Random(1)), Counter()
    with ThreadPoolExecutor() as pool:
        importing = pool.submit(windows.run, "import", study, "more.csv")
        while not importing.done() or deck.outbox:
            if not importing.done():
                deck.answer()
            statuses[status := deck.post(http, f"{server.url}/api/{study}/code")] += 1
            assert status in (0, 200, 503) and server.process.poll() is None  # A deck sends these again.
            time.sleep(1)
        importing.result()
    print(f"ok: {len(deck.acknowledged)} answers, with the replies {dict(statuses)}", flush=True)
    return len(deck.acknowledged)


def learner_has_ranked(folder: Path) -> bool:
    return any((news := cache.read(path)) and news.labels for path in folder.glob("cache/studies/*/status"))


def serve(windows: Windows, study: str) -> int:
    server = Server(Path(study), command=[*THROUGH_PIPES, *windows.intercoder], cwd=windows.folder)
    with server, chromium() as browser:
        try:
            answers = code_during_an_import(windows, server, study)
            page = browser.new_page()
            page.set_default_timeout(600_000)
            page.goto(f"{server.owner_link()}?study={study}")
            open_page(page, "Code")
            answers += len(code_by(page, 5, lambda _: "1"))
            wait_until(lambda: learner_has_ranked(windows.folder), harness.PATIENCE)
            print("ok: keys in Chromium, and the learner's ranking", flush=True)
            open_page(page, "Report")
            page.get_by_role("button", name=re.compile("Write|Prepare")).first.click()
            page.get_by_role("button", name="Download").first.wait_for()
            with Tab(server.url, client(server.owner_link())) as tab:
                assert tab.open().holds(study)
            assert "Traceback" not in server.log
        except BaseException:
            print(server.log)
            raise
    print("ok: the report, as a background job", flush=True)
    return answers


def walk_through(windows: Windows, prefix: Path) -> None:
    work, study = windows.folder, "study.db"
    texts = large_study.corpus(1500)
    texts[1000:].to_csv(work / "more.csv", index=False)
    texts[:1000].to_csv(work / "texts.csv", index=False)
    labels = texts[:150].assign(label=large_study.labels_by_rule(texts["text"][:150]), coder="Ann")
    labels[["id", "coder", "label"]].to_csv(work / "codings.csv", index=False)

    windows.run("import", study, "texts.csv")
    windows.run("import-codings", study, "codings.csv", "--role", "expert", "--random-sample")
    print(windows.run("train", study))
    answers = serve(windows, study)
    wait_until(lambda: not windows.running())  # No child outlives the server.
    backup = windows.run("backup", study)
    windows.run("export", study, "codings", "-o", "out.xlsx")
    assert len(pd.read_excel(work / "out.xlsx", engine="calamine")) == 150 + answers
    print(f"ok: each of {answers} answers is in the export once")
    windows.run("-c", SHARING, "shared", program=windows.python)
    share = prefix / "dosdevices" / "unc" / "server" / "share"
    share.mkdir(parents=True, exist_ok=True)
    shutil.copy(work / backup.replace("\\", "/").partition("#1/")[2], share / study)
    windows.run("plan", rf"\\server\share\{study}")
    windows.run("restore", study, backup)
    windows.run("reliability", format_1.unpack(work).name)
    windows.run("predict", study, "more.csv", "-o", "predicted.csv")


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path, resolve_path=True))
def main(folder: Path) -> None:
    work = folder / "Mes études #1"
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    os.environ.pop("PYTHONPATH", None)
    os.environ |= {
        "WINEPREFIX": str(folder / "wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe=d",
        "WINEPATH": windows_path(folder / "winpy" / "Library" / "bin"),
        "INTERCODER_CACHE": windows_path(work / "cache"),
    }
    harness.PATIENCE = 600  # Under Wine, Python imports several times more slowly.
    windows = Windows(install(folder), work)
    with wine(folder / "wine"):
        walk_through(windows, folder / "wine")


if __name__ == "__main__":
    main()
