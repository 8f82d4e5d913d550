"""The report's sections on how good the codings and the model are."""

import pandas as pd

from annotator.analysis.agreement import charts as agreement_charts
from annotator.analysis.agreement import comparison, conclusion, reliability, verdict
from annotator.analysis.agreement import wording as agreement_wording
from annotator.analysis.agreement.scope import scope
from annotator.analysis.findings.evidence import VariableEvidence
from annotator.analysis.report.blocks import Blocks, Figure, SectionHeading, Table, Text, without_empty
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model import choice
from annotator.model.evaluation import charts as model_charts
from annotator.model.evaluation import wording
from annotator.model.evaluation.scores import Evaluation
from annotator.model.training.settings import ClassifierSettings

MOST_CATEGORIES = 60
FIGURES = ["value", "low", "high", "items", "reason"]


def agreement_section(study: Study, variables: list[Variable]) -> Blocks:
    yield SectionHeading("Agreement")
    for variable in (view for each in variables for view in each.depths):
        yield SectionHeading(
            variable.name + f" at depth {variable.depth}" * (variable.full is not variable), 3
        )
        yield Text(verdict.summary(study, variable))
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
            f"Agreement on {variable.name}, with 95% intervals.", without_empty(shown, "reason"), rows
        )
        if not variable.categorical:
            continue
        rows = reliability.by_category(study, variable, most=MOST_CATEGORIES)
        shown = agreement_wording.statistics(rows)[["category", "statistic", *FIGURES]]
        yield Table(
            f"Agreement by category of {variable.name}, each against the rest.",
            without_empty(shown, "reason"),
            rows,
        )
        draw = comparison.default_draw(study, variable)
        if variable.full is variable and comparison.is_possible(study, variable, draw):
            yield Text(conclusion.conclusion(study, variable, draw))
            with_crowd = not comparison.obstacle(scope(study, variable, draw))
            if with_crowd and len(curve := comparison.pooling(study, variable, draw)):
                yield Figure("Pooled non-experts against the experts.", agreement_charts.pooling(curve))


def model_section(
    study: Study, variables_known: list[VariableEvidence], scores: dict[Variable, Evaluation]
) -> Blocks:
    yield SectionHeading("Classifier")
    for known in variables_known:
        name = known.variable.name
        yield SectionHeading(name, 3)
        if (scored := scores.get(known.variable)) is None:
            yield Text(f"There is no classifier. {known.no_model}")
            continue
        yield Text(
            f"{choice.title(study.load(ClassifierSettings).classifier)}. {scored.verdict} {scored.caveat}"
        )
        rows = scored.scores[scored.scores["statistic"].isin(wording.NAMES)]
        shown = rows.assign(
            statistic=rows["statistic"].map(wording.NAMES), category=rows["category"].replace("", "overall")
        )
        yield Table(
            f"Scores for {name}, with 95% intervals. No item was scored by a fit that had seen its label.",
            without_empty(shown, "reason"),
            scored.scores,
        )
        if not known.variable.multi:
            yield Figure(f"Labels against predictions of {name}.", model_charts.confusion(scored.confusion()))
        yield Figure(
            f"Calibration of the probabilities of {name}.", model_charts.calibration(scored.calibration())
        )
