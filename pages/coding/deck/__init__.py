"""The deck: plain JavaScript that holds a few items, advances at once and posts answers to a route."""

import functools
from collections.abc import Callable
from dataclasses import asdict
from typing import Any
from urllib.parse import quote

import streamlit as st

from annotator.coding import deck_files
from annotator.coding.adjudication.deck import Worklist
from annotator.core.coders import Coder
from annotator.core.study import Study
from annotator.server.guard import base_path


@functools.cache
def _component() -> Any:
    return st.components.v2.component(
        "deck",
        html=deck_files.read("deck.html"),
        css=deck_files.read("deck.css"),
        js=deck_files.read(*deck_files.SCRIPTS, "online.js"),
        isolate_styles=False,
    )


def deck(
    study: Study,
    coder: Coder,
    kind: str = "code",
    key: str = "",
    worklist: Callable[[list[int]], Worklist] | None = None,
) -> None:
    """Mount a deck of this kind. Its history lasts as long as `key` stays.

    Its cards come from the queue, and the page runs again when the coder has moved on to another screen.
    Or they come from `worklist`, which gets the items answered so far; the page then runs after each answer.
    """
    settings = deck_files.settings(study, coder)
    name = f"deck-{study.uid}-{coder.id}-{settings['language']['code']}-{kind}-{key}"
    saved = st.session_state.get(name, {}).get("saved") or {"answered": []}
    data = settings | {
        "url": f"{base_path()}/api/{quote(study.name, safe='')}/{kind}",
        "store": f"intercoder:{study.name}:{study.uid}:{coder.id}:{kind}",
        "coder": coder.id,
        "key": key,
        "worklist": worklist and asdict(worklist(saved["answered"])),
    }
    _component()(data=data, key=name, on_moved_change=lambda: None, on_saved_change=lambda: None)
