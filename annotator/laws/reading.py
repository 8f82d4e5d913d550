"""Documents and long texts as tables of items."""

from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path, PurePosixPath

import pandas as pd

from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.laws.formats import read_content
from annotator.laws.identity import Document, KnownDocuments
from annotator.laws.items import (
    COLUMNS,
    Cut,
    ItemRow,
    check_choices,
    choose_cut,
    default_split,
    fingerprint,
    item_rows,
)
from annotator.laws.passages import ENACTING, STRUCK
from annotator.laws.readers.text import read_text
from annotator.laws.sources import LeftOut, Source, find_sources


def read_laws(
    paths: Iterable[Path],
    split: str | None = None,
    parts: Collection[str] = (ENACTING,),
    progress: Progress = quiet,
    left_out: LeftOut | None = None,
    known: KnownDocuments | None = None,
) -> pd.DataFrame:
    """Cut documents, or folders or zips of them, into items in reading order.

    `split` is one of `SPLITS`; by default laws are cut into provisions, and other documents stay whole.
    `parts` are those of a law's `PARTS` to keep. `left_out(name, reason)` hears of each file that gives no
    item. A file that cannot be read raises `UserError`, as does finding no item at all. A law that comes in
    two formats is read once. `known` holds the documents that a study has already.

    Columns, all strings but `place`:
    id         the same whenever the same document is cut the same way; for a whole document, its name
    text       paragraphs and points one a line
    document   the file's name without its extension, or its path where two files share that name
    article    a law's article or section number, unique within the document; empty outside any
    heading    the article's subject line
    number     the number that a law gives the paragraph, if any
    part       one of `PARTS`; empty for prose
    place      the position in the document, from 1, counting the parts left out too
    paragraph  for prose, which paragraph of the document it is or stands in, from 1
    """
    check_choices(split, parts)
    paths = list(map(Path, paths))
    known = known or KnownDocuments()
    reasons: list[str] = []
    any_known = False

    def leave_out(name: str, reason: str) -> None:
        reasons.append(f"{name}: {reason}")
        if left_out:
            left_out(name, reason)

    contents = []
    for index, path in enumerate(paths):
        for source in find_sources(path, leave_out):
            progress((index + source.fraction) / len(paths) / 2, f"Reading {source.path.name}")
            content = read_content(source)
            contents.append((source.path, content, fingerprint(content, source.path.suffix.lower())))
    split = split or default_split([content for _, content, _ in contents])
    documents: dict[str, tuple[PurePosixPath, list[ItemRow]]] = {}
    for done, (name, content, digest) in enumerate(contents):
        progress((1 + done / len(contents)) / 2, f"Cutting {name.name}")
        key, cut = f"{name.stem}-{digest}", choose_cut(content, split)
        if key in documents:
            leave_out(str(name), f"a copy of {documents[key][0]}")
        elif not (rows := item_rows(content, cut, parts, key)):
            kept = f" in the parts kept ({', '.join(parts)})" if content.passages else ""
            leave_out(str(name), f"no text{kept}")
        elif reason := known.admit(_document(key, name, cut, rows)):
            leave_out(str(name), reason)
            any_known = True
        else:
            documents[key] = name, rows
    if not documents and not any_known:
        detail = f" ({reasons[0]})" if reasons else ""
        raise UserError(f"No text to import was found{detail}; choose other files or parts.")
    names = _document_names({key: path for key, (path, _) in documents.items()})
    names = {key: known.name(key, name) for key, name in names.items()}
    rows = [row for key, (_, own) in documents.items() for row in _named(own, key, names[key])]
    return pd.DataFrame(rows, columns=COLUMNS)


def _named(rows: list[ItemRow], key: str, name: str) -> list[ItemRow]:
    return [row._replace(document=name, id=name if row.id == key else row.id) for row in rows]


def _document(key: str, path: PurePosixPath, cut: Cut, rows: list[ItemRow]) -> Document:
    format, has_articles = path.suffix.lower() or ".", any(row.article for row in rows)
    return Document(key, path.stem, format, cut, has_articles, lambda: ((r.part, r.text) for r in rows))


def split_texts(
    table: pd.DataFrame,
    split: str,
    text: str = "text",
    id: str | None = None,
    parts: Collection[str] = (ENACTING,),
    progress: Progress = quiet,
) -> pd.DataFrame:
    """Cut the long texts in a table's column into items that keep their row's other columns and index.

    The columns are those of `read_laws` and then the table's, with "_user" added to a name that is taken.
    `document` is the row's `id` or, without one, a fingerprint of its text. A row that has no text in
    `parts` gives one item whose text is empty, so that the caller can account for it.
    """
    check_choices(split, parts)
    for column in (text, id):
        if column is not None and column not in table.columns:
            raise UserError(
                f"The table has no column '{column}'; choose one of {', '.join(map(str, table.columns))}."
            )
    names = table[id].fillna("") if id else [""] * len(table)
    rows: list[ItemRow] = []
    positions: list[int] = []
    seen: Counter[str] = Counter()
    for position, (name, cell) in enumerate(zip(names, table[text].fillna(""), strict=True)):
        if position % 20 == 0:
            progress(position / len(table), f"Cutting text {position + 1:,} of {len(table):,}")
        content = read_text(str(cell))
        key = "-".join(filter(None, (str(name), fingerprint(content))))
        seen[key] += 1
        key += f"-{seen[key]}" if seen[key] > 1 else ""
        own = item_rows(content, choose_cut(content, split), parts, key) or [ItemRow(key, "")]
        own = _named(own, key, str(name) or key)
        rows += own
        positions += [position] * len(own)
    others = table.drop(columns=[text, *([id] if id else [])]).iloc[positions]
    others = others.rename(columns=lambda name: _free_name(name, table.columns))
    items = pd.DataFrame(rows, columns=COLUMNS)
    return pd.concat([items, others.reset_index(drop=True)], axis=1).set_axis(others.index)


def law_text(path: Path) -> str:
    """One document's whole text, one paragraph a line, without markup, page headers or struck sections."""
    return "\n".join(map(source_text, find_sources(Path(path), lambda name, reason: None)))


def source_text(source: Source) -> str:
    """As `law_text`, for a document that `find_sources` found."""
    return "\n".join(each.text for each in read_content(source).passages if not each.article.endswith(STRUCK))


def _document_names(paths: dict[str, PurePosixPath]) -> dict[str, str]:
    """Each document's shortest name that no other shares: its stem, else its path, else its key."""
    stems = Counter(path.stem for path in paths.values())
    wholes = Counter(paths.values())
    return {
        key: path.stem if stems[path.stem] == 1 else str(path) if wholes[path] == 1 else key
        for key, path in paths.items()
    }


def _free_name(name: str, taken: Collection[str]) -> str:
    renamed = name
    while renamed in COLUMNS or (renamed != name and renamed in taken):
        renamed += "_user"
    return renamed
