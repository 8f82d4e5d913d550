"""Shares, ratios, topics and the report."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from annotator.common.errors import UserError
from intercoder.base import FilePath, StudyBase, study_method, with_notes

if TYPE_CHECKING:
    import pandas as pd


class FindingsMethods(StudyBase):
    @study_method
    def estimate(
        self,
        by: str | None = None,
        *,
        period: str | None = None,
        variable: str | None = None,
        difference: Sequence[str] | None = None,
        margin: float | None = None,
        category: str | None = None,
        draw: bool = False,
        export: FilePath | None = None,
    ) -> "pd.DataFrame":
        """Each category's share of the corpus, and of each group in the column `by`, with 95% intervals.

        `period` cuts a column of dates into years, quarters, months, weeks or days. `difference` names two
        groups, and gives the first one's shares minus the second's. `margin` (0.05 is ±5 points) gives how
        many more items it takes, for all categories or one `category`, and `draw` queues them. `export`
        writes each item's inclusion probability and predictions to a file.
        """
        import pandas as pd

        from annotator.analysis.findings import planning, shares, wording
        from annotator.analysis.findings.evidence import fitted_evidence
        from annotator.analysis.findings.grouping import Grouping, grouped
        from annotator.analysis.findings.regression_export import regression_table
        from annotator.core import codebook
        from annotator.files.writing import write_table

        if margin is None and (draw or category):
            raise UserError("A plan needs a margin, such as 0.05 for ±5 points.", option="margin")
        if margin is not None and (period or difference):
            raise UserError("A plan is for the corpus or a column's values, without periods or a difference.")
        if difference is not None and (isinstance(difference, str) or len(difference) != 2):
            raise UserError("A difference needs the names of two groups.", option="difference")
        study, grouping = self._study, Grouping(by, period)
        grouped(study, grouping)  # A wrong column is refused before any model is fitted.
        first, alone = codebook.variable(study, variable), variable or margin is not None or export
        variables = [first] if alone else codebook.current(study).asked or [first]
        every = [fitted_evidence(study, each, self._progress) for each in variables]
        if export:
            write_table(regression_table(study, every[0]), Path(export))
        if margin is not None:
            rows = planning.plan(study, every[0], by, margin, category)
            drawn = planning.draw_plan(study, every[0], by, margin, category) if draw else None
            return with_notes(
                rows, wording.plan(rows, margin) if drawn is None else f"Drew and queued {drawn:,} items."
            )
        if difference:
            tables = [shares.differences(study, known, grouping, *map(str, difference)) for known in every]
        else:
            tables = [shares.with_corpus(study, known, grouping) for known in every]
        notes = [
            f"{known.variable.name}: {note}"
            for known in every
            for note in (wording.rests_on(study, known), *wording.cautions(known))
            if note
        ]
        return with_notes(pd.concat(tables), *notes)

    @study_method
    def ratios(
        self,
        by: str | None = None,
        *,
        variable: str | None = None,
        category: str | None = None,
        check: bool = False,
    ) -> "pd.DataFrame":
        """Coded, predicted and probabilistic delegation ratios for each law, which is a value of the column `by`.

        With `check`, the correlation of coded and predicted ratios when whole laws are held out.
        """
        import pandas as pd

        from annotator.analysis.findings import law_check, laws, wording
        from annotator.analysis.findings.evidence import fitted_evidence
        from annotator.core import codebook, items

        study = self._study
        chosen, column = codebook.variable(study, variable), by or laws.law_column(study)
        items.position(study, column)  # A wrong column is refused before any model is fitted.
        known = fitted_evidence(study, chosen, self._progress)
        names = [chosen.names[known.column(category)]] if category else chosen.names
        if check:
            found = law_check.check_laws(study, chosen.name, column, self._progress)
            table = pd.concat({name: found.correlations(name) for name in names}, names=["category"])
            return with_notes(table.reset_index(level=0), *map(found.sentence, names))
        table = pd.concat([laws.law_ratios(study, known, name, column) for name in names])
        return with_notes(table, f"A law is a value of {column}. {wording.MODEL_BASED}")

    @study_method
    def topics(
        self,
        topics: int | Sequence[int] = (),
        *,
        category: str | None = None,
        variable: str | None = None,
        coded: bool = False,
        by: str | None = None,
        period: str | None = None,
        perplexity: bool = False,
        output: FilePath | None = None,
    ) -> "pd.DataFrame":
        """So many topics (10 by default) of all items, or of those in a `category`, with their top words.

        `coded` leaves out the items that are only predicted to be in the category. `by` gives the topics'
        shares in each group, and `output` writes each item's weights to a file. `perplexity` compares several
        numbers of topics instead.
        """
        from annotator.analysis.findings import topic_tables
        from annotator.analysis.findings.grouping import Grouping, grouped
        from annotator.analysis.findings.topics import USUAL_RANGE, TopicChoice, find_topics, perplexities
        from annotator.core import codebook
        from annotator.files.writing import write_table

        counts = sorted(set(topics if isinstance(topics, Sequence) else [topics]))
        if perplexity and (output or by):
            raise UserError(
                "Perplexity only compares numbers of topics; it has no groups and writes no file."
            )
        if coded and not category:
            raise UserError("Name the category whose coded items are meant.", option="category")
        if len(counts) > 1 and not perplexity:
            raise UserError("Several numbers of topics can only be compared.", option="perplexity")
        study, grouping = self._study, Grouping(by, period)
        grouped(study, grouping)  # A wrong column is refused before any model is fitted.
        among = int(codebook.variable(study, variable).value(category)) if category else None
        choice = TopicChoice(counts[0] if counts else 10, among, not coded)
        if perplexity:
            return perplexities(study, choice, counts or USUAL_RANGE, self._progress)
        found = find_topics(study, choice, self._progress)
        if output:
            write_table(topic_tables.weight_table(study, found), Path(output))
        table = topic_tables.by_group(study, found, grouping) if by else topic_tables.overview(study, found)
        return with_notes(table, f"Fitted on {len(found.weights):,} {choice.describe(study)}.")

    @study_method
    def report(
        self,
        output: FilePath,
        *,
        by: str | None = None,
        period: str | None = None,
        laws: str | None = None,
        variable: str | None = None,
        category: str | None = None,
        names: bool = False,
    ) -> Path:
        """Write the report as one .html file, or as a .zip that also holds its tables and figures.

        Shares are given `by` a column. `laws` names the column of laws, for the ratios of one `category` of a
        `variable`. Coders are numbered unless `names` is true. Returns the file's path.
        """
        from annotator.analysis.findings.grouping import Grouping, suggested_column
        from annotator.analysis.findings.laws import law_column, named_column
        from annotator.analysis.report.build import ReportOptions, archive, build_report
        from annotator.files.writing import replacing

        study, path = self._study, Path(output)
        if path.suffix.lower() not in (".html", ".htm", ".zip"):
            raise UserError(
                "A report is written as .html, or as .zip with its tables; end the file's name in one."
            )
        grouping = Grouping(by or (None if period else suggested_column(study)), period)
        laws = laws or (law_column(study) if category or variable else named_column(study))
        with replacing(path) as file:
            made = build_report(
                study, ReportOptions(grouping, laws, variable, category, names), self._progress
            )
            file.write(archive(made) if path.suffix.lower() == ".zip" else made.html.encode())
        return path
