"""What changed between two versions of the codebook, in sentences that coders read too."""

from collections.abc import Callable, Iterator

from annotator.core.codebook.book import Codebook
from annotator.core.codebook.model import Category, Variable

Translate = Callable[[str], str]
MOST_NAMED = 12


def changes(old: Codebook, new: Codebook, _: Translate = str) -> list[str]:
    """`_` translates each sentence before the codebook's own words are put into it."""
    found = [_("The instructions changed.")] if old.instructions != new.instructions else []
    before = {variable.id: variable for variable in old.variables}
    for variable in (each for each in new.variables if each.id in before or not each.retired):
        if variable.id not in before:
            names = ", ".join(variable.names[:MOST_NAMED]) + " etc" * (len(variable.standing) > MOST_NAMED)
            sentence = _("New variable “{name}”: {categories}.") if names else _("New variable “{name}”.")
            found.append(sentence.format(name=variable.name, categories=names))
        elif (earlier := before.pop(variable.id)) != variable:
            found.extend(_of_variable(earlier, variable, _))
            found.extend(f"{variable.name}: {change}" for change in _of_categories(earlier, variable, _))
    found.extend(_("The variable “{name}” was removed.").format(name=each.name) for each in before.values())
    if _reordered(old.variables, new.variables):
        found.append(_("The order of the variables changed."))
    return found


def _reordered(old: tuple[Variable | Category, ...], new: tuple[Variable | Category, ...]) -> bool:
    shared = {entry.id for entry in old} & {entry.id for entry in new if not entry.retired}
    return [e.id for e in old if e.id in shared] != [e.id for e in new if e.id in shared]


def _of_variable(old: Variable, new: Variable, _: Translate) -> Iterator[str]:
    kinds = {
        "nominal": _("“{name}” now takes one category."),
        "ordinal": _("“{name}” now takes one point on an ordered scale."),
        "multi-label": _("“{name}” now takes any number of categories."),
        "number": _("“{name}” now takes a number."),
        "text": _("“{name}” now takes a short text."),
    }
    sentences = {
        "name": _("The variable “{old}” is now called “{name}”."),
        "retired": _("“{name}” is no longer asked.") if new.retired else _("“{name}” is asked again."),
        "kind": kinds.get(new.kind, ""),
        "question": _("“{name}” now asks: {question}"),
        "only_if": _("“{name}” is now asked only after certain answers.")
        if new.only_if
        else _("“{name}” is now always asked."),
        "evidence": _("“{name}” now asks for the passage that the answer rests on.")
        if new.evidence
        else _("“{name}” no longer asks for a passage."),
        "bounds": _("“{name}” now allows other numbers."),
        "level": _("“{name}” is now measured on another kind of scale."),
    }
    for field, sentence in sentences.items():
        if getattr(old, field) != getattr(new, field):
            yield sentence.format(name=new.name, old=old.name, question=new.question or new.name)


def _of_categories(old: Variable, new: Variable, _: Translate) -> Iterator[str]:
    if old.of_interest != new.of_interest and new.standing:
        yield _("the category of interest is now “{name}”.").format(name=new.category_of_interest.name)
    before = {category.id: category for category in old.categories}
    if _reordered(old.categories, new.categories):
        yield _("the categories have a new order.")
    for category in (each for each in new.categories if each.id in before or not each.retired):
        if category.id not in before:
            yield f"{_('new category “{name}”.').format(name=category.name)} {category.definition}".strip()
        elif (earlier := before.pop(category.id)) != category:
            yield from _of_category(earlier, category, new, _)
    yield from (_("“{name}” was removed.").format(name=category.name) for category in before.values())


def _of_category(old: Category, new: Category, variable: Variable, _: Translate) -> Iterator[str]:
    target, parent = next(iter(variable.resolve([new.id])), new), variable.parent_of(new)
    sentences = {
        "name": _("“{old}” is now called “{name}”."),
        "merged_into": _("“{name}” was merged into “{target}”.")
        if new.merged_into
        else _("“{name}” is a category again."),
        "retired": _("“{name}” is no longer offered.") if new.retired else _("“{name}” is offered again."),
        "parent": _("“{name}” now stands under “{parent}”.")
        if parent
        else _("“{name}” is now a top category."),
        "key": _("“{name}” now has the key {key}.") if new.key else "",
        "definition": _("“{name}” now means: {definition}"),
        "examples": _("“{name}” has different examples."),
    }
    words = {"old": old.name, "target": target.name, "parent": parent and parent.name}
    for field, sentence in sentences.items():
        if sentence and getattr(old, field) != getattr(new, field):
            yield sentence.format(name=new.name, key=new.key, definition=new.definition, **words)
