"""Items like a given one. The server asks through the cache, since the worker holds the features."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

from annotator.core import cache, items
from annotator.core.study import Study

if TYPE_CHECKING:
    from annotator.model.training.training_corpus import TrainingCorpus

MOST = 200


def _answer_path(study: Study, item: int) -> Path:
    return cache.folder(study) / "similar" / cache.fingerprint(items.items_fingerprint(study), int(item))


def similar(study: Study, item: int, patience: float = 1.0) -> list[int] | None:
    """The nearest items, this one first. None if the worker has not answered within `patience` seconds."""
    path, deadline = _answer_path(study, item), time.monotonic() + patience
    if not path.exists():
        cache.write(cache.folder(study) / "asked" / f"{item}.item", None)
    while (found := cache.read(path)) is None and time.monotonic() < deadline:
        time.sleep(0.01)
    return found


def answer(study: Study, folder: Path, held: "TrainingCorpus") -> None:
    for question in (folder / "asked").glob("*.item"):
        from learner.features.corpus import read_with
        from learner.selection.similar import most_similar

        question.unlink(missing_ok=True)
        if (item := int(question.stem)) in items.every(study):
            asked = read_with(held.encoder, items.texts(study, [item]))
            nearest = held.items[most_similar(held.corpus, asked, MOST)].tolist()
            cache.write(_answer_path(study, item), list(dict.fromkeys([item, *nearest])))
