"""Which classifiers can run on this installation."""

import functools
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import learner
from annotator.common.errors import UserError
from annotator.core import cache
from learner.classifiers.presets import PRESETS


@functools.cache
def learner_version() -> str:
    """Changes with the learner's code, so that nothing cached outlives it."""
    sources = sorted(Path(learner.__file__).parent.rglob("*.py"))
    return cache.fingerprint(*(path.read_bytes() for path in sources))


def classifiers() -> list[str]:
    has_torch = bool(find_spec("torch") and find_spec("transformers"))
    return [name for name, preset in PRESETS.items() if has_torch or not preset.network]


def check_base_model(name: str, download: bool) -> None:
    """The model that fine-tuning starts from must be here. A name that came with a study starts no download."""
    from learner.features.download import EncoderUnavailable
    from learner.finetuning.pretrained import REVISIONS, Pretrained

    try:
        for each in [name] if name else REVISIONS:
            Pretrained(each).folder(download)
    except EncoderUnavailable as error:
        raise UserError(str(error)) from error


def check_classifier(name: str) -> None:
    if name in PRESETS and name not in classifiers():
        raise UserError(f"The classifier {name} needs PyTorch; install Intercoder with its `deep` extra.")
    if name not in PRESETS:
        raise UserError(f"There is no classifier {name}; choose one of {', '.join(classifiers())}.")
    if name == "xgboost":
        try:
            import_module("xgboost")
        except (ImportError, OSError, ValueError) as error:  # Its own error is a ValueError.
            raise UserError(
                "XGBoost needs the OpenMP library. On a Mac, install it with `brew install libomp`, "
                "or choose another classifier."
            ) from error
