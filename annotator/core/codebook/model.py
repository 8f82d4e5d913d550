"""What a codebook is. Codings refer to permanent ids, so names can change and nothing is lost."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from annotator.common.errors import UserError

KINDS = ("nominal", "ordinal", "multi-label")
SEPARATOR = "|"
_ABSENCE = re.compile(r"(0|0\.0|n|false|absent|other|irrelevant)$|(no|non|none|not|does not|doesn.t)(\b|_)")

Label = str | tuple[str, ...]
"""A category's name; for a multi-label variable, the chosen names in codebook order."""


def normalised_name(name: str) -> str:
    """Names that differ only in case or padding are the same name."""
    return " ".join(name.split()).casefold()


def label_text(label: Label | None) -> str:
    """A label as it stands in one cell of a table."""
    return SEPARATOR.join(label) if isinstance(label, tuple) else label if isinstance(label, str) else ""


@dataclass(frozen=True)
class Category:
    name: str
    definition: str = ""
    examples: tuple[str, ...] = ()
    key: str = ""
    id: int = 0  # 0 until it is saved
    retired: bool = False  # no longer offered; its codings keep it
    merged_into: int | None = None  # its codings count for that category


@dataclass(frozen=True)
class Variable:
    name: str
    kind: str = "nominal"
    categories: tuple[Category, ...] = ()
    question: str = ""
    id: int = 0
    retired: bool = False
    only_if: tuple[int, ...] = ()  # asked only if one of these categories of an earlier variable was chosen
    of_interest: int = 0  # the id of the category that ratios are about; 0 if nobody has said

    @property
    def multi(self) -> bool:
        return self.kind == "multi-label"

    @cached_property
    def standing(self) -> tuple[Category, ...]:
        """The categories that a label can have, in order: all but the merged ones."""
        return tuple(category for category in self.categories if category.merged_into is None)

    @property
    def names(self) -> list[str]:
        return [category.name for category in self.standing]

    @property
    def offered(self) -> tuple[Category, ...]:
        """The categories that a coder can choose now."""
        return tuple(category for category in self.standing if not category.retired)

    @property
    def category_of_interest(self) -> Category:
        """The category that ratios and one-against-the-rest scores are about. It never depends on the data.

        Unless the codebook names one, it is the first whose name is no denial such as "0" or "not relevant".
        """
        present = (
            category for category in self.offered if not _ABSENCE.match(normalised_name(category.name))
        )
        return next(iter((*self.resolve([self.of_interest]), *present, *self.standing)))

    def category(self, name: str) -> Category:
        """The category of that name, merged or not."""
        if normalised_name(name) not in self._by_name:
            raise UserError(
                f"{name} is no category of {self.name}; add it to the codebook or use one of: "
                f"{', '.join(self.names)}."
            )
        return self._by_name[normalised_name(name)]

    @cached_property
    def _by_name(self) -> dict[str, Category]:
        return {normalised_name(category.name): category for category in (*self.categories, *self.standing)}

    def resolve(self, ids: Iterable[int]) -> tuple[Category, ...]:
        """The standing categories that these ids count for, in order."""
        merged = {category.id: category.merged_into for category in self.categories}
        ends = set()
        for id in ids:
            while (target := merged.get(id)) is not None:
                id = target
            ends.add(id)
        return tuple(category for category in self.standing if category.id in ends)

    def label(self, value: str) -> Label:
        """A stored value in today's names. One that does not `fit` is a tuple, whatever the kind."""
        names = tuple(category.name for category in self.resolve(map(int, value.split(",")) if value else ()))
        return names if self.multi or len(names) != 1 else names[0]

    def fits(self, value: str) -> bool:
        """False for an answer with several categories, or none, from when the variable was multi-label."""
        return self.multi or isinstance(self.label(value), str)

    def value(self, label: Label) -> str:
        """The stored value for a label. The name of a merged category counts too."""
        ids = [self.category(name).id for name in (label if isinstance(label, tuple) else (label,))]
        if not self.multi and len(ids) != 1:
            raise UserError(f"{self.name} takes exactly one category; make it multi-label to allow several.")
        return stored_value(ids)


def stored_value(ids: Iterable[int]) -> str:
    return ",".join(map(str, sorted(set(ids))))


@dataclass(frozen=True)
class Codebook:
    instructions: str = ""
    variables: tuple[Variable, ...] = ()
    version: int = 0

    @property
    def ids(self) -> list[int]:
        """Of every variable and category."""
        categories = (category for variable in self.variables for category in variable.categories)
        return [*(variable.id for variable in self.variables), *(category.id for category in categories)]

    @property
    def asked(self) -> tuple[Variable, ...]:
        """The variables that coders answer now."""
        return tuple(variable for variable in self.variables if not variable.retired and variable.offered)

    def variable(self, id: int) -> Variable:
        for variable in self.variables:
            if variable.id == id:
                return variable
        raise UserError("This variable is no longer in the codebook; reload the page.")

    def condition(self, variable: Variable) -> tuple[Variable, tuple[Category, ...]] | None:
        """The variable that this one depends on, and the categories of it that call for an answer."""
        for parent in self.variables:
            if not parent.retired and (categories := parent.resolve(variable.only_if)):
                return parent, categories
        return None
