"""Votes, or bill texts, from a user's table."""

from dataclasses import dataclass

import pandas as pd

from annotator.common.errors import UserError
from annotator.files import names
from annotator.rollcall.bills import bill_id
from annotator.rollcall.outcomes import chamber_name, counted, official
from annotator.transfer.importing.columns import MadeIds
from annotator.transfer.importing.vocabulary import plain

USUAL = {
    "id": ("voteid", "id", "rollcallid"),
    "text": ("text", "billtext", *names.TEXT),
    "outcome": ("outcome", "label", "result", "voteresult", "passed", "pass", "status", "class"),
    "bill_id": ("billid", "bill", "billnumber", "measure"),
    "congress": ("congress",),
    "chamber": ("chamber",),
    "requires": ("requires", "required", "requiredmajority"),
    "yeas": ("yeas", "ayes", "yea", "aye", "yeacount"),
    "nays": ("nays", "noes", "nay", "naycount"),
    "category": ("category",),
    "vote_type": ("votetype", "votequestion", "question"),
    "text_version": ("textversion", "version"),
}


@dataclass(frozen=True)
class VoteColumns:
    """The user's names for columns that do not bear a usual one."""

    text: str | None = None
    outcome: str | None = None
    bill_id: str | None = None


def standardise(table: pd.DataFrame, file: str, columns: VoteColumns) -> pd.DataFrame:
    """The table with our names for the columns of `USUAL` that it has. A table of votes gets an `outcome`
    (pass, fail or empty) and an `id`; one without outcomes holds texts, and has `text` and `bill_id`."""
    found = {}
    for ours, usual in USUAL.items():
        chosen = getattr(columns, ours, None)
        if own := names.find(table.columns, [names.key(chosen), *usual] if chosen else usual):
            found[ours] = own
    others = table.drop(columns=list(set(found.values())))
    others = others.set_axis(names.distinct(others.columns, taken=USUAL), axis=1)
    rows = pd.concat([pd.DataFrame({ours: table[own] for ours, own in found.items()}), others], axis=1)
    for name in {"yeas", "nays", "congress"} & set(rows):  # A column with gaps is often saved as 110.0.
        rows[name] = rows[name].map(plain)
    is_votes = "outcome" in rows or {"yeas", "nays"} <= set(rows)
    if "bill_id" not in rows and "id" in rows and not is_votes:
        rows = rows.rename(columns={"id": "bill_id"})
    if not is_votes and not {"text", "bill_id"} <= set(rows):
        raise UserError(f"{file} has no column of outcomes; name one of {names.listed(list(table))} as such.")
    if "text" not in rows and "bill_id" not in rows:
        raise UserError(
            f"{file} has no column of texts or bill ids; name one of {names.listed(list(table))}."
        )
    if "chamber" in rows:
        rows["chamber"] = rows["chamber"].map(chamber_name)
    if "bill_id" in rows:
        congresses = rows["congress"] if "congress" in rows else [""] * len(rows)
        rows["bill_id"] = list(map(bill_id, rows["bill_id"], congresses))
    if not is_votes:
        return rows
    outcomes = [_outcome(row, f"Row {number} of {file}") for number, row in rows.to_dict("index").items()]
    return rows.assign(outcome=outcomes, id=_ids(rows))


def _outcome(row: dict[str, str], place: str) -> str:
    if written := row.get("outcome", "").strip():
        if outcome := official(written):
            return outcome
        raise UserError(f"{place} has the outcome “{written[:40]}”; write pass or fail, or leave it empty.")
    yeas, nays = row.get("yeas", ""), row.get("nays", "")
    if "outcome" in row or not (yeas.isdecimal() and nays.isdecimal()):
        return ""
    if outcome := counted(int(yeas), int(nays), row.get("requires", "").strip(), row.get("chamber", "")):
        return outcome
    raise UserError(
        f"{place} has counts but no required majority; add the column requires (1/2, 3/5 or 2/3) or outcome."
    )


def _ids(rows: pd.DataFrame) -> pd.Series:
    """The user's ids, and for a row without one an id that is the same whenever that row is read."""
    made = MadeIds()(rows)
    return rows["id"].str.strip().mask(lambda own: own == "", made) if "id" in rows else made
