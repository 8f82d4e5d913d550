"""Every sentence that a coder can meet is in every catalogue, with the same fields."""

import ast
import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

from annotator.common.errors import UserError
from annotator.core import coders, language

ROOT = Path(__file__).resolve().parents[2]
DECK = ROOT / "pages" / "coding" / "deck"


class Markup(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.sentences = set()
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.sentences |= {value for name, value in attributes if name in ("aria-label", "placeholder")}

    def handle_data(self, data):
        if len(data.strip()) > 1:
            self.sentences.add(data.strip())


def marked_sentences():
    found = Markup((DECK / "deck.html").read_text("utf-8")).sentences
    for path in DECK.glob("*.js"):
        found |= set(map(json.loads, re.findall(r'\bt\(\s*("(?:[^"\\]|\\.)*")', path.read_text("utf-8"))))
    for path in (*ROOT.glob("annotator/**/*.py"), *ROOT.glob("pages/**/*.py")):
        if re.search(r"\b(_|translatable)\(", source := path.read_text("utf-8")):
            calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
            marked = (call.args[0] for call in calls if getattr(call.func, "id", "") in ("_", "translatable"))
            found |= {argument.value for argument in marked if isinstance(argument, ast.Constant)}
    return found


def fields(sentence):
    return sorted(re.findall(r"\{[^}]*\}", sentence))


def test_each_catalogue_has_exactly_the_marked_sentences():
    marked, codes = marked_sentences(), set(language.names()) - {language.ENGLISH}
    assert codes >= {"de", "fr", "es"} and "Unsure" in marked
    for code in codes:
        translations = language.sentences(code)
        assert set(translations) == marked, f"Bring annotator/core/locale/{code}.po up to date."
        assert [english for english, other in translations.items() if fields(english) != fields(other)] == []


def test_the_setting_reaches_coders_and_not_leads(study):
    language.choose(study, "fr")
    assert language.translator(study, coders.add(study, "Ann", "expert"))("Saved") == "Enregistré"
    assert language.translator(study, coders.owner(study))("Saved") == "Saved"
    with pytest.raises(UserError, match="de, es, fr"):
        language.choose(study, "../x")
