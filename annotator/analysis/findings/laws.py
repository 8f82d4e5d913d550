"""Ratios for each law, and a law's provisions for reading. Any column can stand for the laws."""

import numpy as np
import pandas as pd

from annotator.analysis.findings.evidence import VariableEvidence
from annotator.analysis.findings.grouping import Grouping, grouped, suggested_column
from annotator.common.errors import UserError
from annotator.core import items
from annotator.core.study import Study, cached_per_revision
from annotator.files.names import find
from learner.estimates.ratios import ratios

LAW_COLUMNS = ("document", "law", "lawid", "act", "celex", "statute")
MEANINGS = {
    "coded_ratio": "The category's share of the law's coded provisions. It is the law's ratio only if all are coded.",
    "predicted_ratio": "The share of provisions that the model classes as the category.",
    "pdr": "The probabilistic delegation ratio: those provisions' summed probability, over all provisions. "
    "Its interval is for the share that the model flags rightly.",
    "expected_ratio": "Labels where there are any and probabilities elsewhere. Its interval is for the ratio "
    "that coding the whole law would give.",
}


def named_column(study: Study) -> str | None:
    """The column whose name says that it names laws, if there is one."""
    return find(items.columns(study), LAW_COLUMNS)


def law_column(study: Study) -> str:
    """The column that most likely names the laws."""
    columns = items.columns(study)
    if not columns:
        raise UserError("Ratios need a column that names each item's law; import laws, or a table with one.")
    return named_column(study) or suggested_column(study) or columns[0]


@cached_per_revision
def law_ratios(study: Study, known: VariableEvidence, category: str, column: str) -> pd.DataFrame:
    """A row a law: variable, category, law, then the columns of `learner.estimates.ratios.ratios`."""
    cut, number = grouped(study, Grouping(column)), known.column(category)
    table = ratios(known.evidence, number, known.decisions()[:, number], cut.groups)
    about = {"variable": known.variable.name, "category": known.variable.names[number], "law": cut.names}
    return pd.concat([pd.DataFrame(about), table], axis=1)


def histogram(values: np.ndarray | pd.Series, top: float = 1.0) -> pd.DataFrame:
    """Twenty bins from 0 to `top`: start, end, count."""
    counts, edges = np.histogram(values, bins=20, range=(0, top))
    return pd.DataFrame({"start": edges[:-1], "end": edges[1:], "count": counts})


def distributions(
    known: VariableEvidence, category: str, table: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Histograms of the provisions' probabilities and of the laws' PDR, from `law_ratios`."""
    top = max(np.ceil(table["pdr"].max() * 10) / 10, 0.1)
    return histogram(known.evidence.probabilities[:, known.column(category)]), histogram(table["pdr"], top)


def provisions(
    study: Study, known: VariableEvidence, category: str, column: str, law: str, part: slice
) -> pd.DataFrame:
    """Part of a law in reading order: id, text, probability, coded (True, False, or None without a label)."""
    cut, number, evidence = grouped(study, Grouping(column)), known.column(category), known.evidence
    rows = np.flatnonzero(cut.groups.codes == cut.number(law))[part]
    coded = np.where(evidence.labelled[rows], evidence.labels[rows, number], np.array(None))
    table = items.table(study, known.items[rows])[["id", "text"]]
    return table.assign(probability=evidence.probabilities[rows, number], coded=coded)
