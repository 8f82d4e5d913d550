"""Checks on every request, Streamlit's own routes included."""

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from annotator.server import access, address, downloads
from annotator.server.visit import leads_any_study
from annotator.server.workspace import served

LARGEST_REQUEST = 1_000_000  # bytes, from anyone but a lead
NOT_YOURS = 403, "This is not for you to open."
TOO_LARGE = 413, f"A request can hold {LARGEST_REQUEST:,} bytes."
# A page loads nothing from elsewhere, whatever a text in it says, and no other site can frame it.
HEADERS = (
    (
        b"content-security-policy",
        b"default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'self'",
    ),
    (b"x-content-type-options", b"nosniff"),
)


def base_path() -> str:
    """The sub-path under which the app is served: "" or "/like/this"."""
    return f"/{str(st.get_option('server.baseUrlPath')).strip('/')}".rstrip("/")


def is_https(request: HTTPConnection) -> bool:
    """A proxy need not say so where the public address does. The owner may still come straight to localhost."""
    direct = request.url.hostname in ("localhost", "127.0.0.1", "::1") and not any(
        name.startswith(("x-forwarded-", "forwarded")) for name in request.headers
    )
    said = "https" in (request.scope["scheme"], request.headers.get("x-forwarded-proto"))
    return said or (address.public_url().startswith("https:") and not direct)


def _under_public_host(scope: Scope) -> Scope:
    """Some proxies and tunnels replace `Host` by their target's, so that our own pages would look foreign."""
    public = address.origin(address.public_url())
    if not public or Headers(scope=scope).get("origin") != public:
        return scope
    others = [(name, value) for name, value in scope["headers"] if name != b"host"]
    return {**scope, "headers": [*others, (b"host", public.partition("://")[2].encode())]}


def _foreign(request: HTTPConnection) -> bool:
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("host")


async def _leads(request: HTTPConnection) -> bool:
    return await run_in_threadpool(leads_any_study, served(), request.cookies)


async def _refusal(request: HTTPConnection, path: str) -> tuple[int, str] | None:
    if _foreign(request):
        return NOT_YOURS
    if path.startswith("/_stcore/upload_file/"):
        return None if await _leads(request) else NOT_YOURS
    if path.startswith("/_stcore/metrics") and not access.is_owner(served(), request.cookies):
        return NOT_YOURS
    length = request.headers.get("content-length", "0")
    return TOO_LARGE if not length.isdecimal() or int(length) > LARGEST_REQUEST else None


def _secured(headers: list[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    """Streamlit cannot tell that a proxy speaks HTTPS for it."""
    return [
        (name, value + b"; Secure" if name == b"set-cookie" and b"; Secure" not in value else value)
        for name, value in headers
    ]


class Guard:
    """Refuses requests from other sites, large ones, and uploads and downloads to anyone but a lead.

    Streamlit would look up the machine's public address on meeting an unknown origin; none gets that far.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app, self.base = app, base_path()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        scope = _under_public_host(scope)
        request, path = HTTPConnection(scope), scope["path"].removeprefix(self.base)
        refusal = await _refusal(request, path)

        async def receive_limited() -> Message:
            message = await receive()
            if len(message.get("bytes") or b"") > LARGEST_REQUEST and not await _leads(request):
                await send({"type": "websocket.close", "code": 1009})
                return {"type": "websocket.disconnect", "code": 1009}
            return message

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = [*message.get("headers", ()), *HEADERS]
                message["headers"] = _secured(headers) if is_https(request) else headers
            await send(message)

        if scope["type"] == "websocket":
            if refusal:
                return await send({"type": "websocket.close", "code": 1008})
            return await self.app(scope, receive_limited, send)
        app: ASGIApp | None = None if refusal else self.app
        if app and path.startswith("/media/"):
            app = await downloads.redeem(app, scope, receive)
        status, reason = refusal or NOT_YOURS
        return await (app or PlainTextResponse(reason, status))(scope, receive, send_guarded)
