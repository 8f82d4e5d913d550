"""What `st.App` is given: the routes, the guard, and what happens at start and stop."""

import os
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlencode

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import Route

from annotator.runtime import jobs
from annotator.server import decks, sign_in, tuning, work
from annotator.server.guard import Guard, base_path
from annotator.server.workspace import served

MIDDLEWARE = [Middleware(Guard)]


def routes() -> list[Route]:
    return [
        Route(base_path() + "/owner/{token}", sign_in.owner),
        Route(base_path() + "/join/{study}/{token}", sign_in.join),
        Route(base_path() + "/work/{study}/{token}", work.consent),
        Route(base_path() + "/work/{study}/{token}", work.agree, methods=["POST"]),
        Route(base_path() + "/api/{study}/{deck}", decks.post, methods=["POST"]),
    ]


def owner_link() -> str:
    address = str(st.get_option("server.address"))
    host = (
        "localhost"
        if address in ("127.0.0.1", "0.0.0.0", "::")
        else f"[{address}]"
        if ":" in address
        else address
    )
    study = os.environ.get("INTERCODER_STUDY")
    query = f"?{urlencode({'study': study})}" if study else ""
    return f"http://{host}:{st.get_option('server.port')}{base_path()}/owner/{served().link_token}{query}"


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    tuning.tune()
    workspace = served()
    print(f"Intercoder is serving the studies in {workspace.folder}. Sign in as their owner:", flush=True)
    print(f"\n  {owner_link()}\n\nKeep this link to yourself. Ctrl+C stops the server.", flush=True)
    if os.environ.get("INTERCODER_BROWSER"):
        threading.Thread(target=webbrowser.open, args=[owner_link()], daemon=True).start()
    try:
        yield
    finally:
        jobs.stop_all()
        workspace.close()
