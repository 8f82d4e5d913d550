"""Putting a study's report together."""

import io
import shutil
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from annotator.analysis.findings.evidence import VariableEvidence, fitted_evidence
from annotator.analysis.findings.grouping import WHOLE, Grouping, grouped
from annotator.analysis.findings.shares import item_counts
from annotator.analysis.findings.topics import TopicChoice
from annotator.analysis.report import design, methods, quality, results
from annotator.analysis.report.blocks import Blocks, SectionHeading, Text
from annotator.analysis.report.document import RenderedReport, render
from annotator.common.errors import UserError
from annotator.common.progress import Progress
from annotator.core import cache, codebook, items
from annotator.core.study import About, Study
from annotator.model.evaluation import scores
from annotator.model.training import predictions
from annotator.transfer.exporting.archive import add_text


@dataclass(frozen=True)
class ReportOptions:
    grouping: Grouping = WHOLE
    law_column: str | None = None  # None leaves the laws out
    law_variable: str | None = None
    law_category: str | None = None
    names: bool = False  # whether coders appear under their names or worker ids


def build_report(study: Study, progress: Progress, options: ReportOptions) -> RenderedReport:
    """Fits models if it must: call it in a job or command."""
    if items.corpus(study).empty:
        raise UserError("The study has no items to report on; import some first.")
    for grouping in (options.grouping, Grouping(options.law_column)):
        grouped(study, grouping)  # A wrong column is refused before any model is fitted.
    before = study.revision
    blocks = list(_blocks(study, progress, options))
    if study.revision != before:  # People are coding, and all sections must describe one moment.
        with tempfile.TemporaryDirectory() as folder:
            study.copy(Path(folder, study.name))
            with Study.open(Path(folder, study.name)) as still:
                blocks = list(_blocks(still, progress, options))
                shutil.rmtree(cache.folder(still), ignore_errors=True)
    return render(study.title, blocks, progress)


def archive(report: RenderedReport) -> bytes:
    """A zip file of the report, its tables and its figures."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as packed:
        for name, content in {"report.html": report.html.encode(), **report.files}.items():
            add_text(packed, name, content.decode())
    return file.getvalue()


def _blocks(study: Study, progress: Progress, options: ReportOptions) -> Blocks:
    every = [fitted_evidence(study, variable, progress) for variable in codebook.current(study).asked]
    bases = [basis for basis in every if item_counts(basis).coded]
    variables = [basis.variable for basis in bases]
    scored = {variable: found for variable in variables if (found := scores.headline(study, variable))}
    progress(0, "Measuring agreement and estimating shares")
    if study.load(About).made_up:
        yield Text(
            "This is a sample: its texts are made up and model-labelled, and its coders simulated.", "caution"
        )
    if bases:
        yield SectionHeading("Methods paragraph")
        yield from (
            Text(methods.paragraph(study, basis, scored.get(basis.variable)), "quoted") for basis in bases
        )
        if missing := next(filter(None, (_no_encoder(study, basis) for basis in bases)), ""):
            yield Text(missing, "caution")
    yield from design.codebook_section(study)
    yield from design.sampling_section(study, every)
    yield from design.coders_section(study, variables, options.names)
    if bases:
        yield from quality.agreement_section(study, variables)
        yield from quality.model_section(study, bases, scored)
        yield from results.shares_section(study, bases, options.grouping)
    if options.law_column and bases:
        basis = fitted_evidence(study, codebook.variable(study, options.law_variable), progress)
        named = options.law_category or basis.variable.category_of_interest.name
        category = basis.variable.names[basis.column(named)]
        if basis.predicted is not None:
            yield from results.laws_section(study, progress, basis, options.law_column, category)
    if (choice := study.load(TopicChoice)).topics:
        yield from results.topics_section(study, progress, choice, options.grouping)
    yield from design.software_section(study)


def _no_encoder(study: Study, basis: VariableEvidence) -> str:
    found = predictions.latest(study, basis.variable)
    return found.no_encoder if found else ""
