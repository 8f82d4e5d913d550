"""Choosing the study's classifier."""

from dataclasses import asdict, fields, replace
from typing import Any

from annotator.common.errors import UserError
from annotator.core import items
from annotator.core.study import Study
from annotator.model.training.classifiers import check_base_model, check_classifier, classifiers
from annotator.model.training.settings import WORDS_ALONE, ClassifierSettings
from learner.classifiers.presets import FINE_TUNED, PAPERS, PRESETS
from learner.features.counts import LANGUAGES, Preprocessing
from learner.selection.strategies import STRATEGIES

__all__ = ["CONTESTANTS", "FINE_TUNED", "LANGUAGES", "PAPERS", "STRATEGIES", "Preprocessing", "classifiers"]

CONTESTANTS = ("default", *PAPERS, "majority")


def title(classifier: str) -> str:
    return PRESETS[classifier].title if classifier in PRESETS else classifier


def is_encoded(classifier: str) -> bool:
    """Whether it reads texts with the encoder, and with their neighbours and the chosen columns."""
    return classifier in PRESETS and PRESETS[classifier].encoded


def check_encoder(name: str) -> None:
    """Load an encoder that the lead has named, downloading it if need be."""
    from learner.features.encoder import EncoderUnavailable, load_encoder

    if name not in ("", WORDS_ALONE):
        try:
            load_encoder(name)
        except EncoderUnavailable as error:
            raise UserError(f"{error} Nothing was saved.") from error


def preprocessing(study: Study) -> Preprocessing:
    """How the papers' classifiers read this study's texts."""
    options = study.load(ClassifierSettings).options
    return Preprocessing(**{f.name: options[f.name] for f in fields(Preprocessing) if f.name in options})


def options(reading: Preprocessing) -> dict[str, object]:
    """The settings that differ from the defaults, as a recipe's options."""
    return {name: value for name, value in asdict(reading).items() if value != getattr(Preprocessing, name)}


def adopt(study: Study, classifier: str, reading: Preprocessing | None = None) -> None:
    """Make this the classifier of every variable."""
    change(study, classifier=classifier, options=options(reading or preprocessing(study)))


def change(study: Study, **changes: Any) -> None:
    """Check and save some fields of `ClassifierSettings`. The others stay as they are."""
    now = study.load(ClassifierSettings)
    new = replace(now, **changes)
    if "classifier" in changes:
        check_classifier(new.classifier)
    if new.strategy not in STRATEGIES:
        raise UserError(f"There is no strategy {new.strategy}; choose one of {', '.join(STRATEGIES)}.")
    for name in (*changes.get("context", ()), *changes.get("columns", ())):
        items.position(study, name)
    if "encoder" in changes:
        check_encoder(new.encoder)
    if changes.get("base_model") or changes.get("classifier") == FINE_TUNED:
        check_base_model(new.base_model, download="base_model" in changes)
    if new != now:
        study.save(new)
