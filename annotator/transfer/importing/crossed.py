"""Wide tables with several variables, whose columns are called coder1_tone, coder1_topic, coder2_tone…"""

import re
from collections.abc import Sequence
from itertools import combinations
from statistics import mean

import pandas as pd

from annotator.transfer.importing import vocabulary

_CUTS = (re.compile(r"(.+?)[_.: -]+(.+)"), re.compile(r"(.+)[_.: -]+(.+?)"))


def crossed(table: pd.DataFrame, heads: Sequence[str]) -> dict[str, tuple[str, str]]:
    """Each head's coder and variable, if the heads pair every one of several with every other; else nothing."""
    for cut in _CUTS:
        pairs = {head: (match[1], match[2]) for head in heads if (match := cut.fullmatch(head))}
        sides = [{pair[side] for pair in pairs.values()} for side in (0, 1)]
        if len(pairs) < len(heads) or min(map(len, sides)) < 2 or len(sides[0]) * len(sides[1]) != len(heads):
            continue
        if (coder := _coder_side(table, pairs, sides)) is not None:
            return {head: (pair[coder], pair[1 - coder]) for head, pair in pairs.items()}
    return {}


def _coder_side(table: pd.DataFrame, pairs: dict[str, tuple[str, str]], sides: list[set[str]]) -> int | None:
    for side in (0, 1):
        if all(map(vocabulary.CODER_NAME.search, sides[side])):
            # expert_1, expert_2, crowd_1 and crowd_2 are four people.
            return None if all(len(name) == 1 or name.isdecimal() for name in sides[1 - side]) else side
    used = {head: vocabulary.values(table[head]) for head in pairs}

    def overlap(side: int) -> float:
        """How alike the columns are that differ only on this side. Coders of one variable use the same words."""
        alike = (
            (used[a], used[b]) for a, b in combinations(pairs, 2) if pairs[a][1 - side] == pairs[b][1 - side]
        )
        return mean(len(a & b) / max(len(a | b), 1) for a, b in alike)

    lead = overlap(0) - overlap(1)
    return None if abs(lead) < 0.2 else int(lead < 0)
