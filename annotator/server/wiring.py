"""What `st.App` is given: the routes, the guard, and what happens at start and stop."""

import logging
import os
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlencode

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import Route

from annotator.runtime import jobs
from annotator.server import address, decks, sign_in, tuning, work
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


def owner_link(base_url: str) -> str:
    study = os.environ.get("INTERCODER_STUDY")
    return f"{base_url}/owner/{served().link_token}" + (f"?{urlencode({'study': study})}" if study else "")


def local_url() -> str:
    host = str(st.get_option("server.address"))
    host = "localhost" if host in ("127.0.0.1", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{host}:{st.get_option('server.port')}{base_path()}"


def _announce() -> None:
    workspace, public = served(), address.public_url()
    link = owner_link(public or local_url())
    if not (first := workspace.ownership.claim(link)):
        logging.getLogger(__name__).warning(
            "Another Intercoder is serving %s already. No answer is lost, but each one trains its own "
            "classifier and makes its own backups, so stop one of the two.",
            workspace.folder,
        )
    print(f"Intercoder is serving the studies in {workspace.folder}.", end=" ")
    if public and first and not sys.stdout.isatty():  # What a hosted server prints ends up in a log.
        print(f"Its address is {public}. To sign in as their owner, run `intercoder owner-link`.", flush=True)
    else:
        print(
            f"Sign in as their owner:\n\n  {link}\n\nKeep this link to yourself. Ctrl+C stops the server.",
            flush=True,
        )
    if os.environ.get("INTERCODER_BROWSER"):
        threading.Thread(target=webbrowser.open, args=[owner_link(local_url())], daemon=True).start()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    tuning.tune()
    _announce()
    try:
        yield
    finally:
        jobs.stop_all()
        served().close()
