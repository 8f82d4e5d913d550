"""The table from which R or Stata can run regressions that are corrected like the shares."""

import numpy as np
import pandas as pd

from annotator.analysis.findings.evidence import VariableEvidence
from annotator.core import items
from annotator.core.study import Study
from annotator.transfer.exporting.joining import with_user_columns
from learner.estimates.groups import Groups


def regression_table(study: Study, known: VariableEvidence) -> pd.DataFrame:
    """A row an item: id, sampled, labelled, inclusion_probability, three columns a category, the user's.

    label_NAME is 0 or 1 in the random sample and empty elsewhere, since chosen items would bias a
    regression. probability_NAME is out of fold. corrected_NAME is probability + (label - probability)
    x weight, whose expectation is the label; it is empty for items that no draw could reach.
    """
    evidence = known.evidence
    answered = evidence.answered
    weights = np.zeros(len(answered))
    weights[answered] = evidence.weights(Groups.whole(len(answered)))
    own = items.table(study).loc[known.items].reset_index(drop=True)
    columns = {
        "id": own["id"],
        "sampled": evidence.sampled.astype(int),
        "labelled": answered.astype(int),
        "inclusion_probability": evidence.inclusion,
    }
    for name, y, p in zip(known.variable.names, evidence.labels.T, evidence.probabilities.T, strict=True):
        columns[f"label_{name}"] = pd.Series(y, dtype="Int64").where(answered)
        columns[f"probability_{name}"] = np.nan if known.predicted is None else p
        columns[f"corrected_{name}"] = np.where(evidence.inclusion > 0, p + weights * (y - p), np.nan)
    return with_user_columns(pd.DataFrame(columns), own)
