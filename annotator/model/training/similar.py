"""Items like a given one. The server asks the learner's process, which holds the features."""

import contextlib
import subprocess
import time
from pathlib import Path
from typing import TYPE_CHECKING

from annotator.core import cache, items
from annotator.core.study import Study

if TYPE_CHECKING:
    from annotator.model.training.training_corpus import TrainingCorpus

MOST = 200
learners: dict[Path, subprocess.Popen[bytes]] = {}  # by study


def _answer_path(study: Study, item: int) -> Path:
    return cache.folder(study) / "similar" / cache.fingerprint(items.items_fingerprint(study), int(item))


def similar(study: Study, item: int, patience: float = 1.0) -> list[int] | None:
    """The nearest items, this one first. None if the learner has not answered within `patience` seconds."""
    path, deadline = _answer_path(study, item), time.monotonic() + patience
    if not path.exists() and (learner := learners.get(study.path)) and learner.stdin:
        with contextlib.suppress(OSError, ValueError):  # It has ended. The page asks the next one.
            learner.stdin.write(b"%d\n" % item)
            learner.stdin.flush()
    while (found := cache.read(path)) is None and time.monotonic() < deadline:
        time.sleep(0.01)
    return found


def answer(study: Study, item: int, held: "TrainingCorpus") -> None:
    from learner.features.corpus import featurize
    from learner.selection.similar import most_similar

    if item in items.every(study) and not (path := _answer_path(study, item)).exists():
        texts = items.texts(study, [item])
        asked = featurize(texts, held.encodings.of(texts) if held.encodings else None)
        nearest = held.items[most_similar(held.corpus, asked, MOST)].tolist()
        cache.write(path, list(dict.fromkeys([item, *nearest])))
