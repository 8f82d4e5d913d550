"""All that it takes to predict new texts on any machine, with no study at hand."""

import functools
from dataclasses import dataclass

import pandas as pd

from annotator.common.errors import UserError
from annotator.common.progress import Progress
from annotator.core import cache, codebook, labels
from annotator.core.study import Study
from annotator.model.prediction_rows import PredictionTable, needed
from annotator.model.training import fitted, predictions, training_corpus
from annotator.model.training.fitted import VariableModel
from annotator.transfer.exporting.predictions import predicted_rows
from learner.features.corpus import read_with
from learner.features.encoder import EncoderUnavailable, load_encoder

_encoder = functools.cache(load_encoder)


@dataclass(frozen=True, eq=False)
class Predictor:
    table: PredictionTable
    models: tuple[VariableModel, ...]
    encoder: str | None
    no_encoder: str  # why it runs on words alone, if that was not chosen
    fingerprint: str  # of the labels and settings that it rests on

    def rows(self, items: pd.DataFrame) -> pd.DataFrame:
        """For items with `id`, `text` and the user's columns: the rows of `table`, item by item."""
        items = items.reset_index(drop=True)
        try:
            corpus = read_with(_encoder(self.encoder) if self.encoder else None, items["text"].tolist())
        except EncoderUnavailable as error:
            raise UserError(str(error)) from None
        chances = {
            model.variable: pd.DataFrame(model.probabilities(corpus), columns=model.variable.names)
            for model in self.models
        }
        tables = [predicted_rows(self.table, variable, chances, items) for variable in self.table.variables]
        return pd.concat(tables).sort_index(kind="stable").reset_index(drop=True)


def predictor(study: Study, progress: Progress, variable: str | None = None) -> Predictor:
    """Fitted to all of today's labels, for one variable or for each that has any."""
    chosen = [codebook.variable(study, variable)]
    if variable is None:
        chosen = labels.labelled_variables(study) or chosen
    training_corpus.require_labels(study, chosen[0])
    book = codebook.current(study)
    variables = needed(book, chosen)
    bases = [predictions.inputs_fingerprint(study, each) for each in variables]
    held = training_corpus.training_corpus(study, progress)
    encoder = held.encoder.name if held.encoder else None
    models = tuple(fitted.fit(study, each, held, progress)[0] for each in variables)
    table = PredictionTable(book, chosen, {model.variable: model.shares for model in models})
    return Predictor(table, models, encoder, held.problem, cache.fingerprint(bases, encoder))
