"""The items that a model's scores rest on: the random sample where there is one."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from annotator.common.plurals import counted
from annotator.core import cache, items, labels, sample
from annotator.core.codebook import Variable
from annotator.core.study import Study, cached_per_revision
from annotator.model.training import predictions
from learner.estimates.evidence import Evidence
from learner.estimates.groups import Groups


@dataclass(frozen=True, eq=False)
class ScoredItems:
    items: pd.Index
    truth: np.ndarray  # items x categories
    weights: np.ndarray  # inverse inclusion probabilities
    random: bool  # whether the items are the random sample's, not all labelled ones
    open: int = 0  # sampled items that have no label yet, or are `sample.early`
    open_share: float = 0.0  # of the sample's weight
    unreached: int = 0  # items imported since the last draw, or outside every stratum

    def among(self, others: pd.Index) -> "ScoredItems":
        kept = self.items.isin(others)
        return replace(self, items=self.items[kept], truth=self.truth[kept], weights=self.weights[kept])

    @property
    def description(self) -> str:
        count = counted(len(self.items), "item")
        if not self.random:
            return (
                f"Scored on all labelled items ({count}), each without the help of its own label. "
                "No random sample has been coded, "
                "so these scores describe those items and not the corpus."
            )
        weighted = ", weighted by their chance of being drawn" if np.ptp(self.weights) > 1e-9 else ""
        outside = f" They say nothing of the {self.unreached:,} items that no draw could reach."
        return (
            f"Scored on {count} of the random sample{weighted}, each without the help of its own label."
            + outside * bool(self.unreached)
        )


@cached_per_revision
def readable_labels(study: Study, variable: Variable) -> pd.Series:
    """The labels of items that have a text, by `item`: the ones that a model learns from."""
    known = labels.settled(study, variable)
    return known[np.array([bool(text.strip()) for text in items.texts(study, known.index)], dtype=bool)]


@cached_per_revision
def scored_items(study: Study, variable: Variable) -> ScoredItems:
    known = readable_labels(study, variable)
    members = sample.members(study).difference(labels.ruled_out(study, variable))
    members = members[members.isin(known.index) | ~members.isin(labels.settled(study, variable).index)]
    done = members.isin(known.index) & ~members.isin(sample.early(study))
    if not done.any():
        return ScoredItems(known.index, labels.indicators(variable, known), np.ones(len(known)), random=False)
    chances = sample.inclusion_probabilities(study)
    inclusion, truth = chances[members].to_numpy(), labels.indicators(variable, known.reindex(members))
    evidence = Evidence(truth, done, np.ones_like(done), inclusion, np.zeros(truth.shape))
    return ScoredItems(
        members[done],
        truth[done],
        evidence.weights(Groups.whole(len(members))),
        random=True,
        open=int((~done).sum()),
        open_share=float(np.average(~done, weights=1 / inclusion)),
        unreached=int((chances == 0).sum()),
    )


@cached_per_revision
def evaluation_fingerprint(study: Study, variable: Variable) -> str:
    """Changes whenever a score of this variable's classifier could."""
    scored = scored_items(study, variable)
    sampled = scored.items.to_numpy().tobytes(), scored.weights.tobytes(), scored.open, scored.unreached
    return cache.fingerprint(predictions.data_fingerprint(study, variable), *sampled)
