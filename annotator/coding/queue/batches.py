"""Items and whole documents that a lead sends to coders."""

from collections.abc import Sequence

import pandas as pd

from annotator.common.errors import UserError
from annotator.common.plurals import counted
from annotator.core import items, plan, sample
from annotator.core.coders import Coder
from annotator.core.study import Study
from db import assignments

DOCUMENT = "document"


def send(study: Study, chosen: Sequence[int], to: Sequence[Coder] = ()) -> str:
    """Send items to each of these coders in this order, or to whoever codes next. Says who got how many."""
    with study.write() as db:
        sample.hold_back(study, chosen)
        sent = {}
        for coder in to:
            assignments.release_items(db, chosen, coder.id)  # What they hold would come out of order.
            sent[coder.name] = plan.send(study, chosen, [coder])
        sent = sent or {"whoever codes next": plan.send(study, chosen)}
    shares = " and ".join(f"{counted(count, 'item')} to {name}" for name, count in sent.items())
    fewer = " The others were left out, because nobody gets an item twice in a round or an excluded one."
    return f"Sent {shares}." + fewer * (min(sent.values()) < len(chosen))


def documents_of(study: Study, chosen: pd.Index) -> list[str]:
    """The documents from which these items were cut; none if the study has no documents."""
    if DOCUMENT not in items.columns(study):
        return []
    return [name for name in items.column(study, DOCUMENT).loc[chosen].unique() if name]


def send_documents(study: Study, names: Sequence[str], to: Sequence[Coder], column: str = DOCUMENT) -> str:
    """Send every item of these documents to each coder, one document after another and in reading order."""
    if not to:
        raise UserError(
            "A document is read from start to end by one person, so name its coders.", option="to"
        )
    values = items.column(study, column)
    place = values.map({name: place for place, name in enumerate(dict.fromkeys(names))}).dropna()
    for unknown in set(names).difference(values[place.index]):
        raise UserError(f"No item has {unknown} in its column {column}; check the spelling.")
    ordered = place.sort_values(kind="stable").index
    return send(study, ordered[ordered.isin(items.corpus(study))].tolist(), to)
