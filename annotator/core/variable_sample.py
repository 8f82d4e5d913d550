"""The part of the random sample that serves one variable.

Items that were coded before a variable was added have no answer on it. Left in its sample as open items,
they would widen every interval for good. The items sampled afterwards are a random sample too, so the earlier
ones can be set aside, all together and whatever their labels.

Once people have answered every item, the whole corpus can be the sample, with its ties and skips as open items.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotator.core import codebook, codings, items, labels, sample
from annotator.core.codebook import Variable
from annotator.core.study import Study, cached_per_revision
from db import sample as stored


@dataclass(frozen=True, eq=False)
class VariableSample:
    members: pd.Index
    chances: pd.Series  # by `item`, for the whole corpus
    set_aside: pd.Index  # sampled items that are not members, because they came before the variable
    never_asked: pd.Index  # members that lack a label because they were coded before the variable existed


@cached_per_revision
def variable_sample(study: Study, variable: Variable) -> VariableSample:
    members, chances = sample.members(study), sample.inclusion_probabilities(study)
    if _census_serves_better(study, variable, members):
        return VariableSample(chances.index, pd.Series(1.0, chances.index), members[:0], members[:0])
    first = stored.first_answers(study.db).set_index("item")
    without = [
        number
        for number in first["version"].unique().tolist()
        if variable.id not in codebook.version(study, number).ids
    ]
    before = first[first["version"].isin(without) & first.index.isin(members)]
    if before.empty:
        return VariableSample(members, chances, members[:0], members[:0])
    lacking = members.difference(
        labels.settled(study, variable).index.union(labels.ruled_out(study, variable))
    )
    earlier = _earlier_sample(study, before["draw"], chances)
    later_labels = len(members.difference(earlier).difference(lacking))
    # They stay once so few of them lack a label that they narrow the interval more than they widen it.
    if earlier.isin(lacking).sum() / len(members) > min(0.5, max(later_labels, 1) ** -0.5):
        kept = pd.Series(~members.isin(earlier), members)
        rates = kept.groupby(chances[members]).mean()
        members, chances = members[kept], chances * chances.map(rates).fillna(kept.mean())
    else:
        earlier = members[:0]
    return VariableSample(members, chances, earlier, members.intersection(lacking).intersection(before.index))


def _census_serves_better(study: Study, variable: Variable, members: pd.Index) -> bool:
    """Whether people have come to every item, and hardly more of all items lack a label than of the sample's."""
    corpus, answers = items.corpus(study), codings.answers(study, variable)
    decided = corpus.isin(labels.settled(study, variable).index.union(labels.ruled_out(study, variable)))
    answered = corpus.isin(answers.loc[answers["state"] != "inapplicable", "item"])
    if decided.all() or not (answered | decided).all():
        return False
    sampled = decided[corpus.isin(members)]
    return not sampled.any() or bool(sampled.mean() - decided.mean() <= 0.5 / sampled.sum() ** 0.5)


def _earlier_sample(study: Study, draws: pd.Series, chances: pd.Series) -> pd.Index:
    """The sample as it was before the variable, from the `draws` under which items were first coded then.

    An item that was chosen and only later sampled belongs to it if the sample had reached its lot.
    """
    declared = any(stratum.declared for stratum in stored.strata(study.db))
    drawn_later = draws.index.isin([item for item, _ in study.load(sample.EarlyItems).pairs])
    random = draws.isin(["random", "imported"] if declared else ["random"]) & ~drawn_later
    lots = items.random_numbers(study)[draws.index]
    reached = lots.where(random & (draws == "random"), -np.inf).groupby(chances[draws.index]).transform("max")
    return draws.index[random | (lots <= reached)]
