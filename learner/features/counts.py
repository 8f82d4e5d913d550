"""The papers' document-term matrix: lower-cased words without numbers, signs or stop words, stemmed."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Any, Self

import numpy as np
import Stemmer
from scipy import sparse

from learner.features.stop_words import STOP_WORDS

LANGUAGES = ("auto", "none", *(name for name in Stemmer.algorithms() if "porter" not in name))

# `\w` leaves out combining marks, which would cut Hindi, Tamil and pointed Arabic words to pieces.
_MARKS = "".join(c for c in map(chr, range(0x300, 0x1E00)) if unicodedata.category(c).startswith("M"))
_UNSPACED = "\u0e01-\u0e4e\u3041-\u30ff\u3400-\u9fff"  # Thai, kana and Chinese characters
_WORD = re.compile(rf"[^\W\d_]+(?:[{_MARKS}]+[^\W\d_]*)*")
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]{{3,}}")
_LINK = re.compile(r"https?://\S+|www\.\S+")
_NEGATION = re.compile(r"\b(\w+)n['’]t\b|\bcannot\b")
_CLIPPED = {"ca": "can", "wo": "will", "sha": "shall", None: "can"}


@dataclass(frozen=True)
class Preprocessing:
    """How texts become terms. `language` picks the stop list and the stemmer."""

    language: str = "auto"
    stop_words: bool = True
    stem: bool = True
    ngrams: int = 1
    tfidf: bool = False
    min_documents: int = 2
    max_terms: int = 5000

    def __post_init__(self) -> None:
        if self.language not in LANGUAGES:
            raise ValueError(f"Unknown language {self.language!r}: choose one of {', '.join(LANGUAGES)}.")
        if min(self.ngrams, self.min_documents, self.max_terms) < 1:
            raise ValueError("ngrams, min_documents and max_terms must each be at least 1.")

    def resolved(self, texts: Sequence[str]) -> Self:
        """The same settings with the language `auto` replaced by that of these texts."""
        return replace(self, language=guess_language(texts)) if self.language == "auto" else self


def words(text: str) -> list[str]:
    """A text's lower-case words. Scripts written without spaces give overlapping pairs of characters."""
    text = unicodedata.normalize("NFKC", text).lower()
    if "://" in text or "www." in text:
        text = _LINK.sub(" ", text)
    if "n't" in text or "n’t" in text or "cannot" in text:
        text = _NEGATION.sub(lambda match: f"{_CLIPPED.get(match[1], match[1])} not", text)
    if not text.isascii():
        text = _UNSPACED_RUN.sub(lambda run: f" {' '.join(map(''.join, pairwise(run[0])))} ", text)
    return _WORD.findall(text)


def guess_language(texts: Sequence[str]) -> str:
    """The language whose stop words are most common, or `none` where they are under a tenth of all words."""
    sample = [word for text in texts[:: max(1, len(texts) // 200)] for word in words(text[:1000])]
    hits = {language: sum(map(stop.__contains__, sample)) for language, stop in STOP_WORDS.items()}
    best = max(hits, key=hits.__getitem__)
    return best if hits[best] > len(sample) / 10 else "none"


def tokenize(texts: Sequence[str], preprocessing: Preprocessing) -> Iterator[list[str]]:
    """Each text's terms in reading order, followed by its longer n-grams.

    Pass `preprocessing.resolved(training_texts)` where later texts must be treated as those were.
    """
    language = preprocessing.resolved(texts).language
    stop = STOP_WORDS.get(language, frozenset()) if preprocessing.stop_words else frozenset()
    stemmer = Stemmer.Stemmer(language, 100_000) if preprocessing.stem and language != "none" else None
    for text in texts:
        kept = [word for word in words(text) if word not in stop]
        stems = stemmer.stemWords(kept) if stemmer else kept
        sizes = range(2, preprocessing.ngrams + 1)
        yield stems + [" ".join(stems[i : i + n]) for n in sizes for i in range(len(stems) - n + 1)]


class Counts:
    """Texts to a sparse matrix with one column for each of `terms_`, which are in alphabetical order.

    Texts that leave no term give a matrix of no columns, not an error.
    """

    def __init__(self, preprocessing: Preprocessing | None = None) -> None:
        self.preprocessing = preprocessing or Preprocessing()

    def fit(self, texts: Sequence[str]) -> Self:
        self.fit_transform(texts)
        return self

    def fit_transform(self, texts: Sequence[str]) -> sparse.csr_matrix:
        from sklearn.feature_extraction.text import TfidfTransformer

        self.preprocessing_ = self.preprocessing.resolved(texts)
        counts, terms = _count_all(tokenize(texts, self.preprocessing_))
        documents = np.bincount(counts.indices, minlength=len(terms))
        commonest = np.argsort(-documents, kind="stable")[: self.preprocessing.max_terms]
        kept = np.sort(commonest[documents[commonest] >= self.preprocessing.min_documents])
        self.terms_, counts = terms[kept], counts[:, kept]
        self.tfidf_ = TfidfTransformer().fit(counts) if self.preprocessing.tfidf and len(kept) else None
        return self._weighted(counts)

    def transform(self, texts: Sequence[str]) -> sparse.csr_matrix:
        if not len(self.terms_) or not len(texts):
            return sparse.csr_matrix((len(texts), len(self.terms_)))
        return self._weighted(_counter(self.terms_).transform(tokenize(texts, self.preprocessing_)))

    def _weighted(self, counts: sparse.csr_matrix) -> sparse.csr_matrix:
        matrix = sparse.csr_matrix(self.tfidf_.transform(counts) if self.tfidf_ else counts)
        matrix.sort_indices()
        return matrix


def _counter(vocabulary: np.ndarray | None = None) -> Any:
    # Every process reads `Preprocessing`, and few need scikit-learn.
    from sklearn.feature_extraction.text import CountVectorizer

    return CountVectorizer(analyzer=list, vocabulary=vocabulary, dtype=np.float64)


def _count_all(documents: Iterable[list[str]]) -> tuple[sparse.csr_matrix, np.ndarray]:
    # scikit-learn refuses an empty vocabulary, so a last document holds the empty term, which sorts first.
    counter = _counter()
    counts = counter.fit_transform(chain(documents, [[""]]))
    return sparse.csr_matrix(counts)[:-1, 1:], counter.get_feature_names_out()[1:]
