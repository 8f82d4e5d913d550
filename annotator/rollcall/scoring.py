"""The chance that a new bill passes, and the passages that moved it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.core import cache
from annotator.model.training.classifiers import learner_version
from annotator.model.training.settings import WORDS_ALONE
from annotator.model.training.training_corpus import encoder_for
from annotator.rollcall import choices, comparison
from annotator.rollcall.outcomes import chamber_name
from annotator.rollcall.wording import wording
from learner.features.corpus import featurize
from learner.features.encoder import Encoder
from learner.rollcall import evaluation, forecaster
from learner.rollcall.forecaster import Forecaster

FOLDS = 5
MOST_PASSAGES = 24
MOST_CHARACTERS = 100_000  # of a new bill; no model reads much further
# Semicolons count, since a whole resolution can be one sentence; "Sec. 2." and initials do not.
_CLAUSE_END = re.compile(r"(?<=[.;])(?<!\b(?i:sec)\.)(?<!\b\w\.)(?<!\b\d\d\.) ")


@dataclass(frozen=True, eq=False)
class BillForecast:
    """`passages`: rows `passage, effect` in reading order; the effect is how far the log odds of passing fall
    when the passage is left out, and NaN if it is the only one."""

    name: str
    log_odds: float
    passages: pd.DataFrame

    def probability(self, base_rate: float) -> float:
        if not 0 < base_rate < 1:
            raise UserError("The base rate is the share of votes that pass; give one above 0 and below 1.")
        return float(expit(self.log_odds + logit(base_rate)))


@dataclass(frozen=True, eq=False)
class Scoring:
    """`rate` is the pass rate of the votes learned from, and `measured` the model's row of `summarise`."""

    forecasts: tuple[BillForecast, ...]
    rate: float
    measured: pd.Series
    warnings: tuple[str, ...]
    circumstances: Mapping[str, str]  # of the vote that the forecasts are for

    def rows(self, base_rate: float | None = None) -> pd.DataFrame:
        """`bill, probability, base_rate, model, balanced_accuracy, auc, votes` and the circumstances."""
        rate = self.rate if base_rate is None else base_rate
        rows = [(forecast.name, forecast.probability(rate), rate) for forecast in self.forecasts]
        measured = self.measured[["model", "balanced_accuracy", "auc", "votes"]]
        return pd.DataFrame(rows, columns=["bill", "probability", "base_rate"]).assign(
            **measured, **self.circumstances
        )

    def passages(self, strongest: int | None = None) -> pd.DataFrame:
        """`bill, effect, passage`: all in reading order, or so many of each bill's largest effects."""
        rows = pd.concat([each.passages.assign(bill=each.name) for each in self.forecasts], ignore_index=True)
        if strongest:
            rows = rows.dropna().sort_values("effect", key=abs, ascending=False, kind="stable")
            rows = rows.groupby("bill").head(strongest).sort_values("bill", kind="stable")
        return rows[["bill", "effect", "passage"]]

    @property
    def assumption(self) -> str:
        facts = " and ".join(
            f"the {comparison.in_words([name])} is {value}" for name, value in self.circumstances.items()
        )
        return f"The chance holds for a vote in which {facts}." if facts else ""

    def strongest_passages(self) -> list[str]:
        return [
            f"{row.bill}: {row.effect:+.2f} from “{row.passage[:90]}”"
            for row in self.passages(5).itertuples()
        ]


def score(
    votes: pd.DataFrame,
    bills: Mapping[str, str],
    model: str = "default",
    seed: int = 1,
    encoder: str = "",
    given: Mapping[str, str | None] | None = None,
    progress: Progress = quiet,
) -> Scoring:
    """`bills` holds texts by name, and `given` the chamber and required majority of the coming vote.

    The model is fitted once for the same votes, and then cached.
    """
    choices.check_models([model], choices.FORECASTERS)
    texts = {name: wording(text)[:MOST_CHARACTERS] for name, text in bills.items()}
    for name in (name for name, text in texts.items() if not any(map(str.isalpha, text))):
        raise UserError(f"{name} has no words to score; give the text of a bill.")
    voted = votes["text"].str[:MOST_CHARACTERS]
    left_out = [name for name, text in texts.items() if (voted == text).any()]
    votes = votes[~voted.isin(texts.values())]
    known = votes["text"].tolist()
    splits = comparison.splits_of(votes, choices.ComparisonOptions(folds=FOLDS, seed=seed))
    passed, classifier = comparison.passes(votes), "default" if model == "text" else model
    vote = _circumstances(votes, comparison.circumstances(votes) if model == "default" else [], given or {})
    setting = encoder if classifier == "default" else WORDS_ALONE
    encodings, no_encoder = encoder_for(comparison.corpus_of(votes, [], None), setting)
    reader = encodings.encoder if encodings else None
    facts = passed.tolist(), votes[list(vote)].to_numpy().tolist(), [split.test.tolist() for split in splits]
    key = cache.fingerprint(known, *facts, classifier, seed, reader and reader.name, learner_version())
    if (trained := cache.read(path := cache.root() / "forecasters" / key)) is None:
        corpus = comparison.corpus_of(votes, list(vote), encodings)
        corpus.read(lambda done, what: progress(done * 0.45, what))
        trained = forecaster.train(
            classifier, corpus, passed, splits, seed, lambda f, what: progress(0.45 + f / 2, what)
        )
        cache.write(path, trained)
    forecasts, warnings = [], list(comparison.warnings(votes, no_encoder))
    for name, text in texts.items():
        progress(0.95, f"Scoring {name}")
        forecasts.append(BillForecast(name, *_explained(trained, reader, text, vote)))
    warnings += [f"{name} is among the votes, so the model was fitted without it." for name in left_out]
    return Scoring(
        tuple(forecasts),
        trained.rate,
        evaluation.summarise(trained.folds.assign(model=model)).iloc[0],
        tuple(warnings),
        vote,
    )


def _circumstances(
    votes: pd.DataFrame, columns: list[str], given: Mapping[str, str | None]
) -> dict[str, str]:
    """What is not given is taken to be as in most of the votes."""
    found = {}
    for name in columns:
        options = votes[name][votes[name] != ""].value_counts().index.tolist()
        found[name] = chamber_name(given.get(name) or options[0])
        if found[name] not in options:
            what = comparison.in_words([name])
            raise UserError(
                f"No vote has the {what} {found[name]}; choose one of {', '.join(options)}.", name
            )
    return found


def _explained(
    trained: Forecaster, encoder: Encoder | None, text: str, vote: Mapping[str, str]
) -> tuple[float, pd.DataFrame]:
    clauses = _CLAUSE_END.split(text)
    starts = np.cumsum([0, *map(len, clauses[:-1])])
    # The long title stands alone; the other clauses are joined into passages of about equal length.
    groups = np.where(starts > 0, 1 + starts * (MOST_PASSAGES - 1) // len(text), 0)
    passages = pd.Series(clauses).groupby(groups).agg(" ".join).tolist()
    without = [" ".join(passages[:n] + passages[n + 1 :]) for n in range(len(passages))]
    variants = [text, *without] if len(passages) > 1 else [text]
    whole, *rest = trained.log_odds(
        featurize(
            variants, encoder.encode(variants) if encoder else None, pd.DataFrame([vote] * len(variants))
        )
    )
    return float(whole), pd.DataFrame({"passage": passages, "effect": whole - np.array(rest or [np.nan])})
