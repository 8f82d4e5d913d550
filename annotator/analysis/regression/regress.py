"""One regression by three methods, as the page, the command and the report all show it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from annotator.analysis.findings.evidence import Source
from annotator.analysis.findings.planning import DrawPlan
from annotator.analysis.regression import obstacles
from annotator.analysis.regression.model_frame import INTERCEPT, ModelFrame, model_frame
from annotator.analysis.regression.specification import Specification
from annotator.common.errors import UserError
from annotator.core.study import Study
from learner.regression import fit as fits
from learner.regression.effects import average_effects
from learner.regression.fit import Fit
from learner.regression.glm import NotEstimable
from learner.regression.planner import for_coefficient
from learner.regression.sharpen import sharpened

CORRECTED, NAIVE, LABELS_ONLY = "corrected", "naive", "labels-only"
METHODS = {
    CORRECTED: "Uses every item's prediction, corrected by the errors on the random sample. Report this one.",
    NAIVE: "Takes the predictions for true labels wherever an item has no label. It is usually biased.",
    LABELS_ONLY: "Uses the random sample alone. It is valid but usually less precise.",
}
FIGURES = ["estimate", "se", "low", "high", "p"]
EFFECTS = ["points", "points_low", "points_high"]


@dataclass(frozen=True, eq=False)
class Regression:
    """`rows` has term, method, the `FIGURES`, for a logit the `EFFECTS`, and a note where they are undefined."""

    frame: ModelFrame
    fit: Fit
    rows: pd.DataFrame

    @property
    def terms(self) -> list[str]:
        return [term for term in self.frame.terms if term != INTERCEPT]

    def row(self, term: str, method: str = CORRECTED) -> pd.Series:
        return self.rows[(self.rows["term"] == term) & (self.rows["method"] == method)].iloc[0]


def regress(study: Study, specification: Specification, source: Source) -> Regression:
    """`source` gives a variable's evidence: the latest for a page, and freshly fitted for a command."""
    frame = model_frame(study, specification, source)
    obstacles.check_labels(frame)
    frame = replace(frame, data=sharpened(frame.data, study.seed))
    try:
        fit = fits.corrected(frame.data)
        corrected = _table(frame, fit)
    except NotEstimable as error:
        raise UserError(obstacles.explained(frame, error)) from error
    guesses, thin = frame.guesses, obstacles.thin_terms(frame)
    tables = dict.fromkeys(METHODS, corrected)
    if not frame.data.complete:
        tables[CORRECTED] = _blanked(corrected, thin)
        tables[LABELS_ONLY] = _blanked(_attempt(frame, lambda: fits.labels_only(frame.data)), thin)
        tables[NAIVE] = (
            _undefined(frame, "There is no classifier.")
            if guesses is None
            else _attempt(frame, lambda: fits.naive(frame.data, guesses))
        )
    rows = pd.concat([table.assign(method=method) for method, table in tables.items()], ignore_index=True)
    return Regression(frame, fit, rows[["term", "method", *FIGURES, *EFFECTS * frame.data.logit, "note"]])


def plan(
    regression: Regression, margin: float, term: str | None = None, even: bool = False, scale: float = 1
) -> DrawPlan:
    """The draw after which a coefficient, by default the first, is known to ± `margin`. Errors show it × `scale`."""
    frame, term = regression.frame, term or regression.terms[0]
    if term not in frame.terms:
        raise UserError(f"The regression has no term {term}; its terms are: {', '.join(frame.terms)}.")
    if not margin > 0:
        raise UserError("A margin is a number above 0, in the units of the coefficient.")
    found, narrowest = for_coefficient(
        regression.fit, frame.evidence, frame.terms.index(term), margin, not even
    )
    if narrowest > margin:
        raise UserError(
            f"Even with every item coded, the coefficient of {term} would be known only to about "
            f"±{scale * narrowest:.3g}. Choose a wider margin."
        )
    return DrawPlan(
        f"to know the coefficient of {term} to ±{margin:g}", frame.items, frame.evidence, found, ["all"]
    )


def usual_margin(regression: Regression, term: str) -> float:
    """A margin within reach: a third of the way from today's to that with every item coded."""
    place = regression.frame.terms.index(term)
    now = regression.fit.coefficients()
    _, narrowest = for_coefficient(regression.fit, regression.frame.evidence, place, np.inf, aimed=False)
    return float(f"{(2 * (now.high - now.estimate)[place] + narrowest) / 3:.3g}")


def _table(frame: ModelFrame, fit: Fit) -> pd.DataFrame:
    table = pd.DataFrame(vars(fit.coefficients())).assign(term=frame.terms, note="")
    if not frame.data.logit:
        return table
    predictors = [(own, each.indicators) for each, own in zip(frame.factors, frame.columns, strict=True)][1:]
    found = average_effects(fit, predictors)
    names = [term for each in frame.factors[1:] for term in each.terms]
    # A difference of two probabilities is at most 1, whereas a slope has no limit.
    most = np.array([[1 if each.indicators else np.inf] for each in frame.factors[1:] for _ in each.terms])
    points = pd.DataFrame(
        100 * np.c_[found.estimate, found.low, found.high].clip(-most, most), names, EFFECTS
    )
    return table.join(points, on="term")


def _attempt(frame: ModelFrame, fit: Callable[[], Fit]) -> pd.DataFrame:
    try:
        return _table(frame, fit())
    except NotEstimable as error:
        return _undefined(frame, obstacles.cause(frame, error))


def _undefined(frame: ModelFrame, note: str) -> pd.DataFrame:
    return pd.DataFrame({"term": frame.terms, "note": note}).assign(
        **dict.fromkeys(FIGURES + EFFECTS, np.nan)
    )


def _blanked(table: pd.DataFrame, notes: dict[str, str]) -> pd.DataFrame:
    table, blank = table.copy(), table["term"].isin(notes)
    table.loc[blank, table.columns.difference(["term", "note"])] = np.nan
    return table.assign(
        note=[notes.get(term, note) for term, note in zip(table["term"], table["note"], strict=True)]
    )
