"""Training, scoring and applying the classifier."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from annotator.common.errors import UserError
from intercoder.base import FilePath, StudyBase, study_method, user_errors, with_notes
from intercoder.progress_bar import ProgressBar

if TYPE_CHECKING:
    import pandas as pd

Names = str | Sequence[str]
Files = FilePath | Sequence[FilePath]
TABLES = ("scores", "confusion", "calibration", "curve", "contest", "words", "terms")


class ClassifierMethods(StudyBase):
    @study_method
    def train(
        self,
        *,
        context: Names = (),
        column: Names = (),
        encoder: str | None = None,
        classifier: str | None = None,
        base_model: str | None = None,
    ) -> "pd.DataFrame":
        """Fit the classifier, predict every item and rank what to code next.

        Returns `variable, labels, predicted`. Other methods fit it by themselves when they need it.
        The options are saved in the study: `context` names columns of neighbouring text for the classifier to
        read, and `column` columns of other facts; "" means none. `encoder` is a model's name or folder, and so
        is `base_model`, which the `classifier` "fine-tuned" starts from.
        """
        import pandas as pd

        from annotator.model import choice
        from annotator.model.training import training

        chosen = {"context": _names(context), "columns": _names(column)}
        changes: dict[str, Any] = {name: list(filter(None, names)) for name, names in chosen.items() if names}
        named = {"encoder": encoder, "classifier": classifier, "base_model": base_model}
        choice.change(
            self._study, **changes, **{key: name for key, name in named.items() if name is not None}
        )
        found = training.train(self._study, self._progress)
        rows = [(name, each.labels, len(each.probabilities)) for name, each in found.items()]
        notes = dict.fromkeys(each.no_encoder for each in found.values())
        return with_notes(pd.DataFrame(rows, columns=["variable", "labels", "predicted"]), *notes)

    @study_method
    def evaluate(
        self,
        *,
        variable: str | None = None,
        show: str = "scores",
        contest: bool = False,
        classifier: Names = (),
        group: str | None = None,
        category: str | None = None,
        rank: str = "weighted",
        weights: Sequence[float] = (1, 1, 1),
        adopt: bool = False,
        language: str | None = None,
        stop_words: bool | None = None,
        stem: bool | None = None,
        ngrams: int | None = None,
        tfidf: bool | None = None,
        min_documents: int | None = None,
        max_terms: int | None = None,
    ) -> "pd.DataFrame":
        """The classifier's scores on the random sample, with 95% intervals.

        `show` picks another table: confusion, calibration, curve, contest, words or terms. A contest ranks
        classifiers by the `weights` of accuracy, sensitivity and specificity, or with `rank="f1"` by F1, and
        `adopt` makes the winner the study's. `group` keeps items with one value of a column in one fold.
        The options from `language` on say how the classifiers that count words read a text.
        """
        from annotator.model.evaluation.evaluation_tables import EvaluationOptions, evaluation_table

        _check_choice("show", show, TABLES)
        _check_choice("rank", rank, ("weighted", "f1"))
        counts = {"ngrams": ngrams, "min_documents": min_documents, "max_terms": max_terms}
        _check_counts(1, **counts)
        reading = {"language": language, "stop_words": stop_words, "stem": stem, "tfidf": tfidf, **counts}
        options = EvaluationOptions(
            "contest" if contest else show,
            _names(classifier),
            group,
            category,
            None if rank == "f1" else weights,
            {name: value for name, value in reading.items() if value is not None},
            adopt,
        )
        found = evaluation_table(self._study, variable, options, self._progress)
        return with_notes(found.rows, *found.notes)

    @study_method
    def predict(
        self,
        texts: "pd.DataFrame | Files",
        *,
        output: FilePath | None = None,
        text: str | None = None,
        id: str | None = None,
        split: str | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
        variable: str | None = None,
        cores: int | None = None,
        scheduler: str | None = None,
    ) -> "pd.DataFrame":
        """Apply the classifier to new texts, in a DataFrame or in files. The study does not change.

        Returns `id, variable, label, probability, source`, a `p_` column for each category, `text` and your
        own columns. With `output`, those rows go to that file or folder a piece at a time, whatever their
        number, and the result is one row of `output, texts, resumed`.
        """
        import pandas as pd

        from annotator.files.cells import frame_text
        from annotator.transfer.importing.item_file import ItemOptions
        from annotator.transfer.new_texts.files import predict_files

        _check_counts(cores=cores)
        options = ItemOptions(text=text, id=id, sheet=sheet, encoding=encoding, split=split, any_size=True)
        with tempfile.TemporaryDirectory(prefix="intercoder-") as folder:
            if isinstance(texts, pd.DataFrame):
                if texts.columns.astype(str).has_duplicates:
                    raise UserError("Two columns of the DataFrame have the same name; rename one.")
                frame_text(texts).rename(columns=str).to_parquet(
                    path := Path(folder, "DataFrame.parquet"), index=False
                )
                texts = path
            out = (
                Path(output).expanduser() if output else Path(folder, "parts" if scheduler else "all.parquet")
            )
            done = predict_files(
                self._study, _paths(texts), out, options, variable, scheduler, cores, self._progress
            )
            summary = {"output": [str(out)], "texts": done.texts, "resumed": done.resumed}
            return with_notes(pd.DataFrame(summary) if output else pd.read_parquet(out), *done.notes())

    @study_method
    def rollcall_import(
        self,
        files: Files,
        *,
        text: str | None = None,
        outcome: str | None = None,
        bill_id: str | None = None,
        all_votes: bool = False,
    ) -> "pd.DataFrame":
        """Add votes and their bills from tables, vote files, folders or zips. Returns what was left out."""
        from annotator.rollcall.reading import VoteColumns
        from annotator.rollcall.tasks import import_votes

        columns = VoteColumns(text, outcome, bill_id)
        found = import_votes(self._study, _paths(files), columns, all_votes, self._progress)
        if found.problem:
            raise UserError(found.problem)
        return with_notes(found.left_out, *found.notes)

    @study_method
    def rollcall_evaluate(
        self,
        *,
        model: Names = (),
        balance: bool = False,
        folds: int = 10,
        from_congress: int | None = None,
        context: Names = (),
        curves: FilePath | None = None,
        seed: int | None = None,
    ) -> "pd.DataFrame":
        """Cross-validate classifiers on the study's votes: a row for each `model` and fold.

        `balance` draws as many passed votes as failed ones. `from_congress` tests each Congress from that one
        on, after learning from the earlier ones. `context` also measures what a column adds to the text.
        `curves` names a file for the training curves.
        """
        from annotator.files.writing import write_table
        from annotator.rollcall.choices import ComparisonOptions
        from annotator.rollcall.tasks import compare_models

        _check_counts(2, folds=folds)
        seed = self._study.seed if seed is None else seed
        options = ComparisonOptions(_names(model), balance, folds, from_congress, _names(context), seed)
        found = compare_models(self._study, options, self._progress)
        if curves:
            write_table(found.curves, Path(curves))
        return with_notes(found.folds, *found.notes, *found.warnings)

    @study_method
    def rollcall_score(
        self,
        bills: Files,
        *,
        model: str = "default",
        base_rate: float | None = None,
        chamber: str | None = None,
        requires: str | None = None,
        passages: bool = False,
        seed: int | None = None,
    ) -> "pd.DataFrame":
        """The chance that the bill in each file passes, or with `passages` how much each passage moved it.

        `base_rate` is the share of such votes that pass, by default that of the study's votes. `chamber` and
        `requires` (such as "2/3") describe the coming vote, and default to what most of the study's votes have.
        """
        from annotator.rollcall.tasks import score_bills

        named = {str(path): path for path in _paths(bills)}
        found = score_bills(
            self._study,
            named,
            model,
            self._study.seed if seed is None else seed,
            {"chamber": chamber, "requires": requires},
            self._progress,
        )
        if passages:
            return with_notes(found.passages(), *found.warnings)
        return with_notes(
            found.rows(base_rate), found.assumption, *found.strongest_passages(), *found.warnings
        )


def simulate(
    file: FilePath,
    *,
    test: FilePath | None = None,
    learner: Names = "default",
    budget: int = 600,
    seeds: int = 3,
    random_share: float = 0.0,
    text: str | None = None,
    label: str | None = None,
    separator: str | None = None,
    encoder: str = "",
    machine: Names = (),
    context: Names = (),
    column: Names = (),
    target: float | None = None,
) -> "pd.DataFrame":
    """Replay a labelled file to see how many labels a learner needs. It needs no study.

    Returns `learner, seed, labels, macro_f1, accuracy`, with a row every 20 labels. The scores are on the
    `test` file, or on 30% of the texts that are held out. `machine` names columns of machines' labels,
    `context` columns of neighbouring text, and `column` columns of other facts. With a `target` macro-F1, the
    notes say how many labels it takes.
    """
    from annotator.analysis.simulation import curves, labelled

    _check_counts(budget=budget, seeds=seeds)
    if not 0 <= random_share <= 1:
        raise UserError("A share must lie between 0 and 1.", "random_share")
    options = curves.SimulationOptions(_names(learner), budget, seeds, random_share, encoder)
    options.recipes()
    paths = _paths(file)[0], _paths(test)[0] if test else None
    source = labelled.LabelledFile(
        *paths, text, label, separator or None, *map(_names, (machine, context, column))
    )
    with user_errors(), ProgressBar() as progress:
        found = curves.simulate(labelled.of_file(source), options, progress)
    needed = "" if target is None else curves.answer(found.rows, "macro_f1", "macro-F1", target)
    return with_notes(found.rows, found.description, *found.notes, *found.final_scores(), needed)


def _names(given: Names) -> tuple[str, ...]:
    return tuple(dict.fromkeys([given] if isinstance(given, str) else given))


def _paths(given: Any) -> list[Path]:
    return [Path(path).expanduser() for path in (given if isinstance(given, list | tuple) else [given])]


def _check_choice(option: str, given: str, choices: Sequence[str]) -> None:
    if given not in choices:
        raise UserError(f"{given!r} is not one of {', '.join(choices)}.", option)


def _check_counts(least: int = 1, **counts: int | None) -> None:
    for option, count in counts.items():
        if count is not None and (not hasattr(count, "__index__") or count < least):
            raise UserError(f"{count!r} is not a whole number of {least} or more.", option)
