"""All that a coder's browser is told about an item and the codebook. Nothing here knows a draw or a label."""

import json
from collections.abc import Sequence
from typing import Any

from annotator.charts.colours import colours
from annotator.coding.queue.leases import Place
from annotator.core import items
from annotator.core.codebook import Codebook
from annotator.core.study import Study
from db import items as stored

NEIGHBOURS = 2


def card_id(place: Place) -> str:
    return f"{place[0]}:{place[1]}"


def cards(study: Study, places: Sequence[Place]) -> list[dict[str, Any]]:
    if not places:
        return []
    names, shown = items.columns(study), items.shown_columns(study)

    def read(item: int) -> tuple[str, dict[str, str]]:
        text, fields, _ = stored.row(study.db, item) or ("", "[]", 0)
        return text, dict(zip(names, json.loads(fields), strict=False))

    def around(fields: dict[str, str], near: range) -> list[str]:
        """The neighbouring provisions of an item that was cut from a document."""
        if not (fields.get("document") and fields.get("place")):
            return []
        return [text for text, theirs in map(read, near) if theirs.get("document") == fields["document"]]

    found = []
    for round_id, item in places:
        text, fields = read(item)
        found.append(
            {
                "id": card_id((round_id, item)),
                "round": round_id,
                "item": item,
                "text": text,
                "fields": [[name, fields[name]] for name in shown if fields.get(name)],
                "before": around(fields, range(item - NEIGHBOURS, item)),
                "after": around(fields, range(item + 1, item + 1 + NEIGHBOURS)),
            }
        )
    return found


def codebook_for_deck(book: Codebook) -> dict[str, Any]:
    variables = []
    for variable in book.asked:
        condition, colour = book.condition(variable), colours(variable)
        variables.append(
            {
                "id": variable.id,
                "question": variable.question or variable.name,
                "multi": variable.multi,
                "onlyIf": condition
                and {"variable": condition[0].id, "categories": [c.id for c in condition[1]]},
                "categories": [
                    {
                        "id": c.id,
                        "name": c.name,
                        "key": c.key,
                        "definition": c.definition,
                        "examples": c.examples,
                        "colour": colour[c.name],
                    }
                    for c in variable.offered
                ],
            }
        )
    return {"version": book.version, "instructions": book.instructions, "variables": variables}
