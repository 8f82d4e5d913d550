"""The deck's HTML, CSS and JavaScript, which the app's page and a packet's file both embed."""

from importlib.resources import files
from typing import Any

from annotator.core import language
from annotator.core.coders import Coder
from annotator.core.study import Study

# There is no build step: the scripts are joined in this order, and share one scope.
SCRIPTS = ("dom.js", "outbox.js", "draft.js", "picker.js", "passages.js", "question.js", "view.js", "deck.js")


def read(*names: str) -> str:
    folder = files("pages") / "coding" / "deck"
    return "\n".join((folder / name).read_text("utf-8") for name in names)


def settings(study: Study, coder: Coder) -> dict[str, Any]:
    """What every deck is told about its coder."""
    code = language.code_for(study, coder)
    return {"name": coder.name, "language": {"code": code, "sentences": language.sentences(code)}}
