"""Where texts may be sent, and with which key.

Both are kept in the computer owner's settings folder and never in a study or a workspace. An address is confirmed
for one LLM coder of one study file, so a study that arrives from elsewhere can send nothing. A key is kept with
its address, and goes to no other.
"""

import ipaddress
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import platformdirs
from filelock import FileLock

from annotator.common.errors import UserError
from annotator.core.study import Study

USUAL_KEY_VARIABLES = {"https://api.openai.com/v1": "OPENAI_API_KEY"}


@dataclass(frozen=True)
class Endpoint:
    url: str
    key: str = field(default="", repr=False)

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def local(self) -> bool:
        """Whether it is on this computer."""
        name = urlsplit(self.url).hostname or ""
        try:
            return ipaddress.ip_address(name).is_loopback
        except ValueError:
            return name == "localhost"

    @property
    def described(self) -> str:
        if self.local:
            return f"{self.host}, on this computer"
        return self.host if self.url.startswith("https:") else f"{self.host}, without encryption"


def checked_url(url: str) -> str:
    """The base address, from what people paste: with a closing slash, with /chat/completions, or without /v1."""
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or any(character.isspace() for character in url.strip()):
        raise UserError(
            "The endpoint's address must start with https:// or http://, as in https://api.openai.com/v1."
        )
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise UserError(
            "The endpoint's address must not hold a password, a key or a query; give the key separately."
        )
    path = parts.path.rstrip("/").removesuffix("/chat/completions") if parts.path.strip("/") else "/v1"
    return f"{parts.scheme}://{parts.netloc.lower()}{path}"


def confirm(study: Study, name: str, url: str, key: str = "", key_variable: str = "") -> None:
    """Let this LLM coder of this study send texts to `url`. Without a key, any that is kept for `url` stays."""
    url, key = checked_url(url), key.strip()
    if key:
        _check_key(key)
    if key_variable and not os.environ.get(key_variable):
        raise UserError(
            "The environment variable for the key is not set. Give its name, and not the key itself."
        )
    _path().parent.mkdir(0o700, parents=True, exist_ok=True)
    with FileLock(_path().with_suffix(".lock")):
        kept = _read()
        kept["confirmed"].setdefault(_study_key(study), {})[name] = url
        if key or key_variable:
            kept["keys"][url] = {"key": key} if key else {"variable": key_variable}
        _write(kept)


def disconnect(study: Study, name: str) -> None:
    """Withdraw the confirmation, and delete the key unless another LLM coder uses the same address."""
    if address(study, name):
        with FileLock(_path().with_suffix(".lock")):
            kept = _read()
            url = kept["confirmed"][_study_key(study)].pop(name)
            if not any(url in names.values() for names in kept["confirmed"].values()):
                kept["keys"].pop(url, None)
            _write(kept)


def address(study: Study, name: str) -> str:
    """The confirmed address, or an empty string."""
    return str(_read()["confirmed"].get(_study_key(study), {}).get(name, ""))


def endpoint(study: Study, name: str, host: str) -> Endpoint:
    """The confirmed endpoint with its key. It must be on the `host` that the version was made for."""
    url = address(study, name)
    if not url or Endpoint(url).host != host:
        raise UserError(
            f"Nobody on this computer has confirmed that {name} may send this study's texts to {host}. "
            f"The workspace's owner can do so by adding {name} again with its address."
        )
    kept = _read()["keys"].get(url, {})
    variable = kept.get("variable") or USUAL_KEY_VARIABLES.get(url, "")
    key = kept.get("key") or os.environ.get(variable, "").strip()
    if variable and not key:
        raise UserError(
            f"The key for {host} should be in the environment variable {variable}, which is not set."
        )
    _check_key(key)
    return Endpoint(url, key)


def _check_key(key: str) -> None:
    if not all("!" <= character <= "~" for character in key):
        raise UserError("The key holds a space or another character that no key has; copy it again.")


def _study_key(study: Study) -> str:
    return f"{study.uid} {study.path}"


def _path() -> Path:
    folder = os.environ.get("INTERCODER_CONFIG") or platformdirs.user_config_path("intercoder")
    return Path(folder).absolute() / "endpoints.json"


def _read() -> dict[str, Any]:
    try:
        kept = json.loads(_path().read_text("utf-8"))
        return {"confirmed": dict(kept["confirmed"]), "keys": dict(kept["keys"])}
    except FileNotFoundError:
        return {"confirmed": {}, "keys": {}}
    except (ValueError, KeyError, TypeError):
        raise UserError(
            f"{_path()} is damaged; delete it and add your LLM coders' addresses again."
        ) from None


def _write(kept: dict[str, Any]) -> None:
    partial = _path().with_suffix(".partial")
    partial.touch(mode=0o600)
    partial.write_text(json.dumps(kept, indent=2), "utf-8")
    partial.replace(_path())
