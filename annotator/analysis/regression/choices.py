"""The names that a study offers for each part of a regression."""

from dataclasses import dataclass

from annotator.analysis.findings.grouping import Grouping, glimpse, periods_of
from annotator.analysis.regression import factors
from annotator.analysis.regression.specification import CodedName, read_name
from annotator.core import codebook
from annotator.core.study import Study, cached_per_revision

FEW_VALUES = 12


@dataclass(frozen=True)
class Choices:
    outcomes: list[str]
    predictors: list[str]
    groups: list[str]  # for fixed effects and clusters


@cached_per_revision
def choices(study: Study) -> Choices:
    """Columns are judged by a few hundred of their values."""
    variables = codebook.current(study).categorical
    categories = [
        f"{variable.name}={name}"
        for variable in variables
        for name in dict.fromkeys([variable.category_of_interest.name, *variable.names])
    ]
    outcomes, columns = list(categories), []
    for column, cells in glimpse(study).items():
        columns += [str(column), *(f"{column}:{period}" for period in periods_of(study, str(column))[:3])]
        values = sorted(set(cells.str.strip()) - {""})
        if factors.numbers(cells) is not None:
            outcomes.append(str(column))
        elif len(values) <= FEW_VALUES:
            outcomes += [f"{column}={value}" for value in values]
    whole = [
        variable.name + f":{view.depth}" * (view is not variable)
        for variable in variables
        for view in variable.depths
        if len(view.names) > 2
    ]
    return Choices(
        list(dict.fromkeys(outcomes)), list(dict.fromkeys([*columns, *whole, *categories])), columns
    )


def references(study: Study, text: str) -> list[str | None]:
    """The categories that a predictor's others can be compared with. None, for a number, keeps it a number."""
    name = read_name(study, text)
    if isinstance(name, CodedName):
        return [] if name.category or name.variable.multi else [*name.variable.names]
    cells = glimpse(study)[name.grouping.column]
    if name.value is not None or (not name.grouping.period and cells.nunique() > factors.MOST_CATEGORIES):
        return []
    values = factors.levels(study, Grouping(name.grouping.column, name.grouping.period))[1]
    if name.grouping.period or factors.numbers(cells) is None:
        return [None, *values] if not name.grouping.period and periods_of(study, text) else [*values]
    return [None, *values] if 2 < len(values) <= FEW_VALUES else []
