"""Mechanical Turk batch results: a row for each assignment, with Input.* and Answer.* columns."""

import json
import re

import pandas as pd

from annotator.files import names
from annotator.files.cells import frame_text
from annotator.transfer.importing import columns, vocabulary
from annotator.transfer.importing.layout import Layout, ToolExport


def convert(table: pd.DataFrame) -> ToolExport | None:
    if not {"HITId", "WorkerId", "AssignmentStatus"} <= set(table.columns):
        return None
    inputs = _part(table, "Input.", ["HITId"])
    text = columns.propose_text(inputs)
    # The requester's own id ties the results to items that a study may already have.
    id = (
        columns.propose_id(inputs[[n for n in inputs if n == text or names.key(n) in names.ID]], text)
        or "HITId"
    )
    items = inputs.assign(HITId=table["HITId"])
    answers = _answers(table)
    ticks = [name for name in answers if vocabulary.is_indicator(answers[name]) and "." in name]
    kept = ticks if len(ticks) > 1 else [name for name in answers if vocabulary.is_categorical(answers[name])]
    titles = [re.sub(r"\.on$", "", name).rpartition(".")[2] if len(ticks) > 1 else name for name in kept]
    answers = answers[kept].set_axis(names.distinct(titles, ["coder", "seconds"]), axis=1)
    taken = [*answers.columns, "coder", "seconds"]
    renamed = dict(zip(items.columns, columns.user_names(items.columns, taken), strict=True))
    codings = pd.concat([items.rename(columns=renamed), answers], axis=1)
    codings = codings.assign(coder=table["WorkerId"], seconds=table.get("WorkTimeInSeconds", ""))
    shape = "indicators" if len(ticks) > 1 else "long"
    layout = Layout(shape, tuple(answers.columns), renamed[id], text and renamed[text], "coder")
    skipped = table["AssignmentStatus"].map({"Rejected": "was rejected"}).fillna("")
    return ToolExport("Mechanical Turk", codings, layout, items, id, text, skipped)


def _part(table: pd.DataFrame, prefix: str, taken: list[str]) -> pd.DataFrame:
    found = [name for name in table.columns if name.startswith(prefix)]
    return table[found].set_axis(names.distinct((name.removeprefix(prefix) for name in found), taken), axis=1)


def _answers(table: pd.DataFrame) -> pd.DataFrame:
    answers = _part(table, "Answer.", [])
    if "taskAnswers" in answers and answers["taskAnswers"].str.match(r"\[\s*\{|$").all():
        try:
            forms = [json.loads(cell or "[{}]")[0] for cell in answers["taskAnswers"]]
        except ValueError:
            return answers
        answers = frame_text(pd.json_normalize(forms).set_axis(table.index))
    return answers.set_axis(
        names.distinct(re.sub(r"\.labels?$", "", name) for name in answers.columns), axis=1
    )
