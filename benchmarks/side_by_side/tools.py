"""How each tool is started, filled, coded in and emptied. Everything stays on loopback."""

import json
import os
import secrets
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pandas as pd
import psutil
from playwright.sync_api import Page

from benchmarks.large_study import CATEGORIES
from benchmarks.side_by_side.peers import programs
from tests.support.clients import client
from tests.support.harness import CHECKOUT, INTERCODER, free_port

LONGEST = 1800
PASSWORD = secrets.token_urlsafe(12)


class Tool:
    text: str  # the selector of the text on screen
    last_key = "1"  # the one from which the wait is timed
    environment: dict[str, str] = {}

    def __init__(self, folder: Path, texts: Path) -> None:
        folder.mkdir()
        self.folder, self.texts, self.port = folder, texts, free_port()
        self.url, self.process = f"http://127.0.0.1:{self.port}", None

    def serve_command(self) -> list[object]:
        raise NotImplementedError

    def _launch(self, command: list[object]) -> subprocess.Popen:
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | self.environment
        with (self.folder / "log").open("ab") as log:
            return subprocess.Popen(
                list(map(str, command)), cwd=self.folder, env=environment, stdout=log, stderr=log
            )

    def run(self, *command: object) -> str:
        """All that the tool has printed, once this command is done."""
        failed = self._launch(list(command)).wait(LONGEST)
        log = (self.folder / "log").read_text("utf-8", "replace")
        assert not failed, log[-3000:]
        return log

    def start(self) -> None:
        """Until its first page is served."""
        self.process, http = self._launch(self.serve_command()), client()
        while self.process.poll() is None:
            with suppress(httpx.TransportError):
                if http.get(self.url, follow_redirects=True).status_code == 200:
                    return
            time.sleep(0.02)
        raise RuntimeError((self.folder / "log").read_text("utf-8", "replace")[-3000:])

    def processes(self) -> list[psutil.Process]:
        own = psutil.Process(self.process.pid)
        return [own, *own.children(recursive=True)]

    def stop(self) -> None:
        if self.process and self.process.poll() is None:
            started = self.processes()
            for each in started:
                with suppress(psutil.Error):
                    each.terminate()
            for each in psutil.wait_procs(started, 10)[1]:
                each.kill()
        self.process = None

    def prepare(self) -> None:
        """Whatever comes before the import, untimed. A first run also compiles the tool's bytecode."""

    def answer(self, page: Page) -> None:
        page.keyboard.press("1")


class Intercoder(Tool):
    text = "[data-testid=item-text]"
    environment = {"PYTHONPATH": str(CHECKOUT)}

    def serve_command(self) -> list[object]:
        return [*INTERCODER, "serve", "study.db", "--port", self.port, "--no-browser"]

    def prepare(self) -> None:
        pd.read_csv(self.texts, nrows=5).to_csv(self.folder / "few.csv", index=False)
        self.run(*INTERCODER, "import", "few.db", "few.csv")

    def load(self) -> None:
        self.run(*INTERCODER, "import", "study.db", self.texts)

    def open_coding(self, page: Page) -> None:
        self.run(*INTERCODER, "codebook", "study.db", "--template", "reputation")
        log = self.run(*INTERCODER, "invite", "study.db", "Ann", "--role", "expert", "--base-url", self.url)
        page.goto(log.split()[-1])

    def export(self) -> Path:
        self.run(*INTERCODER, "export", "study.db", "labels", "-o", "out.csv")
        return self.folder / "out.csv"


