"""A codebook from a spreadsheet with one category a row. Columns are recognised by their headings."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import pandas as pd

from annotator.common.errors import UserError
from annotator.core.codebook import drafts
from annotator.core.codebook.book import Codebook
from annotator.core.codebook.model import KINDS, LEVELS, Category, Variable, normalised_name
from annotator.files import names

# Headings as `names.key` spells them. The levels of a tree go from the top down, and "" is a bare "code" or "name".
_LEVELS = (
    *(
        "domain",
        "area",
        "theme",
        "major",
        "majortopic",
        "main",
        "maintopic",
        "maincategory",
        "group",
        "level1",
    ),
    *("topic", "category", "level2", "subtheme", "minor", "minortopic", "subtopic", "subcategory", "sub"),
    *("level3", "level4", ""),
)
_CODE, _TITLE = ("code", "number", "value", "id"), ("title", "name", "label", "")
_DETAILS = {
    "variable": ("variable", "variablename"),
    "kind": ("kind", "type"),
    "question": ("question",),
    "parent": ("parent", "parentcode", "parentname", "parentcategory"),
    "definition": ("definition", "description", "descriptionmd", "meaning", "explanation", "codingrule"),
    "examples": ("examples", "example"),
    "key": ("key", "shortcut"),
}
MOST_ROWS = 100_000
_NOT_APPLICABLE = ("NA", "N/A")


@dataclass(frozen=True)
class _Level:
    """The columns that hold the codes and the titles of one level of categories. Either may be missing."""

    code: str | None
    title: str | None

    @property
    def columns(self) -> list[str]:
        return [column for column in (self.code, self.title) if column]

    def names(self, table: pd.DataFrame) -> list[str]:
        """Each row's category, as in "301 Health"."""
        codes, titles = (table[column].tolist() for column in (self.columns[0], self.columns[-1]))
        return [
            " ".join((title if f"{title} ".startswith(f"{code} ") else f"{code} {title}").split())
            for code, title in zip(codes, titles, strict=True)
        ]


def from_table(table: pd.DataFrame) -> tuple[Codebook, list[str]]:
    """The table's codebook as a draft, and notes on how it was read.

    A variable's name, kind and question are empty where the table does not state them.
    """
    table = table.map(str.strip)
    table = table[(table != "").any(axis=1)]
    if len(table) > MOST_ROWS:
        raise UserError(
            f"The spreadsheet has {len(table):,} rows, and a codebook can have {MOST_ROWS:,}; check the file."
        )
    levels, details = _levels(table), _details(table)
    rows = pd.DataFrame(
        {role: table[details[role]] if role in details else "" for role in _DETAILS}, table.index
    )
    rows["variable"] = rows["variable"].mask(rows["variable"] == "").ffill().fillna("")
    ids, variables = itertools.count(-1, -1), []
    slips: list[str] = []
    for name, own in rows.groupby("variable", sort=False):
        kind, question = (next(filter(None, own[column]), "") for column in ("kind", "question"))
        paths = _without_echoes(list(_paths(table.loc[own.index], levels)))
        usual = _usual_paths(paths)
        slips += [f"“{path[-1]}”" for path in usual]
        categories = _categories((usual.get(path, path) for path in paths), own, ids)
        read = drafts.from_file(Variable(str(name), kind, categories, question))
        variables.append(replace(read, kind=read.kind if kind else "", level=read.level if kind else ""))
    used = [*(column for level in levels for column in level.columns), *details.values()]
    sources = (" with ".join(f"“{column}”" for column in level.columns) for level in levels)
    notes = [f"The categories come from {', and under them from '.join(sources)}."]
    if "definition" in details:
        defined = sum(bool(category.definition) for variable in variables for category in variable.categories)
        notes.append(f"The definitions of {defined:,} of them come from “{details['definition']}”.")
    if slips:
        notes.append(
            f"These codes have several parents, and were put under the commonest: {names.listed(slips)}."
        )
    if unused := [f"“{column}”" for column in table.columns if column not in used]:
        notes.append(f"These columns were not used: {names.listed(unused)}.")
    return Codebook("", tuple(variables)), notes


def _details(table: pd.DataFrame) -> dict[str, str]:
    found = {role: column for role, usual in _DETAILS.items() if (column := names.find(table.columns, usual))}
    kind, variable = found.get("kind"), found.get("variable")
    if kind and names.key(kind) == "type" and {*map(normalised_name, table[kind])} - {"", *KINDS, *LEVELS}:
        del found["kind"]
    # Where each row has a variable of its own, as a data set has a column for each code, they are no questions.
    if variable and "kind" not in found and table[variable].is_unique and (table[variable] != "").all():
        del found["variable"]
    return found


