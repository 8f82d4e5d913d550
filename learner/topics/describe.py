"""What a topic is about: its top words and its typical texts."""

import numpy as np
from numpy.typing import NDArray

from learner.topics.lda import Table
from learner.topics.terms import TermCounts


def top_words(terms: TermCounts, topics: Table, count: int = 10) -> list[list[str]]:
    """By relevance, P(word | topic) / P(word)^0.4, so that words common everywhere do not lead."""
    relevance = topics / terms.counts.sum(axis=0)[:, None] ** 0.4
    best = np.argsort(-relevance, axis=0, kind="stable")[:count]
    return [[terms.words[term] for term in topic] for topic in best.T]


def typical_rows(terms: TermCounts, topics: Table, weights: Table, count: int = 5) -> list[NDArray[np.intp]]:
    """For each topic, texts that are both mostly about it and made of its likely words, without repeats."""
    lengths = np.sqrt(terms.counts.power(2).sum(axis=1))[:, None]
    score = weights * (terms.counts @ np.sqrt(topics)) / np.maximum(lengths, 1)
    best = [np.unique(-column, return_index=True)[1][:count] for column in score.T]
    return [rows[column[rows] > 0] for rows, column in zip(best, score.T, strict=True)]
