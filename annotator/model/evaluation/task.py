"""A variable's labels, ready to fit to. Slow the first time: for jobs and commands."""

from annotator.common.progress import Progress
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model.training import training_corpus
from annotator.model.training.training_corpus import TrainingCorpus
from learner.task import Target


def task(
    study: Study, variable: Variable, encoded: bool, progress: Progress
) -> tuple[TrainingCorpus, Target]:
    """Only the default learner needs the texts `encoded`."""
    training_corpus.require_labels(study, variable)  # before the texts are read
    held = training_corpus.words_alone(study)
    if encoded:
        held = training_corpus.with_zero_shots(
            study, training_corpus.encoded_corpus(study, progress), progress
        )
    return held, training_corpus.labelled_target(study, variable, held)
