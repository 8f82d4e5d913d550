"""Delegation ratios for each law, and a document's items for reading. Any column can stand for the laws."""

import numpy as np
import pandas as pd

from annotator.analysis.findings.evidence import VariableEvidence
from annotator.analysis.findings.grouping import Grouping, grouped
from annotator.core import items
from annotator.core.study import Study, cached_per_revision
from annotator.laws.items import citation
from learner.estimates.ratios import ratios

WHICH_TO_REPORT = (
    "Report the expected ratio, which is the best estimate of what coding the whole law would give. The predicted "
    "ratio and the PDR are those of Anastasopoulos and Bertelli, for comparison with their work."
)
HEADS = {
    "expected_ratio": "expected ratio",
    "coded_ratio": "coded ratio",
    "predicted_ratio": "predicted ratio",
    "pdr": "PDR",
}
SHOWN = [
    "expected_ratio",
    "expected_low",
    "expected_high",
    "coded_ratio",
    "predicted_ratio",
    "pdr",
    "pdr_low",
    "pdr_high",
]
MEANINGS = {
    "expected_ratio": "It counts people's labels where there are any, and the classifier's probabilities elsewhere.",
    "coded_ratio": "It is the category's share of the coded provisions, and so the law's ratio only if all are coded.",
    "predicted_ratio": "It is the share of provisions that the classifier puts in the category.",
    "pdr": "The probabilistic delegation ratio counts each of those provisions by how sure the classifier is. It "
    "ignores what the classifier misses, so it is too low as an estimate of the law's ratio.",
}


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
    """Part of a law in reading order: place, text, probability, coded (True, False, or None without a label)."""
    cut, number, evidence = grouped(study, Grouping(column)), known.column(category), known.evidence
    rows = np.flatnonzero(cut.groups.codes == cut.number(law))[part]
    coded = np.where(evidence.labelled[rows], evidence.labels[rows, number], np.array(None))
    own = items.table(study, known.items[rows])
    cited = map(citation, own["article"], own["number"]) if {"article", "number"} <= set(own) else own["id"]
    table = own[["text"]].assign(place=[name or id for name, id in zip(cited, own["id"], strict=True)])
    return table.assign(probability=evidence.probabilities[rows, number], coded=coded)
