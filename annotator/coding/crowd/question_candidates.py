"""Making test questions from the items on which experts agree."""

import pandas as pd

from annotator.coding.crowd import questions
from annotator.common.errors import UserError
from annotator.core import codebook, codings, items, labels
from annotator.core.codebook import Variable
from annotator.core.study import Study, cached_per_revision
from db import marks

INAPPLICABLE, DISPUTED = "-", "?"


def _verdicts(study: Study, variable: Variable, least: int) -> pd.Series:
    """By item that an expert has answered: the stored value that they agree on, INAPPLICABLE or DISPUTED."""
    rows = codings.answers(study, variable)
    rows = rows[rows["expert"] & (rows["state"] != "skipped")]
    offered = {category.name for category in variable.offered}
    stored = {
        label: variable.value(label)
        for label in set(rows["label"].dropna())
        if offered.issuperset(label if isinstance(label, tuple) else [label])
    }
    said = pd.Series(
        [stored.get(label, DISPUTED) for label in rows["label"].tolist()], rows.index, dtype=object
    )
    groups = said.mask(rows["state"] == "inapplicable", INAPPLICABLE).groupby(rows["item"])
    enough = rows.groupby("item")["blind"].sum() >= least
    verdicts = groups.first().where((groups.nunique() == 1) & enough, DISPUTED)
    decided = labels.decisions(study, variable)
    overruled = [item for item, label in decided.items() if stored.get(label) != verdicts.get(item)]
    return verdicts.mask(verdicts.index.isin(overruled), DISPUTED)


@cached_per_revision
def agreed(study: Study, least: int = 2) -> pd.DataFrame:
    """Items by variable ids, where at least so many experts coded blind and all gave the same answer."""
    found = pd.DataFrame(
        {v.id: _verdicts(study, v, least) for v in codebook.current(study).categorical}, dtype=object
    )
    found = found[~(found == DISPUTED).any(axis=1)]
    return found.mask(found == INAPPLICABLE).dropna(how="all")


@cached_per_revision
def most_experts_agreeing(study: Study) -> int:
    """2 if two experts agree on some item, 1 if one has coded any, else 0. Only the first variable counts."""
    first = codebook.current(study).categorical[:1]
    return next(
        (least for v in first for least in (2, 1) if (_verdicts(study, v, least) != DISPUTED).any()), 0
    )


def candidates(study: Study, least: int = 2) -> pd.DataFrame:
    """The rows of `agreed` that are not in use as questions."""
    found = agreed(study, least)
    return found[~found.index.isin([question.item for question in questions.usable(study)])]


def make_questions(study: Study, count: int, least: int = 2) -> int:
    """Add up to `count` questions, and return how many.

    They are spread evenly over the answers, so that always giving the commonest one does not pass.
    """
    found = candidates(study, least).sample(frac=1, random_state=study.seed)
    if len(found):
        turn = found.groupby(found.iloc[:, 0].fillna(INAPPLICABLE)).cumcount()
        found = found.loc[turn.sort_values(kind="stable").index]
        texts = pd.Series(items.texts(study, found.index), found.index)
        found = found[(texts != "") & ~texts.duplicated()].head(count)
    if found.empty:
        who = "an expert has coded" if least == 1 else f"{least} experts have coded alike"
        raise UserError(f"No item is left that {who}; have experts code some more first.")
    with study.write() as db:
        marks.withdraw(db, found.index.tolist())  # Those that get a new key were marked by the old one.
        keys = zip(found.index.tolist(), found.to_dict("records"), strict=True)
        questions.put(
            study, ((item, {id: v for id, v in key.items() if isinstance(v, str)}) for item, key in keys)
        )
    return len(found)
