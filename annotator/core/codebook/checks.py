"""What makes a codebook usable."""

from collections import Counter
from collections.abc import Iterable

from annotator.common.errors import UserError
from annotator.core.codebook.model import KINDS, SEPARATOR, Codebook, Variable, normalised_name

MOST_CATEGORIES = 500


def check(book: Codebook) -> None:
    _distinct((normalised_name(variable.name) for variable in book.variables), "Two variables have the name")
    earlier: set[int] = set()
    for variable in book.variables:
        _check_variable(variable)
        if not variable.retired and not earlier.issuperset(variable.only_if):
            raise UserError(f"{variable.name} can only depend on a variable that comes before it.")
        earlier.update(category.id for category in variable.categories)


def _check_variable(variable: Variable) -> None:
    if not variable.name or not all(category.name for category in variable.categories):
        raise UserError("Every variable and every category needs a name.")
    if variable.kind not in KINDS:
        raise UserError(
            f"{variable.name} has the unknown kind {variable.kind}; use one of: {', '.join(KINDS)}."
        )
    if not 0 < len(variable.standing) <= MOST_CATEGORIES:
        raise UserError(
            f"{variable.name} has {len(variable.standing)} categories; give it 1 to {MOST_CATEGORIES}."
        )
    _distinct(map(normalised_name, variable.names), f"Two categories of {variable.name} have the name")
    _distinct((c.key for c in variable.offered if c.key), f"Two categories of {variable.name} have the key")
    merged = {category.id: category.merged_into for category in variable.categories}
    for category in variable.categories:
        if category.key and not (len(category.key) == 1 and category.key.isalnum()):
            raise UserError(f"The key of {category.name} must be one letter or digit.")
        if variable.multi and SEPARATOR in category.name:
            raise UserError(
                f"{SEPARATOR} separates the answers of {variable.name}; take it out of {category.name}."
            )
        path = [category.id]
        while (target := merged[path[-1]]) is not None:
            if target in path or target not in merged:
                raise UserError(f"{category.name} must be merged into another category of {variable.name}.")
            path.append(target)


def _distinct(values: Iterable[str], complaint: str) -> None:
    for value, times in Counter(values).items():
        if times > 1:
            raise UserError(f"{complaint} {value}; change one of them.")
