"""Does it matter to the classifier who coded? One is trained on each coder's or group's labels."""

from dataclasses import astuple, dataclass, field

import numpy as np
import pandas as pd

from annotator.analysis.agreement import spelling
from annotator.analysis.agreement.comparison import POOLS, obstacle
from annotator.analysis.agreement.scope import Scope, with_machines
from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.core import items
from annotator.core.codebook import Variable
from annotator.core.codebook.model import normalised_name
from annotator.core.coders import MODEL
from annotator.core.study import Study
from learner.agreement.answers import Answers, pooled
from learner.agreement.pooling import ENOUGH
from learner.classifiers.presets import PRESETS

EXPERTS = "Experts"
LEARNERS = {
    name: PRESETS[name].title
    for name in ("default", "xgboost", "lasso", "naive-bayes", "random-forest", "svm")
}
MOST_CODERS = 12
MOST_ITEMS = 2000
FEWEST_OF_CLASS = 10


@dataclass(frozen=True)
class ExperimentOptions:
    category: str | None = None  # by default the codebook's category of interest
    learner: str = "default"
    repeats: int = 3  # of 5-fold cross-validation


@dataclass(frozen=True, eq=False)
class Experiment:
    """`scores` and `terms` are the tables of `learner.agreement.experiment`; `scores` also has each source's `role`.

    `left_out` gives the reason for each coder who has no classifier, and `objection` any for giving no verdict.
    """

    category: str
    learner: str
    items: int
    repeats: int
    scores: pd.DataFrame
    terms: pd.DataFrame
    terms_learner: str
    left_out: dict[str, str] = field(default_factory=dict)
    objection: str = ""


@dataclass(frozen=True)
class LabelSource:
    """A coder or a pooled group whose labels train a classifier."""

    role: str
    answers: Answers

    def labels(self, items: np.ndarray, category: int) -> np.ndarray:
        """For each item 1, 0, the chance of a yes on a tie, or NaN where this source gave no answer."""
        return pd.Series(self.answers.share[:, category], self.answers.item).reindex(items).to_numpy()


def run(
    study: Study, variable: Variable, draw: str, options: ExperimentOptions, progress: Progress = quiet
) -> Experiment:
    """Train on one category against the rest."""
    from annotator.model.training.training_corpus import encoded_corpus
    from learner.agreement import experiment
    from learner.features.corpus import featurize
    from learner.task import Recipe

    within = with_machines(study, variable, draw)
    if reason := obstacle(within):
        raise UserError(reason)
    category, learner, repeats = astuple(options)
    if not 1 <= repeats <= 30:
        raise UserError("Cross-validation can be repeated 1 to 30 times.", option="repeats")
    if learner not in LEARNERS:
        raise UserError(
            f"There is no learner {learner} for this experiment; choose among: {', '.join(LEARNERS)}."
        )
    names = [str(name) for name in within.ratings.categories]
    wanted = normalised_name(category or within.variable.category_of_interest.name)
    if wanted not in map(normalised_name, names):
        raise UserError(f"{category} is no category of {variable.name}; choose among: {', '.join(names)}.")
    column = [normalised_name(name) for name in names].index(wanted)
    others = within.ratings.by(within.names(MODEL) + within.names("crowd"))
    shared = np.intersect1d(within.of("expert").item, others.item)
    shared = np.sort(np.random.default_rng(study.seed).permutation(shared)[:MOST_ITEMS])
    texts = pd.Series(items.texts(study, within.ratings.items[shared].tolist()), dtype=str)
    shared, texts = shared[written := (texts.str.strip() != "").to_numpy()], texts[written]
    sources, left_out = _sources(within, shared)
    labels = {name: source.labels(shared, column) for name, source in sources.items()}
    positives = labels[EXPERTS].sum()
    if (
        all(source.role == "expert" for source in sources.values())
        or texts.nunique() < ENOUGH
        or min(positives, len(shared) - positives) < FEWEST_OF_CLASS
    ):
        raise UserError(
            f"Too few items to train on: experts and non-experts must share {ENOUGH} different texts, "
            f"with {FEWEST_OF_CLASS} "
            f"in and {FEWEST_OF_CLASS} out of {names[column]}; have both code more."
        )
    recipe = Recipe(learner)
    if learner == "default":
        held = encoded_corpus(study, progress)
        corpus = held.corpus[held.items.get_indexer(within.ratings.items[shared])]
    else:
        corpus = featurize(texts.tolist())
    weight = within.ratings.weight[shared]
    scores = experiment.train_on_each(corpus, labels, weight, recipe, repeats, study.seed, progress)
    return Experiment(
        category=names[column],
        learner=LEARNERS[learner],
        items=len(shared),
        repeats=repeats,
        scores=scores.assign(role=[sources[name].role for name in scores["source"]]),
        terms=experiment.top_terms(corpus, labels, recipe, study.seed),
        terms_learner=LEARNERS[experiment.terms_classifier(recipe)],
        left_out=left_out,
        objection=spelling.objection(within, within.roles.index.tolist()),
    )


def side_by_side(terms: pd.DataFrame) -> pd.DataFrame:
    """A column of top terms for each source; a minus marks those that speak against the category."""
    signed = terms.assign(term=terms["term"].astype(str) + np.where(terms["weight"] < 0, " (−)", ""))
    return signed.pivot(index="rank", columns="source", values="term")[terms["source"].unique()].fillna("")


def _sources(within: Scope, shared: np.ndarray) -> tuple[dict[str, LabelSource], dict[str, str]]:
    """The pooled experts, the pooled crowd and single coders; and why each other coder is left out."""
    ratings, crowd = within.ratings, within.of("crowd")
    sources = {EXPERTS: LabelSource("expert", pooled(within.of("expert")))}
    if len(within.names("crowd")) > 1 and np.isin(shared, crowd.item).sum() >= ENOUGH:
        for method, name in POOLS.items():
            if method == "majority" or crowd.per_item().max() > 1:
                sources[name] = LabelSource("crowd", pooled(crowd, method))
    singles = within.roles
    if len(within.names("expert")) == 1:  # The pooled experts are that one expert.
        singles = singles[singles != "expert"]
    coded = np.bincount(ratings.coder[np.isin(ratings.item, shared)], minlength=len(ratings.coders))
    counts = pd.Series(coded, ratings.coders)[singles.index].sort_values(ascending=False, kind="stable")
    # Each role's most active coder comes first, so that many coders of one role do not crowd out another.
    turns = counts[counts >= ENOUGH].groupby(singles).cumcount().sort_values(kind="stable")
    chosen, left_out = turns.index[:MOST_CODERS], {}
    for name, role in singles.items():
        if name in chosen:
            source = LabelSource(role, pooled(ratings.by([name])))
            sources[f"{name} (coder)" if name in sources else str(name)] = source
        elif name in turns.index:
            left_out[str(name)] = f"Only the {MOST_CODERS} most active coders get a classifier of their own."
        else:
            left_out[str(name)] = f"It takes {ENOUGH} items that both an expert and a non-expert have coded."
    return sources, left_out
