"""The codebook as a YAML file that people read and edit."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from importlib.resources import files
from typing import Any

import yaml

from annotator.common.errors import UserError
from annotator.core.codebook import drafts, store
from annotator.core.codebook.book import Codebook
from annotator.core.codebook.model import Category, Variable, normalised_name
from annotator.core.study import Study
from annotator.files.decoding import decode

TEMPLATES = {
    "stance": "Stance",
    "tone": "Tone",
    "topic": "Policy topic",
    "frames": "News frames",
    "relevance": "Relevance first",
    "reputation": "Agency reputation",
    "delegation": "Delegation and constraint in legislation",
}
LARGEST_FILE = 5_000_000
MOST_NESTING = 20
_SHARED = {"name": str, "retired": str}
_VARIABLE = _SHARED | {"kind": str, "question": str, "only_if": dict, "of_interest": str, "categories": list}
_VARIABLE |= {"evidence": str, "level": str, "minimum": str, "maximum": str}
_CATEGORY = _SHARED | {
    "key": str,
    "definition": str,
    "examples": (list, str),
    "merged_into": str,
    "children": list,
}


class _Dumper(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        # Outside double quotes PyYAML writes these line breaks raw, and reads some back as spaces.
        return super().represent_scalar(tag, value, '"' if set(value) & set("\x85\u2028\u2029") else style)


def to_text(book: Codebook) -> str:
    """The whole codebook, with what is retired or merged: loading the text gives the same codebook."""
    document = {"instructions": book.instructions, "variables": [_written(book, v) for v in book.variables]}
    return yaml.dump(document, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=100)


def _written(book: Codebook, variable: Variable) -> dict[str, Any]:
    names = {category.id: category.name for category in variable.categories}
    conditions = {
        parent.name: [category.name for category in parent.categories if category.id in variable.only_if]
        for parent in book.variables
    }
    children: dict[int | None, list[Category]] = {}
    for category in variable.categories:
        children.setdefault(category.parent, []).append(category)

    def written(category: Category) -> dict[str, Any]:
        return _filled(
            name=category.name,
            key=category.key,
            definition=category.definition,
            examples=list(category.examples),
            retired=category.retired,
            merged_into=category.merged_into and names[category.merged_into],
            children=list(map(written, children.get(category.id, ()))),
        )

    return _filled(
        name=variable.name,
        kind=variable.kind,
        question=variable.question,
        retired=variable.retired,
        only_if={parent: chosen for parent, chosen in conditions.items() if chosen},
        of_interest=names.get(variable.of_interest),
        evidence=variable.evidence,
        level=variable.level if variable.kind == "number" else None,
        minimum=variable.minimum,
        maximum=variable.maximum,
        categories=list(map(written, children.get(None, ()))),
    )


def _filled(**entry: Any) -> dict[str, Any]:
    return {key: value for key, value in entry.items() if value or isinstance(value, float)}


def load_template(study: Study, name: str) -> Codebook:
    return store.save(study, template(name))


def load(study: Study, text: str) -> Codebook:
    """Make the file's codebook the study's next version. Entries are matched by name."""
    return store.save(study, from_text(text))


def template(name: str) -> Codebook:
    matches = [key for key in TEMPLATES if key in name.lower()]
    if len(matches) != 1:
        raise UserError(f"There is no template {name}; choose one of: {', '.join(TEMPLATES)}.")
    return from_text(
        (files("annotator.core.codebook") / "templates" / f"{matches[0]}.yaml").read_text("utf-8")
    )


def from_bytes(data: bytes, name: str) -> Codebook:
    if len(data) > LARGEST_FILE:
        raise UserError(
            f"{name} is larger than a codebook file can be ({LARGEST_FILE:,} bytes); check the file."
        )
    return from_text(decode(data, name))


def from_text(text: str) -> Codebook:
    """The file's codebook as a draft, in which every entry is new."""
    document = _entry(_parse(text), "The codebook", {"instructions": str, "variables": list})
    entries = [_entry(entry, "A variable", _VARIABLE) for entry in document.get("variables", [])]
    if not entries:
        raise UserError(
            "The codebook file has no variables; save one from the Codebook page to see the form."
        )
    ids = itertools.count(-1, -1)
    variables = [_variable(entry, ids) for entry in entries]
    conditional = (
        replace(variable, only_if=_condition(variables, entry.get("only_if", {})))
        for variable, entry in zip(variables, entries, strict=True)
    )
    return Codebook(document.get("instructions", ""), tuple(conditional))


