"""The deck: plain JavaScript that holds a few items, advances at once and posts answers to a route."""

import functools
from collections.abc import Callable
from dataclasses import asdict
from importlib.resources import files
from typing import Any
from urllib.parse import quote

import streamlit as st

from annotator.coding.adjudication.deck import Worklist
from annotator.core.coders import Coder
from annotator.core.study import Study
from annotator.server.guard import base_path


@functools.cache
def _component() -> Any:
    def read(*names: str) -> str:
        return "\n".join((files(__name__) / name).read_text("utf-8") for name in names)

    return st.components.v2.component(
        "deck",
        html=read("deck.html"),
        css=read("deck.css"),
        js=read("outbox.js", "draft.js", "view.js", "deck.js"),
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
    name = f"deck-{study.uid}-{coder.id}-{kind}-{key}"
    saved = st.session_state.get(name, {}).get("saved") or {"answered": []}
    data = {
        "url": f"{base_path()}/api/{quote(study.name, safe='')}/{kind}",
        "store": f"intercoder:{study.name}:{study.uid}:{coder.id}:{kind}",
        "coder": coder.id,
        "name": coder.name,
        "key": key,
        "worklist": worklist and asdict(worklist(saved["answered"])),
    }
    _component()(data=data, key=name, on_moved_change=lambda: None, on_saved_change=lambda: None)
