"""A category's trend: the slope of a straight line through its share over time."""

import functools
from dataclasses import replace

from annotator.analysis.findings.evidence import VariableEvidence, latest_evidence
from annotator.analysis.findings.planning import DrawPlan
from annotator.analysis.regression import regress
from annotator.analysis.regression.regress import Regression
from annotator.analysis.regression.specification import Specification
from annotator.core.study import Study, cached_per_revision


@cached_per_revision
def trend(study: Study, known: VariableEvidence, category: str, column: str) -> Regression:
    """`column` holds dates or years, so the slope is per year."""
    specification = Specification(f"{known.variable.name}={category}", (column,))
    return regress.regress(study, specification, functools.partial(latest_evidence, study))


def _points(found: Regression) -> list[float]:
    return (100 * found.row(found.terms[0])[["estimate", "low", "high"]].astype(float)).tolist()


def sentence(found: Regression) -> str:
    slope, low, high = _points(found)
    interval = f"{low:.2f} to {high:.2f}".replace("-", "−")
    return (
        f"On a straight line, the share {'rises' if slope >= 0 else 'falls'} by {abs(slope):.2f} points a year "
        f"(95% interval of the change: {interval})." + " There may be no trend at all." * (low <= 0 <= high)
    )


def usual_margin(found: Regression) -> float:
    return round(100 * regress.usual_margin(found, found.terms[0]), 6)


def plan(found: Regression, points: float) -> DrawPlan:
    planned = regress.plan(found, points / 100, scale=100)
    return replace(planned, goal=f"to know the trend to ±{points:g} points a year")
