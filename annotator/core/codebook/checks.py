"""What makes a codebook usable."""

import math
from collections import Counter
from collections.abc import Iterable

from annotator.common.errors import UserError
from annotator.core.codebook.book import Codebook
from annotator.core.codebook.model import KINDS, LEVELS, SEPARATOR, Variable, normalised_name

MOST_CATEGORIES = 1000
MOST_DEPTH = 6


def check(book: Codebook) -> None:
    _distinct((normalised_name(variable.name) for variable in book.variables), "Two variables have the name")
    earlier: set[int] = set()
    for variable in book.variables:
        if not variable.name or not all(category.name for category in variable.categories):
            raise UserError("Every variable and every category needs a name.")
        if variable.kind not in KINDS:
            raise UserError(
                f"{variable.name} has the unknown kind {variable.kind}; use one of: {', '.join(KINDS)}."
            )
        if variable.categorical:
            _check_categories(variable)
            _check_tree(variable)
        else:
            _check_number_or_text(variable)
        if not variable.retired and not earlier.issuperset(variable.only_if):
            raise UserError(f"{variable.name} can only depend on a variable that comes before it.")
        earlier.update(category.id for category in variable.categories)


def _check_categories(variable: Variable) -> None:
    for category in variable.categories:
        if category.key and not (len(category.key) == 1 and category.key.isalnum()):
            raise UserError(f"The key of {category.name} must be one letter or digit.")
        if variable.multi and SEPARATOR in category.name:
            raise UserError(
                f"{SEPARATOR} separates the answers of {variable.name}; take it out of {category.name}."
            )
        if not variable.resolve([category.id]):
            raise UserError(f"{category.name} must be merged into another category of {variable.name}.")
    if not 0 < len(variable.standing) <= MOST_CATEGORIES:
        raise UserError(
            f"{variable.name} has {len(variable.standing):,} categories; give it 1 to {MOST_CATEGORIES:,}."
        )
    _distinct(map(normalised_name, variable.names), f"Two categories of {variable.name} have the name")
    _distinct((c.key for c in variable.offered if c.key), f"Two categories of {variable.name} have the key")


def _check_tree(variable: Variable) -> None:
    for category in variable.standing:
        if variable.path(category)[0].parent is not None:
            raise UserError(
                f"{category.name} would stand under itself. A category cannot be put under, or merged into, "
                "one that is below it."
            )
    if variable.depth > MOST_DEPTH:
        raise UserError(f"{variable.name} has {variable.depth} levels; a tree can have up to {MOST_DEPTH}.")
    if variable.depth > 1 and variable.kind == "ordinal":
        raise UserError(f"{variable.name} is an ordered scale, so its categories cannot have subcategories.")


def _check_number_or_text(variable: Variable) -> None:
    if variable.categories:
        raise UserError(f"{variable.name} takes a {variable.kind}, so it cannot have categories.")
    if variable.level not in LEVELS:
        raise UserError(f"The level of {variable.name} must be interval or ratio, not {variable.level}.")
    bounds = [bound for bound in variable.bounds if bound is not None]
    if not all(map(math.isfinite, bounds)) or (len(bounds) == 2 and bounds[0] >= bounds[1]):
        raise UserError(f"The smallest number of {variable.name} must be below the largest.")


def _distinct(values: Iterable[str], complaint: str) -> None:
    for value, times in Counter(values).items():
        if times > 1:
            raise UserError(f"{complaint} {value}; change one of them.")
