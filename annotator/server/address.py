"""The addresses under which the app is reached."""

import functools
import os
from urllib.parse import urlsplit

from annotator.common.errors import UserError

PUBLIC_URL = "INTERCODER_PUBLIC_URL"


def public_url() -> str:
    """The address that other people use, behind a proxy or a tunnel, or "" if none was given."""
    return checked(given) if (given := os.environ.get(PUBLIC_URL)) else ""


@functools.cache
def checked(url: str) -> str:
    """The address as a browser writes it, with no slash at the end."""
    try:
        parts = urlsplit(url.strip())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        host = ""
    if not host or parts.scheme not in ("http", "https") or parts.query or parts.fragment or parts.username:
        raise UserError(
            f"{url} is no public address; write it like https://coding.example.org.", "public_url"
        )
    host = f"[{host}]" if ":" in host else host
    if port and port != {"http": 80, "https": 443}[parts.scheme]:
        host += f":{port}"
    return f"{parts.scheme}://{host}{parts.path.rstrip('/')}"


def origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}" if url else ""
