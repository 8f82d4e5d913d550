"""A whole codebook, and the one place that says when a conditional variable applies."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from annotator.common.errors import UserError
from annotator.core.codebook.model import Category, GivenAnswer, Variable


class Condition(NamedTuple):
    """A variable is asked only where its `parent` was answered with one of these categories."""

    parent: Variable
    categories: tuple[Category, ...]  # in a tree, with everything under those that the codebook names

    @property
    def columns(self) -> list[int]:
        return self.parent.columns(category.id for category in self.categories)

    def met(self, chosen: np.ndarray) -> np.ndarray:
        """For each row of indicators of `parent.names`, whether it calls for the variable."""
        return np.asarray(chosen[:, self.columns].any(axis=1))

    def chance(self, probabilities: np.ndarray) -> np.ndarray:
        """For each row of probabilities of `parent.names`, the probability that it calls for the variable."""
        return np.minimum(probabilities[:, self.columns].sum(axis=1), 1)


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

    @cached_property
    def asked(self) -> tuple[Variable, ...]:
        """The variables that coders answer now."""
        return tuple(v for v in self.variables if not v.retired and (v.offered or not v.categorical))

    @property
    def categorical(self) -> tuple[Variable, ...]:
        """The asked variables that have categories, which the classifier and shares need."""
        return tuple(variable for variable in self.asked if variable.categorical)

    def variable(self, id: int) -> Variable:
        for variable in self.variables:
            if variable.id == id:
                return variable
        raise UserError("This variable is no longer in the codebook; reload the page.")

    def condition(self, variable: Variable) -> Condition | None:
        """When the variable is asked; None if always."""
        for parent in self.variables if variable.only_if else ():
            if not parent.retired and (named := parent.resolve(variable.only_if)):
                below = (each.id for category in named for each in (category, *parent.descendants(category)))
                return Condition(parent, parent.resolve(below))
        return None

    def with_parents(self, variables: Iterable[Variable]) -> list[Variable]:
        """The variables, and the earlier ones that decide whether they are asked."""
        found = list(variables)
        for variable in found:
            if (condition := self.condition(variable)) and condition.parent not in found:
                found.append(condition.parent)
        return found

    def applies(self, variable: Variable, stored: Mapping[int, str]) -> bool:
        """Whether one coder's stored values on the earlier variables, by id, call for this one."""
        if not (condition := self.condition(variable)):
            return True
        chosen = condition.parent.category_ids(stored.get(condition.parent.id, ""))
        return not set(condition.columns).isdisjoint(condition.parent.columns(chosen))

    def stored_values(self, answers: Mapping[int, GivenAnswer]) -> dict[int, str]:
        """One coder's answers on an item, by variable id, as the stored values of the variables that apply.

        An answer that is missing or impossible raises UserError. One that was not called for is dropped.
        """
        stored: dict[int, str] = {}
        for variable in self.asked:
            if self.applies(variable, stored):
                stored[variable.id] = variable.answer_value(answers.get(variable.id))
        return stored