def _levels(table: pd.DataFrame) -> list[_Level]:
    levels: list[_Level] = []
    if names.find(table.columns, ["text"]):  # A file of coded texts, whose ids are no codes.
        table = table.drop(columns=[column for column in table.columns if names.key(column) == "id"])
    for word in _LEVELS:
        code, title = (
            names.find(table.columns, [word + end for end in ends if word + end]) for ends in (_CODE, _TITLE)
        )
        if not (code or title):
            continue
        level = _Level(code, title)
        # "category" beside "code" is one level if they go together one to one, and otherwise two.
        if levels and not word and _one_to_one(levels[-1].names(table), level.names(table)):
            above = levels.pop()
            level = _Level(above.code or code, above.title or title)
        # In a file of coded texts, "label" beside "subtopic" is the broader of the two.
        broader = levels and not word and len(set(level.names(table))) < len(set(levels[0].names(table))) - 1
        levels.insert(0 if broader else len(levels), level)
    if not levels:
        raise UserError(
            "The spreadsheet has no column of categories. Give one column the heading “category”, "
            f"“code” or “name”; its headings are now: {names.listed(list(table.columns))}."
        )
    return levels


def _one_to_one(first: list[str], second: list[str]) -> bool:
    pairs = set(zip(first, second, strict=True))
    return len(pairs) == len(set(first)) == len(set(second))


def _paths(table: pd.DataFrame, levels: list[_Level]) -> Iterator[tuple[str, ...]]:
    """Each row's names from the top level down. An empty cell to the left repeats the one above it."""
    columns = [level.names(table) for level in levels]
    for at, level in enumerate(levels[:-1]):
        absent = table[level.columns[-1]].isin(_NOT_APPLICABLE)
        columns[at] = [
            _NOT_APPLICABLE[0] if no else name for name, no in zip(columns[at], absent, strict=True)
        ]
    above = [""] * len(levels)
    for cells in zip(*columns, strict=True):
        first = next((at for at, cell in enumerate(cells) if cell), None)
        if first is None:
            yield ()
            continue
        above = [*above[:first], *cells[first:]]
        yield (
            *(name for name in above[:-1] if name and name not in _NOT_APPLICABLE),
            *filter(None, above[-1:]),
        )


def _without_echoes(paths: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """A topic whose only subtopic repeats its name has no subtopics."""
    siblings = Counter(path[:-1] for path in set(paths))
    return [path[:-1] if path[-2:-1] == path[-1:] and siblings[path[:-1]] == 1 else path for path in paths]


def _usual_paths(paths: list[tuple[str, ...]]) -> dict[tuple[str, ...], tuple[str, ...]]:
    """For a numeric code that a few rows put under another parent than most do, the path that most give it."""
    counts = Counter(path for path in paths if path and path[-1].isdigit())
    commonest = {path[-1]: path for path, _ in reversed(counts.most_common())}
    return {path: commonest[path[-1]] for path in counts if 3 * counts[path] < counts[commonest[path[-1]]]}


def _categories(
    paths: Iterator[tuple[str, ...]], rows: pd.DataFrame, ids: Iterator[int]
) -> tuple[Category, ...]:
    found: dict[tuple[str, ...], Category] = {}
    parents: dict[int, str] = {}
    for path, (number, row) in zip(paths, rows.to_dict("index").items(), strict=True):
        if not path:
            if row["definition"] and not (row["kind"] or row["question"]):
                raise UserError(f"Row {number} of the spreadsheet has a definition but no category.")
            continue
        for end in range(1, len(path) + 1):
            if path[:end] not in found:
                parent = found[path[: end - 1]].id if end > 1 else None
                found[path[:end]] = Category(path[end - 1], id=next(ids), parent=parent)
        old, definition = found[path], _unwrapped(row["definition"])
        if old.definition and definition not in ("", old.definition):
            raise UserError(
                f"Row {number} of the spreadsheet gives {old.name} a second definition; keep one."
            )
        examples = (*old.examples, *filter(None, map(str.strip, row["examples"].splitlines())))
        found[path] = replace(
            old, definition=old.definition or definition, examples=examples, key=row["key"] or old.key
        )
        parents[old.id] = row["parent"]
    flat = Variable("the spreadsheet", categories=tuple(found.values()))
    return tuple(replace(c, parent=_parent(flat, c, parents.get(c.id, ""))) for c in flat.categories)


def _parent(variable: Variable, category: Category, stated: str) -> int | None:
    """The parent that the row states; else code 103 for code 103.1; else the level above."""
    if stated and stated not in _NOT_APPLICABLE:
        return variable.category(stated).id
    dotted = re.match(r"(\d[\d.]*)\.\d+ ", category.name)
    return above.id if dotted and (above := variable.find(dotted[1])) else category.parent


def _unwrapped(text: str) -> str:
    """Without the line breaks that fall in the middle of a sentence."""
    return re.sub(r"(?<=[\w,;)]) *\r?\n *(?=[a-z(])", " ", text)
