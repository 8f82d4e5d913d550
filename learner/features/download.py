"""The one place where the learner reaches the network: fetching an encoder's files."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

PATIENCE = 5.0  # seconds


class EncoderUnavailable(Exception):
    """The encoder cannot be loaded; the message is one sentence for the user."""


@dataclass(frozen=True)
class HubFile:
    """One exact file of a public model on the Hugging Face hub."""

    repository: str
    revision: str
    name: str
    sha256: str

    def local_copy(self) -> str:
        """The path of the file on this computer. It is downloaded only if it is missing or damaged."""
        import huggingface_hub

        cached = huggingface_hub.try_to_load_from_cache(self.repository, self.name, revision=self.revision)
        if isinstance(cached, str) and self._is_intact(cached):
            return cached
        require_hub(self.repository, self.name, self.revision, token=False)
        try:
            if isinstance(cached, str):
                Path(cached).unlink()  # The client would keep a link to the damaged content.
            # A public file needs no token, and the user's own would tell the hub who they are.
            path = huggingface_hub.hf_hub_download(
                self.repository, self.name, revision=self.revision, token=False, force_download=bool(cached)
            )
            if not self._is_intact(path):
                for damaged in {Path(path), Path(path).resolve()}:
                    damaged.unlink()
        except Exception as error:
            raise _unavailable(self.repository) from error
        if not Path(path).exists():
            raise EncoderUnavailable(
                f"The encoder {self.repository} arrived damaged; a proxy or a full disk may be the cause."
            )
        return path

    def _is_intact(self, path: str) -> bool:
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256


def is_local(model: str, file: str) -> bool:
    """Whether a model, named by its folder or its repository, has this file on this computer."""
    import huggingface_hub

    if Path(model).exists():
        return Path(model, file).exists()
    try:
        return isinstance(huggingface_hub.try_to_load_from_cache(model, file), str)
    except ValueError:  # No repository can have this name.
        return False


def require_hub(repository: str, file: str, revision: str | None = None, token: bool | None = None) -> None:
    """Raise at once unless the hub has the file; the hub's client would retry for minutes."""
    import huggingface_hub

    # For a notebook that imported the library before this package could set its variable.
    huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        url = huggingface_hub.hf_hub_url(repository, file, revision=revision)
        huggingface_hub.get_hf_file_metadata(url, token=token, timeout=PATIENCE)
    except Exception as error:  # Its HTTP library's errors share no base class with its own.
        raise _unavailable(repository) from error


def _unavailable(repository: str) -> EncoderUnavailable:
    return EncoderUnavailable(
        f"The encoder {repository} could not be downloaded: check its name and the internet connection."
    )
