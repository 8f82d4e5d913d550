"""From the cells of a file to the labels of a codebook."""

import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from annotator.common.errors import UserError
from annotator.core import scales
from annotator.core.codebook import Category, Codebook, Variable
from annotator.core.codebook.checks import MOST_CATEGORIES
from annotator.core.codebook.model import DEFAULT_VARIABLE, normalised_name
from annotator.files.cells import cell_text
from annotator.files.names import listed
from annotator.transfer.importing import vocabulary

_LIST = re.compile(r'\[.*\]|\{"choices".*', re.DOTALL)
_QUOTED = r"(?:'[^']*'|\"[^\"]*\")"

Names = tuple[str, ...]


def parse(cell: str, separator: str) -> Names:
    """The categories in a cell: a JSON list, or names between separators."""
    if not _LIST.fullmatch(cell.strip()):
        parts = cell.split(separator) if separator else [cell]
        return tuple(dict.fromkeys(filter(None, map(vocabulary.plain, parts))))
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


def spellings(
    counts: Mapping[str, int], known: Collection[str] = (), key: Callable[[str], str] = vocabulary.word_key
) -> dict[str, str]:
    """One spelling for names that have the same key: the known one, or else the commonest."""
    chosen = {key(name): name for name, _ in reversed(Counter(counts).most_common())}
    chosen |= {key(name): name for name in known}
    exact = {normalised_name(name): name for name in known}
    return {name: exact.get(normalised_name(name), chosen[key(name)]) for name in counts}


def find_variable(book: Codebook, name: str) -> Variable | None:
    return next(
        (each for each in book.variables if normalised_name(each.name) == normalised_name(name)), None
    )


def default_variable(book: Codebook, cells: pd.Series, separator: str) -> str:
    """Where a file names no variable: the one that has most of its categories, or else a new one."""
    used = {vocabulary.key(name) for cell in cells.unique() for name in (cell, *parse(cell, separator))}
    shared = {
        v.name: len(used & {vocabulary.key(category.name) for category in v.categories}) for v in book.asked
    }
    best = max(shared, key=lambda name: (shared[name], name == DEFAULT_VARIABLE), default=None)
    return best if best and shared[best] else DEFAULT_VARIABLE


def read_labels(
    cells: pd.Series,
    variable: Variable | None,
    separator: str | None,
    renames: Mapping[str, str],
    exact: bool = False,
) -> pd.Series:
    """Each cell as a tuple of category names; None where `renames` turns it into nothing.

    With None for a separator, a cell is one name whatever it looks like. `exact` names are not respelled.
    """
    known = [category.name for category in variable.categories] if variable else []
    whole, counts = set(map(normalised_name, known)), cells.value_counts(sort=False)
    key = _key(counts.index, exact)
    new_names = {key(old): new.strip() for old, new in renames.items()}
    parsed: dict[str, Names | None] = {}
    used: Counter[str] = Counter()
    for cell, count in counts.items():
        is_one = separator is None or normalised_name(cell) in whole or key(cell) in new_names
        found = (cell.strip(),) if is_one else parse(cell, separator or "")
        renamed = tuple(filter(None, (new_names.get(key(name), name) for name in found)))
        parsed[cell] = renamed if renamed or not found else None
        used.update(dict.fromkeys(renamed, count))
    spelled = spellings(used, known, key)
    for name, spelling in spelled.items():
        if spelling not in known and (category := variable and variable.find(name)):
            spelled[name] = category.name
        elif spelling not in known and key is vocabulary.key and not re.match(r"0\d", spelling):
            spelled[name] = vocabulary.number(spelling) or spelling
    labels = {
        cell: found and tuple(dict.fromkeys(spelled[name] for name in found))
        for cell, found in parsed.items()
    }
    return vocabulary.each(cells, labels.__getitem__, object)


def _key(cells: Collection[str], exact: bool) -> Callable[[str], str]:
    """In an outline, where 1.10 follows 1.9, numbers are names."""
    if exact:
        return normalised_name
    is_outline = any(cell.endswith(".10") and f"{cell[:-2]}9" in cells for cell in cells)
    return vocabulary.word_key if is_outline else vocabulary.key


def extended(variable: Variable, labels: pd.Series, declared: Sequence[str] = ()) -> Variable:
    """The variable with the categories, and the kind, that these labels need. `declared` ones come first, in order."""
    known = {normalised_name(category.name) for category in variable.categories}
    distinct = labels.unique().tolist()
    found = {name for label in distinct for name in label if normalised_name(name) not in known} - set(
        declared
    )
    if len(found) > MOST_CATEGORIES:
        raise UserError(
            f"The labels of {variable.name} have {len(found):,} different values, such as "
            f"{listed([name[:40] for name in sorted(found)], 2)}; choose the column that holds the categories.",
            "column",
        )
    numbers = {name for name in found if vocabulary.number(name)}
    new = [name for name in declared if normalised_name(name) not in known] + (
        scales.in_order(found)
        or [
            *(scales.in_order(numbers) or numbers),
            *sorted(found - numbers, key=lambda name: (name.casefold(), name)),
        ]
    )
    kind = "multi-label" if any(len(label) > 1 for label in distinct) else variable.kind
    return replace(variable, categories=(*variable.categories, *map(Category, new)), kind=kind)


def all_numbers(cells: Collection[str]) -> bool:
    return all(map(vocabulary.number, cells))
