"""What the classifier reads of an item besides its text: the text around it, and the lead's chosen columns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from annotator.core import items
from annotator.core.study import Study
from annotator.model.training.settings import ClassifierSettings

if TYPE_CHECKING:
    from learner.features.corpus import Corpus

DOCUMENT, PLACE = "document", "place"  # the columns of items that were cut from documents
ADJACENT = ["\0before", "\0after"]  # names that no column of a user's can have


@dataclass(frozen=True)
class Sources:
    context: tuple[str, ...] = ()  # columns that hold neighbouring text
    columns: tuple[str, ...] = ()  # columns of other facts
    documents: bool = False  # whether an item's document and its neighbours there are read

    def corpus(self, table: pd.DataFrame) -> "Corpus":
        """Of words alone. The table has `text`; a column that it lacks counts as empty."""
        from learner.features.corpus import featurize
        from learner.features.neighbours import link

        def cells(names: Iterable[str]) -> pd.DataFrame:
            return table.reindex(columns=list(dict.fromkeys(names)), fill_value="")

        around = cells([*self.context, *(ADJACENT if self.documents else ())]).to_dict("list")
        texts, links = (
            link(table["text"].tolist(), list(around.values())) if around else (table["text"].tolist(), None)
        )
        facts = cells([*self.columns, *([DOCUMENT] if self.documents else ())])
        return featurize(texts, None, facts, links)[: len(table)]

    def table(self, study: Study, of: np.ndarray) -> pd.DataFrame:
        """What `corpus` needs of these items."""
        kept = list(
            dict.fromkeys(["text", *self.context, *self.columns, *[DOCUMENT, PLACE] * self.documents])
        )
        wanted = np.unique([of - 1, of, of + 1]) if self.documents else of
        pieces = [piece[kept] for piece in items.chunks(study, wanted.tolist())] or [
            items.table(study, [])[kept]
        ]
        return (_with_adjacent(pd.concat(pieces)) if self.documents else pd.concat(pieces)).loc[of]

    def with_neighbours(self, pieces: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        """The successive pieces of a file, each row with its neighbours in its document."""
        last = pd.DataFrame()
        for piece, following in pairwise(chain(pieces, [last])):
            if self.documents and {DOCUMENT, PLACE} <= set(piece):
                around = _with_adjacent(pd.concat([last, piece, following.head(1)], ignore_index=True))
                last, piece = piece.tail(1), around.iloc[len(last) : len(last) + len(piece)]
            yield piece

    def missing_from(self, names: Iterable[str]) -> list[str]:
        return sorted({*self.context, *self.columns}.difference(names))

    @property
    def description(self) -> list[str]:
        """Each source in a few words."""
        return [
            *["each item's document and its neighbours there"] * self.documents,
            *(f"the neighbouring text in the column {name}" for name in self.context),
            *(f"the column {name}" for name in self.columns),
        ]


def has_documents(study: Study) -> bool:
    return {DOCUMENT, PLACE} <= set(items.columns(study))


def sources_of(study: Study) -> Sources:
    settings, names = study.load(ClassifierSettings), items.columns(study)
    context, columns = (
        tuple(name for name in chosen if name in names) for chosen in (settings.context, settings.columns)
    )
    return Sources(context, columns, settings.documents and has_documents(study))


def _with_adjacent(table: pd.DataFrame) -> pd.DataFrame:
    document = table[DOCUMENT].where((table[DOCUMENT] != "") & (table[PLACE] != ""))
    sides = zip(ADJACENT, (1, -1), strict=True)
    return table.assign(
        **{
            name: table["text"].shift(step).where(document.shift(step) == document, "")
            for name, step in sides
        }
    )
