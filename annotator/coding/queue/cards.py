"""All that a coder's browser is told about an item and the codebook. Nothing here knows a draw or a label."""

import functools
import json
from collections.abc import Sequence
from typing import Any

from annotator.charts.colours import colours
from annotator.coding.queue.leases import Place
from annotator.core import items
from annotator.core.codebook import Codebook, Variable
from annotator.core.codebook.model import LONGEST_TEXT
from annotator.core.study import Study
from db import items as stored

NEIGHBOURS = 2
SIDES = (
    "before",
    "after",
)  # columns of these names, if coders may see them, hold an item's neighbouring text
CITATION = (
    "document",
    "article",
    "heading",
)  # of a law's provision; a speech's name might give its party away
DECK_KINDS = {"nominal": "one", "ordinal": "one", "multi-label": "multi", "number": "number", "text": "text"}


def card_id(place: Place) -> str:
    return f"{place[0]}:{place[1]}"


def cards(study: Study, places: Sequence[Place]) -> list[dict[str, Any]]:
    if not places:
        return []
    names, shown = items.columns(study), items.shown_columns(study)

    @functools.cache
    def read(item: int) -> tuple[str, dict[str, str]]:
        text, fields, _ = stored.row(study.db, item) or ("", "[]", 0)
        return text, dict(zip(names, json.loads(fields), strict=False))

    def around(item: int, direction: int) -> str:
        """The text on one side of an item, up to the item's first or from its last character."""
        parts, nearer = [], read(item)[1]
        if not (nearer.get("document") and nearer.get("place")):
            column = SIDES[direction > 0]
            parts = [" ", nearer[column]] if column in shown and nearer.get(column) else []
            return "".join(parts[::direction])
        for distance in range(1, NEIGHBOURS + 1):
            text, fields = read(item + direction * distance)
            if fields.get("document") != nearer["document"]:
                break
            runs_on = fields.get("paragraph") and fields["paragraph"] == nearer.get("paragraph")
            parts += [" " if runs_on else "\n\n", text]
            nearer = fields
        return "".join(parts[::direction])

    def card(place: Place) -> dict[str, Any]:
        round_id, item = place
        text, fields = read(item)
        cited = CITATION if fields.get("place") and fields.get("article") else ()
        named = dict.fromkeys([*cited, *shown])
        return {
            "id": card_id(place),
            "round": round_id,
            "item": item,
            "text": text,
            "fields": [[name, fields[name]] for name in named if fields.get(name) and name not in SIDES],
            "before": around(item, -1),
            "after": around(item, 1),
        }

    return [card(place) for place in places]


def codebook_for_deck(book: Codebook) -> dict[str, Any]:
    variables = [_question(book, variable) for variable in book.asked]
    return {"version": book.version, "instructions": book.instructions, "variables": variables}


def _question(book: Codebook, variable: Variable) -> dict[str, Any]:
    condition, colour = book.condition(variable), colours(variable)
    minimum, maximum = variable.bounds
    return {
        "id": variable.id,
        "name": variable.name,
        "question": variable.question or variable.name,
        "kind": DECK_KINDS[variable.kind],
        "evidence": variable.evidence,
        "minimum": minimum,
        "maximum": maximum,
        "longest": LONGEST_TEXT,
        "onlyIf": condition
        and {"variable": condition.parent.id, "categories": [c.id for c in condition.categories]},
        "categories": [
            {
                "id": category.id,
                "parent": (parent := variable.parent_of(category)) and parent.id,
                "name": category.name,
                "key": category.key,
                "definition": category.definition,
                "examples": category.examples,
                "colour": colour[variable.path(category)[0].name],
            }
            for category in variable.offered
        ],
    }
