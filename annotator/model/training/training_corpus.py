"""A study in the learner's terms: a corpus, and a target for each variable."""

import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.core import cache, codebook, items, labels, sample
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model.training import machine_answers, pool, zero_shot
from annotator.model.training.classifiers import check_base_model, check_classifier
from annotator.model.training.encodings import EncodingCache
from annotator.model.training.hypotheses import hypotheses
from annotator.model.training.kept_networks import KeptNetworks
from annotator.model.training.settings import WORDS_ALONE, ClassifierSettings
from annotator.model.training.sources import Sources, sources_of
from learner.classifiers.presets import FINE_TUNED, PRESETS
from learner.cycle import Recipe, Target
from learner.features.corpus import Corpus
from learner.features.encoder import (
    DEFAULT_ENCODER,
    PAIR,
    Encoder,
    EncoderUnavailable,
    choose_encoders,
    load_encoder,
)
from learner.machines import Machine, machines_of
from learner.zero_shot import Question, ZeroShot


@dataclass(frozen=True, eq=False)
class TrainingCorpus:
    items: pd.Index  # the item in each row of the corpus
    corpus: Corpus
    sources: Sources
    encodings: EncodingCache | None = None
    problem: str = ""  # why there is no encoder, if one was wanted
    machines: Mapping[Variable, Sequence[Machine]] = field(default_factory=dict)
    machines_fingerprint: str = ""
    zero_shots: Mapping[Question, ZeroShot | None] = field(default_factory=dict)  # None where it is not used

    @property
    def encoder(self) -> Encoder | None:
        return self.encodings.encoder if self.encodings else None


def recipe(study: Study, quick: bool = False, **changes: Any) -> Recipe:
    """The study's, or what it would be with these `changes` to its settings. See `Recipe.quick`."""
    settings = replace(study.load(ClassifierSettings), **changes)
    check_classifier(settings.classifier)
    if settings.classifier != FINE_TUNED:
        return Recipe(settings.classifier, settings.strategy, settings.options)
    if quick:
        return Recipe(FINE_TUNED, settings.strategy).quick
    check_base_model(settings.base_model, download=False)
    keep = KeptNetworks(cache.folder(study) / "networks")
    return Recipe(FINE_TUNED, settings.strategy, {"model": settings.base_model, "keep": keep})


@functools.lru_cache(1)
def _encodings(name: str, download: bool, cache_folder: object) -> EncodingCache:
    return EncodingCache(load_encoder(name, download))


def _named(setting: str) -> str:
    return setting or os.environ.get("INTERCODER_ENCODER", "")


def uses_zero_shot(setting: str, encodings: EncodingCache | None) -> bool:
    """The model knows English only. Whoever names an encoder other than the slowest wants speed or control."""
    suited = (PAIR,) if _named(setting) else (PAIR, DEFAULT_ENCODER)
    return encodings is not None and encodings.encoder.name in suited


def encoder_for(corpus: Corpus, setting: str) -> tuple[EncodingCache | None, str]:
    """The encoder that `ClassifierSettings.encoder` asks for; or None, and why if that was not chosen."""
    if (name := _named(setting)) == WORDS_ALONE:
        return None, ""
    for each in [name] if name else choose_encoders(corpus.all_texts):
        try:
            # A study may come from anyone, so the name in it starts no download.
            return _encodings(each, not setting, cache.root()), ""
        except EncoderUnavailable as error:
            problem = f"{error} The classifier uses words alone."
    return None, problem


def encoded(corpus: Corpus, encodings: EncodingCache | None) -> Corpus:
    """The corpus with an encoder. Each text is read when it is first needed, or by `Corpus.read`."""
    return corpus.with_encodings(encodings.of(corpus.all_texts)) if encodings else corpus


def layout(study: Study) -> tuple[object, ...]:
    """Differs whenever the items or their features do."""
    return items.items_fingerprint(study), study.load(ClassifierSettings).encoder, sources_of(study)


def words_alone(study: Study) -> TrainingCorpus:
    """The items of `pool.held_items` without an encoder or machines, which is quick."""

    def build() -> TrainingCorpus:
        return TrainingCorpus(
            pd.Index(held, name="item"), sources.corpus(sources.table(study, held)), sources
        )

    held, sources = pool.held_items(study), sources_of(study)
    return study.cached("words alone", (layout(study), cache.fingerprint(held.tobytes())), build)


def with_encoder(study: Study, plain: TrainingCorpus) -> TrainingCorpus:
    def build() -> TrainingCorpus:
        encodings, problem = encoder_for(plain.corpus, study.load(ClassifierSettings).encoder)
        return replace(plain, corpus=encoded(plain.corpus, encodings), encodings=encodings, problem=problem)

    return study.cached("with encoder", plain, build)


