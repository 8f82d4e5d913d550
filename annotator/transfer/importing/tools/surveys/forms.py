"""SurveyMonkey, Microsoft Forms and Google Forms, whose headings are the questions' own words."""

import re

import pandas as pd

from annotator.files import names
from annotator.files.readers.header import BETWEEN_ROWS
from annotator.transfer.importing import columns, vocabulary
from annotator.transfer.importing.layouts import headings
from annotator.transfer.importing.tools.surveys.survey import BOOKKEEPING, PERSONAL, Question, Survey, is_open

_TIME = r"[\d./-]{8,10},? \d\d?[:.]\d\d.*"
_GRID = re.compile(r"(.+?) ?\[(.+)\]")


def survey_monkey(table: pd.DataFrame) -> Survey | None:
    if list(map(names.key, table.columns[:2])) != ["respondentid", "collectorid"]:
        return None
    ending, personal = f"{BETWEEN_ROWS}Open-Ended Response", _personal(table)
    free = [name.removesuffix(ending) for name in table if name.endswith(ending)]
    responses = table.drop(columns=personal)
    responses = responses.set_axis(names.distinct(name.removesuffix(ending) for name in responses), axis=1)
    closed, grid = {}, dict[str, tuple[str, str]]()
    for name in _asked(responses):
        question, _, row = name.rpartition(BETWEEN_ROWS)
        is_tick_box = vocabulary.values(responses[name]) == {vocabulary.key(row)}
        if name not in free and not is_tick_box:
            closed[name] = Question("", row, question)
            grid |= {name: (question, row)} if question else {}
    return Survey("SurveyMonkey", responses, table.columns[0], closed, free, grid, personal)


def microsoft_form(table: pd.DataFrame) -> Survey | None:
    if list(map(names.key, table.columns[:3])) != ["id", "starttime", "completiontime"]:
        return None
    responses = table.drop(columns=(personal := _personal(table)))
    free = [name for name in _asked(responses) if is_open(responses[name])]
    closed = {name: Question("", name) for name in _asked(responses) if name not in free}
    return Survey("Microsoft Forms", responses, table.columns[0], closed, free, personal=personal)


def google_form(table: pd.DataFrame) -> Survey | None:
    """It starts with the time, under a name in the owner's language. A grid writes its rows in brackets."""
    first, asked = table.columns[0], list(table.columns[1:])
    is_time = headings.TIME.search(first) or table[first].head(50).str.fullmatch(_TIME).all()
    if not is_time or names.find(asked, (*names.CODED_ITEM, "text")):
        return None
    grid = {name: (match[1], match[2]) for name in asked if (match := _GRID.fullmatch(name))}
    people = [name for name in asked[:3] if name not in grid and _asks_who(name)]
    closed = {name: Question("", row, question) for name, (question, row) in grid.items()}
    if len(grid) < 2:
        questions = [name for name in asked if not _asks_who(name) and not is_open(table[name])]
        if len(questions) < 2 or not columns.propose_text(
            pd.DataFrame({"wording": questions}), prose_only=True
        ):
            return None
        closed, grid = {name: Question("", name) for name in questions}, {}
    return Survey("Google Forms", table, next(iter(people), None), closed, [], grid)


def _personal(table: pd.DataFrame) -> list[str]:
    return [name for name in table if PERSONAL.fullmatch(names.key(name))]


def _asked(responses: pd.DataFrame) -> list[str]:
    return [name for name in responses.columns[1:] if not BOOKKEEPING.fullmatch(names.key(name))]


def _asks_who(heading: str) -> bool:
    is_short = len(heading.split()) <= 5
    return is_short and bool(headings.CODER_WORD.search(heading) or headings.PERSON_WORD.search(heading))
