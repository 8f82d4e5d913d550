"""Fitted topics as tables, under the names that the lead gave them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from annotator.analysis.findings.evidence import VariableEvidence
from annotator.analysis.findings.grouping import Grouping, grouped
from annotator.analysis.findings.topics import Topics
from annotator.core import items
from annotator.core.study import Study
from annotator.files.names import distinct
from annotator.transfer.exporting.joining import with_user_columns
from learner.estimates.groups import Groups

SAME_TOPIC = 6  # top words in common, of ten


@dataclass(frozen=True)
class TopicNames:
    """A name belongs to top words and not to a topic's number, which changes with every fit."""

    KEY: ClassVar[str] = "topic_names"
    named: Sequence[Mapping[str, Any]] = ()  # each with `name` and `words`


def _matches(study: Study, found: Topics) -> dict[int, Mapping[str, Any]]:
    """The stored name for each topic that has one; the closest pairs first, and no name twice."""
    named, matched = study.load(TopicNames).named, dict[int, int]()
    pairs = [
        (len(set(words) & set(entry["words"])), words == entry["words"], place, topic)
        for topic, words in enumerate(found.words)
        for place, entry in enumerate(named)
    ]
    for common, _, place, topic in sorted(pairs, reverse=True):
        close = common >= min(SAME_TOPIC, len(found.words[topic]))
        if close and topic not in matched and place not in matched.values():
            matched[topic] = place
    return {topic: named[place] for topic, place in matched.items()}


def names(study: Study, found: Topics) -> list[str]:
    """The lead's name for each topic, or else its first three words."""
    given = _matches(study, found)
    return distinct(
        given[topic]["name"] if topic in given else ", ".join(words[:3])
        for topic, words in enumerate(found.words)
    )


def rename(study: Study, found: Topics, topic: int, name: str) -> None:
    """An empty name gives the topic back its words."""
    with study.write():
        old = _matches(study, found).get(topic)
        kept = [entry for entry in study.load(TopicNames).named if entry != old]
        new = [{"name": name.strip(), "words": found.words[topic]}] if name.strip() else []
        study.save(TopicNames([*kept, *new]))


def overview(study: Study, found: Topics) -> pd.DataFrame:
    """topic (from 1), name, share (the items' mean weight), words."""
    return pd.DataFrame(
        {
            "topic": np.arange(1, len(found.words) + 1),
            "name": names(study, found),
            "share": found.weights.astype(float).mean().to_numpy(),
            "words": [" ".join(words) for words in found.words],
        }
    )


def typical_items(study: Study, found: Topics, topic: int) -> pd.DataFrame:
    """id, text, weight: the most typical first."""
    table = items.table(study, found.typical[topic])[["id", "text"]]
    table = table.loc[[item for item in found.typical[topic] if item in table.index]]
    return table.assign(weight=found.weights[topic].astype(float))


def by_group(study: Study, found: Topics, grouping: Grouping) -> pd.DataFrame:
    """group, items, topic, name, share: a row for each topic in each group that has fitted items."""
    cut, rows = grouped(study, grouping), items.corpus(study).get_indexer(found.weights.index)
    return _shares(study, found, cut.names, cut.groups[rows[rows >= 0]], found.weights.to_numpy()[rows >= 0])


def by_category(study: Study, found: Topics, known: VariableEvidence) -> pd.DataFrame:
    """As `by_group`, where a group is the items coded or else predicted as a category."""
    rows = known.items.get_indexer(found.weights.index)
    member, category = np.nonzero(known.best_guess()[rows] & (rows >= 0)[:, None])
    groups = Groups(category, len(known.variable.names))
    return _shares(study, found, known.variable.names, groups, found.weights.to_numpy()[member])


def _shares(
    study: Study, found: Topics, titles: list[str], groups: Groups, weights: np.ndarray
) -> pd.DataFrame:
    heads = pd.DataFrame({"group": titles, "items": groups.sizes()[:, 0].astype(int)})
    table = heads.merge(overview(study, found)[["topic", "name"]], how="cross")
    return table.assign(share=groups.means(weights).ravel()).query("items > 0").reset_index(drop=True)


def weight_table(study: Study, found: Topics) -> pd.DataFrame:
    """id, topic_1, topic_2…, the user's columns. Weights are empty for an item without a usable word."""
    own = items.table(study, found.offered)
    weights = (
        found.weights.reindex(own.index).astype(float).round(6).rename(columns=lambda t: f"topic_{t + 1}")
    )
    return with_user_columns(pd.concat([own["id"], weights], axis=1), own)