def with_machines(study: Study, held: TrainingCorpus, imitate: bool = True) -> TrainingCorpus:
    def build() -> TrainingCorpus:
        given = {
            variable: machine_answers.among(study, variable, held.items, held.corpus.has_text)
            for variable in codebook.current(study).categorical
        }
        made = iter(
            machines_of(held.corpus, [each for answers in given.values() for each in answers], imitate)
        )
        machines = {variable: [next(made) for _ in answers] for variable, answers in given.items()}
        return replace(held, machines=machines, machines_fingerprint=mark)

    mark = machine_answers.fingerprint(study)
    return study.cached("with machines", (held, mark, imitate), build) if mark else held


def with_zero_shots(study: Study, held: TrainingCorpus, progress: Progress = quiet) -> TrainingCorpus:
    """For a corpus whose texts are all encoded. It takes minutes whenever a category's wording is new."""
    if not uses_zero_shot(study.load(ClassifierSettings).encoder, held.encodings):
        return held

    def asked(variable: Variable, question: Question) -> ZeroShot | None:
        kept = cache.folder(study) / f"zero-shot-{variable.id}"
        return study.cached(
            kept, (held.corpus, question), lambda: zero_shot.ask(question, held.corpus, progress, kept)
        )

    found = {question: asked(variable, question) for variable, question in zero_shot.questions(study).items()}
    return study.cached("with zero-shots", (held, found), lambda: replace(held, zero_shots=found))


def zero_shot_of(study: Study, variable: Variable, held: TrainingCorpus) -> ZeroShot | None:
    question = zero_shot.questions(study).get(variable) if held.zero_shots else None
    return held.zero_shots.get(question) if question else None


def is_encoded(study: Study) -> bool:
    """Whether the study's own classifier learns from more than words."""
    return PRESETS.get(study.load(ClassifierSettings).classifier, PRESETS["default"]).encoded


def awaits_zero_shot(study: Study, variable: Variable, held: TrainingCorpus) -> bool:
    """Whether the study's predictions will change once the zero-shot model has read this corpus."""
    question = zero_shot.questions(study).get(variable)
    wanted = is_encoded(study) and uses_zero_shot(study.load(ClassifierSettings).encoder, held.encodings)
    return wanted and question is not None and question not in held.zero_shots


def encoded_corpus(study: Study, progress: Progress = quiet) -> TrainingCorpus:
    """The held items with their encodings and machines. Slow the first time: not for pages."""
    held = with_encoder(study, words_alone(study))
    if held.encodings:
        held.corpus.read(progress)
    return with_machines(study, held)


def training_corpus(study: Study, progress: Progress = quiet) -> TrainingCorpus:
    """With all that the study's classifier learns from."""
    held = encoded_corpus(study, progress)
    return with_zero_shots(study, held, progress) if is_encoded(study) else held


def descriptions(variable: Variable) -> tuple[str, ...]:
    """Each category's name, after those of the codes above it, with its definition and examples."""
    return tuple(
        " ".join(
            [": ".join(above.name for above in variable.path(c)) + ".", c.definition, *c.examples]
        ).strip()
        for c in variable.standing
    )


def target(study: Study, variable: Variable, of: TrainingCorpus, given: pd.Series | None = None) -> Target:
    """What to learn from: the study's labels, or those `given` by item. Ties, skips and "unsure" are none."""
    known = labels.settled(study, variable) if given is None else given
    rows = of.items.get_indexer(known.index)
    usable = (rows >= 0) & of.corpus.has_text[rows] if len(of.items) else np.zeros(len(rows), dtype=bool)
    found = as_target(variable, rows[usable], labels.indicators(variable, known[usable]), of.encodings)
    random = known.index[usable].isin(sample.counted_members(study))
    built_in = [asked.machine] if (asked := zero_shot_of(study, variable, of)) else []
    return replace(found, random=random, machines=[*of.machines.get(variable, ()), *built_in])


def as_target(variable: Variable, rows: np.ndarray, y: np.ndarray, encodings: EncodingCache | None) -> Target:
    places = {category.id: place for place, category in enumerate(variable.standing)}
    return Target(
        rows,
        y,
        variable.multi,
        described := descriptions(variable),
        description_encodings=_encode(encodings, described) if encodings else None,
        ordered=variable.kind == "ordinal",
        parents=[
            places[parent.id] if parent else -1 for parent in map(variable.parent_of, variable.standing)
        ],
        hypotheses=hypotheses(variable),
    )


@functools.lru_cache(100)
def _encode(encodings: EncodingCache, texts: tuple[str, ...]) -> np.ndarray:
    return encodings.encode(np.array(texts, dtype=object))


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
