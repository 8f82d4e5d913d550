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
        depth: int | None = None,
        applicable: bool = False,
        difference: Sequence[str] | None = None,
        margin: float | None = None,
        more: int | None = None,
        category: str | None = None,
        even: bool = False,
        draw: bool = False,
        take_back: bool = False,
        export: FilePath | None = None,
    ) -> "pd.DataFrame":
        """Each category's share of the corpus, and of each group in the column `by`, with 95% intervals.

        `period` cuts a column of dates into years, quarters, months, weeks or days. A code tree is given at every
        depth, or at one `depth`. `applicable` counts only the items that a conditional variable applies to.
        `difference` names two groups, and gives the first one's shares minus the second's. `export` writes each
        item's inclusion probability and predictions to a file.

        With `margin` (0.05 is ±5 points) the result is how many more items that takes, for all categories or one
        `category`; `more` plans a set number of items instead. They are aimed where the classifier is unsure,
        unless `even`. `draw` queues them, and `take_back` first undoes the part of the last draw not yet coded.
        """
        import pandas as pd

        from annotator.analysis.findings import planning, shares, wording
        from annotator.analysis.findings.evidence import fitted_evidence
        from annotator.analysis.findings.grouping import Grouping, grouped
        from annotator.analysis.findings.regression_export import regression_table
        from annotator.core import codebook, sample
        from annotator.files.writing import write_table

        planning_asked = margin is not None or more is not None
        if not planning_asked and (draw or category or even):
            raise UserError("A plan needs a margin, such as 0.05 for ±5 points.", option="margin")
        if more is not None and (margin is not None or by):
            raise UserError(
                "A set number of items is drawn from the whole corpus, without a margin or groups."
            )
        if planning_asked and applicable:
            raise UserError("A plan is for shares of all items, and not of those that a variable applies to.")
        if difference is not None and (isinstance(difference, str) or len(difference) != 2):
            raise UserError("A difference needs the names of two groups.", option="difference")
        study, grouping = self._study, Grouping(by, period)
        pair = (str(difference[0]), str(difference[1])) if difference else None
        grouped(study, grouping)  # A wrong column is refused before any model is fitted.
        taken = [f"Took back {sample.take_back(study):,} items of the last draw."] if take_back else []
        first, alone = codebook.categorical_variable(study, variable), variable or planning_asked or export
        variables = [first] if alone else codebook.current(study).categorical or [first]
        views = [
            view for each in variables for view in (each.depths if depth is None else [each.at_depth(depth)])
        ]
        every = [fitted_evidence(study, each, self._progress) for each in views]
        if export:
            write_table(regression_table(study, every[0]), Path(export))
        if planning_asked:
            planned = (
                planning.for_number(study, every[0], more or 0, category, even)
                if margin is None
                else planning.for_margin(study, every[0], margin, grouping, category, pair, even)
            )
            return with_notes(planned.rows, *taken, planning.carry_out(study, planned, draw))
        rows = pd.concat(
            shares.differences(study, known, grouping, *pair, applicable)
            if pair
            else shares.with_corpus(study, known, grouping, applicable)
            for known in every
        )
        if "depth" in rows:
            rows["depth"] = rows["depth"].fillna(1).astype(int)
        fullest = {known.variable.name: known for known in reversed(every)}
        notes = [
            f"{each.name}: {note}" for each in variables for note in wording.notes(study, fullest[each.name])
        ]
        return with_notes(rows, *taken, *notes)

    @study_method
    def documents(
        self,
        by: str | None = None,
        *,
        variable: str | None = None,
        category: str | None = None,
        depth: int | None = None,
        output: FilePath | None = None,
    ) -> "pd.DataFrame":
        """Each category's share of each document, which is a value of the column `by`, with 95% intervals.

        Your own columns that have one value in each document come along. `output` also writes the table to a file.
        """
        from annotator.analysis.findings import documents
        from annotator.analysis.findings.evidence import fitted_evidence
        from annotator.core import codebook, items
        from annotator.files.writing import write_table

        study = self._study
        chosen, column = (
            codebook.categorical_variable(study, variable).at_depth(depth),
            by or documents.usual_column(study),
        )
        items.position(study, column)  # A wrong column is refused before any model is fitted.
        known = fitted_evidence(study, chosen, self._progress)
        table = documents.table(study, known, [category] if category else chosen.names, column)
        if output:
            write_table(table, Path(output))
        return with_notes(table, documents.rests_on(known, documents.nouns(study, column)))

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

        from annotator.analysis.findings import documents, law_check, laws
        from annotator.analysis.findings.evidence import fitted_evidence
        from annotator.core import codebook, items

        study = self._study
        chosen, column = codebook.categorical_variable(study, variable), by or documents.usual_column(study)
        items.position(study, column)  # A wrong column is refused before any model is fitted.
        known = fitted_evidence(study, chosen, self._progress)
        names = [chosen.names[known.column(category)]] if category else chosen.names
        if check:
            found = law_check.check_laws(study, chosen.name, column, progress=self._progress)
            table = pd.concat({name: found.correlations(name) for name in names}, names=["category"])
            return with_notes(table.reset_index(level=0), *map(found.sentence, names))
        table = pd.concat([laws.law_ratios(study, known, name, column) for name in names])
        return with_notes(
            table,
            f"A law is a value of {column}. {documents.rests_on(known, documents.LAWS)}",
            laws.WHICH_TO_REPORT,
        )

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
        among = codebook.categorical_variable(study, variable).category(category).id if category else None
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
        from annotator.analysis.findings.documents import named_column, usual_column
        from annotator.analysis.findings.grouping import Grouping, suggested_column
        from annotator.analysis.report.build import ReportOptions, archive, build_report
        from annotator.files.writing import replacing

        study, path = self._study, Path(output)
        if path.suffix.lower() not in (".html", ".htm", ".zip"):
            raise UserError(
                "A report is written as .html, or as .zip with its tables; end the file's name in one."
            )
        grouping = Grouping(by or (None if period else suggested_column(study)), period)
        laws = laws or (usual_column(study) if category or variable else named_column(study))
        with replacing(path) as file:
            made = build_report(
                study, ReportOptions(grouping, laws, variable, category, names), self._progress
            )
            file.write(archive(made) if path.suffix.lower() == ".zip" else made.html.encode())
        return path
