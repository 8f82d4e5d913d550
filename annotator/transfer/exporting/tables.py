"""A study's tables by name, as every page and command exports them."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.core import codebook, items
from annotator.core.codebook import Variable
from annotator.core.codings import latest_answers
from annotator.core.study import Study
from annotator.transfer.exporting import aliases
from annotator.transfer.exporting.joining import item_pieces

TABLES = ("items", "codings", "history", "labels", "predictions")


@dataclass(frozen=True)
class ExportOptions:
    variable: str | None = None  # all by default
    wide: bool = False
    anonymous: bool = False
    verbatim: bool = False
    fit: bool = True  # if False, the newest predictions are taken as they are: a server must not fit


# The libraries of each table are loaded with it, so that exporting items starts quickly.
def table(
    study: Study, name: str, options: ExportOptions, progress: Progress = quiet
) -> Iterator[pd.DataFrame]:
    """The pieces of items, codings, history, labels or predictions, in a stable order."""
    if name not in TABLES:
        raise UserError(f"There is no table called {name}; choose one of {', '.join(TABLES)}.")
    hidden = aliases.aliases(study) if options.anonymous else None
    own = 0 if name == "history" or (name == "codings" and options.wide) else len(items.columns(study))
    rows = 0
    for piece in _pieces(study, name, options, hidden, progress):
        progress(min(rows / max(items.count(study), 1), 0.99), f"Writing {name}")
        rows += len(piece)
        yield aliases.in_user_columns(piece, own, hidden) if hidden is not None else piece


def variables(study: Study, name: str | None) -> list[Variable]:
    """The named variable, or all: retired ones too if they have codings, since those are data."""
    if name:
        return [codebook.variable(study, name)]
    return [v for v in codebook.current(study).variables if not v.retired or len(latest_answers(study, v))]


def _pieces(
    study: Study, name: str, options: ExportOptions, hidden: dict[str, str] | None, progress: Progress
) -> Iterator[pd.DataFrame]:
    if name == "items":
        return item_pieces(study)
    whole = name == "history" and not options.variable
    chosen = list(codebook.current(study).variables) if whole else variables(study, options.variable)
    if name == "labels":
        from annotator.transfer.exporting.labels import label_rows

        return label_rows(study, chosen)
    if name == "predictions":
        return _predictions(study, chosen, options.fit, progress)
    from annotator.transfer.exporting import codings

    if not chosen:
        return iter([pd.DataFrame(columns=["item_id", *codings.LONG], dtype="str")])
    rows = (
        codings.history_rows
        if name == "history"
        else codings.wide_rows
        if options.wide
        else codings.long_rows
    )
    return iter([rows(study, chosen, hidden)])


def predictable(study: Study, chosen: list[Variable]) -> list[Variable]:
    """Those of the variables for which a model has something to learn from."""
    from annotator.core import labels

    return [v for v in chosen if not v.retired and len(labels.settled(study, v)) and items.any_text(study)]


def _predictions(
    study: Study, chosen: list[Variable], fit: bool, progress: Progress
) -> Iterator[pd.DataFrame]:
    from annotator.model.prediction_rows import PredictionTable, needed, prediction_rows
    from annotator.model.training import predictions

    if not (coded := predictable(study, chosen)):
        raise UserError("There are no predictions until items with texts have labels; code some items first.")
    book, found, shares = codebook.current(study), {}, {}
    for variable in needed(book, coded):
        fitted = (
            predictions.predictions(study, variable, progress) if fit else predictions.latest(study, variable)
        )
        if fitted is None:
            raise UserError(f"The model has not predicted {variable.name} yet; try again in a moment.")
        found[variable], shares[variable] = fitted.probabilities, fitted.shares
    return prediction_rows(study, PredictionTable(book, coded, shares), found)
