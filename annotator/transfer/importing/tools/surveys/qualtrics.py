"""Qualtrics. A CSV has two more rows of names, with the wording and the import ids. A workbook has only the wording."""

import re

import pandas as pd

from annotator.files import names
from annotator.transfer.importing.tools.surveys.survey import BOOKKEEPING, PERSONAL, Question, Survey, is_open

_PLACEHOLDER = re.compile(r"\[Field-\d+\]|\$\{lm://")
_LOOP, _MATRIX = re.compile(r"(?P<item>\d+)_(?P<variable>.+)"), re.compile(r"(?P<variable>.+)_(?P<item>\d+)")
_PREVIEWS = ["preview", "test", "Survey Preview", "Survey Test"]


def read(table: pd.DataFrame) -> Survey | None:
    has_ids = len(table) > 1 and table.iloc[1].str.startswith('{"ImportId"').any()
    legacy = "V1" in table and len(table) and table["V1"].iloc[0] == "ResponseID"
    respondent = "V1" if legacy else names.find(table.columns, ["responseid"])
    marks = {"startdate", "enddate", "ipaddress", "recordeddate", "locationlatitude", "recipientemail"}
    if not (has_ids or legacy or respondent and len(marks.intersection(map(names.key, table.columns))) > 1):
        return None
    has_wording = has_ids or table[respondent].str.startswith("R_").tolist()[:2] == [False, True]
    own_names = table.columns.to_series()
    wording = table.iloc[0] if has_wording else own_names
    import_ids = table.iloc[1].str.extract(r'"ImportId":\s*"([^"]*)"')[0].fillna("") if has_ids else own_names
    if has_ids:
        respondent = next(iter(table.columns[import_ids == "_recordId"]), None)
    system = (wording if legacy else import_ids).map(names.key)
    personal = [name for name in table if PERSONAL.fullmatch(system[name])]
    responses, heads = table.drop(columns=personal), table.index[: int(has_wording) + int(has_ids)]
    previews = responses.filter(["DistributionChannel", "Status"]).isin(_PREVIEWS).any(axis=1)
    skipped = dict.fromkeys(heads, "is a further row of column names")
    skipped |= dict.fromkeys(responses.index[previews], "is a preview of the survey")
    answers = responses.drop(index=heads)
    if has_ids:
        closed = list(table.columns[import_ids.str.fullmatch(r"(\d+_)?QID\d+([_#]\d+)*")])
        free = list(table.columns[import_ids.str.fullmatch(r"(\d+_)?QID\d+(_\d+)*_TEXT")])
    else:
        others = [
            name for name in responses if name != respondent and not BOOKKEEPING.fullmatch(system[name])
        ]
        asked = [name for name in others if wording[name] != name or re.match(r"(\d+_)?Q\d", name)] or others
        free = [name for name in asked if name.endswith("_TEXT") or is_open(answers[name])]
        closed = [name for name in asked if name not in free]
    questions, grid = _questions({name: wording[name] for name in closed})
    answered = [name for name in free if (answers[name] != "").any()]
    return Survey("Qualtrics", responses, respondent, questions, answered, grid, personal, skipped)


def _questions(wording: dict[str, str]) -> tuple[dict[str, Question], dict[str, tuple[str, str]]]:
    """A loop writes 1_Q1 and 2_Q1 for its items, and a matrix Q1_1 and Q1_2. The wording names the item."""
    found, grid = {name: Question(name, text) for name, text in wording.items()}, {}
    for pattern in (_LOOP, _MATRIX):
        families: dict[str, dict[str, str]] = {}
        for name in wording:
            if (match := pattern.fullmatch(name)) and not found[name].variable:
                families.setdefault(match["variable"], {})[name] = match["item"]
        for variable, numbers in families.items():
            pieces = {name: wording[name].split(" - ") for name in numbers}
            shared = set.intersection(*map(set, pieces.values()))
            for name, number in numbers.items() if len(numbers) > 1 else ():
                text = " - ".join(piece for piece in pieces[name] if piece not in shared)
                usable = text and not text.isdecimal() and not _PLACEHOLDER.search(text)
                found[name] = Question("", text, variable) if usable else Question(number, "", variable)
                if usable and shared and pattern is _MATRIX:
                    grid[name] = " - ".join(piece for piece in pieces[name] if piece in shared), text
    return found, grid
