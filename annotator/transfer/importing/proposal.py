"""Propose how a plain table holds its codings. The user sees the proposal and can change any of it."""

import re
from dataclasses import replace

import pandas as pd

from annotator.core.codebook import Codebook
from annotator.files import names
from annotator.transfer.importing import columns, unnamed, vocabulary
from annotator.transfer.importing.crossed import crossed
from annotator.transfer.importing.layout import Layout

_PERSON_NAME = re.compile(r"(?i)user|name|respondent|participant|person|assistant|student|labell?er")


def propose(table: pd.DataFrame, book: Codebook) -> Layout:
    """No answers means that nothing is clear enough."""
    id = _named_id(table)
    coder = names.find(table.columns, names.CODER) or _other_coder(table, id)
    details = Layout("long", (), id, None, coder).details(table.columns)
    rest = table.drop(columns=[name for name in (coder, id, *details.values()) if name])
    # Long names of categories can look like texts.
    answering = [names.find(rest.columns, names.LABEL), *filter(vocabulary.CODER_NAME.search, rest.columns)]
    text = _text(table, rest.drop(columns=answering, errors="ignore"), id, coder)
    rest = rest.drop(columns=[text] if text else [])
    if id is None and (id := _other_id(table, rest, text, coder)):
        rest = rest.drop(columns=id)
    found = Layout("long", (), id, text, coder)

    if coder is None and {"variable", "kind"} <= set(details):
        return replace(found, shape="wide", answers=tuple(rest.columns))
    categorical = [name for name in rest.columns if vocabulary.is_categorical(rest[name])]
    people = [
        name
        for name in categorical
        if vocabulary.CODER_NAME.search(name) and not vocabulary.SUMMARY_NAME.search(name)
    ]
    if coder is None and crossed(rest, paired := people or _paired(categorical)):
        return replace(found, shape="wide", answers=tuple(paired))
    if coder is None and len(people) > 1:
        return replace(found, shape="wide", answers=tuple(people))
    label = names.find(rest.columns, names.LABEL)
    variables = {names.key(variable.name) for variable in book.variables}
    named = [name for name in rest.columns if names.key(name) in variables]
    if coder is None and label and named in ([], [label]) and (twins := _twins(label, categorical)):
        return replace(found, shape="wide", answers=twins)
    if named and "variable" not in details:
        return replace(found, answers=tuple(named))
    if label:
        return replace(found, answers=(label,))
    if coder and not id and not text:
        return replace(found, shape="by-coder", answers=tuple(rest.columns))
    if (layout := unnamed.proposed(table, categorical, len(rest.columns), found, book)).answers:
        return layout
    # Without a coder, a choice among several unnamed candidates would be a guess.
    only = [name for name in categorical if coder or name not in ("account", "lang")]
    return replace(found, answers=tuple(only) if coder or len(only) == 1 else ())


def _named_id(table: pd.DataFrame) -> str | None:
    id, text = names.find(table.columns, names.CODED_ITEM), names.find(table.columns, ["text"])
    if id and text and names.key(id) not in ("id", "itemid") and table.groupby(id)[text].nunique().max() > 1:
        return None  # A "case" or "doc_id" that groups several texts.
    return id


def _other_coder(table: pd.DataFrame, id: str | None) -> str | None:
    """Where ids repeat, a column named for people that tells the repeats apart."""
    if id is None or table[id].is_unique or names.find(table.columns, ["variable"]):
        return None
    people = [
        name for name in table.columns if vocabulary.CODER_NAME.search(name) or _PERSON_NAME.search(name)
    ]
    return next(
        (name for name in people if table.duplicated([id, name]).mean() * 2 < table.duplicated(id).mean()),
        None,
    )


def _twins(label: str, heads: list[str]) -> tuple[str, ...]:
    """Coders called label and label2. Beside label1 and label2, a plain label is the final one."""
    pattern = re.compile(rf"{names.key(label)}(\d+)")
    twins = {name: match[1] for name in heads if (match := pattern.fullmatch(names.key(name)))}
    return (*twins,) if not twins or (len(twins) > 1 and "1" in twins.values()) else (label, *twins)


def _paired(heads: list[str]) -> list[str]:
    return [
        name for name in heads if re.search(r".[_.: -].", name) and not vocabulary.SUMMARY_NAME.search(name)
    ]


def _text(table: pd.DataFrame, rest: pd.DataFrame, id: str | None, coder: str | None) -> str | None:
    once = ~table[id].duplicated() if id else table[coder] == table[coder].iloc[0] if coder else None
    text = columns.propose_text(rest if once is None else rest[once.to_numpy()], prose_only=True)
    if text and id and names.key(text) != "text" and table.groupby(id)[text].nunique().max() > 1:
        return None  # It differs between coders, so it is their comment.
    named = not text or names.key(text) in names.TEXT
    if (
        not named
        and not coder
        and any((rest[text] == rest[name]).mean() > 0.5 for name in rest if name != text)
    ):
        return None  # Another column agrees with it, so it is a coder's.
    return text


def _other_id(table: pd.DataFrame, rest: pd.DataFrame, text: str | None, coder: str | None) -> str | None:
    """A column named like an id, or the first, if it tells a coder's rows apart and is not a column of labels."""
    if len(rest.columns) < 2:
        return None
    if text:  # As an import of items would choose.
        return columns.propose_id(table[[*rest.columns, text]], text)
    first = next(filter(columns.ID_NAME.search, rest.columns), rest.columns[0])
    if (
        names.key(first) in names.LABEL
        or vocabulary.CODER_NAME.search(first)
        or (coder and table[coder].is_unique)
    ):
        return None
    if table.duplicated([first, coder] if coder else [first]).mean() > 0.05:
        return None
    used = {name: vocabulary.values(column) for name, column in rest.head(100).items()}
    return (
        None
        if used.pop(first) <= set().union(*used.values()) and not columns.ID_NAME.search(first)
        else first
    )
