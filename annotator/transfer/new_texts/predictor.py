"""All that it takes to predict new texts on any machine, with no study at hand."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from annotator.common.errors import UserError
from annotator.common.progress import Progress
from annotator.core import cache, codebook, labels
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.files.names import listed
from annotator.model.prediction_rows import PredictionTable
from annotator.model.training import fitted, predictions, training_corpus
from annotator.model.training.fitted import VariableModel
from annotator.model.training.sources import ADJACENT, Sources
from annotator.transfer.exporting.predictions import predicted_rows
from learner.features.checkpoints import ZERO_SHOT
from learner.features.corpus import Corpus
from learner.features.encoder import BuiltIn, EncoderUnavailable, load_encoder
from learner.machines import with_machines
from learner.zero_shot import ZeroShot

_encoder, _built_in = functools.cache(load_encoder), functools.cache(BuiltIn)


@dataclass(frozen=True, eq=False)
class Predictor:
    table: PredictionTable
    models: tuple[VariableModel, ...]
    sources: Sources
    encoder: str | None
    no_encoder: str  # why it runs on words alone, if that was not chosen
    fingerprint: str  # of the labels and settings that it rests on
    unused: tuple[str, ...] = ()  # a sentence for each variable with categories that no label has
    zero_shots: Mapping[Variable, ZeroShot] = field(default_factory=dict)

    def rows(self, items: pd.DataFrame) -> pd.DataFrame:
        """For a piece from `Sources.with_neighbours`: the rows of `table`, item by item."""
        corpus = self.sources.corpus(items)
        items = items.drop(columns=ADJACENT, errors="ignore").reset_index(drop=True)
        try:
            if self.encoder:
                corpus = corpus.with_encodings(_encoder(self.encoder).encode(corpus.all_texts))
            chances = {model.variable: self._chances(model, corpus) for model in self.models}
        except EncoderUnavailable as error:
            raise UserError(str(error)) from None
        tables = [predicted_rows(self.table, variable, chances, items) for variable in self.table.variables]
        return pd.concat(tables).sort_index(kind="stable").reset_index(drop=True)

    def _chances(self, model: VariableModel, corpus: Corpus) -> pd.DataFrame:
        if asked := self.zero_shots.get(model.variable):
            machine = asked.on(corpus, lambda lines: _built_in(ZERO_SHOT).encode(lines))
            corpus = with_machines(corpus, [machine])
        return pd.DataFrame(model.probabilities(corpus), columns=model.variable.names)

    def warnings(self, columns: Iterable[str]) -> list[str]:
        """What to know about the predictions for a file with these columns."""
        missing = ", ".join(self.sources.missing_from(columns))
        lacking = f"The classifier also reads {missing}, which these texts lack, so it will be less accurate on them."
        return [*[self.no_encoder] * bool(self.no_encoder), *[lacking] * bool(missing), *self.unused]


def predictor(study: Study, progress: Progress, variable: str | None = None) -> Predictor:
    """Fitted to all of today's labels, for one variable or for each that has any."""
    chosen = [codebook.categorical_variable(study, variable)]
    if variable is None:
        chosen = predictions.learnable(study) or chosen
    training_corpus.require_labels(study, chosen[0])
    book = codebook.current(study)
    variables = book.with_parents(chosen)
    bases = [predictions.inputs_fingerprint(study, each) for each in variables]
    held = training_corpus.training_corpus(study, progress)
    encoder = held.encoder.name if held.encoder else None
    progress(float("nan"), "Fitting the classifier")
    models = tuple(VariableModel.of(each, fitted.fits_of(study, each, held)) for each in variables)
    table = PredictionTable(book, chosen, {model.variable: model.shares for model in models})
    unused = tuple(filter(None, (_unused(study, each) for each in chosen)))
    zero_shots = {
        each: asked for each in variables if (asked := training_corpus.zero_shot_of(study, each, held))
    }
    mark = cache.fingerprint(bases, encoder, list(zero_shots))
    return Predictor(table, models, held.sources, encoder, held.problem, mark, unused, zero_shots)


def _unused(study: Study, variable: Variable) -> str:
    used = labels.indicators(variable, labels.settled(study, variable)).sum(axis=0) > 0
    names = [name for name, is_used in zip(variable.names, used, strict=True) if not is_used]
    if not names or variable.depth > 1:  # In a tree, labels seldom stop at a code that has others under it.
        return ""
    effect = (
        "never predicts such a category" if variable.multi else "knows such a category only from the codebook"
    )
    return (
        f"These categories of {variable.name} have no label yet: {listed(names, 8)}. The classifier {effect}."
    )