class Potato(Tool):
    """It has no import: it reads the file at each start. It sends no telemetry."""

    text = "#text-content"

    def serve_command(self) -> list[object]:
        return [
            programs("potato") / "potato",
            "start",
            "config.yaml",
            "--port",
            self.port,
            "--host",
            "127.0.0.1",
        ]

    def prepare(self) -> None:
        scheme = {"annotation_type": "radio", "name": "label", "description": "Label", "labels": CATEGORIES}
        config = {
            "annotation_task_name": "Benchmark",
            "task_dir": ".",
            "output_annotation_dir": "answers",
            "data_files": ["texts.csv"],
            "item_properties": {"id_key": "id", "text_key": "text"},
            "user_config": {"allow_all_users": True},
            "require_password": False,
            "annotation_schemes": [scheme | {"sequential_key_binding": True}],
            "review_mode": {"enabled": True, "auto_advance": True, "delay_ms": 0},  # its quickest way
        }
        (self.folder / "config.yaml").write_text(json.dumps(config))
        pd.read_csv(self.texts, nrows=5).to_csv(self.folder / "texts.csv", index=False)
        self.start()
        self.stop()
        (self.folder / "texts.csv").write_bytes(self.texts.read_bytes())

    def load(self) -> None:
        self.start()

    def open_coding(self, page: Page) -> None:
        page.goto(self.url)
        page.fill("#login-email", "ann")
        page.keyboard.press("Enter")

    def export(self) -> Path:
        self.run(
            programs("potato") / "python",
            "-m",
            "potato.export",
            "-c",
            "config.yaml",
            "-f",
            "csv",
            "-o",
            "out",
        )
        return max((self.folder / "out").glob("*.csv"), key=lambda path: path.stat().st_size)


class LabelStudio(Tool):
    """Import and export go to its running server, so they include no start of Python."""

    text = ".lsf-htx-richtext"
    last_key = "Enter"
    environment = {
        "LABEL_STUDIO_COLLECT_ANALYTICS": "false",
        "LABEL_STUDIO_LATEST_VERSION_CHECK": "false",
        "LABEL_STUDIO_SENTRY_DSN": "",
        "LABEL_STUDIO_FRONTEND_SENTRY_DSN": "",
        "LABEL_STUDIO_FEATURE_FLAGS_OFFLINE": "true",
        "LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN": "true",
    }
    user, token = "ann@example.org", secrets.token_hex(20)

    def serve_command(self) -> list[object]:
        self.environment = self.environment | {"LABEL_STUDIO_BASE_DATA_DIR": str(self.folder / "data")}
        account = ["--username", self.user, f"--password={PASSWORD}", "--user-token", self.token]
        place = ["--internal-host", "127.0.0.1", "--port", self.port, "--no-browser"]
        return [
            programs("label-studio") / "label-studio",
            "start",
            *place,
            *account,
            "--enable-legacy-api-token",
        ]

    def _api(self, method: str, path: str, **options: object) -> httpx.Response:
        headers = {"Authorization": f"Token {self.token}"}
        response = client().request(
            method, f"{self.url}/api/projects/{path}", headers=headers, timeout=LONGEST, **options
        )
        return response.raise_for_status()

    def prepare(self) -> None:
        self.start()
        choices = "".join(f'<Choice value="{name}"/>' for name in CATEGORIES)
        view = f'<View><Text name="text" value="$text"/><Choices name="label" toName="text">{choices}</Choices></View>'
        self._api("POST", "", json={"title": "Benchmark", "label_config": view})

    def load(self) -> None:
        self._api("POST", "1/import", files={"file": ("texts.csv", self.texts.read_bytes())})

    def open_coding(self, page: Page) -> None:
        # Asked for its tips, the server would fetch them from the internet.
        session = page.context.new_cdp_session(page)
        session.send("Network.enable")
        session.send("Network.setBlockedURLs", {"urls": ["*heidi-tips*"]})
        page.goto(f"{self.url}/user/login/?next=/projects/1/data?labeling=1")
        page.fill("#email", self.user)
        page.fill("#password", PASSWORD)
        page.keyboard.press("Enter")

    def answer(self, page: Page) -> None:
        page.keyboard.press("1")
        page.wait_for_selector("input[type=checkbox][name=health]:checked", state="attached")
        page.keyboard.press("Control+Enter")

    def export(self) -> Path:
        response = self._api("GET", "1/export", params={"exportType": "CSV", "download_all_tasks": "true"})
        (self.folder / "out.csv").write_bytes(response.content)
        return self.folder / "out.csv"
