"""What a user asks to have regressed, and how the names in it are read. Nothing here is evaluated as code."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, ClassVar

from annotator.analysis.findings.grouping import Grouping
from annotator.analysis.findings.periods import PERIODS
from annotator.common.errors import UserError
from annotator.core import codebook, items
from annotator.core.codebook import Variable
from annotator.core.codebook.model import normalised_name
from annotator.core.study import Study

FAMILIES = ("linear", "logit")


@dataclass(frozen=True)
class Specification:
    """A name is COLUMN, COLUMN=VALUE, COLUMN:PERIOD, VARIABLE=CATEGORY, VARIABLE or VARIABLE:DEPTH.

    A predictor A*B stands for A, B and their interaction. A reference is NAME=VALUE.
    """

    outcome: str
    predictors: tuple[str, ...]
    family: str = "linear"
    cluster: str | None = None
    fixed: tuple[str, ...] = ()
    references: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.family not in FAMILIES:
            raise UserError(f"A regression is linear or logit, and not {self.family}.", option="family")
        if not self.predictors:
            raise UserError("A regression needs at least one predictor.", option="predictor")

    def __str__(self) -> str:
        fixed = f", with fixed effects for {' and '.join(self.fixed)}" * bool(self.fixed)
        cluster = f", with errors clustered by {self.cluster}" * bool(self.cluster)
        return f"{self.family} regression of {self.outcome} on {', '.join(self.predictors)}{fixed}{cluster}"


@dataclass(frozen=True)
class SavedRegressions:
    """The regressions that the report shows."""

    KEY: ClassVar[str] = "regressions"
    entries: Sequence[Mapping[str, Any]] = ()


def saved(study: Study) -> list[Specification]:
    def read(entry: Mapping[str, Any]) -> dict[str, Any]:
        return {key: tuple(value) if isinstance(value, list) else value for key, value in entry.items()}

    return [Specification(**read(entry)) for entry in study.load(SavedRegressions).entries]


def set_saved(study: Study, specification: Specification, keep: bool) -> None:
    """Add a regression to the report, or take it out."""
    with study.write():
        others = [each for each in saved(study) if each != specification]
        study.save(SavedRegressions([asdict(each) for each in others + [specification] * keep]))


@dataclass(frozen=True)
class ColumnName:
    """One of the user's columns, or periods of it; with `value`, whether an item has that value."""

    text: str
    grouping: Grouping
    value: str | None = None


@dataclass(frozen=True)
class CodedName:
    """A variable of the codebook; with `category`, whether an item is in it or, in a tree, under it."""

    text: str
    variable: Variable
    category: str | None = None


Name = ColumnName | CodedName


def read_name(study: Study, text: str) -> Name:
    if name := _name(study, text.strip()):
        return name
    columns = ", ".join(items.columns(study)[:30]) or "none"
    variables = ", ".join(variable.name for variable in codebook.current(study).categorical) or "none"
    raise UserError(
        f"{text} is neither a column nor written as VARIABLE=CATEGORY. The columns are: {columns}. "
        f"The variables with categories are: {variables}."
    )


def read_product(study: Study, text: str) -> list[Name]:
    """The names in A*B. A name may itself hold a star, so each is taken as the shortest that the study knows."""
    if not _splits(text, "*") or _known(study, text):
        return [read_name(study, text)]
    for first, rest in _splits(text, "*"):
        if _known(study, first):
            return [read_name(study, first), *read_product(study, rest)]
    return [read_name(study, _splits(text, "*")[0][0])]


def reference_of(specification: Specification, name: Name) -> str | None:
    found = (
        value for each in specification.references for left, value in _splits(each, "=") if left == name.text
    )
    return next(found, None)


def _known(study: Study, text: str) -> bool:
    try:
        name = _name(study, text.strip())
    except UserError:
        return False
    if isinstance(name, ColumnName) and name.value is not None and "*" in name.value:
        return bool((items.column(study, str(name.grouping.column)).str.strip() == name.value).any())
    return name is not None


def _splits(text: str, sign: str) -> list[tuple[str, str]]:
    return [(text[:at].strip(), text[at + 1 :].strip()) for at, each in enumerate(text) if each == sign]


def _name(study: Study, text: str) -> Name | None:
    """A bare name is a column before it is a variable; NAME=VALUE is a variable before it is a column."""
    if grouping := _grouping(study, text):
        return ColumnName(text, grouping)
    variables = {normalised_name(each.name): each for each in codebook.current(study).categorical}
    if variable := variables.get(normalised_name(text)):
        return CodedName(text, variable)
    tree, _, depth = text.rpartition(":")
    if depth in set("123456789") and (variable := variables.get(normalised_name(tree))):
        return CodedName(text, variable.at_depth(int(depth)))
    for left, value in _splits(text, "="):
        if variable := variables.get(normalised_name(left)):
            [category] = variable.resolve([variable.category(value).id])
            return CodedName(text, variable.at_depth(len(variable.path(category))), category.name)
        if grouping := _grouping(study, left):
            return ColumnName(text, grouping, value)
    return None


def _grouping(study: Study, text: str) -> Grouping | None:
    columns, (column, _, period) = items.columns(study), text.rpartition(":")
    if text in columns:
        return Grouping(text)
    return Grouping(column, period) if column in columns and period in PERIODS else None
