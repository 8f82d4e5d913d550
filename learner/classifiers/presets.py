"""Every classifier by name. A classifier's module is imported only when it is made."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from importlib import import_module
from inspect import signature
from typing import Any


@dataclass(frozen=True)
class Preset:
    """`path` is `module:class` under `learner`; `options` are defaults that a recipe may override.

    A `network` needs PyTorch. One that is `encoded` learns from the encoder, the codebook, machines and context.
    """

    title: str
    path: str
    options: Mapping[str, Any] = field(default_factory=dict)
    network: bool = False
    encoded: bool = False


FINE_TUNED = "fine-tuned"
PRESETS = {
    "default": Preset("Default classifier", "classifiers.estimator:DefaultClassifier", encoded=True),
    FINE_TUNED: Preset(
        "Fine-tuned classifier", "finetuning.classifier:FineTunedClassifier", network=True, encoded=True
    ),
    "xgboost": Preset("XGBoost", "classifiers.boosting:XGBoostClassifier"),
    "horseshoe": Preset("Bayesian horseshoe", "classifiers.bayesian:BayesianClassifier"),
    "bayesian-lasso": Preset("Bayesian lasso", "classifiers.bayesian:BayesianClassifier", {"prior": "lasso"}),
    "lasso": Preset("Lasso logit", "classifiers.linear:LassoClassifier"),
    "naive-bayes": Preset("Naive Bayes", "classifiers.naive_bayes:NaiveBayesClassifier"),
    "random-forest": Preset("Random forest", "classifiers.forest:ForestClassifier"),
    "svm": Preset("Support vector machine", "classifiers.linear:SVMClassifier"),
    "majority": Preset("Commonest category", "classifiers.majority:MajorityClassifier"),
    "ptcn": Preset("Convolutional LSTM", "rollcall.ptcn:PTCNClassifier", network=True),
    "ptcn-paper": Preset(
        "Convolutional LSTM, paper's sizes", "rollcall.ptcn:PTCNClassifier", {"paper": True}, network=True
    ),
}

# The classifiers of the reputation and delegation papers, which all read word counts.
PAPERS = ("xgboost", "horseshoe", "bayesian-lasso", "lasso", "naive-bayes", "random-forest", "svm")


def make_classifier(name: str, options: Mapping[str, Any] | None = None, seed: int = 0) -> Any:
    """An unfitted estimator.

    `options` holds the estimator's own parameters and the fields of `Preprocessing`. The latter are ignored
    by estimators that count no words, so that one set of options serves a whole contest.
    """
    from learner.features.counts import Preprocessing

    if name not in PRESETS:
        raise ValueError(f"Unknown classifier {name!r}: choose one of {', '.join(PRESETS)}.")
    module, _, class_name = PRESETS[name].path.partition(":")
    estimator = getattr(import_module(f"learner.{module}"), class_name)
    accepted = signature(estimator).parameters
    arguments = {**PRESETS[name].options, **(options or {})}
    shared = [f.name for f in fields(Preprocessing) if f.name in arguments and f.name not in accepted]
    preprocessing = {key: arguments.pop(key) for key in shared}
    if unknown := arguments.keys() - accepted.keys():
        raise ValueError(f"The classifier {name} has no option {', '.join(sorted(unknown))}.")
    if "preprocessing" in accepted and preprocessing:
        arguments["preprocessing"] = Preprocessing(**preprocessing)
    arguments |= {key: seed for key in ("seed", "random_state") if key in accepted}
    return estimator(**arguments)
