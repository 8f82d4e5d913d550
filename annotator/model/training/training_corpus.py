"""A study in the learner's terms: a corpus, and a target for each variable."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.core import cache, items, labels, sample
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model.training import encodings, pool
from annotator.model.training.settings import WORDS_ALONE, ClassifierSettings
from learner.cycle import Recipe, Target
from learner.features.corpus import Corpus, featurize
from learner.features.encoder import Encoder, EncoderUnavailable, choose_encoder, load_encoder


@dataclass(frozen=True, eq=False)
class TrainingCorpus:
    items: pd.Index  # the item in each row of the corpus
    corpus: Corpus
    has_text: np.ndarray
    encoder: Encoder | None = None
    problem: str = ""  # why there is no encoder, if one was wanted


def recipe(study: Study) -> Recipe:
    learning = study.load(ClassifierSettings)
    return Recipe(learning.classifier, learning.strategy, learning.options)


def featurize_texts(
    texts: Sequence[str], setting: str, progress: Progress = quiet
) -> tuple[Corpus, Encoder | None, str]:
    """The texts with all their features, the encoder that `Learning.encoder` asks for, and why there is none."""
    name = setting or os.environ.get("INTERCODER_ENCODER", "")
    if name == WORDS_ALONE:
        return featurize(texts), None, ""
    try:
        # A study may come from anyone, so the name in it starts no download.
        encoder = load_encoder(name or choose_encoder(texts), download=not setting)
    except EncoderUnavailable as error:
        return featurize(texts), None, f"{error} The model runs on words alone."
    return featurize(texts, encodings.CachedEncodings(encoder, texts, progress)), encoder, ""


def words_alone(study: Study) -> TrainingCorpus:
    """Ready at once, for while the encoder is still reading."""
    held = pool.held_items(study)
    texts = items.texts(study, held)
    has_text = np.array([bool(text.strip()) for text in texts], dtype=bool)
    return TrainingCorpus(pd.Index(held, name="item"), featurize(texts), has_text)


def training_corpus(study: Study, progress: Progress = quiet) -> TrainingCorpus:
    """The items of `pool.held_items` with all their features. Slow the first time: not for pages."""

    def build() -> TrainingCorpus:
        plain = words_alone(study)
        corpus, encoder, problem = featurize_texts(plain.corpus.texts, setting, progress)
        return replace(plain, corpus=corpus, encoder=encoder, problem=problem)

    setting = study.load(ClassifierSettings).encoder
    pooled = pool.is_pooled(study) and cache.fingerprint(pool.held_items(study).tobytes())
    return study.cached("material", (items.items_fingerprint(study), setting, pooled), build)


def descriptions(variable: Variable) -> tuple[str, ...]:
    return tuple(" ".join([f"{c.name}.", c.definition, *c.examples]).strip() for c in variable.standing)


def _described(study: Study, variable: Variable, encoder: Encoder) -> np.ndarray:
    texts = descriptions(variable)
    return study.cached(("described", variable.id), (encoder.name, texts), lambda: encoder.encode(texts))


def target(study: Study, variable: Variable, of: TrainingCorpus, given: pd.Series | None = None) -> Target:
    """What to learn from: the study's labels, or those `given` by item. Ties, skips and "unsure" are none."""
    known = labels.settled(study, variable) if given is None else given
    rows = of.items.get_indexer(known.index)
    usable = (rows >= 0) & of.has_text[rows] if len(of.items) else np.zeros(len(rows), dtype=bool)
    return as_target(
        variable,
        rows[usable],
        labels.indicators(variable, known[usable]),
        _described(study, variable, of.encoder) if of.encoder else None,
        known.index[usable].isin(sample.counted_members(study)),
    )


def as_target(
    variable: Variable,
    rows: np.ndarray,
    y: np.ndarray,
    described: np.ndarray | None,
    random: np.ndarray | None = None,
) -> Target:
    """`described` are the encodings of the variable's `descriptions`."""
    return Target(
        rows, y, variable.multi, descriptions(variable), random, described, variable.kind == "ordinal"
    )


def labelled_target(
    study: Study, variable: Variable, of: TrainingCorpus, given: pd.Series | None = None
) -> Target:
    """`target` with the sample's weights, for probabilities; there must be something to learn from."""
    require_labels(study, variable)
    if not len((found := target(study, variable, of, given)).rows):
        raise UserError("The labelled items have no texts to learn from; import the items with their texts.")
    return replace(found, weights=sample.weights(study, of.items[found.rows]))


def require_labels(study: Study, variable: Variable) -> None:
    if labels.settled(study, variable).empty:
        raise UserError(f"No item has a label for {variable.name} yet; code some items first.")
