"""Columns whose names do not say what they are: coders, unless something shows them to be categories.

How well columns agree never decides, since that is what the user has come to measure.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from annotator.core.codebook import Codebook
from annotator.files import names
from annotator.transfer.importing import columns, vocabulary
from annotator.transfer.importing.answers import all_numbers
from annotator.transfer.importing.crossed import crossed
from annotator.transfer.importing.layout import Layout

_INITIALS = re.compile(r"[A-Z]|(?:RA?|A)\d\d?")
_ABOUT_ITEMS = re.compile(
    r"(?i)^(?:is|has)_|(?:^|[\W_])(?:wave|round|batch|split|fold|group|condition|treatment|page|year|quarter"
    r"|month|week|day|gender|sex|age|party|country|region|lang|language|source|type|count|weight)$"
)
_WORD = re.compile(r"[^\W\d_]{3,}")
# A coder would miss a value by chance once in 3,000 files if the others use it this often.
_COMMON = 8


def proposed(table: pd.DataFrame, heads: Sequence[str], width: int, found: Layout, book: Codebook) -> Layout:
    """`heads` are the categorical ones of `width` columns. No answers means that no group stands out."""
    kept = [name for name in heads if not vocabulary.SUMMARY_NAME.search(name)]
    people = [name for name in kept if not _ABOUT_ITEMS.search(name)]
    varying = {name for name in kept if table[name].nunique() > 1 or len(table) < 10}
    alike = _same_vocabulary(table[people])
    ticks = [name for name in kept if vocabulary.is_indicator(table[name])]
    layout = found
    if len(varying.intersection(ticks)) > 1 and len(ticks) >= len(alike):
        if len(ticks) * 3 >= width or _in_codebook(ticks, book):
            layout = _as_categories(table, ticks, found, book) or found
        alike = max([name for name in ticks if name in people], alike, key=len)
    if not layout.answers and not found.coder:
        family, width = _numbered_family(alike), width - len(kept) + len(people)
        # Any two of many columns may share numbers, or yes and no; they seldom share words.
        stands_out = len(alike) * 3 >= width or _numbered(alike) or _holds_words(table[alike])
        if (len(varying.intersection(alike)) > 1 and stands_out) or len(alike) == width > 1:
            layout = replace(found, shape="wide", answers=tuple(family or alike))
    if found.coder or not layout.answers or _numbered(layout.answers) or _in_codebook(layout.answers, book):
        return layout
    others = [name for name in people if name in varying and name not in layout.answers]
    if len(rivals := _same_vocabulary(table[others])) > 1:
        return replace(layout, doubt=f"whether {names.listed(rivals)} hold the answers instead")
    if layout.shape == "wide" and (odd := _narrower(table[list(layout.answers)])):
        return replace(
            layout, doubt=f"whether {odd} is a coder, as it lacks a value that the others often use"
        )
    return layout


def chosen(table: pd.DataFrame, layout: Layout, book: Codebook) -> Layout:
    """The shape of several columns of answers that the user has named."""
    heads = list(layout.answers)
    if layout.coder or any(names.key(variable.name) in map(names.key, heads) for variable in book.variables):
        return layout
    wide = replace(layout, shape="wide")
    if crossed(table, heads) or names_coders(heads):
        return wide
    if all(vocabulary.is_indicator(table[name]) for name in heads):
        return _as_categories(table, heads, layout, book) or wide
    if (alike := _same_vocabulary(table[heads])) == heads:
        return wide
    if len(alike) > 1 or not _holds_words(table[heads]):
        return replace(layout, doubt="whether these columns are variables or coders")
    return layout


def names_coders(heads: Sequence[str]) -> bool:
    """Whether columns are called Coder A and Coder B, or A1, A2 and A3."""
    return all(map(vocabulary.CODER_NAME.search, heads)) or len(_numbered_family(heads)) > 2


def _as_categories(table: pd.DataFrame, ticks: list[str], found: Layout, book: Codebook) -> Layout | None:
    """The layout of 0/1 columns that are categories, or may well be."""
    layout = replace(found, shape="indicators", answers=tuple(ticks))
    if found.coder or _in_codebook(ticks, book):
        return layout
    if all(map(_INITIALS.fullmatch, ticks)):
        return None
    marks = table[ticks].head(columns.SAMPLE_ROWS).map(lambda cell: vocabulary.plain(cell).casefold())
    yes, no = (marks.isin(words).sum(axis=1) for words in (vocabulary.YES, vocabulary.NO))
    only_ticks = not no.any() and yes.mean() * 3 <= len(ticks) * 2
    if only_ticks or (yes[yes + no > 0] == 1).all():
        return layout
    # People's names are seldom words that the texts write in lower case.
    texts = " ".join(table[found.text].head(columns.SAMPLE_ROWS).str[:2000]) if found.text else ""
    words = {name: set(_WORD.findall(name.casefold())) for name in ticks}
    written = set(_WORD.findall(texts)) - set.intersection(*words.values())
    things = [name for name in ticks if words[name] & written or _ABOUT_ITEMS.search(name)]
    # Even three coders who guess say yes alone in under half the rows, and at rates of one order.
    totals = marks.isin(vocabulary.YES).sum()
    alone = yes.max() == 1 or (yes == 1).sum() > 0.6 * len(yes) + 5
    apart = alone or totals.max() > 5 * (totals.min() + 1)
    unlike = apart and len(ticks) > 2 and (yes + no)[yes + no > 0].min() == len(ticks)
    if not _numbered(ticks) and (len(things) * 2 > len(ticks) or unlike):
        return replace(layout, doubt="whether these columns are categories or coders")
    return None


def _in_codebook(heads: Sequence[str], book: Codebook) -> bool:
    """Whether most columns bear the names of one variable's categories."""
    keys = set(map(names.key, heads))
    return any(len(keys & set(map(names.key, each.names))) * 2 > len(keys) for each in book.variables)


