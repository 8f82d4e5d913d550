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
from annotator.transfer.exporting import aliases, column_types
from annotator.transfer.exporting.joining import item_pieces

TABLES = ("items", "codings", "history", "labels", "predictions", "evidence", "machines")
WITH_USER_COLUMNS = ("items", "codings", "labels", "predictions")


@dataclass(frozen=True)
class ExportOptions:
    variable: str | None = None  # all by default
    wide: bool = False
    anonymous: bool = False
    verbatim: bool = False
    fit: bool = True  # if False, the newest predictions are taken as they are: a server must not fit


# The libraries of each table are loaded with it, so that exporting items starts quickly.
def table(
    study: Study, name: str, options: ExportOptions, progress: Progress = quiet, typed: bool = False
) -> Iterator[pd.DataFrame]:
    """The pieces of one of TABLES, in a stable order.

    If `typed`, the user's columns are numbers and dates where they can be. Otherwise they are text, as are labels
    other than those of the wide table, which would not fit in memory.
    """
    if name not in TABLES:
        raise UserError(f"There is no table called {name}; choose one of {', '.join(TABLES)}.")
    hidden = aliases.aliases(study) if options.anonymous else None
    own = user_columns(study, name, options)
    types = column_types.user_types(study) if typed and own else []
    rows = 0
    for piece in _pieces(study, name, options, hidden, progress):
        progress(min(rows / max(items.count(study), 1), 0.99), f"Writing {name}")
        rows += len(piece)
        if hidden is not None and own:
            piece = aliases.in_user_columns(piece, own, hidden)
            types = [
                None if aliases.lists_coders(column) else kind
                for column, kind in zip(items.columns(study), types, strict=False)
            ]
        if not typed and not (name == "codings" and options.wide):
            piece = piece.astype(dict.fromkeys(piece.select_dtypes("category"), "str"))
        yield column_types.with_user_types(piece, types) if any(types) else piece


def user_columns(study: Study, name: str, options: ExportOptions) -> int:
    """How many of a table's last columns are the user's."""
    return (
        len(items.columns(study))
        if name in WITH_USER_COLUMNS and not (name == "codings" and options.wide)
        else 0
    )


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
    if name == "machines":
        from annotator.transfer.exporting.machines import machine_rows

        return iter([machine_rows(study)])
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
    shapes = {"history": codings.history_rows, "evidence": codings.evidence_rows}
    return shapes.get(name, codings.wide_rows if options.wide else codings.long_rows)(study, chosen, hidden)


def predictable(study: Study, chosen: list[Variable]) -> list[Variable]:
    """Those of the variables for which the classifier has something to learn from."""
    from annotator.core import labels

    return [
        v
        for v in chosen
        if v.categorical and not v.retired and len(labels.settled(study, v)) and items.any_text(study)
    ]


def _predictions(
    study: Study, chosen: list[Variable], fit: bool, progress: Progress
) -> Iterator[pd.DataFrame]:
    from annotator.model.prediction_rows import PredictionTable
    from annotator.model.training import predictions
    from annotator.transfer.exporting.predictions import prediction_rows

    if not (coded := predictable(study, chosen)):
        raise UserError("There are no predictions until items with texts have labels; code some items first.")
    book, found, shares = codebook.current(study), {}, {}
    for variable in book.with_parents(coded):
        fitted = (
            predictions.predictions(study, variable, progress) if fit else predictions.latest(study, variable)
        )
        if fitted is None:
            raise UserError(f"The classifier has not predicted {variable.name} yet; try again in a moment.")
        found[variable], shares[variable] = fitted.probabilities, fitted.shares
    return prediction_rows(study, PredictionTable(book, coded, shares), found)
