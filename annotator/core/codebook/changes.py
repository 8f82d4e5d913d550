"""What changed between two versions of the codebook, in sentences."""

from collections.abc import Iterator

from annotator.core.codebook.model import Category, Codebook, Variable


def changes(old: Codebook, new: Codebook) -> list[str]:
    found = ["The instructions changed."] if old.instructions != new.instructions else []
    before = {variable.id: variable for variable in old.variables}
    for variable in new.variables:
        if variable.id in before:
            found.extend(_of_variable(before.pop(variable.id), variable))
        else:
            found.append(f"New variable “{variable.name}”: {', '.join(variable.names)}.")
    found.extend(f"The variable “{variable.name}” was removed." for variable in before.values())
    return found or (["The order of the variables changed."] if old.variables != new.variables else [])


def _of_variable(old: Variable, new: Variable) -> Iterator[str]:
    if old.name != new.name:
        yield f"The variable “{old.name}” is now called “{new.name}”."
    if old.retired != new.retired:
        yield f"“{new.name}” is {'no longer asked' if new.retired else 'asked again'}."
    if old.kind != new.kind:
        yield f"“{new.name}” is now {new.kind}."
    if old.question != new.question:
        yield f"“{new.name}” now asks: {new.question or new.name}"
    if old.only_if != new.only_if:
        yield f"“{new.name}” is now {'asked only after certain answers' if new.only_if else 'always asked'}."
    if old.of_interest != new.of_interest:
        yield f"{new.name}: the category of interest is now “{new.category_of_interest.name}”."
    before = {category.id: category for category in old.categories}
    present = {category.id for category in new.categories}
    if [c.id for c in new.categories if c.id in before] != [id for id in before if id in present]:
        yield f"{new.name}: the categories have a new order."
    for category in new.categories:
        for change in _of_category(before.pop(category.id, None), category, new):
            yield f"{new.name}: {change}"
    yield from (f"{new.name}: “{category.name}” was removed." for category in before.values())


def _of_category(old: Category | None, new: Category, variable: Variable) -> Iterator[str]:
    if old is None:
        yield f"new category “{new.name}”. {new.definition}".strip()
        return
    if old.name != new.name:
        yield f"“{old.name}” is now called “{new.name}”."
    if old.merged_into != new.merged_into:
        target = variable.resolve([new.id])[0].name
        yield f"“{new.name}” {f'was merged into “{target}”' if new.merged_into else 'is a category again'}."
    elif old.retired != new.retired:
        yield f"“{new.name}” is {'no longer offered' if new.retired else 'offered again'}."
    if old.key != new.key and new.key:
        yield f"“{new.name}” now has the key {new.key}."
    if old.definition != new.definition:
        yield f"“{new.name}” now means: {new.definition}"
    if old.examples != new.examples:
        yield f"“{new.name}” has different examples."
