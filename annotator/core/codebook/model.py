"""Variables and their categories. Codings refer to permanent ids, so names can change and nothing is lost."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from annotator.common.errors import UserError

CATEGORICAL_KINDS = ("nominal", "ordinal", "multi-label")
KINDS = (*CATEGORICAL_KINDS, "number", "text")
LEVELS = ("interval", "ratio")
SEPARATOR = "|"
LONGEST_TEXT = 500
DEFAULT_VARIABLE = "label"  # the name of a variable that nobody has named
YES = frozenset({"1", "true", "yes", "y", "x", "wahr", "vrai"})
_DENIAL = re.compile(r"(0|0\.0|n|false|absent|other|irrelevant)$|(no|non|none|not|does not|doesn.t)(\b|_)")
_CODE_AND_TITLE = re.compile(r"(\S*\d\S*|[A-Z]{2,})\s+(.+)")

Label = str | tuple[str, ...] | float
"""A category's name, a multi-label variable's chosen names in codebook order, a number or a text."""

GivenAnswer = Sequence[int] | float | str
"""What a coder gives on one variable: the ids of the chosen categories, a number or a text."""


def normalised_name(name: str) -> str:
    """Names that differ only in case or padding are the same name."""
    return " ".join(name.split()).casefold()


def label_text(label: Label | None) -> str:
    """A label as it stands in one cell of a table."""
    if isinstance(label, float):
        return "" if math.isnan(label) else repr(float(label) + 0.0).removesuffix(".0")
    return SEPARATOR.join(label) if isinstance(label, tuple) else label if isinstance(label, str) else ""


def stored_value(ids: Iterable[int]) -> str:
    return ",".join(map(str, sorted(set(ids))))


@dataclass(frozen=True)
class Category:
    name: str
    definition: str = ""
    examples: tuple[str, ...] = ()
    key: str = ""
    id: int = 0  # 0 or negative until it is saved
    retired: bool = False  # no longer offered; its codings keep it
    merged_into: int | None = None  # its codings count for that category
    parent: int | None = None  # the broader category above it, in a code tree


@dataclass(frozen=True)
class Variable:
    """One question of the codebook. A tree's categories are one flat list, each parent before its children."""

    name: str
    kind: str = "nominal"
    categories: tuple[Category, ...] = ()
    question: str = ""
    id: int = 0
    retired: bool = False
    only_if: tuple[int, ...] = ()  # asked only if one of these categories of an earlier variable was chosen
    of_interest: int = 0  # the id of the category that ratios are about; 0 if nobody has said
    evidence: bool = False  # whether coders select the passage that their answer rests on
    level: str = "interval"  # of a number
    minimum: float | None = None
    maximum: float | None = None

    @property
    def multi(self) -> bool:
        return self.kind == "multi-label"

    @property
    def categorical(self) -> bool:
        """False for a number or a text."""
        return self.kind in CATEGORICAL_KINDS

    # Categories

    @cached_property
    def standing(self) -> tuple[Category, ...]:
        """The categories that a label can have, in order: all but the merged ones."""
        return tuple(category for category in self.categories if category.merged_into is None)

    @property
    def names(self) -> list[str]:
        return [category.name for category in self.standing]

    @cached_property
    def offered(self) -> tuple[Category, ...]:
        """The categories that a coder can choose now: neither retired, nor under a retired one."""
        return tuple(c for c in self.standing if not any(each.retired for each in self.path(c)))

    @property
    def category_of_interest(self) -> Category:
        """The category that ratios and one-against-the-rest scores are about. It never depends on the data.

        Unless the codebook names one, it is the first whose name is no denial such as "0" or "not relevant".
        """
        present = (category for category in self.offered if not _DENIAL.match(normalised_name(category.name)))
        return next(iter((*self.resolve([self.of_interest]), *present, *self.standing)))

    def find(self, name: str) -> Category | None:
        """The category of that name, merged or not. "301 Health" is also found by its code or its title."""
        return self._by_name.get(normalised_name(name))

    def category(self, name: str) -> Category:
        """As `find`, for a name that must exist."""
        if found := self.find(name):
            return found
        known = ", ".join(self.names[:20]) + ("…" if len(self.standing) > 20 else ".")
        raise UserError(
            f"{name} is no category of {self.name}; add it to the codebook or use one of: {known}"
        )

    @cached_property
    def _by_name(self) -> dict[str, Category]:
        halves = [
            (normalised_name(half), category)
            for category in self.categories
            if (match := _CODE_AND_TITLE.fullmatch(category.name))
            for half in match.groups()
        ]
        times = Counter(half for half, _ in halves)
        whole = {normalised_name(category.name): category for category in (*self.categories, *self.standing)}
        return {half: category for half, category in halves if times[half] == 1} | whole

    def columns(self, ids: Iterable[int]) -> list[int]:
        """The places in `standing` of the categories that these ids count for, in order."""
        return sorted({self._columns[id] for id in ids if id in self._columns})

    @cached_property
    def _columns(self) -> dict[int, int]:
        columns = {category.id: at for at, category in enumerate(self.standing)}
        waiting = {c.id: c.merged_into for c in self.categories if c.merged_into is not None}
        while ready := {id: columns[target] for id, target in waiting.items() if target in columns}:
            columns |= ready
            waiting = {id: target for id, target in waiting.items() if id not in ready}
        return columns

    def resolve(self, ids: Iterable[int]) -> tuple[Category, ...]:
        """The standing categories that these ids count for, in order."""
        return tuple(self.standing[at] for at in self.columns(ids))

    # Code trees

    def parent_of(self, category: Category) -> Category | None:
        """The children of a merged category stand under the one that it was merged into."""
        return None if category.parent is None else next(iter(self.resolve([category.parent])), None)

    def path(self, category: Category) -> tuple[Category, ...]:
        """From the category's top code down to the category itself."""
        path = [category]
        while (parent := self.parent_of(path[0])) is not None and parent not in path:
            path.insert(0, parent)
        return tuple(path)

    def children(self, category: Category | None) -> tuple[Category, ...]:
        """The standing categories directly under this one; with None, the top codes."""
        return self._children.get(category.id if category else None, ())

    @cached_property
    def _children(self) -> dict[int | None, tuple[Category, ...]]:
        found: dict[int | None, list[Category]] = {}
        for category in self.standing:
            parent = self.parent_of(category)
            found.setdefault(parent.id if parent else None, []).append(category)
        return {id: tuple(children) for id, children in found.items()}

    def descendants(self, category: Category | None) -> Iterator[Category]:
        """Everything under a category, or with None the whole tree, each parent before its children."""
        for child in self.children(category):
            yield child
            yield from self.descendants(child)

    @cached_property
    def depth(self) -> int:
        """How many levels of categories there are: 1 unless this is a tree."""
        return max((len(self.path(category)) for category in self.standing), default=1)

    @property
    def full(self) -> "Variable":
        """The variable as the codebook has it, also if this one came from `at_depth`."""
        return self

    @cached_property
    def depths(self) -> tuple["Variable", ...]:
        """The full variable, and then its views at depth 1, 2 and so on."""
        full = self.full
        return full.depths if full is not self else (self, *map(self._rolled_up, range(1, self.depth)))

    def at_depth(self, depth: int | None) -> "Variable":
        """A view of the tree in which every deeper code counts for its ancestor at that depth.

        It is a variable like any other, so codings, labels, agreement and shares can all be had for it.
        None, or a depth beyond the deepest, gives the full variable.
        """
        if depth is not None and depth < 1:
            raise UserError("A depth must be 1, for the top codes, or more.")
        return self.depths[depth if depth is not None and depth < self.full.depth else 0]

    def _rolled_up(self, depth: int) -> "Variable":
        paths = {category.id: self.path(category) for category in self.standing}
        categories = tuple(
            replace(c, merged_into=paths[c.id][depth - 1].id) if len(paths.get(c.id, ())) > depth else c
            for c in self.categories
        )
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return replace(_DepthView(**values, tree=self), categories=categories)

    def roll_up(self, table: np.ndarray) -> np.ndarray:
        """Probabilities or indicators with a column for each of `full.names`, as columns for `names`."""
        if self.full is self:
            return table
        columns = np.array([self._columns[category.id] for category in self.full.standing])
        groups = [table[:, columns == at] for at in range(len(self.standing))]
        if table.dtype == bool:
            return np.column_stack([group.any(axis=1) for group in groups])
        if self.multi:  # The chance of at least one, taking the categories as independent.
            return np.column_stack([1 - (1 - group).prod(axis=1) for group in groups])
        return np.column_stack([group.sum(axis=1) for group in groups])

    # Stored values: category ids between commas, a number, or a text

    def category_ids(self, value: str) -> list[int]:
        return [int(id) for id in value.split(",")] if value and self.categorical else []

    def label(self, value: str) -> Label:
        """A stored value in today's names. One that does not `fit` is a tuple, whatever the kind."""
        if not self.categorical:
            return float(value) if self.kind == "number" else value
        names = tuple(category.name for category in self.resolve(self.category_ids(value)))
        return names if self.multi or len(names) != 1 else names[0]

    def fits(self, value: str) -> bool:
        """False for an answer with several categories, or none, from when the variable was multi-label."""
        return self.multi or not isinstance(self.label(value), tuple)

    def value(self, label: Label) -> str:
        """The stored value for a label. The name of a merged category counts too."""
        if not self.categorical:
            return self._number_value(label) if self.kind == "number" else self._text_value(label)
        ids = [
            self.category(label_text(name)).id for name in (label if isinstance(label, tuple) else [label])
        ]
        if not self.multi and len(ids) != 1:
            raise UserError(f"{self.name} takes exactly one category; make it multi-label to allow several.")
        return stored_value(ids)

    def answer_value(self, answer: GivenAnswer | None) -> str:
        """The stored value for a coder's answer, which must be one that is offered now."""
        if isinstance(answer, str | int | float):
            if not self.categorical:
                return self.value(answer)
        elif answer is not None and self.categorical:
            chosen = set(answer)
            if chosen <= self._offered_ids and (self.multi or len(chosen) == 1):
                return stored_value(chosen)
        raise UserError(f"This answer does not fit the variable {self.name}.")

    @cached_property
    def _offered_ids(self) -> frozenset[int]:
        return frozenset(category.id for category in self.offered)

    @property
    def range_text(self) -> str:
        """The numbers that are allowed, as in "a number from 0 to 10"."""
        low, high = (None if bound is None else label_text(float(bound)) for bound in self.bounds)
        if low and high:
            return f"a number from {low} to {high}"
        return f"a number of at least {low}" if low else f"a number of at most {high}" if high else "a number"

    @property
    def bounds(self) -> tuple[float | None, float | None]:
        """The least and the greatest number allowed. A ratio scale has no negative numbers."""
        return max(self.minimum or 0.0, 0.0) if self.level == "ratio" else self.minimum, self.maximum

    def _number_value(self, label: Label) -> str:
        try:
            number = math.nan if isinstance(label, tuple | bool) else float(label)
        except (ValueError, OverflowError):
            number = math.nan
        low, high = self.bounds
        if (
            not math.isfinite(number)
            or (low is not None and number < low)
            or (high is not None and number > high)
        ):
            raise UserError(f"{self.name} takes {self.range_text}, which “{str(label)[:40]}” is not.")
        return label_text(number)

    def _text_value(self, label: Label) -> str:
        text = " ".join(label.split()) if isinstance(label, str) else ""
        if not 0 < len(text) <= LONGEST_TEXT:
            raise UserError(f"{self.name} takes a text of 1 to {LONGEST_TEXT} characters.")
        return text


@dataclass(frozen=True, kw_only=True)
class _DepthView(Variable):
    tree: Variable

    @property
    def full(self) -> Variable:
        return self.tree
