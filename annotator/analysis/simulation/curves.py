"""Running a simulation, and summing up its learning curves."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from joblib import Parallel, cpu_count, delayed

from annotator.analysis.simulation.labelled import LabelledFile, LabelledTexts, of_file, of_study
from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model.training import training_corpus, zero_shot
from annotator.model.training.classifiers import check_classifier
from annotator.model.training.settings import WORDS_ALONE, ClassifierSettings
from learner.classifiers.presets import PRESETS
from learner.cycle import Recipe, Target
from learner.evaluation.metrics import macro_f1
from learner.features.corpus import Corpus
from learner.machines import machines_of
from learner.selection.strategies import STRATEGIES
from learner.simulation import held_out, recipe_named, replay, tested
from learner.zero_shot import Question

MOST_THREADS = 4
COLUMNS = ["learner", "seed", "labels", "macro_f1", "accuracy"]
# The networks take minutes a fit, and a simulation fits dozens of times.
CLASSIFIERS = [name for name, preset in PRESETS.items() if not preset.network]
LEARNERS = [
    "default",
    "paper",
    *(f"{c}:{s}" for c in CLASSIFIERS for s in STRATEGIES if (c, s) != ("default", "default")),
]


@dataclass(frozen=True)
class SimulationOptions:
    """`random_share` of the labels go to a random sample, as in a live study; the strategy gets the rest."""

    learners: tuple[str, ...] = ("default",)
    budget: int = 600
    seeds: int = 3
    random_share: float = 0.0
    encoder: str = ""  # as in `ClassifierSettings`

    def recipes(self) -> dict[str, Recipe]:
        if not self.learners:
            raise UserError("No learner is chosen; choose at least one.")
        try:
            recipes = {name: recipe_named(name) for name in self.learners}
        except ValueError as error:
            raise UserError(str(error)) from error
        for recipe in recipes.values():
            check_classifier(recipe.classifier)
        return recipes


@dataclass(frozen=True, eq=False)
class Simulation:
    """`rows` has `learner, seed, labels, macro_f1, accuracy`, a row every 20 labels."""

    rows: pd.DataFrame
    description: str
    notes: tuple[str, ...]

    def final_scores(self) -> list[str]:
        spread = " ({0.lowest:.3f} to {0.highest:.3f} over the seeds)" * (self.rows["seed"].nunique() > 1)
        return [
            f"{row.learner}: macro-F1 {row.mean:.3f} at {row.labels:,} labels{spread.format(row)}."
            for row in standings(self.rows).itertuples()
        ]


def prepare(
    labelled: LabelledTexts, encoder: str = "", progress: Progress = quiet
) -> tuple[Corpus, Target, str]:
    """The texts and their true labels as the learner takes them, and why there is no encoder if there is none."""
    corpus = labelled.sources.corpus(labelled.table)
    encodings, problem = training_corpus.encoder_for(corpus, encoder)
    corpus = training_corpus.encoded(corpus, encodings)
    corpus.read(progress)
    truth = training_corpus.as_target(labelled.variable, np.arange(len(corpus)), labelled.y, encodings)
    machines = machines_of(corpus, labelled.machines)
    if truth.hypotheses and training_corpus.uses_zero_shot(encoder, encodings):
        asked = zero_shot.ask(Question(tuple(truth.hypotheses), truth.multi), corpus, progress)
        machines += [asked.machine] if asked else []
    return corpus, replace(truth, machines=machines), problem


def simulate(labelled: LabelledTexts, plan: SimulationOptions, progress: Progress = quiet) -> Simulation:
    recipes = plan.recipes()
    reads = any(recipe.encoded or recipe.strategy == "default" for recipe in recipes.values())
    corpus, truth, problem = prepare(
        labelled,
        plan.encoder if reads else WORDS_ALONE,
        lambda fraction, message: progress(fraction / 2, message),
    )
    runs = [(name, seed) for name in recipes for seed in range(plan.seeds)]
    rows = []
    for done, (name, seed) in enumerate(runs):
        test = held_out(corpus.texts, seed) if labelled.test is None else labelled.test
        recipe, scored_on = recipes[name], truth.subset(test)
        batches = replay(corpus, truth.subset(~test), recipe, seed, plan.budget, plan.random_share)
        # Scoring takes 15 fits to the one that picks a batch, and they run mostly in compiled code.
        count = 1 if PRESETS[recipe.classifier].network else min(cpu_count(), MOST_THREADS)
        threads = Parallel(count, backend="threading", return_as="generator")
        for scores in threads(delayed(tested)(corpus, known, scored_on, recipe, seed) for known in batches):
            rows.append({"learner": name, "seed": seed, **scores})
            fraction = (done + scores["labels"] / plan.budget) / len(runs)
            progress((1 + fraction) / 2, f"{name}, seed {seed}: {scores['labels']:,} labels")
    table = pd.DataFrame(rows, columns=COLUMNS)
    notes = [*labelled.notes, *([problem] if problem else [])]
    for machine in labelled.machines:
        scored = np.ones(len(machine.rows), bool) if labelled.test is None else test[machine.rows]
        if scored.any():
            alone = macro_f1(labelled.y[machine.rows[scored]], machine.y[scored])
            notes.append(
                f"{machine.name} alone has a macro-F1 of {alone:.3f} on {scored.sum():,} texts that it answered."
            )
    if (reached := table.groupby(["learner", "seed"])["labels"].max().min()) < plan.budget:
        notes.append(f"The different texts to pick from ran out at {reached:,} labels.")
    return Simulation(table, _description(labelled, plan, test), tuple(notes))


def simulate_in_study(
    study: Study, source: Variable | LabelledFile, options: SimulationOptions, progress: Progress = quiet
) -> Simulation:
    """Replay a variable's labels or a file, with the study's encoder."""
    texts = of_study(study, source) if isinstance(source, Variable) else of_file(source)
    return simulate(texts, replace(options, encoder=study.load(ClassifierSettings).encoder), progress)


def bands(rows: pd.DataFrame, score: str = "macro_f1") -> pd.DataFrame:
    """`learner, labels, mean, lowest, highest` over the seeds, at the label counts that all reached."""
    table = rows.groupby(["learner", "labels"], sort=False)[score].agg(
        mean="mean", lowest="min", highest="max", seeds="size"
    )
    return table[table.pop("seeds") == rows["seed"].nunique()].reset_index()


def standings(rows: pd.DataFrame, score: str = "macro_f1") -> pd.DataFrame:
    """Each learner's last row of `bands`, and `matched_at`: the labels that it needed to reach the final
    score of the weakest learner."""
    curves = bands(rows, score)
    final = curves.groupby("learner", sort=False).tail(1)
    matched = curves[curves["mean"] >= final["mean"].min()].groupby("learner")["labels"].min()
    return final.assign(matched_at=final["learner"].map(matched)).reset_index(drop=True)


def answer(rows: pd.DataFrame, score: str, title: str, wanted: float) -> str:
    """How many labels the first learner needs to reach a score and stay there, in a sentence."""
    curves = bands(rows, score)
    curve = curves[curves["learner"] == curves["learner"].iloc[0]]
    name, last = curve["learner"].iloc[0], curve.iloc[-1]
    reached = curve["mean"][::-1].cummin()[::-1] >= wanted
    if not reached.any():
        return (
            f"The learner “{name}” does not reach {title} {wanted:.2f} within {last['labels']:,} labels. "
            f"It ends at {last['mean']:.2f}."
        )
    labels = f"{'at most' if reached.all() else 'about'} {curve['labels'][reached].iloc[0]:,} labels"
    return f"The learner “{name}” needs {labels} for {title} {wanted:.2f}."


def _description(labelled: LabelledTexts, plan: SimulationOptions, test: np.ndarray) -> str:
    tests = "held out afresh for each seed" if labelled.test is None else "of the test file"
    drawn = f" {plan.random_share:.0%} of the labels went to a random sample." if plan.random_share else ""
    return (
        f"Picked from {(~test).sum():,} texts of {labelled.source}, in {labelled.y.shape[1]} categories, "
        f"and scored on {test.sum():,} texts {tests}.{drawn}"
    )
