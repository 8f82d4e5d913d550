"""Numbers in place of people's names and worker ids."""

from collections import Counter
from collections.abc import Mapping

import pandas as pd

from annotator.core import coders
from annotator.core.study import Study
from annotator.files import names


def aliases(study: Study) -> dict[str, str]:
    """Each coder's alias, such as crowd-12, in order of joining. Models keep their names."""
    seen: Counter[str] = Counter()
    found = {}
    for coder in coders.every(study):
        seen[coder.role] += 1
        found[coder.name] = f"{coder.role}-{seen[coder.role]}" if coder.person else coder.name
    return found


def lists_coders(column: str) -> bool:
    return names.key(column.removesuffix("_user")) in names.CODER


def in_user_columns(frame: pd.DataFrame, own: int, aliases: Mapping[str, str]) -> pd.DataFrame:
    """The frame with aliases in its last `own` columns, which may have come from a file of codings."""
    frame = frame.copy()
    heads = list(frame.columns)
    for place in range(len(heads) - own, len(heads)):
        head, column = heads[place], frame.iloc[:, place]
        alias = column.str.strip().map(aliases)
        if lists_coders(head):
            frame[head] = alias.fillna("").astype("str")
        else:  # Short names such as 1 or A are common values in columns of any kind.
            frame[head] = column.mask(alias.notna() & (column.str.len() > 5), alias)
        heads[place] = aliases.get(head, head)
    return frame.set_axis(names.distinct(heads), axis=1)
