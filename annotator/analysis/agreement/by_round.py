"""Alpha round by round, which shows whether revising the codebook has helped."""

import pandas as pd

from annotator.analysis.agreement import reliability
from annotator.analysis.agreement.scope import Scope, in_pilot, independent_codings
from annotator.core import rounds
from annotator.core.codebook import Variable
from annotator.core.rounds import Round
from annotator.core.study import Study, cached_per_revision

COLUMNS = ["round", "value", "low", "high", "items", "reason"]
HEADINGS = {
    "round": "Round",
    "value": "Alpha",
    "low": "95% interval from",
    "high": "95% interval to",
    "items": "Items with two or more coders",
    "reason": "Why alpha is undefined",
}


@cached_per_revision
def of_pilots(study: Study, variable: Variable) -> pd.DataFrame:
    """`COLUMNS` for each pilot that people have coded, by the round's id and oldest first."""
    rows, names = independent_codings(study, variable), {each.id: each.name for each in rounds.every(study)}
    tables = [
        reliability.rows(Scope(variable, "pilot", part), "all", ["alpha"], study.seed)
        .assign(round=names[id])
        .set_axis([id])
        for id, part in rows[in_pilot(rows)].groupby("round")
    ]
    return pd.concat(tables)[COLUMNS] if tables else pd.DataFrame(columns=COLUMNS)


def table(study: Study, variable: Variable) -> pd.DataFrame:
    """The pilots, and then the figure to report once the final data have one."""
    final = reliability.alpha(study, variable)
    final = final[~final["draw"].isin(["pilot", "piloted"]) & (final["items"] > 0)]
    parts = [
        part for part in (of_pilots(study, variable), final.assign(round="Final data")[COLUMNS]) if len(part)
    ]
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=COLUMNS)


def for_display(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.drop(columns=[] if rows["reason"].any() else "reason").rename(columns=HEADINGS)


def sentence(study: Study, variable: Variable, pilot: Round) -> str:
    """This pilot's alpha beside the last one's; "" until two people have coded one of its items."""
    found = of_pilots(study, variable)
    if pilot.id not in found.index or not (now := found.loc[[pilot.id]].iloc[0])["items"]:
        return ""
    if now["reason"]:
        return f"Agreement on {variable.name} is undefined. {now['reason']}"
    said = (
        f"Agreement on {variable.name} (Krippendorff's alpha) is {now['value']:.2f}, with a 95% interval of "
        f"{now['low']:.2f} to {now['high']:.2f}, on {now['items']:,} items."
    )
    earlier = found[(found.index < pilot.id) & (found["reason"] == "")]
    if earlier.empty:
        return said
    return f"{said} In {earlier['round'].iloc[-1]} it was {earlier['value'].iloc[-1]:.2f}."
