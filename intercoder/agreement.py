"""How far the coders agree."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from intercoder.base import StudyBase, study_method, with_notes

if TYPE_CHECKING:
    import pandas as pd


class AgreementMethods(StudyBase):
    @study_method
    def reliability(
        self, *, variable: str | None = None, coder: str | Sequence[str] = (), level: str | None = None
    ) -> "pd.DataFrame":
        """Krippendorff's alpha and other agreement statistics, with 95% intervals.

        The first row is the headline: alpha among all coders, on the random sample if there is one. `variable`
        and `coder` narrow the table, and `level` is alpha's level of measurement. Where a statistic is
        undefined, `value` is NaN and `reason` says why.
        """
        from annotator.analysis.agreement.verdict import reliability_table

        table, notes = reliability_table(
            self._study, variable, [coder] if isinstance(coder, str) else coder, level
        )
        return with_notes(table, *notes)

    @study_method
    def compare(
        self,
        *,
        variable: str | None = None,
        draw: str | None = None,
        by: str | None = None,
        epsilon: float | None = None,
        level: str | None = None,
        expert_rate: float | None = None,
        crowd_rate: float | None = None,
        train: bool = False,
        category: str | None = None,
        learner: str | None = None,
        repeats: int = 3,
    ) -> "pd.DataFrame":
        """The crowd and the machines scored against the experts. `section` names each part of the table.

        `draw` chooses the items, by default the random sample. `by` names a column by whose values errors are
        broken down. `epsilon` is the alternative annotator test's allowance, by default 0.2 against experts and 0.1
        against a crowd, and `level` its level of measurement. The rates are the cost of one coding. `train`
        also trains a `learner` on each coder's labels to recognise one `category`, with `repeats` runs of
        5-fold cross-validation.
        """
        from annotator.analysis.agreement.comparison_rows import CompareOptions, comparison_table
        from annotator.analysis.agreement.experiment import ExperimentOptions

        wanted = train or category or learner
        experiment = ExperimentOptions(category, learner or "default", repeats) if wanted else None
        options = CompareOptions(variable, draw, by, epsilon, level, (expert_rate, crowd_rate), experiment)
        table, notes = comparison_table(self._study, options, self._progress)
        return with_notes(table, *notes)
