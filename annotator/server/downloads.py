"""Downloads, which only a lead of their own study can fetch.

Streamlit serves a file to whoever knows its address, and takes two large files of one length for the
same if samples of them agree. So it is given a random ticket, for which the file is swapped on the way out.
"""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.responses import FileResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope

from annotator.core.study import StorageError, Study
from annotator.server import access
from annotator.server.workspace import served

Content = bytes | str | Path
TICKET = b"intercoder ticket "
SECONDS_TO_FETCH = 60


@dataclass(frozen=True)
class Offer:
    study: Study | None  # None: for the owner alone
    content: Content


_offers: dict[bytes, Offer] = {}


def ticketed(study: Study | None, make: Callable[[], Content]) -> Callable[[], bytes]:
    """What to give `st.download_button` in place of `make`. A path is streamed from the disk."""

    def issue() -> bytes:
        ticket = TICKET + secrets.token_hex(16).encode()
        _offers[ticket] = Offer(study, make())
        timer = threading.Timer(SECONDS_TO_FETCH, _offers.pop, [ticket])
        timer.daemon = True
        timer.start()
        return ticket

    return issue


def _allowed(offer: Offer, request: HTTPConnection) -> bool:
    try:
        return access.is_owner(served(), request.cookies) or (
            offer.study is not None and access.leads(served(), offer.study, request.cookies)
        )
    except StorageError:
        return False


async def redeem(streamlit: ASGIApp, scope: Scope, receive: Receive) -> Response | None:
    """The file that a request to Streamlit's media route is after, if this browser may have it."""
    answer: list[Message] = []

    async def note(message: Message) -> None:
        answer.append(message)

    await streamlit({**scope, "method": "GET", "headers": []}, receive, note)
    body = b"".join(message.get("body", b"") for message in answer)
    offer = _offers.get(body) if body.startswith(TICKET) else Offer(None, body)
    if (
        offer is None
        or answer[0]["status"] != 200
        or not await run_in_threadpool(_allowed, offer, HTTPConnection(scope))
    ):
        return None
    given = Headers(raw=answer[0]["headers"])
    headers = {name: given[name] for name in ("content-type", "content-disposition") if name in given}
    headers["cache-control"] = "no-store"
    if isinstance(offer.content, Path):
        return FileResponse(offer.content, headers=headers) if offer.content.is_file() else None
    return Response(offer.content, headers=headers)
