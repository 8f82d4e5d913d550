"""Find a table's columns of ids, texts, coders and variables, by the user's word, their names or its structure."""

from dataclasses import dataclass, replace

import pandas as pd

from annotator.files import names
from annotator.files.ambiguity import AmbiguousFile, Reading
from annotator.transfer.importing import columns, headings, vocabulary
from annotator.transfer.importing.headings import StudyNames
from annotator.transfer.importing.layout import DETAILS, Layout
from annotator.transfer.importing.options import CodingOptions

BY_HEADING = ("wide", "coder-variable", "variable-coder")  # The shapes whose headings name the coders.
_FEW_REPEATS = 0.05  # So many rows may be corrections of earlier ones.


@dataclass(frozen=True, eq=False)
class KeyColumns:
    name: str
    table: pd.DataFrame
    options: CodingOptions
    known: StudyNames
    headless: bool = False
    declared: Layout | None = None  # by the tool that wrote the file

    def named_columns(self) -> Layout:
        """As much of the layout as raises no question."""
        try:
            return self.identifiers()
        except AmbiguousFile:
            return replace(self, options=replace(self.options, coder_column="")).identifiers()

    def identifiers(self) -> Layout:
        """The columns of the id, text, coder and variable, and those left out."""
        options = self.options
        given = {
            "id": options.id,
            "text": options.text,
            "coder": options.coder_column,
            "variable": options.variable_column,
        }
        if options.shape in BY_HEADING:
            given["coder"] = ""
        if options.shape == "by-coder":
            given |= {"id": "", "text": ""}
        settled = {
            what: name and self._column(name) or None for what, name in given.items() if name is not None
        }
        left_out = tuple(map(self._column, options.leave_out))
        taken = {*settled.values(), *left_out, *map(self._column, options.column)}
        found = replace(self.declared or Layout(), answers=(), left_out=left_out)
        found = replace(found, **{what: None for what in given if getattr(found, what) in taken} | settled)
        if self.declared:
            return found
        finders = [
            ("id", self._named_id),
            ("coder", lambda _, free: self._named_coder(free)),
            ("variable", lambda _, free: names.find(free, ["variable"])),
            ("text", self._text),
            ("id", self._id_by_structure),
            ("coder", self._coder_by_structure),
        ]
        for what, finder in finders:
            if what not in settled and getattr(found, what) is None:
                free = [name for name in found.unused(self.table.columns) if name not in taken]
                found = replace(found, **{what: finder(found, free)})
        return found

    def _column(self, name: str) -> str:
        return names.named(self.table.columns, name, self.name)

    def _named_id(self, _: Layout, free: list[str]) -> str | None:
        id, text = names.find(free, names.CODED_ITEM), names.find(free, ["text"])
        if id and text and names.key(id) not in ("id", "itemid") and _varies_within(self.table, id, text):
            return None  # A "case" or "doc_id" that groups several texts.
        return id

    def _named_coder(self, free: list[str]) -> str | None:
        """Beside Coder and Coder.1, neither says who coded the row."""
        coder = names.find(free, names.CODER)
        twins = [name for name in free if coder and names.key(name).rstrip("0123456789") == names.key(coder)]
        return coder if len(twins) == 1 else None

    def _text(self, found: Layout, free: list[str]) -> str | None:
        # Long names of categories can look like texts, and so can reasons.
        answering = {names.find(free, names.LABEL), *headings.titled_coders(free), *DETAILS["note"][:-2]}
        free = [name for name in free if name not in answering and not headings.is_variable(name, self.known)]
        table = self.table
        once = table  # Texts are judged with each item once.
        if found.id:
            once = table.drop_duplicates(found.id)
        elif found.coder:
            once = table[(table[found.coder] == table[found.coder].iloc[0]).to_numpy()]
        text = columns.propose_text(once[free], prose_only=True)
        if not text or names.key(text) == "text":
            return text
        if found.id and _varies_within(table, found.id, text):
            return None  # It differs between coders, so it is their comment.
        repeats = not found.coder and any(
            (table[text] == table[name]).mean() > 0.5 for name in free if name != text
        )
        return None if repeats and names.key(text) not in names.TEXT else text

    def _id_by_structure(self, found: Layout, free: list[str]) -> str | None:
        """A column named like an id, or else the first, if no coder has one of its values twice."""
        if found.text:  # As an import of items would choose.
            return columns.propose_id(self.table[[*free, found.text]], found.text)
        if not free or (len(free) < 2 and not self.options.column):
            return None
        if found.coder and self.table[found.coder].is_unique:
            return None
        if named := next(filter(columns.ID_NAME.search, [] if self.headless else free), None):
            return named
        first = free[0]
        if (
            headings.is_person(first, self.known)
            and not found.coder
            or headings.is_variable(first, self.known)
        ):
            return None
        if (
            self.headless
            and len(self.table) < 5
            and vocabulary.share_answers([self.table[name] for name in free])
        ):
            return None
        key = [name for name in (first, found.coder, found.variable) if name]
        return first if self.table.duplicated(key).mean() <= _FEW_REPEATS else None

    def _coder_by_structure(self, found: Layout, free: list[str]) -> str | None:
        """Where items repeat, the one column with which each pair of item and coder occurs once."""
        if self.options.shape == "by-coder":
            return next(iter(free), None)
        item = found.id or found.text
        if item is None:
            people = [
                name for name in free[:3] if headings.PERSON_WORD.search(name) and self.table[name].is_unique
            ]
            return people[0] if people and len(free) > 2 else None
        key = [name for name in (item, found.variable) if name]
        repeats = self.table.duplicated(key).mean()
        if (
            repeats <= _FEW_REPEATS
            or len(free) + len(self.options.column) < 2
            or len(headings.titled_coders(free)) > 1
        ):
            return None
        fitting = [
            name for name in self._telling_apart(key, free) if not headings.is_variable(name, self.known)
        ]
        people = [
            name for name in fitting if headings.PERSON_WORD.search(name) or headings.CODER_WORD.search(name)
        ]
        if len(people) == 1 or not found.id:
            return next(iter(people), None)
        fitting = [
            name for name in fitting if not headings.FACT.search(name) and not headings.REMARK.search(name)
        ]
        if len(fitting) == 1 and self._give_like_answers(
            fitting[0], [name for name in free if name != fitting[0]]
        ):
            return fitting[0]
        if not fitting:
            return None
        raise AmbiguousFile(
            f"{self.name} has several rows for each item. What tells them apart?",
            [
                *(Reading(f"“{name}” names the coder", {"coder_column": name}) for name in fitting[:3]),
                *(
                    Reading(f"“{name}” names the variable", {"variable_column": name, "coder_column": ""})
                    for name in fitting[:1]
                ),
            ],
        )

    def _telling_apart(self, key: list[str], free: list[str]) -> list[str]:
        """The columns of few values that, together with `key`, hardly ever repeat."""
        table = self.table
        return [
            name
            for name in free
            if table[name].nunique() <= max(len(table) / 2, 2)
            and table.duplicated([*key, name]).mean() <= _FEW_REPEATS
        ]

    def _give_like_answers(self, coder: str, others: list[str]) -> bool:
        label = names.find(others, names.LABEL) or next(iter([*self.options.column, *reversed(others)]))
        groups = [answers for _, answers in self.table.groupby(coder)[self._column(label)]]
        return len(self.table) < 10 or vocabulary.share_answers(groups[:20])


def _varies_within(table: pd.DataFrame, id: str, column: str) -> bool:
    rows = table.loc[(table[column] != "").to_numpy(), [id, column]].drop_duplicates()
    return not rows[id].is_unique
