"""The codebook's part in undoing an import: what only that import needed is retired, and returns with it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from annotator.core import codebook
from annotator.core.codebook import Category, Variable
from annotator.core.study import Study
from annotator.files import names
from db import coding_imports

_MARK = re.compile(r" \(set aside\)(_\d+)?$")
Entry = TypeVar("Entry", Category, Variable)


def retire_unused(study: Study, added: set[int], kinds: Mapping[str, str]) -> dict[str, str]:
    """Retire the `added` variables and categories that no standing coding has, under names that are out of the way.

    Variables take these `kinds`, by id, if their answers allow it. Returns the kinds that would reverse that.
    """
    book, values = codebook.current(study), coding_imports.standing_values(study.db)
    by_id = {variable.id: variable for variable in book.variables}
    used = {id for variable, value in values for id in (variable, *by_id[variable].category_ids(value))}
    unwanted, reverse, variables = added - used, {}, []
    for variable in book.variables:
        changed = replace(variable, kind=kinds.get(str(variable.id), variable.kind))
        if changed != variable and all(changed.fits(value) for id, value in values if id == variable.id):
            reverse[str(variable.id)], variable = variable.kind, changed
        if variable.id not in unwanted:
            variable = replace(variable, categories=_marked(variable.categories, unwanted))
        variables.append(variable)
    codebook.save(study, replace(book, variables=_marked(variables, unwanted)))
    return reverse


def _marked(entries: Sequence[Entry], unwanted: set[int]) -> tuple[Entry, ...]:
    result = list(entries)
    for at, entry in enumerate(entries):
        retired = entry.id in unwanted
        if retired != bool(_MARK.search(entry.name)):
            name = f"{entry.name} (set aside)" if retired else _MARK.sub("", entry.name)
            (free,) = names.distinct([name], (other.name for other in result))
            result[at] = replace(entry, name=free, retired=retired)
    return tuple(result)
