"""Labels that a machine confidently disputes, for a lead to look at again."""

import pandas as pd

from annotator.core import labels, machines, sample
from annotator.core.codebook import Variable
from annotator.core.codebook.model import label_text
from annotator.core.study import Study, cached_per_revision

CONFIDENT = 0.9  # the machine's own confidence
TRUSTED, TRUSTED_IF_CONFIDENT = 0.75, 0.5  # how often that answer of that machine has matched a label
MOST_DISPUTED = 100


@cached_per_revision
def disputed(study: Study, variable: Variable) -> pd.DataFrame:
    """Indexed by `item`, the strongest dispute first. Columns: label, coder, answer, confidence and reason.

    A machine that states no confidence is judged by its record with that answer. The random sample is left out:
    correcting just the labels that a machine disputes there would flatter its score and bias the shares.
    """
    found = labels.labels(study, variable).dropna(subset="label")
    rows = machines.answers(study, variable)
    rows = rows[rows["item"].isin(found.index)]
    rows = rows.assign(
        answer=rows["label"].map(label_text), label=rows["item"].map(found["label"].map(label_text))
    )
    same = (rows["answer"] == rows["label"]).groupby([rows["coder"], rows["answer"]])
    record = (same.transform("sum") + 1) / (same.transform("size") + 2)
    sure = (record >= TRUSTED).where(
        rows["confidence"].isna(), (rows["confidence"] >= CONFIDENT) & (record >= TRUSTED_IF_CONFIDENT)
    )
    settled = sample.members(study).union(found.index[found["source"] == "lead"])
    rows = rows.assign(strength=record * rows["confidence"].fillna(1))
    rows = rows[sure.astype(bool) & (rows["answer"] != rows["label"]) & ~rows["item"].isin(settled)]
    rows = rows.assign(total=rows.groupby("item")["strength"].transform("sum"))
    rows = rows.sort_values(["total", "strength"], ascending=False, kind="stable").drop_duplicates("item")[
        :MOST_DISPUTED
    ]
    rows = rows.merge(machines.reasons(study, variable, rows["item"]), "left", on=["item", "coder"])
    return rows.set_index("item")[["label", "coder", "answer", "confidence", "reason"]]
