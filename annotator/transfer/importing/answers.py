"""From the cells of a file to the labels of a codebook."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from annotator.common.errors import UserError
from annotator.core.codebook import Category, Codebook, Variable
from annotator.core.codebook.checks import MOST_CATEGORIES
from annotator.core.codebook.model import normalised_name
from annotator.files.cells import cell_text
from annotator.files.names import listed
from annotator.transfer.importing.vocabulary import plain

DEFAULT_VARIABLE = "label"
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
_LIST = re.compile(r'\[.*\]|\{"choices".*', re.DOTALL)
_QUOTED = r"(?:'[^']*'|\"[^\"]*\")"

Names = tuple[str, ...]


def parse(cell: str, separator: str) -> Names:
    """The categories in a cell: a JSON list, or names between separators."""
    if not _LIST.fullmatch(cell.strip()):
        return tuple(dict.fromkeys(filter(None, map(plain, cell.split(separator)))))
    try:
        value = json.loads(cell)
        chosen = value["choices"] if isinstance(value, dict) else value
    except (ValueError, RecursionError):
        pythons = re.fullmatch(rf"\[(?:{_QUOTED},?\s*)+\]", cell.strip())
        chosen = [name[1:-1] for name in re.findall(_QUOTED, cell)] if pythons else [cell]
    chosen = [
        part.get("rating") if isinstance(part, dict) else part
        for part in (chosen if isinstance(chosen, list) else [chosen])
    ]
    if any(part is None or isinstance(part, list) for part in chosen):
        raise UserError("The labels mark parts of texts; only labels of whole texts can be imported.")
    return tuple(dict.fromkeys(filter(None, (cell_text(part).strip() for part in chosen))))


def spellings(used: Iterable[str], known: Collection[str] = ()) -> dict[str, str]:
    """One spelling for names that differ in case or padding: the known one, or else the commonest."""
    counts = Counter(used)
    chosen = {normalised_name(name): name for name, _ in reversed(counts.most_common())}
    chosen |= {normalised_name(plain(name)): name for name in known} | {
        normalised_name(name): name for name in known
    }
    return {name: chosen[normalised_name(name)] for name in counts}


def find_variable(book: Codebook, name: str) -> Variable | None:
    return next(
        (variable for variable in book.variables if normalised_name(variable.name) == normalised_name(name)),
        None,
    )


def default_variable(book: Codebook, cells: pd.Series, separator: str) -> str:
    """Where a file names no variable: the one that has most of its categories, or else a new one."""
    used = {
        normalised_name(name) for cell in cells.unique() for name in (plain(cell), *parse(cell, separator))
    }
    shared = {
        v.name: len(used & {normalised_name(category.name) for category in v.categories}) for v in book.asked
    }
    best = max(shared, key=lambda name: (shared[name], name == DEFAULT_VARIABLE), default=None)
    return best if best and shared[best] else DEFAULT_VARIABLE


def read_labels(
    cells: pd.Series, variable: Variable | None, separator: str | None, renames: Mapping[str, str]
) -> pd.Series:
    """Each cell as a tuple of category names; None where `renames` turns it into nothing.

    Without a separator, a cell is one name whatever it looks like.
    """
    known = [category.name for category in variable.categories] if variable else []
    whole = {normalised_name(name) for name in known}
    new_names = {normalised_name(old): new.strip() for old, new in renames.items()}
    parsed: dict[str, Names | None] = {}
    for cell in cells.unique():
        found = (
            (cell.strip(),) if separator is None or normalised_name(cell) in whole else parse(cell, separator)
        )
        renamed = tuple(filter(None, (new_names.get(normalised_name(name), name) for name in found)))
        parsed[cell] = renamed if renamed or not found else None
    spelled = spellings((name for cell in cells.tolist() for name in parsed[cell] or ()), known)
    labels = {
        cell: None if found is None else tuple(dict.fromkeys(spelled[name] for name in found))
        for cell, found in parsed.items()
    }
    return pd.Series([labels[cell] for cell in cells.tolist()], index=cells.index, dtype=object)


def extended(variable: Variable, labels: pd.Series, unused: Sequence[str] = ()) -> Variable:
    """The variable with the categories, and the kind, that these labels need."""
    known = {normalised_name(category.name) for category in variable.categories}
    distinct = set(labels.tolist())
    new = [name for name in set(unused).union(*distinct) if normalised_name(name) not in known]
    if len(new) > MOST_CATEGORIES:
        raise UserError(
            f"The labels of {variable.name} have {len(new):,} different values, such as "
            f"{listed([name[:40] for name in sorted(new)], 2)}; choose the column that holds the categories."
        )
    several = any(len(label) > 1 for label in distinct)
    categories = (*variable.categories, *map(Category, sorted(new, key=_order)))
    return replace(variable, categories=categories, kind="multi-label" if several else variable.kind)


def all_numbers(cells: Iterable[str]) -> bool:
    return all(_NUMBER.fullmatch(plain(cell)) for cell in cells)


def _order(name: str) -> tuple[bool, float, str, str]:
    number = all_numbers([name])
    return not number, float(plain(name)) if number else 0.0, name.casefold(), name
