"""The report's sections on what was found: shares, laws and topics."""

from annotator.analysis.findings import (
    charts,
    law_charts,
    law_check,
    laws,
    shares,
    topic_charts,
    topic_tables,
    topics,
    wording,
)
from annotator.analysis.findings.evidence import VariableEvidence
from annotator.analysis.findings.grouping import Grouping
from annotator.analysis.findings.shares import CORRECTED, METHODS
from annotator.analysis.findings.topics import SeenTopics, TopicChoice
from annotator.analysis.report.blocks import Blocks, Figure, SectionHeading, Table, Text, without_empty
from annotator.charts.colours import colours
from annotator.common.errors import UserError
from annotator.common.progress import Progress
from annotator.core.study import Study

MOST_CATEGORY_FIGURES = 20
FIGURES = ["share", "low", "high", "items", "labels", "note"]


def shares_section(study: Study, variables_known: list[VariableEvidence], grouping: Grouping) -> Blocks:
    yield SectionHeading("Findings")
    yield Text("\n".join(f"{method}: {meaning}" for method, meaning in METHODS.items()))
    for known in variables_known:
        variable, rows = known.variable, shares.shares(study, known)
        yield SectionHeading(variable.name, 3)
        if sampled := wording.rests_on(study, known):
            yield Text(sampled)
        yield from (Text(caution, "caution") for caution in wording.cautions(known))
        chart = charts.dot_and_whisker(rows, variable, "category", "Share of the corpus")
        yield Figure(f"Shares of {variable.name} in the corpus. {wording.whiskers(rows)}", chart)
        shown = without_empty(rows[["category", "method", *FIGURES]], "note")
        yield Table(f"Shares of {variable.name} in the corpus, with 95% intervals.", shown, rows)
        if grouping.column and sampled:
            yield from _by_group(study, known, grouping)


def _by_group(study: Study, known: VariableEvidence, grouping: Grouping) -> Blocks:
    rows = shares.shares(study, known, grouping)
    for category in known.variable.names[:MOST_CATEGORY_FIGURES]:
        own = charts.selected(rows, [CORRECTED], category)
        caption = f"Corrected share of {category} by {grouping}. {charts.left_out(own, grouping.period)}"
        yield Figure(caption.strip(), charts.by_group(own, known.variable, grouping.period))
    shown = without_empty(charts.selected(rows, [CORRECTED])[["group", "category", *FIGURES]], "note")
    yield Table(f"Corrected shares by {grouping} of {known.variable.name}, with 95% intervals.", shown, rows)


def laws_section(
    study: Study, progress: Progress, known: VariableEvidence, column: str, category: str
) -> Blocks:
    yield SectionHeading("Laws")
    table, ink = laws.law_ratios(study, known, category, column), colours(known.variable)[category]
    yield Text(wording.MODEL_BASED, "caution")
    yield Text("\n".join(f"{name.replace('_', ' ')}: {meaning}" for name, meaning in laws.MEANINGS.items()))
    longest = f" The {law_charts.MOST_LAWS} longest are shown." * (len(table) > law_charts.MOST_LAWS)
    yield Figure(
        f"PDR and predicted ratio of {category} by {column}.{longest}", law_charts.ratios(table, ink)
    )
    yield Table(
        f"Ratios of {category} by {column}.", table.drop(columns=["variable", "category", "sampled"]), table
    )
    probabilities, pdr = laws.distributions(known, category, table)
    yield Figure(
        f"Provisions by their probability of {category}.",
        law_charts.histogram(probabilities, f"Probability of {category}", "Provisions", ink),
    )
    yield Figure(
        f"Laws by their PDR of {category}.", law_charts.histogram(pdr, f"PDR of {category}", "Laws", ink)
    )
    try:
        check = law_check.check_laws(study, known.variable.name, column, progress)
    except UserError as error:
        yield Text(f"Predicted ratios could not be checked against coded ones. {error}")
        return
    yield Text(check.sentence(category))
    if len(points := check.points(category)):
        yield Figure(
            f"Predicted against coded ratios of {category}, whole laws held out.",
            law_charts.against_coded(points, category, ink),
        )


def topics_section(study: Study, progress: Progress, choice: TopicChoice, grouping: Grouping) -> Blocks:
    yield SectionHeading("Topics")
    try:
        if topics.inputs_fingerprint(study, choice) != study.load(SeenTopics).inputs:
            raise UserError(
                "The study has changed since they were found; find them again on the Topics page."
            )
        found = topics.find_topics(study, choice, progress)
    except UserError as error:
        yield Text(f"The topics are left out. {error}")
        return
    rows = topic_tables.overview(study, found)
    yield Text(
        f"Latent Dirichlet allocation with {choice.topics} topics was fitted to the stemmed words of "
        f"{len(found.weights):,} {choice.describe(study)}. A topic's share is the items' mean weight on it."
    )
    yield Figure("Topic shares.", topic_charts.shares(rows))
    yield Table("Topics and their top words.", rows)
    if grouping.column:
        rows = topic_tables.by_group(study, found, grouping)
        yield Figure(
            f"Topic shares by {grouping}, for up to {topic_charts.MOST_GROUPS} of the largest groups.",
            topic_charts.by_group(rows),
        )
