"""Each kind of variable as a question to an LLM: how it is put, which answers the schema allows, how one is read."""

import json
from typing import Any

from annotator.common.errors import UserError
from annotator.core.codebook import Codebook, Variable
from annotator.core.codebook.model import label_text


def described(variable: Variable) -> str:
    """The variable's part of the codebook, as coders read it. A tree's codes are indented under their parents."""
    lines = [f"## {variable.name}", *filter(None, [variable.question])]
    if variable.depth > 1:
        lines.append(
            "Choose the most specific code that fits. Choose a broader one only if none under it does."
        )
    for category in variable.offered:
        indent = "  " * (len(variable.path(category)) - 1)
        lines.append(
            f"{indent}- {category.name}" + (f": {category.definition}" if category.definition else "")
        )
        lines += [f"{indent}  Example: {' '.join(example.split())}" for example in category.examples]
    return "\n".join(lines)


def expected(book: Codebook, variable: Variable) -> str:
    """What the answer must be, in words, for endpoints that ignore the schema."""
    names = ", ".join(quoted(category.name) for category in variable.offered)
    what = {
        "number": variable.range_text,
        "text": "a short text",
        "multi-label": f"a list of all that apply, which may be empty, of {names}",
    }.get(variable.kind, f"one of {names}")
    if condition := book.condition(variable):
        called = " or ".join(quoted(category.name) for category in condition.categories)
        verb = "includes" if condition.parent.multi else "is"
        return f"{what}, if {quoted(condition.parent.name)} {verb} {called}; otherwise null"
    return what


def schema(book: Codebook, variable: Variable) -> dict[str, Any]:
    """It keeps to what strict endpoints have in common: no optional fields, conditions or limits."""
    answer: dict[str, Any] = {"type": "number" if variable.kind == "number" else "string"}
    if variable.categorical:
        answer["enum"] = [category.name for category in variable.offered]
    if variable.multi:
        answer = {"type": "array", "items": answer}
    return {"anyOf": [answer, {"type": "null"}]} if book.condition(variable) else answer


def stored_value(variable: Variable, given: object) -> str | None:
    """The value to store for an answer, or None if the codebook does not allow it."""
    answers = given if isinstance(given, list) else [given]
    if isinstance(given, list) != variable.multi or any(
        type(each) not in (str, int, float) for each in answers
    ):
        return None
    # Without a schema, a category that is named by a number comes back as one.
    words = [label_text(each) if isinstance(each, float) else storable(str(each)) for each in answers]
    try:
        return variable.answer_value(
            [variable.category(word).id for word in words] if variable.categorical else words[0]
        )
    except UserError:
        return None


def quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)


def storable(text: str) -> str:
    """On one line, and without the half characters that JSON can spell and SQLite cannot hold."""
    return " ".join(text.replace("\0", " ").split()).encode(errors="replace").decode()
