"""Putting a study's report together."""

import functools
import io
import zipfile
from dataclasses import dataclass

from annotator.analysis.findings.evidence import VariableEvidence, fitted_evidence
from annotator.analysis.findings.grouping import WHOLE, Grouping, grouped
from annotator.analysis.findings.shares import item_counts
from annotator.analysis.findings.topics import TopicChoice
from annotator.analysis.regression.regress import Regression
from annotator.analysis.report import design, language_models, methods, quality, results
from annotator.analysis.report.blocks import Blocks, SectionHeading, Text
from annotator.analysis.report.document import RenderedReport, render
from annotator.analysis.report.references import with_references
from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.core import codebook, items, labels
from annotator.core.study import About, Study
from annotator.model.evaluation import scores
from annotator.model.training import predictions
from annotator.model.training.settings import ClassifierSettings, public_name
from annotator.transfer.exporting.archive import add_text


@dataclass(frozen=True)
class ReportOptions:
    grouping: Grouping = WHOLE
    law_column: str | None = None  # None leaves the laws out
    law_variable: str | None = None
    law_category: str | None = None
    names: bool = False  # whether coders appear under their names or worker ids


def build_report(study: Study, options: ReportOptions, progress: Progress = quiet) -> RenderedReport:
    """Fits models if it must: call it in a job or command."""
    if items.corpus(study).empty:
        raise UserError("The study has no items to report on; import some first.")
    for grouping in (options.grouping, Grouping(options.law_column)):
        grouped(study, grouping)  # A wrong column is refused before any model is fitted.
    with study.reading():
        blocks = list(_blocks(study, progress, options))
    return render(study.title, blocks, progress)


def archive(report: RenderedReport) -> bytes:
    """A zip file of the report, its tables and its figures."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as packed:
        for name, content in {"report.html": report.html.encode(), **report.files}.items():
            add_text(packed, name, content.decode())
    return file.getvalue()


def _blocks(study: Study, progress: Progress, options: ReportOptions) -> Blocks:
    book, source = codebook.current(study), functools.partial(fitted_evidence, study, progress=progress)
    every = [source(variable) for variable in book.categorical]
    coded = {known.variable: known for known in every if item_counts(known).coded}
    variables = [each for each in book.asked if each in coded or len(labels.settled(study, each))]
    views = [source(view) for variable in coded for view in variable.depths]
    scored = {each.variable: found for each in views if (found := scores.headline(study, each.variable))}
    progress(0, "Measuring agreement and estimating shares")
    regressions = results.saved_regressions(study, source)
    if study.load(About).made_up:
        yield Text(
            "This is a sample: its texts are made up and model-labelled, and its coders simulated.", "caution"
        )
    if variables:
        paragraphs = [methods.paragraph(study, each, coded.get(each), scored) for each in variables]
        paragraphs += [methods.regression(each) for each in regressions if isinstance(each, Regression)]
        paragraphs += [language_models.paragraph(study, list(coded.values())), methods.topics(study)]
        paragraphs, cited = with_references(paragraphs)
        yield SectionHeading("Methods paragraph")
        yield from (Text(paragraph, "quoted") for paragraph in paragraphs if paragraph)
        if missing := next(filter(None, (_no_encoder(study, known) for known in coded.values())), ""):
            yield Text(missing, "caution")
        if cited:
            yield SectionHeading("References", 3)
            yield from (Text(reference, "reference") for reference in cited)
    yield from design.codebook_section(study)
    yield from design.sampling_section(study, every)
    yield from design.coders_section(study, variables, options.names)
    if variables:
        yield from quality.agreement_section(study, variables)
        yield from quality.machines_section(study, variables, options.grouping)
    if coded:
        yield from quality.model_section(study, views, scored)
        yield from results.shares_section(study, views, options.grouping)
    yield from results.regressions_section(regressions)
    if options.law_column and coded:
        known = source(codebook.categorical_variable(study, options.law_variable))
        named = options.law_category or known.variable.category_of_interest.name
        category = known.variable.names[known.column(named)]
        if known.predicted is not None:
            yield from results.documents_section(study, progress, known, options.law_column, category)
    if (choice := study.load(TopicChoice)).topics:
        yield from results.topics_section(study, progress, choice, options.grouping)
    yield from language_models.prompts_section(study)
    yield from design.software_section(study)


def _no_encoder(study: Study, known: VariableEvidence) -> str:
    found = predictions.latest(study, known.variable)
    named = study.load(ClassifierSettings).encoder
    return found.no_encoder.replace(named, public_name(named)) if found else ""