def _holds_words(cells: pd.DataFrame) -> bool:
    used = set().union(*(vocabulary.values(column) for _, column in cells.items()))
    return not all_numbers(used - vocabulary.YES - vocabulary.NO - vocabulary.MISSING_NUMBER)


def _narrower(cells: pd.DataFrame) -> str | None:
    """Among numbers, a column without gaps that never has a value that every other has often."""
    if len(cells.columns) < 3 or _holds_words(cells):
        return None
    counts = cells.apply(lambda column: column.value_counts().rename(vocabulary.plain).groupby(level=0).sum())
    counts = counts.drop(index=["", *vocabulary.MISSING_NUMBER], errors="ignore").fillna(0)
    common = counts[((counts == 0).sum(axis=1) == 1) & (counts.sum(axis=1) >= _COMMON * (cells.shape[1] - 1))]
    return next(
        (name for name in cells.columns if (common[name] == 0).any() and (cells[name] != "").all()), None
    )


def _same_vocabulary(rest: pd.DataFrame) -> list[str]:
    """The largest group of columns that use mostly the same values."""
    used = {name: vocabulary.values(column) for name, column in rest.items()}
    cells = (rest != "").sum()

    def fits(name: str, seed: frozenset[str]) -> bool:
        shared = len(used[name] & seed)
        # A coder of few items cannot have used many categories.
        return shared > 0 and shared * 2 >= len(used[name]) and shared * 2 >= min(len(seed), cells[name] / 10)

    groups = (
        [name for name in used if fits(name, seed)] for seed in dict.fromkeys(map(frozenset, used.values()))
    )
    return max(groups, key=len, default=[])


def _numbered_family(alike: Sequence[str]) -> list[str]:
    """A1, A2, A3… among other columns, which then tend to be keys or summaries."""
    families: dict[str, list[str]] = {}
    for name in alike:
        if match := re.fullmatch(r"(\D+)\d+", name):
            families.setdefault(match[1].casefold(), []).append(name)
    numbered = [name for family in families.values() for name in family]
    return [name for name in alike if name in numbered] if len(numbered) * 2 > len(alike) else []


def _numbered(heads: Sequence[str]) -> bool:
    return bool(_numbered_family(heads)) or all(map(_INITIALS.fullmatch, heads))
