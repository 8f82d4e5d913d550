"""Mechanical Turk batch results: a row for each assignment, with Input.* and Answer.* columns."""

import json
import re
from collections import defaultdict

import pandas as pd

from annotator.files import names
from annotator.files.cells import frame_text
from annotator.files.readers.source_file import Scale
from annotator.transfer.importing import columns, headings, vocabulary
from annotator.transfer.importing.layout import Layout, ToolExport
from annotator.transfer.importing.options import CodingOptions
from annotator.transfer.importing.ticks import tick_lists

_NUMBERED = re.compile(r"(.*?)[_.-]?(\d+)(\D*)")
_USED = ("HITId", "WorkerId", "WorkTimeInSeconds")


def convert(table: pd.DataFrame, options: CodingOptions | None) -> ToolExport | None:
    if not {"HITId", "WorkerId", "AssignmentStatus"} <= set(table.columns):
        return None
    inputs, answers = _part(table, "Input.", ["HITId"]).assign(HITId=table["HITId"]), _answers(table)
    tool = "Mechanical Turk"
    if not (options and options.text) and (numbers := _texts_of_a_hit(inputs, answers)):
        inputs, answers = _stacked(inputs, numbers), _stacked(answers, numbers)
        inputs["HITId"] += [f"-{number}" for number in numbers for _ in range(len(table))]
        tool += f". Each HIT has {len(numbers)} texts, and each answer is about the text with its number"
    text = columns.propose_text(inputs.drop(columns="HITId"))
    # The requester's own id ties the results to items that a study may already have.
    id = (
        columns.propose_id(
            inputs[[n for n in inputs if n == text or names.key(n) in names.ID and n != "HITId"]], text
        )
        or "HITId"
    )
    answers, scales = _with_ticks_as_lists(answers)
    kept = [
        name
        for name in answers
        if vocabulary.is_categorical(answers[name]) and not headings.REMARK.search(name)
    ]
    answers = answers.set_axis(names.distinct(answers.columns, ["coder", "seconds"]), axis=1)
    renamed = dict(
        zip(
            inputs.columns,
            columns.user_names(inputs.columns, [*answers.columns, "coder", "seconds"]),
            strict=True,
        )
    )
    work = (
        table.reindex(columns=list(_USED[1:]), fill_value="")
        .loc[inputs.index]
        .set_axis(["coder", "seconds"], axis=1)
    )
    codings = pd.concat(
        [each.reset_index(drop=True) for each in (inputs.rename(columns=renamed), answers, work)], axis=1
    ).set_axis(inputs.index)
    layout = Layout(
        "long",
        tuple(name for name in kept if name in answers),
        renamed[id],
        text and renamed[text],
        "coder",
        details={("seconds", ""): "seconds"},
    )
    left_out = tuple(
        name for name in table.columns if name not in _USED and not name.startswith(("Input.", "Answer."))
    )
    skipped = dict.fromkeys(table.index[table["AssignmentStatus"] == "Rejected"], "was rejected")
    return ToolExport(
        tool, codings, layout, inputs, id, (text,) if text else (), left_out, skipped, scales=scales
    )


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


def _texts_of_a_hit(inputs: pd.DataFrame, answers: pd.DataFrame) -> list[str]:
    """The numbers of text1, text2…, if the answers are numbered alike."""
    texts = [
        _NUMBERED.fullmatch(name)
        for name in inputs
        if columns.propose_text(inputs[[name]].drop_duplicates(), prose_only=True)
    ]
    numbers = list(dict.fromkeys(match[2] for match in texts if match))
    answered = {match[2] for match in map(_NUMBERED.fullmatch, answers.columns) if match}
    return numbers if len(numbers) > 1 and answered == set(numbers) else []


def _stacked(table: pd.DataFrame, numbers: list[str]) -> pd.DataFrame:
    """A row for each numbered text, with the columns of that number and those that have none."""
    matches = {name: match for name in table if (match := _NUMBERED.fullmatch(name)) and match[2] in numbers}
    parts = []
    for number in numbers:
        own = {
            name: (match[1] + match[3]).strip("_.-") or "label"
            for name, match in matches.items()
            if match[2] == number
        }
        shared = [name for name in table if name not in matches and name not in own.values()]
        parts.append(table[[*own, *shared]].rename(columns=own))
    return pd.concat(parts).fillna("")


def _with_ticks_as_lists(answers: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, Scale]]:
    """The boxes topics.health and topics.economy are one variable, as are the lone boxes health.on and economy.on."""
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for name in answers:
        if "." in name and vocabulary.is_indicator(answers[name]):
            variable, _, category = name.removesuffix(".on").rpartition(".")
            groups[variable or "label"][name] = category
    scales = {}
    for variable, boxes in groups.items():
        if len(boxes) > 1:
            lists, scale = tick_lists(answers[list(boxes)].rename(columns=boxes))
            answers = answers.drop(columns=list(boxes))
            (title,) = names.distinct([variable], answers.columns)
            answers[title], scales[title] = lists.array, scale
    return answers, scales
