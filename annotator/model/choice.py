"""Choosing the study's model."""

from dataclasses import asdict, fields, replace
from importlib.util import find_spec

from annotator.common.errors import UserError
from annotator.core.study import Study
from annotator.model.training.settings import WORDS_ALONE, ClassifierSettings
from learner.classifiers.presets import PAPERS, PRESETS
from learner.features.counts import LANGUAGES, Preprocessing
from learner.selection.strategies import STRATEGIES

__all__ = ["CONTESTANTS", "LANGUAGES", "PAPERS", "STRATEGIES", "Preprocessing"]

CONTESTANTS = ("default", *PAPERS, "majority")


def title(classifier: str) -> str:
    return PRESETS[classifier].title if classifier in PRESETS else classifier


def classifiers() -> list[str]:
    """Those that can run on this installation."""
    return list(PRESETS if find_spec("torch") else CONTESTANTS)


def check_classifier(name: str) -> None:
    if name in PRESETS and name not in classifiers():
        raise UserError(f"The classifier {name} needs PyTorch; install Intercoder with its `deep` extra.")
    if name not in PRESETS:
        raise UserError(f"There is no classifier {name}; choose one of {', '.join(classifiers())}.")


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


def adopt(
    study: Study,
    classifier: str,
    reading: Preprocessing | None = None,
    strategy: str | None = None,
    encoder: str | None = None,
) -> None:
    """Make this classifier the model of every variable. What is not given stays as it is."""
    check_classifier(classifier)
    if strategy is not None and strategy not in STRATEGIES:
        raise UserError(f"There is no strategy {strategy}; choose one of {', '.join(STRATEGIES)}.")
    if encoder is not None:
        check_encoder(encoder.strip())
    now = study.load(ClassifierSettings)
    study.save(
        replace(
            now,
            classifier=classifier,
            options=options(reading or preprocessing(study)),
            strategy=strategy or now.strategy,
            encoder=now.encoder if encoder is None else encoder.strip(),
        )
    )
