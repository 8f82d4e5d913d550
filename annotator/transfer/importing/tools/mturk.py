"""Mechanical Turk batch results: a row for each assignment, with Input.* and Answer.* columns."""

import json
import re
from collections import defaultdict

import pandas as pd

from annotator.files import names
from annotator.files.ambiguity import AmbiguousFile, Reading
from annotator.files.cells import frame_text
from annotator.files.readers.source_file import Scale
from annotator.transfer.importing import columns, vocabulary
from annotator.transfer.importing.layouts import headings
from annotator.transfer.importing.layouts.layout import Layout
from annotator.transfer.importing.options import CodingOptions
from annotator.transfer.importing.ticks import tick_lists
from annotator.transfer.importing.tools.tool_export import ToolExport

_NUMBERED = re.compile(r"(.*?)[_.-]?(\d+|(?<=[_-])[a-z]\b|(?<![A-Z])[A-Z]\b)(\D*)")  # text1, text_a, textA
_USED = ("HITId", "WorkerId", "WorkTimeInSeconds")


def convert(table: pd.DataFrame, options: CodingOptions | None) -> ToolExport | None:
    if not {"HITId", "WorkerId", "AssignmentStatus"} <= set(table.columns):
        return None
    inputs, answers = _part(table, "Input.", ["HITId"]).assign(HITId=table["HITId"]), _answers(table)
    tool = "Mechanical Turk"
    texts, numbers = [] if options and options.text else _texts(inputs), []
    if len(texts) > 1:
        if options and not _marks(texts, answers):
            inputs, answers, texts = _paired_in_order(inputs, answers, texts, options)
        numbers = _marks(texts, answers)
    if numbers:
        inputs, answers = _stacked(inputs, numbers), _stacked(answers, numbers)
        inputs["HITId"] += [f"-{number}" for number in numbers for _ in range(len(table))]
        tool += f". Each HIT has {len(numbers)} texts, and each answer is about one of them"
    text = columns.propose_text(inputs.drop(columns="HITId"))
    # The requester's own id ties the results to items that a study may already have.
    id = (
        columns.propose_id(
            inputs[[n for n in inputs if n == text or names.key(n) in names.ID and n != "HITId"]], text
        )
        or "HITId"
    )
    answers, scales = _with_ticks_as_lists(answers)
    kept = _closed(answers)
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


def _closed(answers: pd.DataFrame) -> list[str]:
    return [
        name
        for name in answers
        if vocabulary.is_categorical(answers[name]) and not headings.REMARK.search(name)
    ]


def _texts(inputs: pd.DataFrame) -> list[str]:
    return [
        name for name in inputs if columns.propose_text(inputs[[name]].drop_duplicates(), prose_only=True)
    ]


def _marks(texts: list[str], answers: pd.DataFrame) -> list[str]:
    """The numbers of text1, text2…, or their letters, if the answers are marked alike."""
    marks = list(dict.fromkeys(match[2] for match in map(_NUMBERED.fullmatch, texts) if match))
    answered = {match[2] for match in map(_NUMBERED.fullmatch, answers.columns) if match}
    return marks if len(marks) > 1 and answered == set(marks) else []


def _paired_in_order(
    inputs: pd.DataFrame, answers: pd.DataFrame, texts: list[str], options: CodingOptions
) -> tuple[pd.DataFrame, pd.DataFrame, list[str]]:
    """If the user says that each text has its own answers, both are numbered in the order of their columns."""
    closed = _closed(answers)
    each, over = divmod(len(closed), len(texts))
    if over or not each or len(_closed(_with_ticks_as_lists(answers)[0])) < len(texts):
        return inputs, answers, texts
    groups = [closed[start : start + each] for start in range(0, len(closed), each)]
    if options.items_in != "inputs":
        pairs = "; ".join(
            f"{names.listed(own)} about {text}" for own, text in zip(groups, texts, strict=True)
        )
        raise AmbiguousFile(
            "Each HIT has several texts and several answers. What is each answer about?",
            [
                Reading(f"Each text is an item: {pairs}", {"items_in": "inputs"}),
                *(Reading(f"All answers are about {text}", {"text": text}) for text in texts[:4]),
            ],
        )
    variables = (
        names.distinct(re.sub(r"[_.-]?\d+", "", name) for name in groups[0]) if each > 1 else ["label"]
    )
    numbered = {text: f"text{number}" for number, text in enumerate(texts, 1)}
    renamed = {
        name: f"{variable}{number}"
        for number, own in enumerate(groups, 1)
        for name, variable in zip(own, variables, strict=True)
    }
    return inputs.rename(columns=numbered), answers[closed].rename(columns=renamed), list(numbered.values())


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
