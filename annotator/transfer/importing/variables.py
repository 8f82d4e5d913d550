"""One variable's cells as labels, and the variable that can hold them."""

from dataclasses import dataclass, replace

import pandas as pd

from annotator.common.errors import UserError
from annotator.core.codebook import KINDS, Category, Variable
from annotator.core.codebook.checks import MOST_CATEGORIES
from annotator.core.codebook.model import SEPARATOR
from annotator.files.names import listed
from annotator.files.readers.source_file import Scale
from annotator.transfer.importing import answers, doubts, vocabulary
from annotator.transfer.importing.options import CodingOptions


@dataclass(frozen=True)
class Spelling:
    """What the file's format says about how its answers are written."""

    separator: str = "|"
    exact: bool = False  # by Intercoder itself
    is_full_grid: bool = False  # no cell is empty, so missing answers must be marked


@dataclass(frozen=True, eq=False)
class ReadVariable:
    variable: Variable  # as it must be to hold the labels
    labels: pd.Series  # tuples of category names, or numbers or texts; None for no answer
    missing: list[str]  # the marks that were read as no answer


def read_variable(
    name: str,
    cells: pd.Series,
    stored: Variable | None,
    scale: Scale,
    spelling: Spelling,
    options: CodingOptions,
) -> ReadVariable:
    """Raises AmbiguousFile where a cell could mean different things."""
    variable = stored or Variable(name, scale.kind if scale.kind in KINDS else "nominal")
    if variable.kind == "text":
        return ReadVariable(variable, cells.astype(object), [])
    distinct = list(dict.fromkeys(cell.strip() for cell in cells.unique()))
    if (
        not stored
        and len(distinct) > MOST_CATEGORIES
        and answers.all_numbers(set(distinct) - vocabulary.MISSING_NUMBER)
    ):
        variable = Variable(name, "number")
    known = variable.names if stored else []
    missing = (
        [] if spelling.exact else doubts.missing_marks(name, distinct, known, spelling.is_full_grid, options)
    )
    if not spelling.exact and not known and answers.all_numbers(set(distinct).difference(missing)):
        doubts.check_thousands(name, set(distinct).difference(missing), options)
    renames = dict.fromkeys(missing, "") | dict(options.map_category)
    if variable.kind == "number":
        return ReadVariable(
            variable, vocabulary.each(cells, lambda cell: _number(variable, cell, renames), object), missing
        )

    separator: str | None = spelling.separator if options.separator is None else options.separator
    if spelling.exact:
        separator = separator if scale.kind == "multi-label" else None
    elif options.separator is None and separator == SEPARATOR:
        whole = [*known, *scale.names, *options.order, *renames]
        separator = (
            doubts.separator(name, distinct, whole, variable.multi or scale.kind == "multi-label")
            or separator
        )
    declared = [new for old in scale.names if (new := renames.get(old, old))]
    # Declared names are spelled as the file or the user declares them.
    speller = replace(
        variable,
        categories=(*variable.categories, *map(Category, [] if stored else [*declared, *options.order])),
    )
    labels = answers.read_labels(cells, speller, separator, renames, spelling.exact)
    given = labels.dropna()
    if not scale.kind:  # A label that nobody chose is a category only on a scale, or among tick boxes.
        used = {name for label in given.unique() for name in label}
        declared = [name for name in declared if name in used]
    needed = answers.extended(variable, given, [] if stored else list(dict.fromkeys(declared)))
    if not needed.multi:
        labels = vocabulary.each(
            labels, lambda label: label if isinstance(label, tuple) and label else None, object
        )
    return ReadVariable(needed, labels, missing)


def in_given_order(variable: Variable, order: tuple[str, ...]) -> Variable | None:
    """The variable as a scale in this order, or None if the order lacks some of its categories."""
    have = {vocabulary.key(category.name): category for category in variable.standing}
    steps = {vocabulary.key(name): name for name in order}
    if variable.multi or not have or not set(have) <= set(steps):
        return None
    merged = [category for category in variable.categories if category.merged_into is not None]
    categories = [have.get(key) or Category(name) for key, name in steps.items()]
    return replace(variable, kind="ordinal", categories=(*categories, *merged))


def check_order_was_used(variables: list[Variable], order: tuple[str, ...]) -> None:
    if order and not any(in_given_order(variable, order) for variable in variables):
        found = "; ".join(f"{variable.name} has {listed(variable.names)}" for variable in variables[:3])
        raise UserError(
            f"The order must name every category of a variable that takes one answer ({found}).", "order"
        )


def _number(variable: Variable, cell: str, renames: dict[str, str]) -> float | None:
    cell = renames.get(cell.strip(), cell)
    if not cell:
        return None
    try:
        value = float(vocabulary.number(cell) or cell)
    except ValueError:
        raise UserError(
            f"{variable.name} takes numbers, and “{cell[:40]}” is none; correct or map it.", "map_category"
        ) from None
    variable.value(value)  # This refuses a number outside the codebook's range.
    return value