def _parse(text: str) -> Any:
    try:
        depth = 0
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MOST_NESTING or isinstance(event, yaml.AliasEvent):
                raise UserError(
                    "The codebook file nests too deeply or uses aliases (*); write each entry out."
                )
        # The base loader keeps "no", "007" and "1.0" as the words they are.
        return yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" near line {mark.line + 1}" if mark else ""
        raise UserError(
            f"The codebook file is not valid YAML{where}; check its indents and quotes."
        ) from error


def _entry(entry: Any, what: str, shape: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(entry, dict):
        raise UserError(
            f"{what} in the file must be a list of `field: value` lines with: {', '.join(shape)}."
        )
    entry = {normalised_name(field): value for field, value in entry.items() if value != ""}
    for field, value in entry.items():
        if field not in shape:
            raise UserError(f"{what} has the unknown field {field}; it can have: {', '.join(shape)}.")
        if not isinstance(value, shape[field]):
            raise UserError(
                f"{what} has a field {field} of the wrong form; compare it with a saved codebook."
            )
    return entry


def _words(value: Any) -> tuple[str, ...]:
    values = value if isinstance(value, list) else [value]
    if not all(isinstance(each, str) for each in values):
        raise UserError("An example or condition in the codebook file is not plain text; put it in quotes.")
    return tuple(values)


def _is_true(fields: dict[str, Any], field: str) -> bool:
    word = normalised_name(fields.get(field, "false"))
    if word not in ("true", "yes", "false", "no"):
        raise UserError(f"In the codebook file, {field} must be true or false, not {word}.")
    return word in ("true", "yes")


def _number(fields: dict[str, Any], field: str) -> float | None:
    try:
        return float(fields[field]) if field in fields else None
    except ValueError:
        raise UserError(f"In the codebook file, {field} must be a number, not {fields[field]}.") from None


def _categories(entries: list[Any], parent: int | None, ids: Iterator[int]) -> Iterator[tuple[Category, str]]:
    """Each category before those under it, with the name of the one that it is merged into, if any."""
    for entry in entries:
        fields: dict[str, Any] = (
            {"name": entry} if isinstance(entry, str) else _entry(entry, "A category", _CATEGORY)
        )
        category = Category(
            fields.get("name", ""),
            fields.get("definition", ""),
            _words(fields.get("examples", [])),
            fields.get("key", ""),
            next(ids),
            _is_true(fields, "retired"),
            0 if "merged_into" in fields else None,  # until its target is looked up
            parent,
        )
        yield category, fields.get("merged_into", "")
        yield from _categories(fields.get("children", []), category.id, ids)


def _variable(entry: dict[str, Any], ids: Iterator[int]) -> Variable:
    found = list(_categories(entry.get("categories", []), None, ids))
    variable = Variable(
        entry.get("name", ""),
        entry.get("kind", ""),
        tuple(category for category, _ in found),
        entry.get("question", ""),
        next(ids),
        _is_true(entry, "retired"),
        evidence=_is_true(entry, "evidence"),
        level=normalised_name(entry.get("level", "interval")),
        minimum=_number(entry, "minimum"),
        maximum=_number(entry, "maximum"),
    )
    variable = drafts.from_file(variable)
    return replace(
        variable,
        of_interest=variable.category(entry["of_interest"]).id if "of_interest" in entry else 0,
        categories=tuple(
            replace(category, merged_into=variable.category(target).id) if target else category
            for category, (_, target) in zip(variable.categories, found, strict=True)
        ),
    )


def _condition(variables: list[Variable], condition: dict[str, Any]) -> tuple[int, ...]:
    if not condition:
        return ()
    parents = [
        variable
        for variable in variables
        if normalised_name(variable.name) in map(normalised_name, condition)
    ]
    if len(condition) != 1 or not parents:
        raise UserError(f"only_if must name one variable of the codebook, not: {', '.join(condition)}.")
    return tuple(parents[0].category(name).id for name in _words(*condition.values()))
