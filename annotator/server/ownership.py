"""The private files of a served workspace: its owner's key and link, and the lock of the server that has it."""

import os
import secrets
from pathlib import Path

from filelock import FileLock, Timeout

from annotator.common.errors import UserError
from annotator.core import cache


def default_folder() -> Path:
    return Path(os.environ.get("INTERCODER_WORKSPACE") or Path.home() / "Intercoder")


class Ownership:
    def __init__(self, workspace: Path) -> None:
        self._workspace = self._folder = workspace.resolve()
        if not os.access(workspace, os.W_OK):  # such as an archive with a read-only study
            self._folder = cache.root() / "workspaces" / cache.fingerprint(str(self._workspace))
            cache.make_folder(self._folder)
        self._link = self._folder / ".intercoder-owner-link"
        self._lock = FileLock(self._folder / ".intercoder-server", blocking=False, thread_local=False)

    def key(self) -> str:
        """What the owner's cookie holds. It outlasts a restart, so that an outbox can still be sent."""
        path = self._folder / ".intercoder-owner"
        path.touch(mode=0o600)
        if len(key := path.read_text("ascii", "replace")) < 32:
            path.write_text(key := secrets.token_urlsafe(32), "ascii")
        return key

    def claim(self, link: str) -> bool:
        """Become the workspace's server until this process ends, unless it has one."""
        try:
            self._lock.acquire()
        except Timeout:
            return False
        self._link.touch(mode=0o600)
        self._link.write_text(link, "utf-8")
        return True

    def is_served(self) -> bool:
        """Whether another process has claimed the workspace."""
        try:
            with self._lock:
                return False
        except Timeout:
            return True

    def link(self) -> str:
        """The owner's link to the server that has claimed the workspace."""
        if not self._link.exists() or not self.is_served():
            raise UserError(
                f"Intercoder is not serving {self._workspace}; start it first, or name its folder."
            )
        return self._link.read_text("utf-8")
