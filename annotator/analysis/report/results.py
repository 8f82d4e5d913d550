"""The report's sections on what was found: shares, regressions, documents and topics."""

from annotator.analysis.findings import (
    charts,
    documents,
    law_charts,
    law_check,
    laws,
    shares,
    topic_charts,
    topic_tables,
    topics,
    wording,
)
from annotator.analysis.findings.evidence import Source, VariableEvidence
from annotator.analysis.findings.grouping import Grouping
from annotator.analysis.findings.shares import CORRECTED, METHODS
from annotator.analysis.findings.topics import TopicChoice
from annotator.analysis.regression import specification
from annotator.analysis.regression import wording as regression_wording
from annotator.analysis.regression.charts import coefficients
from annotator.analysis.regression.regress import METHODS as REGRESSION_METHODS
from annotator.analysis.regression.regress import Regression, regress
from annotator.analysis.report import regression_tables
from annotator.analysis.report.blocks import Blocks, Figure, SectionHeading, Table, Text, without_empty
from annotator.charts.colours import colours
from annotator.common.errors import UserError
from annotator.common.progress import Progress
from annotator.core.study import Study

MOST_CATEGORY_FIGURES = 6
FIGURES = ["share", "low", "high", "items", "labels", "note"]


def shares_section(study: Study, variables_known: list[VariableEvidence], grouping: Grouping) -> Blocks:
    yield SectionHeading("Shares")
    yield Text("\n".join(f"{method}: {meaning}" for method, meaning in METHODS.items()))
    for known in variables_known:
        variable, rows = known.variable, shares.shares(study, known)
        sampled = wording.rests_on(study, known)
        if variable.full is variable:
            yield SectionHeading(variable.name, 3)
            yield Text(" ".join([sampled, *wording.remarks(known)]))
            yield from (Text(caution, "caution") for caution in wording.cautions(known))
        else:
            yield SectionHeading(f"{variable.name} at depth {variable.depth}", 3)
        name, used = wording.level(variable), shares.without_unused_parents(rows, known)
        chart = charts.dot_and_whisker(used, variable, "category", "Share of the corpus")
        caption = f"Shares of {name} in the corpus. {wording.whiskers(used)}"
        yield Figure(f"{caption} {charts.categories_left_out(used)}".strip(), chart)
        if len(variable.names) > charts.MOST_GROUPS and sampled:
            used = charts.selected(used, [CORRECTED])
        shown = without_empty(used[["category", "method", *FIGURES]], "note")
        yield Table(f"Shares of {name} in the corpus, with 95% intervals.", shown, rows)
        if grouping.column and sampled and variable.depth == 1:
            yield from _by_group(study, known, grouping)


def _by_group(study: Study, known: VariableEvidence, grouping: Grouping) -> Blocks:
    """A figure for each of the commonest categories, and a table of them all."""
    rows, corpus = (
        shares.shares(study, known, grouping),
        charts.selected(shares.shares(study, known), [CORRECTED]),
    )
    commonest = corpus.sort_values("share", ascending=False, kind="stable")[
        :MOST_CATEGORY_FIGURES
    ].sort_index()
    for category in commonest["category"]:
        own = charts.selected(rows, [CORRECTED], category)
        caption = f"Corrected share of {category} by {grouping}. {charts.left_out(own, grouping.period)}"
        yield Figure(caption.strip(), charts.by_group(own, known.variable, grouping.period))
    own = charts.selected(rows, [CORRECTED])
    few = own["group"].nunique() <= charts.MOST_COLUMNS
    shown = charts.crossed(own) if few else without_empty(own[["group", "category", *FIGURES]], "note")
    caption = f"Corrected shares by {grouping} of {wording.level(known.variable)}, with 95% intervals."
    yield Table(caption, shown, rows, figures=tuple(shown.columns[1:]) * few)


def saved_regressions(study: Study, source: Source) -> list[Regression | str]:
    """Each one, or why it cannot be estimated today."""
    found: list[Regression | str] = []
    for each in specification.saved(study):
        try:
            found.append(regress(study, each, source))
        except UserError as error:
            found.append(f"The {each} could not be estimated. {error}")
    return found


def regressions_section(regressions: list[Regression | str]) -> Blocks:
    if regressions:
        yield SectionHeading("Regressions")
        yield Text("\n".join(f"{method}: {meaning}" for method, meaning in REGRESSION_METHODS.items()))
    for each in regressions:
        if isinstance(each, str):
            yield Text(each, "caution")
            continue
        yield SectionHeading(each.frame.specification.outcome, 3)
        yield Text(" ".join(regression_wording.notes(each)))
        yield regression_tables.table(each)
        yield Figure(
            f"Coefficients of the {each.frame.specification}, with 95% intervals.", coefficients(each)
        )


def documents_section(
    study: Study, progress: Progress, known: VariableEvidence, column: str, category: str
) -> Blocks:
    called, ink = documents.nouns(study, column), colours(known.variable)[category]
    rows = documents.shares(study, known, category, column)
    yield SectionHeading(f"{called.whole.capitalize()}s")
    yield Text(documents.headline(rows, called))
    yield Text(documents.rests_on(known, called), "caution")
    caption = f"Share of {category} by {column}, with 95% intervals."
    yield Figure(f"{caption} {law_charts.left_out(rows, called)}".strip(), law_charts.shares(rows, ink))
    yield Table(caption, rows.drop(columns=["variable", "category"]), rows)
    if called == documents.LAWS:
        yield from _delegation_ratios(study, known, column, category)
    try:
        check = law_check.check_laws(study, known.variable.name, column, progress=progress)
    except UserError as error:
        yield Text(f"Predicted ratios could not be checked against coded ones. {error}")
        return
    yield Text(check.sentence(category))
    if len(points := check.points(category)):
        yield Figure(
            f"Predicted against coded ratios of {category}, with whole {called.whole}s held out.",
            law_charts.against_coded(points, category, ink),
        )


def _delegation_ratios(study: Study, known: VariableEvidence, column: str, category: str) -> Blocks:
    table, ink = laws.law_ratios(study, known, category, column), colours(known.variable)[category]
    meanings = (f"{laws.HEADS[name]}: {meaning}" for name, meaning in laws.MEANINGS.items())
    yield Text("\n".join([laws.WHICH_TO_REPORT, *meanings]))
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


def topics_section(study: Study, progress: Progress, choice: TopicChoice, grouping: Grouping) -> Blocks:
    yield SectionHeading("Topics")
    try:
        if not topics.is_as_seen(study, choice):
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
