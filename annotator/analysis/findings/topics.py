"""Topics of a study's items, or of those in one category."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from annotator.analysis.findings.evidence import fitted_evidence, latest_evidence
from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.core import cache, codebook, items
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model.training import predictions
from learner.topics.describe import top_words, typical_rows
from learner.topics.lda import fit_topics, topic_weights
from learner.topics.perplexity import hold_out
from learner.topics.terms import TermCounts, count_terms

MOST_TOPICS = 100
USUAL_RANGE = (2, 5, 10, 15, 20, 30, 40)


@dataclass(frozen=True)
class TopicChoice:
    """What to fit. The study keeps the lead's last choice for the report."""

    KEY: ClassVar[str] = "topic_choice"
    topics: int = 0  # 0 until topics have been asked for
    category: int | None = None  # a category's id; None for all items
    predicted: bool = True  # whether uncoded items count for the category that the model gives them

    def among(self, study: Study) -> tuple[Variable, str] | None:
        if self.category is None:
            return None
        for variable in codebook.current(study).variables:
            for category in variable.resolve([self.category]):
                return variable, category.name
        raise UserError("The category of these topics is no longer in the codebook; choose another.")

    def describe(self, study: Study) -> str:
        among = self.among(study)
        return f"items coded {'or predicted ' * self.predicted}as {among[1]}" if among else "items"


@dataclass(frozen=True)
class SeenTopics:
    """The `inputs_fingerprint` of the topics that the lead last saw."""

    KEY: ClassVar[str] = "seen_topics"
    inputs: str = ""


@dataclass(frozen=True, eq=False)
class Topics:
    choice: TopicChoice
    weights: pd.DataFrame  # by `item`, a column a topic; items without a usable word are left out
    words: list[list[str]]
    typical: list[list[int]]  # items
    offered: pd.Index  # the items that the choice meant when these were fitted


def find_topics(study: Study, choice: TopicChoice, progress: Progress = quiet) -> Topics:
    """Slow on a large corpus: call it in a job or command."""
    offered, terms = _terms(study, progress, choice, [choice.topics])
    topics = fit_topics(
        terms.counts, choice.topics, study.seed, lambda done: progress(done, "Finding topics")
    )
    weights, worded = topic_weights(terms.counts, topics), np.diff(terms.counts.indptr) > 0
    largest = np.argsort(-weights[worded].sum(axis=0), kind="stable")
    topics, weights = topics[:, largest], weights[:, largest]
    return Topics(
        choice,
        pd.DataFrame(weights[worded], index=offered[worded]),
        top_words(terms, topics),
        [offered[rows].tolist() for rows in typical_rows(terms, topics, weights)],
        offered,
    )


def perplexities(
    study: Study, choice: TopicChoice, counts: Sequence[int], progress: Progress = quiet
) -> pd.DataFrame:
    """topics, perplexity: lower is a better fit to words that the model did not see."""
    _, terms = _terms(study, progress, choice, counts)
    completion, rows = hold_out(terms.counts, max(counts), study.seed), []
    if not completion.hidden.nnz or not completion.training.nnz:
        raise UserError("These items are too few to hold some out; choose more items.")
    for place, count in enumerate(counts):

        def tell(done: float, place: int = place, count: int = count) -> None:
            progress((place + done) / len(counts), f"Trying {count} topics")

        rows.append((count, completion.perplexity(fit_topics(completion.training, count, study.seed, tell))))
    return pd.DataFrame(rows, columns=["topics", "perplexity"])


def inputs_fingerprint(study: Study, choice: TopicChoice) -> str:
    """Equal fingerprints give equal topics."""
    among = choice.among(study)
    labels = among and predictions.inputs_fingerprint(study, among[0])
    return cache.fingerprint(choice, items.items_fingerprint(study), sorted(items.exclusions(study)), labels)


def note_seen(study: Study, choice: TopicChoice) -> None:
    """Record that the lead has seen today's topics for this choice, so that the report may show them."""
    seen = SeenTopics(inputs_fingerprint(study, choice))
    if seen != study.load(SeenTopics) and not study.snapshot.name:
        with study.write():
            study.save(choice)
            study.save(seen)


def is_as_seen(study: Study, choice: TopicChoice) -> bool:
    """Whether this choice would still give the topics that the lead last saw."""
    try:
        return inputs_fingerprint(study, choice) == study.load(SeenTopics).inputs
    except UserError:
        return False


def _chosen(study: Study, choice: TopicChoice, progress: Progress) -> pd.Index:
    if (among := choice.among(study)) is None:
        return items.corpus(study)
    variable, category = among
    known = (
        fitted_evidence(study, variable, progress) if choice.predicted else latest_evidence(study, variable)
    )
    members = known.best_guess() if choice.predicted else known.evidence.labels
    return known.items[members[:, known.column(category)]]


def _terms(
    study: Study, progress: Progress, choice: TopicChoice, counts: Sequence[int]
) -> tuple[pd.Index, TermCounts]:
    if not counts or not all(2 <= count <= MOST_TOPICS for count in counts):
        raise UserError(f"The number of topics lies between 2 and {MOST_TOPICS}.")
    offered = _chosen(study, choice, progress)
    progress(0, "Counting words")
    terms = count_terms(items.texts(study, offered))
    if min(len(terms.words), len(offered)) < max(counts):
        raise UserError(
            f"The {len(offered):,} {choice.describe(study)} share {len(terms.words):,} words, too few for "
            f"{max(counts)} topics; choose fewer topics or more items."
        )
    return offered, terms
