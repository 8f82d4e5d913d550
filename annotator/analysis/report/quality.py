"""The report's sections on how good the codings and the model are."""

import numpy as np
import pandas as pd

from annotator.analysis.agreement import charts as agreement_charts
from annotator.analysis.agreement import comparison, conclusion, group_errors, reliability, verdict
from annotator.analysis.agreement import wording as agreement_wording
from annotator.analysis.agreement.scope import DRAWS, scope, with_machines
from annotator.analysis.findings.evidence import VariableEvidence
from annotator.analysis.findings.grouping import Grouping
from annotator.analysis.findings.wording import level
from annotator.analysis.report.blocks import Blocks, Figure, SectionHeading, Table, Text, without_empty
from annotator.common.errors import UserError
from annotator.core.codebook import Variable
from annotator.core.coders import MODEL
from annotator.core.study import Study
from annotator.model import choice
from annotator.model.evaluation import charts as model_charts
from annotator.model.evaluation import wording
from annotator.model.evaluation.scores import Evaluation
from annotator.model.training.settings import ClassifierSettings

MOST_CATEGORIES = 60
FIGURES = ["value", "low", "high", "items", "reason"]
UNUSED = "Categories without a figure are in the CSV only."


def _defined(rows: pd.DataFrame) -> pd.DataFrame:
    """Without the categories that have no figure at all, of which a large codebook has hundreds."""
    return rows[rows.groupby("category")["value"].transform("count") > 0]


def agreement_section(study: Study, variables: list[Variable]) -> Blocks:
    yield SectionHeading("Agreement")
    for variable in (view for each in variables for view in each.depths):
        yield SectionHeading(
            variable.name + f" at depth {variable.depth}" * (variable.full is not variable), 3
        )
        # How many more items to code is advice for the lead, and not for the paper's readers.
        advice = verdict.advice(reliability.alpha(study, variable).iloc[0])
        yield Text(" ".join(verdict.summary(study, variable).replace(advice, "").split()))
        if reliability.alpha(study, variable)["reason"].iloc[0]:
            continue
        alphas, others = (
            reliability.side_by_side(study, variable),
            reliability.other_statistics(study, variable),
        )
        yield Figure(
            f"Krippendorff's alpha for {variable.name}, with 95% intervals.", agreement_charts.groups(alphas)
        )
        rows = pd.concat([alphas, others[others["coders"] == "all"]])  # Rows of pairs would name the coders.
        shown = agreement_wording.statistics(rows)[["statistic", "coders", "draw", *FIGURES]]
        yield Table(
            f"Agreement on {level(variable)}, with 95% intervals.", without_empty(shown, "reason"), rows
        )
        if not variable.categorical:
            continue
        rows = reliability.by_category(study, variable, most=MOST_CATEGORIES)
        shown = agreement_wording.statistics(_defined(rows))[["category", "statistic", *FIGURES]]
        yield Table(
            f"Agreement by category of {level(variable)}, each against the rest. {UNUSED}",
            without_empty(shown, "reason"),
            rows,
        )
        draw = comparison.default_draw(study, variable)
        if variable.full is variable and comparison.is_possible(study, variable, draw):
            yield Text(conclusion.conclusion(study, variable, draw))
            with_crowd = not comparison.obstacle(scope(study, variable, draw))
            if with_crowd and len(curve := comparison.pooling(study, variable, draw)):
                yield Figure("Pooled non-experts against the experts.", agreement_charts.pooling(curve))


def machines_section(study: Study, variables: list[Variable], grouping: Grouping) -> Blocks:
    """Each machine's own answers against the experts', which the classifier's scores must not be taken for."""
    heading = [SectionHeading("Language models against the experts")]
    for variable in (view for each in variables if each.categorical for view in each.depths):
        draw = comparison.default_draw(study, variable)
        within = with_machines(study, variable, draw)
        if not within.names(MODEL) or comparison.obstacle(within):
            continue
        rows = comparison.against_experts(study, variable, draw)
        rows = rows[(rows["role"] == MODEL) & (rows["statistic"] != "overuse")]
        yield from heading
        heading, where = [], DRAWS[draw].lower()
        shown = _defined(rows).replace({"category": {"": "overall"}})[
            ["coder", "category", "statistic", *FIGURES]
        ]
        yield Table(
            f"Models' own answers on {level(variable)}, against the experts' ({where}). {UNUSED}",
            without_empty(shown, "reason"),
            rows,
        )
        if grouping.column and not grouping.period:
            yield from _leans(study, variable, draw, grouping.column, within.names(MODEL))


def _leans(study: Study, variable: Variable, draw: str, column: str, names: list[str]) -> Blocks:
    try:
        table = group_errors.by_group(study, variable, draw, column)
    except UserError as error:
        yield Text(f"Errors could not be compared by {column}. {error}")
    else:
        yield from (Text(group_errors.verdict(table, name, variable, column)) for name in names)


def model_section(
    study: Study, variables_known: list[VariableEvidence], scores: dict[Variable, Evaluation]
) -> Blocks:
    yield SectionHeading("Classifier")
    for known in variables_known:
        name = level(known.variable)
        yield SectionHeading(name, 3)
        if (scored := scores.get(known.variable)) is None:
            yield Text(f"There is no classifier. {known.no_model}")
            continue
        yield Text(
            f"{choice.title(study.load(ClassifierSettings).classifier)}. {scored.verdict} {scored.caveat}"
        )
        rows = scored.scores[scored.scores["statistic"].isin(wording.NAMES)]
        rows = rows[
            rows["category"].isin(["", *np.array(known.variable.names)[scored.basis.truth.any(axis=0)]])
        ]
        shown = rows.assign(
            statistic=rows["statistic"].map(wording.NAMES), category=rows["category"].replace("", "overall")
        )
        yield Table(
            f"The classifier's scores for {name}, with 95% intervals. No item was scored by a fit that had seen "
            "its label. Categories without a scored item are in the CSV only.",
            without_empty(shown, "reason"),
            scored.scores,
        )
        if not known.variable.multi:
            yield Figure(f"Labels against predictions of {name}.", model_charts.confusion(scored.confusion()))
        yield Figure(
            f"Calibration of the probabilities of {name}.", model_charts.calibration(scored.calibration())
        )
