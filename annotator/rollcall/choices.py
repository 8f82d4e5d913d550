"""What can be asked of a comparison. Light to import, for the page and the command line."""

from collections.abc import Iterable
from dataclasses import dataclass

from annotator.common.errors import UserError
from learner.classifiers.presets import PRESETS
from learner.rollcall.settings import INSTALL, NETWORKS, has_torch

MODELS = ("ptcn", "default", "text", "xgboost", "majority", "ptcn-paper")
FORECASTERS = ("default", "text", "ptcn", "xgboost")
TITLES = {
    name: PRESETS[name].title if name in PRESETS else "Default classifier, text alone" for name in MODELS
}
CIRCUMSTANCES = ("chamber", "requires")  # known before a vote, and read by the default classifier
CONTEXT = ("chamber", "requires", "congress")


@dataclass(frozen=True)
class ComparisonOptions:
    """With no `models`, the usual ones. `from_congress` tests on that Congress and later ones in place of
    random folds. `context` also measures the text with each of these columns, and with all of them."""

    models: tuple[str, ...] = ()
    balance: bool = False
    folds: int = 10
    from_congress: int | None = None
    context: tuple[str, ...] = ()
    seed: int = 1
    encoder: str = ""


QUICK = ComparisonOptions(("default", "xgboost", "majority"), balance=True)


def installed(models: Iterable[str]) -> list[str]:
    return [name for name in models if name not in NETWORKS or has_torch()]


def usual_models() -> list[str]:
    return installed(name for name in MODELS if name != "ptcn-paper")


def check_models(models: Iterable[str], among: Iterable[str] = MODELS) -> None:
    from annotator.model.training.classifiers import check_classifier

    for name in models:
        if name not in among:
            raise UserError(f"There is no roll-call model {name}; choose one of {', '.join(among)}.")
        if not installed([name]):
            raise UserError(INSTALL)
        if name in PRESETS:
            check_classifier(name)
