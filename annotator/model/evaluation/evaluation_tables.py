"""The tidy rows of `evaluate`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.core import codebook
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model import choice
from annotator.model.choice import Preprocessing
from annotator.model.evaluation import contest, explanation, stopping, wording
from annotator.model.evaluation.scored_items import ScoredItems, scored_items
from annotator.model.evaluation.scores import LIKELIEST, Evaluation, evaluation, evidence
from annotator.model.training.predictions import learnable, predictions
from annotator.model.training.settings import ClassifierSettings


@dataclass(frozen=True)
class EvaluationOptions:
    show: str = "scores"  # or confusion, calibration, curve, contest, words or terms
    classifiers: Sequence[str] = ()  # by default the study's model, or in a contest all
    group: str | None = None
    category: str | None = None
    weights: Sequence[float] | None = contest.PAPER_WEIGHTS  # None ranks a contest by F1
    reading: Mapping[str, Any] = field(default_factory=dict)  # changes to the study's `Preprocessing`
    adopt: bool = False


@dataclass(frozen=True, eq=False)
class EvaluationTable:
    rows: pd.DataFrame
    notes: list[str]


def evaluation_table(
    study: Study, name: str | None, request: EvaluationOptions, progress: Progress = quiet
) -> EvaluationTable:
    """For the variable of this name, or for each that has labels."""
    variables = [codebook.categorical_variable(study, name)]
    variables = variables if name else learnable(study) or variables
    if len(request.classifiers) > 1 and request.show != "contest":
        raise UserError("Several classifiers can only be compared in a contest.", "contest")
    if request.adopt and (request.show != "contest" or len(variables) > 1):
        raise UserError(
            "A winner can only be adopted from a contest on one variable.",
            "variable" if request.show == "contest" else "contest",
        )
    try:
        reading = replace(choice.preprocessing(study), **request.reading)
    except ValueError as error:
        raise UserError(str(error)) from error
    part = {"contest": _contest, "curve": _curve, "words": _words, "terms": _terms}.get(request.show, _scores)
    for variable in variables if request.category is not None else ():
        explanation.column_of(variable, request.category or "")
    if any(variable.depth > 1 for variable in variables) and part is _scores:
        part = _scores_at_each_depth
    found = {variable.name: part(study, variable, request, reading, progress) for variable in variables}
    rows = pd.concat({name: one.rows for name, one in found.items()}, names=["variable"]).reset_index(level=0)
    notes = [f"{name}: {note}" for name, one in found.items() for note in one.notes if note]
    return EvaluationTable(rows.reset_index(drop=True), notes)


def _scores(
    study: Study, variable: Variable, request: EvaluationOptions, reading: Preprocessing, progress: Progress
) -> EvaluationTable:
    scored, remarks = _evaluation(study, variable, request, reading, progress)
    rows = scored.scores
    if request.show == "confusion":
        rows = scored.confusion()
    elif request.show == "calibration":
        rows = scored.calibration(request.category or LIKELIEST)
    notes = (
        [scored.verdict, scored.caveat]
        if len(scored.basis.items)
        else ["No item with a text has a label yet."]
    )
    return EvaluationTable(_with_draw(rows, scored.basis), [*notes, *remarks])


def _scores_at_each_depth(
    study: Study, variable: Variable, request: EvaluationOptions, reading: Preprocessing, progress: Progress
) -> EvaluationTable:
    """The full code first. A category or other folds belong to the full code alone."""
    whole = (
        request.category is None and request.group is None and not request.classifiers and not request.reading
    )
    views = variable.depths if whole else [variable]
    found = [_scores(study, view, request, reading, progress) for view in views]
    rows = pd.concat([one.rows.assign(depth=view.depth) for view, one in zip(views, found, strict=True)])
    return EvaluationTable(rows, found[0].notes)


def _evaluation(
    study: Study, variable: Variable, request: EvaluationOptions, reading: Preprocessing, progress: Progress
) -> tuple[Evaluation, list[str]]:
    own = study.load(ClassifierSettings).classifier
    classifier, on = next(iter(request.classifiers), own), scored_items(study, variable)
    choice.check_classifier(classifier)
    if not len(on.items):
        nothing = pd.DataFrame(columns=variable.names, dtype=float)
        return evaluation(variable, on, nothing, nothing.sum().to_numpy()), []
    if (classifier, reading, request.group) == (own, choice.preprocessing(study), None):
        found = predictions(study, variable, progress)
        return evaluation(variable, on, found.probabilities, found.shares), [
            *evidence(study, found),
            found.no_encoder,
        ]
    run = contest.run(study, variable, [classifier], reading, request.group, progress)
    return run.evaluation(classifier), [run.no_encoder]


def _contest(
    study: Study, variable: Variable, request: EvaluationOptions, reading: Preprocessing, progress: Progress
) -> EvaluationTable:
    contest.check_weights(request.weights)
    run = contest.run(
        study, variable, request.classifiers or choice.CONTESTANTS, reading, request.group, progress
    )
    table = contest.ranking(run, request.weights, request.category)
    category = request.category or run.usual_category
    notes = [contest.verdict(table), run.basis.description, run.no_encoder]
    if request.adopt:
        choice.adopt(study, table["classifier"][0], reading)
        notes.append(f"The study's classifier is now: {choice.title(table['classifier'][0])}.")
    table.insert(0, "category", category or "")
    return EvaluationTable(_with_draw(table.assign(items=len(run.basis.items)), run.basis), notes)


def _curve(
    study: Study, variable: Variable, request: EvaluationOptions, reading: Preprocessing, progress: Progress
) -> EvaluationTable:
    found = stopping.learning_curve(study, variable, progress)
    return EvaluationTable(found.curve, [found.advice, *found.caveats])


def _words(
    study: Study, variable: Variable, request: EvaluationOptions, reading: Preprocessing, progress: Progress
) -> EvaluationTable:
    rows = explanation.word_counts(study, variable, reading)
    return EvaluationTable(rows[rows["category"] == request.category] if request.category else rows, [])


def _terms(
    study: Study, variable: Variable, request: EvaluationOptions, reading: Preprocessing, progress: Progress
) -> EvaluationTable:
    if request.category is None:
        raise UserError(
            f"Terms tell one category from the rest; choose one of: {', '.join(variable.names)}.", "category"
        )
    classifier = next(iter(request.classifiers), study.load(ClassifierSettings).classifier)
    found = explanation.top_terms(study, variable, request.category, classifier, reading, progress)
    rows = found.terms.table.copy()
    rows.insert(0, "category", request.category)
    return EvaluationTable(
        rows, [wording.MEASURES[found.terms.measure], (found.convergence or (True, ""))[1]]
    )


def _with_draw(rows: pd.DataFrame, on: ScoredItems) -> pd.DataFrame:
    """`draw` is `random` for the random sample, and `all` for all labelled items."""
    return pd.concat([pd.Series("random" if on.random else "all", rows.index, name="draw"), rows], axis=1)
