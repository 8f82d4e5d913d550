"""Find how a plain table holds its codings, from the user's options, the columns' names and the table's structure.

How values look never chooses a reading. It can only rule one out, or turn it into a question.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import pandas as pd

from annotator.common.errors import UserError
from annotator.files import names
from annotator.files.ambiguity import AmbiguousFile, Reading
from annotator.transfer.importing import headings, vocabulary
from annotator.transfer.importing.key_columns import BY_HEADING, KeyColumns
from annotator.transfer.importing.layout import DETAILS, OWN_DETAILS, Layout
from annotator.transfer.importing.options import SHAPES


def is_own_export(table: pd.DataFrame) -> bool:
    """Whether Intercoder wrote these codings, so that every name in them is exact."""
    return {"item_id", "variable", "kind"} <= set(table.columns)


@dataclass(frozen=True, eq=False)
class Proposal(KeyColumns):
    """Finds the columns of answers, once the key columns are known."""

    def layout(self) -> Layout:
        """No answers means that no column could hold any."""
        found = self.identifiers()
        chosen = tuple(map(self._column, self.options.column))
        rest = found.unused(self.table.columns)
        own = (
            self.options.variable
            and not found.variable
            and names.find(rest, [names.key(self.options.variable)])
        )
        if own and not chosen and self.options.shape in (None, "long"):
            chosen = (own,)
        if self.declared:
            answers = chosen or tuple(name for name in self.declared.answers if name in rest)
            return replace(found, shape=self.options.shape or self.declared.shape, answers=answers)
        if self.options.shape:
            found = replace(
                found, shape=self.options.shape, answers=chosen or self._answers_of_shape(found, rest)
            )
        elif chosen:
            found = (
                replace(found, answers=chosen)
                if found.coder or len(chosen) == 1
                else self._shaped(found, chosen, all_count=True)
            )
        else:
            found = self._with_coder(found, rest) if found.coder else self._without_coder(found, rest)
        if "variable" in found.shape and not headings.pairs(found.answers, recurring=False):
            raise UserError(
                f"Not every one of {names.listed(found.answers)} names both a coder and a variable, as anna_tone does.",
                "shape",
            )
        return self._with_details(found)

    def _possible(self, rest: Sequence[str]) -> list[str]:
        """The columns that could hold answers."""
        details = {name for usual in DETAILS.values() for name in usual}
        return [
            name
            for name in rest
            if self.known.is_variable(name)
            or not (
                headings.FACT.search(name)
                or headings.REMARK.search(name)
                or headings.SUMMARY.search(name)
                or names.key(name) in details
            )
            and (
                vocabulary.is_categorical(self.table[name])
                or headings.is_person(name, self.known)
                and vocabulary.values(self.table[name])
            )
        ]

    def _answers_of_shape(self, found: Layout, rest: list[str]) -> tuple[str, ...]:
        possible = self._possible(rest)
        if self.options.shape == "by-coder":
            return tuple(
                name
                for name in rest
                if vocabulary.is_categorical(self.table[name]) and names.key(name) != "role"
            )
        if self.options.shape == "indicators":
            return tuple(name for name in rest if vocabulary.is_indicator(self.table[name]))
        if self.options.shape == "long":
            return tuple(self._named_answers(found, rest) or possible)
        if is_own_export(self.table):
            return tuple(name for name in rest if name not in OWN_DETAILS)
        titled = headings.titled_coders(possible)
        return tuple(titled if len(titled) > 1 else possible)

    def _named_answers(self, found: Layout, rest: list[str]) -> list[str]:
        """The columns named for the codebook's variables, or else the one called label or the like."""
        named = [name for name in rest if self.known.is_variable(name) and not found.variable]
        label = names.find(rest, names.LABEL)
        return named or ([label] if label else [])

    def _with_coder(self, found: Layout, rest: list[str]) -> Layout:
        if not found.id and not found.text and self.table[found.coder].is_unique and len(rest) > 1:
            by_coder = replace(self, options=replace(self.options, shape="by-coder"))
            return replace(found, shape="by-coder", answers=by_coder._answers_of_shape(found, rest))
        if not found.id and not found.text:
            raise AmbiguousFile(
                f"{self.name} does not say which item each row is about. Which column does?",
                (
                    Reading(f"“{name}” is the item's id", {"id": name})
                    for name in self._telling_apart([found.coder or ""], rest) or rest[:3]
                ),
            )
        if named := self._named_answers(found, rest):
            return replace(found, answers=tuple(named))
        possible = self._possible(rest)
        if len(possible) > 1 and self._are_ticks(possible):
            if self._are_categories(possible):
                return replace(found, shape="indicators", answers=tuple(possible))
            if not any(headings.is_variable(name, self.known) for name in possible):
                raise self._question(possible, ["long", "indicators"])
        return replace(found, answers=tuple(possible))

    def _without_coder(self, found: Layout, rest: list[str]) -> Layout:
        if is_own_export(self.table):
            return replace(found, shape="wide", answers=self._answers_of_shape(found, rest))
        possible = self._possible(rest)
        titled = headings.titled_coders(possible)
        people = self._people(possible)
        for group in (
            possible,
            [name for name in possible if headings.pairs([name], recurring=False)],
            people,
        ):
            if crossed := self._crossed(found, group):
                return crossed
        if not (found.id or found.text) and len(people) < 2 and (long := self._long_readings(rest)):
            others = self._question(possible, ["wide"]).readings
            rows = Reading(
                "Each row is an item, coded by one person", {"id": "", "coder_column": "", "shape": "long"}
            )
            raise AmbiguousFile(str(self._question(rest, [])), [*long, *others, rows])
        if len(people) < 2 and (named := self._named_answers(found, rest)):
            return replace(found, answers=tuple(named))
        if len(titled) > 1:
            return replace(found, shape="wide", answers=tuple(people))
        return self._shaped(found, possible, all_count=False)

    def _people(self, answers: Sequence[str]) -> list[str]:
        titled = headings.titled_coders(answers)
        return [name for name in answers if name in titled or headings.is_person(name, self.known)]

    def _long_readings(self, rest: list[str]) -> list[Reading]:
        """Where no name helps: two of the leading columns, if each pair of their values occurs once."""
        table = self.table
        if (
            len(rest) < 3
            or len(table) < 4
            or self.headless
            and vocabulary.share_answers([table[name] for name in rest])
        ):
            return []
        unnamed = [name for name in rest[:4] if not headings.is_variable(name, self.known)]
        pairs = [sorted(pair, key=lambda name: table[name].nunique()) for pair in combinations(unnamed, 2)]
        return [
            Reading(
                f"“{id}” is the item's id and “{coder}” names the coder", {"id": id, "coder_column": coder}
            )
            for coder, id in pairs
            if not table.duplicated([id, coder]).any() and not table[id].is_unique
        ][:2]

    def _shaped(self, found: Layout, answers: Sequence[str], all_count: bool) -> Layout:
        """What the headings of a table without a column of coders name. Unless `all_count`, some may be no answers."""
        found, people = replace(found, answers=tuple(answers)), self._people(answers)
        if len(answers) < 2:
            return replace(found, shape="wide" if people else "long")
        if crossed := self._crossed(found, answers):
            return crossed
        cells = [self.table[name] for name in answers]
        ticks, alike = self._are_ticks(answers), vocabulary.share_answers(cells)
        if ticks and (self.known.are_categories(answers) or not people and self._are_categories(answers)):
            return replace(found, shape="indicators")
        if self.headless and alike:  # As ReCal lays out a table.
            return replace(found, shape="wide")
        if coders := self._coders_among(answers, people, all_count):
            return replace(found, shape="wide", answers=coders)
        if (
            all(headings.is_variable(name, self.known) for name in answers)
            or all_count
            and not people
            and _are_apart(cells)
        ):
            return found
        readings = [*self._question(people, ["wide"] * (1 < len(people) < len(answers))).readings]
        readings += self._question(
            answers, ["wide", "long", *["indicators"] * ticks] if alike else ["long", "wide"]
        ).readings
        if not (all_count or alike):
            readings += [Reading(f"Only “{name}” holds answers", {"column": (name,)}) for name in answers[:4]]
        raise AmbiguousFile(str(self._question(answers, [])), readings)

    def _coders_among(self, answers: Sequence[str], people: list[str], all_count: bool) -> tuple[str, ...]:
        """The people, and beside them whoever has a nickname or answers in their words. Nothing if doubt remains."""
        cells = [self.table[name] for name in people]
        if not people or all(map(str.isupper, people)) and not vocabulary.share_answers(cells):
            return ()  # Initials may as well be short names of variables.
        theirs = pd.concat(cells)
        others = [
            name
            for name in answers
            if name not in people and (all_count or not name.startswith(("is_", "has_")))
        ]
        alike = [name for name in others if vocabulary.share_answers([self.table[name], theirs])]
        doubtful = [
            name
            for name in others
            if headings.is_variable(name, self.known)
            or name in alike
            and len(name) > 3
            and not _holds_words(self.table[name])
        ]
        if doubtful or len(people + alike) < 2 or len(others) - len(alike) > (0 if all_count else 1):
            return ()
        return tuple(name for name in answers if name in people + alike)

    def _crossed(self, found: Layout, answers: Sequence[str]) -> Layout | None:
        """Headings that each name a coder and a variable."""
        pairs = headings.pairs(answers)
        sides = [list(dict.fromkeys(pair[side] for pair in pairs.values())) for side in (0, 1)]
        if not pairs or any(
            all(len(name) == 1 or name.isdecimal() for name in sides[at])
            and all(map(headings.CODER_WORD.search, sides[1 - at]))
            for at in (0, 1)
        ):
            return None  # expert_1, expert_2, crowd_1 and crowd_2 are four people.

        def could_be_coders(side: int) -> bool:
            by_variable = [
                [self.table[h] for h, pair in pairs.items() if pair[1 - side] == name]
                for name in sides[1 - side]
            ]
            return all(map(vocabulary.share_answers, by_variable))

        def names_say_coders(side: int) -> bool:
            people = headings.titled_coders(sides[side]) or any(
                headings.is_person(name, self.known) or name.isdecimal() for name in sides[side]
            )
            return bool(people) or any(headings.is_variable(name, self.known) for name in sides[1 - side])

        shapes = ("coder-variable", "variable-coder")
        for test in (names_say_coders, could_be_coders):
            if test(0) != test(1):
                return replace(found, shape=shapes[test(1)], answers=tuple(answers))
        raise AmbiguousFile(
            f"Each heading in {self.name} has two parts. Which of them is the coder?",
            (
                Reading(
                    f"The coders are {names.listed(sides[side], 5)} and the variables are "
                    f"{names.listed(sides[1 - side], 5)}",
                    {"shape": shapes[side], "column": tuple(answers)},
                )
                for side in (1, 0)
            ),
        )

    def _are_ticks(self, answers: Sequence[str]) -> bool:
        return all(vocabulary.is_indicator(self.table[name]) for name in answers)

    def _are_categories(self, ticks: Sequence[str]) -> bool:
        """Whether 0/1 columns can only be categories: one is marked in each row, or nothing ever says no."""
        cells = self.table[list(ticks)]
        marks, filled = vocabulary.ticked(cells), (cells != "").to_numpy()
        one_each = (marks.sum(axis=1)[filled.any(axis=1)] == 1).all()
        return self.known.are_categories(ticks) or bool(
            one_each or (marks == filled).all() and not filled.all()
        )

    def _question(self, answers: Sequence[str], shapes: Sequence[str]) -> AmbiguousFile:
        listed = names.listed(list(answers), 8)
        readings = [
            Reading(f"{SHAPES[shape]}: {listed}", {"shape": shape, "column": tuple(answers)})
            for shape in shapes
        ]
        return AmbiguousFile(
            f"The names of the columns {listed} in {self.name} do not say what they are. Which is right?",
            readings,
        )

    def _with_details(self, found: Layout) -> Layout:
        """Where nobody is named as a coder, a `role` or a `comment` is the text's own."""
        free, details = found.unused(self.table.columns), {}
        by_someone = found.coder or self.options.coder or self.options.role == "model"
        for detail, usual in DETAILS.items():
            for answer in found.answers:
                if name := names.find(free, [names.key(answer) + each for each in usual]):
                    details[detail, answer] = name
            for_row = by_someone and found.shape not in BY_HEADING and (detail != "role" or found.coder)
            if for_row and (name := names.find(free, usual)):
                details[detail, ""] = name
        if is_own_export(self.table):
            details |= {(name, ""): name for name in OWN_DETAILS if name in free}
            found = replace(
                found,
                left_out=(
                    *found.left_out,
                    *(
                        name
                        for name in (
                            "round",
                            "version",
                            *(name for name in free if name.startswith("label_depth_")),
                        )
                        if name in free
                    ),
                ),
            )
        elif found.variable and "kind" in free:
            details["kind", ""] = "kind"
        return replace(found, details=details)


def _holds_words(column: pd.Series) -> bool:
    return any(
        not vocabulary.number(value) for value in vocabulary.values(column) - vocabulary.YES - vocabulary.NO
    )


def _are_apart(cells: Sequence[pd.Series]) -> bool:
    """Whether no answer is in two columns, which rules out that they are coders of one variable."""
    used = [vocabulary.values(column) for column in cells]
    return sum(map(len, used)) == len(set().union(*used))
