"""The language in which coders and crowd workers are addressed. A lead always sees English.

Each language is a gettext catalogue, `locale/CODE.po`, whose header names it in `X-Language-Name`.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import ClassVar

import polib

from annotator.common.errors import UserError
from annotator.core.coders import Coder
from annotator.core.study import Study

ENGLISH = "en"
CATALOGUES = files(__package__) / "locale"

Translator = Callable[[str], str]


@dataclass(frozen=True)
class CoderLanguage:
    KEY: ClassVar[str] = "coder_language"
    code: str = ENGLISH


@functools.cache
def _catalogues() -> dict[str, polib.POFile]:
    found = sorted((file for file in CATALOGUES.iterdir() if file.name.endswith(".po")), key=str)
    return {file.name.removesuffix(".po"): polib.pofile(file.read_text("utf-8")) for file in found}


def names() -> dict[str, str]:
    """The English name of each language, by its code."""
    return {ENGLISH: "English"} | {code: po.metadata["X-Language-Name"] for code, po in _catalogues().items()}


@functools.cache
def sentences(code: str) -> dict[str, str]:
    """Translations by their English sentence. A language without a catalogue has none, and stays English."""
    if code == ENGLISH or code not in _catalogues():
        return {}
    return {entry.msgid: entry.msgstr for entry in _catalogues()[code].translated_entries()}


def code_for(study: Study, coder: Coder | None = None) -> str:
    return ENGLISH if coder and coder.role == "lead" else study.load(CoderLanguage).code


def choose(study: Study, code: str) -> None:
    if code not in names():
        raise UserError(f"There is no translation into {code}; use one of: {', '.join(names())}.")
    study.save(CoderLanguage(code))


def translator(study: Study, coder: Coder | None = None) -> Translator:
    """Call the result `_`, so that gettext's tools find the sentences: `_("{done} done").format(done=7)`."""
    known = sentences(code_for(study, coder))
    return lambda sentence: known.get(sentence, sentence)


def translatable(sentence: str) -> str:
    """Marks a sentence for the catalogues where it is defined. It is translated where it is shown."""
    return sentence
