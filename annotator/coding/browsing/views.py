"""Items and their histories as tables for a lead."""

from textwrap import shorten

import pandas as pd

from annotator.coding.browsing.filters import predicted
from annotator.common.plurals import counted
from annotator.core import codings, items, labels, rounds
from annotator.core.codebook import Variable
from annotator.core.codebook.model import label_text
from annotator.core.study import Study
from annotator.files.names import distinct

SUMMARY_COLUMNS = 4


def listed(study: Study, variable: Variable | None, chosen: pd.Index) -> pd.DataFrame:
    """These items in this order, by `item`: id, text, label, codings, the prediction, the user's columns."""
    table = items.table(study, chosen).loc[chosen]
    ours, theirs = table[["id", "text"]], table.drop(columns=["id", "text"])
    if variable:
        found = labels.labels(study, variable).reindex(chosen)
        ours = ours.assign(
            label=found["label"].map(label_text).mask(found["source"] == "tie", "(tie)").astype("str"),
            codings=found["codings"].fillna(0).astype(int),
        )
        if likely := predicted(study, variable, chosen):
            guesses, index = labels.from_indicators(variable, likely.chosen), likely.probabilities.index
            ours = ours.assign(prediction=pd.Series(list(map(label_text, guesses)), index, dtype="str"))
            if not variable.multi:
                ours = ours.assign(probability=pd.Series(likely.chance, index))
    reasons = items.exclusions(study)
    if chosen.isin(list(reasons)).any():
        ours = ours.assign(excluded=chosen.map(reasons))
    return ours.join(theirs.set_axis(distinct(theirs.columns, ours.columns), axis=1))


def summary(study: Study, row: pd.Series) -> str:
    """One line about a row of `listed`: its id, its label, the prediction and the user's first columns."""
    parts, columns = [row["id"]], row.index[len(row) - len(items.columns(study)) :]
    ours = row.drop(columns)
    if pd.notna(ours.get("excluded")):
        parts.append(f"Excluded: {row['excluded'] or 'no reason was given'}")
    if pd.notna(ours.get("label")) and (row["label"] or row["codings"]):
        parts.append(f"Label: {row['label'] or 'none apply'} ({counted(row['codings'], 'coder')})")
    if pd.notna(ours.get("prediction")):
        chance = f" ({row['probability']:.0%})" if "probability" in ours else ""
        parts.append(f"Classifier's prediction: {row['prediction'] or 'none apply'}{chance}")
    cells = [f"{name}: {shorten(row[name], 40, placeholder='…')}" for name in columns if row[name]]
    return " · ".join([*parts, *cells[:SUMMARY_COLUMNS]])


def shown_cells(study: Study, item: int) -> str:
    """The columns that coders see beside the item's text, on one line."""
    row = items.table(study, [item]).iloc[0]
    return " · ".join(f"{name}: {row[name]}" for name in items.shown_columns(study) if row[name])


def history(study: Study, item: int) -> pd.DataFrame:
    """All that anyone has said about an item, oldest first. `time` is in seconds since 1970."""
    rows = codings.history(study, item)
    rows = rows[rows["state"] != "inapplicable"]
    status = pd.Series("", index=rows.index, dtype="str")
    status = status.mask(rows["set_aside"], "set aside").mask(~rows["latest"], "replaced later")
    return pd.DataFrame(
        {
            "time": rows["created"],
            "coder": rows["coder"],
            "role": rows["role"],
            "variable": rows["variable"],
            "answer": rows["label"]
            .map(label_text)
            .where(rows["state"] == "coded", "(" + rows["state"] + ")"),
            "status": status,
            "note": rows["note"],
            "round": rows["round"].map({each.id: each.name for each in rounds.every(study)}),
            "draw": rows["draw"],
            "blind": rows["blind"],
            "codebook": rows["version"],
            "seconds": rows["seconds"],
        }
    )
