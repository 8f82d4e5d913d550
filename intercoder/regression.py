"""Corrected regressions."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from annotator.common.errors import UserError
from intercoder.base import FilePath, StudyBase, study_method, with_notes

if TYPE_CHECKING:
    import pandas as pd


class RegressionMethods(StudyBase):
    @study_method
    def regress(
        self,
        outcome: str,
        predictor: str | Sequence[str],
        *,
        family: str = "linear",
        cluster: str | None = None,
        fixed: str | Sequence[str] | None = (),
        reference: str | Sequence[str] | None = (),
        output: FilePath | None = None,
        save: bool | None = None,
        margin: float | None = None,
        term: str | None = None,
        even: bool = False,
        draw: bool = False,
    ) -> "pd.DataFrame":
        """A linear or logit regression, corrected for the classifier's errors, beside the naive and labels-only ones.

        The `outcome` and each `predictor` is a column, "COLUMN=VALUE" or "VARIABLE=CATEGORY". "date:month" cuts
        dates into periods, "a*b" adds an interaction, and `reference="party=D"` sets a reference category.
        `cluster` and `fixed` name columns. `output` writes the table as .tex, .rtf, .html or a table format.
        `save=True` adds the regression to the report, and False takes it out.

        With `margin`, the result is how many more items it takes to know one `term` to ± that much. They are
        aimed where they help most unless `even`, and `draw` queues them.
        """
        from annotator.analysis.findings import planning
        from annotator.analysis.findings.evidence import fitted_evidence
        from annotator.analysis.regression import regress, specification, wording
        from annotator.analysis.report import regression_tables
        from annotator.files.writing import check_apart, replacing

        if margin is None and (draw or term or even):
            raise UserError("A plan needs a margin, in the units of the coefficient.", option="margin")
        study = self._study
        asked = specification.Specification(
            str(outcome), _names(predictor), family, cluster, _names(fixed), _names(reference)
        )
        found = regress.regress(
            study, asked, functools.partial(fitted_evidence, study, progress=self._progress)
        )
        if output:
            check_apart(path := Path(output), [study.path])
            with replacing(path) as file:
                file.write(regression_tables.as_file(found, path.suffix.lower().lstrip(".")))
        planned = None if margin is None else regress.plan(found, margin, term, even)
        if save is not None:
            specification.set_saved(study, asked, save)
        if planned:
            return with_notes(planned.rows, planning.carry_out(study, planned, draw))
        return with_notes(found.rows, *wording.notes(found))


def _names(given: str | Sequence[str] | None) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else () if given is None else tuple(map(str, given))
