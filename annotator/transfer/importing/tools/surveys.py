"""Qualtrics, SurveyMonkey and Google Forms: a row for each respondent and a column for each question.

As codings, each respondent is a coder and each closed question is about an item. As items, the texts are the
answers to an open question. Names, addresses and places of respondents are never taken.
"""

import re
from dataclasses import dataclass, field

import pandas as pd

from annotator.files import names
from annotator.files.ambiguity import AmbiguousFile, Reading
from annotator.files.readers.header import BETWEEN_ROWS
from annotator.transfer.importing import columns, headings, vocabulary
from annotator.transfer.importing.layout import Layout, ToolExport
from annotator.transfer.importing.options import CodingOptions

# By `names.key` of a column's name, its wording or its import id.
_PERSONAL = re.compile(
    r"ipaddress|recipient.*|location(latitude|longitude|accuracy)|external(data)?reference|name|(first|last)name|emailaddress|customdata\d*"
)
_BOOKKEEPING = re.compile(
    r"(start|end|recorded)date|status|progress|duration.*|finished|distributionchannel|userlanguage|responseset|collectorid"
)
_TIMESTAMPS = ("timestamp", "zeitstempel", "horodateur", "marcatemporal", "tijdstempel", "carimbodedatahora")
_PLACEHOLDER = re.compile(r"\[Field-\d+\]|\$\{lm://")


@dataclass(frozen=True)
class Question:
    """What a closed question asks: about the item with this id or text, on this variable if it says."""

    id: str = ""
    text: str = ""
    variable: str = ""


@dataclass(frozen=True, eq=False)
class Survey:
    tool: str
    responses: pd.DataFrame  # without what is personal
    respondent: str | None
    closed: dict[str, Question]
    free: list[str]
    personal: list[str] = field(default_factory=list)
    skipped: dict[int, str] = field(default_factory=dict)


def convert(table: pd.DataFrame, options: CodingOptions | None) -> ToolExport | None:
    survey = _qualtrics(table) or _survey_monkey(table) or (_google_form(table) if options else None)
    if survey is None:
        return None
    responses = survey.responses.drop(index=list(survey.skipped))
    closed = _chosen(survey, responses, options) if options else {}
    coders = (
        responses[survey.respondent]
        if survey.respondent
        else "respondent " + responses.index.to_series().astype("str")
    )
    parts = [
        pd.DataFrame({**vars(question), "coder": coders, "label": responses[name]})
        for name, question in closed.items()
    ]
    codings = pd.concat(parts).astype("str") if parts else responses.iloc[:0]
    used = [name for name in ("id", "text", "variable") if parts and (codings[name] != "").any()]
    layout = Layout(
        "long", ("label",) * bool(parts), coder="coder" if parts else None, **{name: name for name in used}
    )  # type: ignore[arg-type]
    if parts:
        codings = codings[[*used, "coder", "label"]]
    left_out = (
        *survey.personal,
        *(name for name in responses if name not in closed and name != survey.respondent),
    )
    return ToolExport(
        survey.tool,
        codings,
        layout,
        responses,
        survey.respondent,
        tuple(survey.free),
        left_out,
        survey.skipped,
        survey.skipped,
    )


def _chosen(survey: Survey, responses: pd.DataFrame, options: CodingOptions) -> dict[str, Question]:
    """Questions that name no variable are one variable only if they offer the same answers."""
    asked = [
        name for name in (names.find(responses.columns, [names.key(each)]) for each in options.column) if name
    ]
    closed = {name: survey.closed.get(name) or Question(name, name) for name in asked or survey.closed}
    plain = [name for name, question in closed.items() if not question.variable]
    if len(plain) < len(closed):  # Beside questions about items, the others are about the respondent.
        return {name: question for name, question in closed.items() if question.variable}
    groups: list[tuple[list[str], set[str]]] = []
    for name in plain:
        own = vocabulary.values(responses[name])
        joined = [group for group in groups if group[1] & own]
        merged = (
            [each for group in joined for each in group[0]] + [name],
            own.union(*(group[1] for group in joined)),
        )
        groups = [group for group in groups if group not in joined] + [merged] * bool(own)
    if len(groups) > 1 and not asked and any(len(answers) > 1 for _, answers in groups):
        readings = [
            Reading(
                f"{names.listed(group, 5)}, answered with {names.listed(sorted(answers), 5)}",
                {"column": tuple(group)},
            )
            for group, answers in sorted(groups, key=lambda group: -len(group[0]))[:5]
        ]
        raise AmbiguousFile(
            f"The questions of this {survey.tool} survey have different answers, so they are not one "
            "variable. Which hold the codings?",
            [*readings, Reading("All of them, as one variable", {"column": tuple(plain)})],
        )
    return closed


def _is_open(answers: pd.Series) -> bool:
    filled = answers[answers != ""]
    return len(filled) > 0 and filled.nunique() >= 0.8 * len(filled) and filled.str.count(r"\S+").mean() >= 4


def _qualtrics(table: pd.DataFrame) -> Survey | None:
    """A CSV has two more rows of names, with the wording and the import ids. A workbook has only the wording."""
    has_ids = len(table) > 1 and table.iloc[1].str.startswith('{"ImportId"').any()
    legacy = "V1" in table and len(table) and table["V1"].iloc[0] == "ResponseID"
    respondent = "V1" if legacy else names.find(table.columns, ["responseid"])
    if not (
        has_ids or legacy or respondent and {"startdate", "enddate"} <= set(map(names.key, table.columns))
    ):
        return None
    own_names = table.columns.to_series()
    has_wording = (
        has_ids
        or not table[respondent].iloc[0].startswith("R_")
        and table[respondent].iloc[1:].str.startswith("R_").all()
    )
    wording = table.iloc[0] if has_wording else own_names
    import_ids = table.iloc[1].str.extract(r'"ImportId":\s*"([^"]*)"')[0].fillna("") if has_ids else own_names
    if has_ids:
        respondent = next(iter(table.columns[import_ids == "_recordId"]), None)
    system = wording if legacy else import_ids
    personal = [name for name in table if _PERSONAL.fullmatch(names.key(system[name]))]
    responses, heads = table.drop(columns=personal), table.index[: int(has_wording) + int(has_ids)]
    skipped = dict.fromkeys(heads, "is a further row of column names")
    previews = responses.filter(["DistributionChannel", "Status"]).isin(
        ["preview", "test", "Survey Preview", "Survey Test"]
    )
    skipped |= dict.fromkeys(responses.index[previews.any(axis=1)], "is a preview of the survey")
    if has_ids:
        closed = list(table.columns[import_ids.str.fullmatch(r"(\d+_)?QID\d+([_#]\d+)*")])
        free = list(table.columns[import_ids.str.fullmatch(r"(\d+_)?QID\d+(_\d+)*_TEXT")])
    else:
        others = [
            name
            for name in responses
            if name != respondent and not _BOOKKEEPING.fullmatch(names.key(system[name]))
        ]
        questions = [name for name in others if wording[name] != name or re.match(r"(\d+_)?Q\d", name)]
        free = [
            name
            for name in questions
            if name.endswith("_TEXT") or _is_open(responses[name].drop(index=heads))
        ]
        closed = [name for name in questions if name not in free]
    answered = [name for name in free if (responses[name].drop(index=heads) != "").any()]
    return Survey(
        "Qualtrics",
        responses,
        respondent,
        _qualtrics_questions({name: wording[name] for name in closed}),
        answered,
        personal,
        skipped,
    )


def _qualtrics_questions(wording: dict[str, str]) -> dict[str, Question]:
    """A loop writes 1_Q1 and 2_Q1 for its items, and a matrix Q1_1 and Q1_2. The wording names the item."""
    found = {name: Question(name, text) for name, text in wording.items()}
    for pattern in (r"(?P<item>\d+)_(?P<variable>.+)", r"(?P<variable>.+)_(?P<item>\d+)"):
        matches = {
            name: match
            for name in wording
            if (match := re.fullmatch(pattern, name)) and not found[name].variable
        }
        for variable in dict.fromkeys(match["variable"] for match in matches.values()):
            own = [name for name, match in matches.items() if match["variable"] == variable]
            parts = [wording[name].split(" - ") for name in own]
            shared = set.intersection(*map(set, parts))
            for name, pieces in zip(own, parts, strict=True):
                text = " - ".join(piece for piece in pieces if piece not in shared)
                usable = text and not text.isdecimal() and not _PLACEHOLDER.search(text)
                if len(own) > 1:
                    found[name] = Question(
                        "" if usable else matches[name]["item"], text if usable else "", variable
                    )
    return found


def _survey_monkey(table: pd.DataFrame) -> Survey | None:
    keys = list(map(names.key, table.columns))
    if keys[:2] != ["respondentid", "collectorid"]:
        return None
    personal = [name for name, key in zip(table.columns, keys, strict=True) if _PERSONAL.fullmatch(key)]
    ending = f"{BETWEEN_ROWS}Open-Ended Response"
    free = [name.removesuffix(ending) for name in table if name.endswith(ending)]
    responses = table.drop(columns=personal)
    responses = responses.set_axis(names.distinct(name.removesuffix(ending) for name in responses), axis=1)
    closed = {}
    for name in responses.columns[1:]:
        variable, _, row = name.rpartition(BETWEEN_ROWS)
        if (
            name not in free
            and not _BOOKKEEPING.fullmatch(names.key(name))
            and vocabulary.values(responses[name]) != {vocabulary.key(row)}
        ):
            closed[name] = Question("", row, variable)
    return Survey("SurveyMonkey", responses, table.columns[0], closed, free, personal)


def _google_form(table: pd.DataFrame) -> Survey | None:
    """A form with a question for each item. A grid writes the question, and then its row in brackets."""
    if names.key(table.columns[0]) not in _TIMESTAMPS or names.find(
        table.columns, (*names.CODED_ITEM, "text")
    ):
        return None
    grid = {name: match for name in table if (match := re.fullmatch(r"(.+?) ?\[(.+)\]", name))}
    people = [
        name
        for name in table.columns[1:4]
        if name not in grid and (headings.CODER_WORD.search(name) or headings.PERSON_WORD.search(name))
    ]
    if grid:
        # The longer side is the text, whether the rows are items or variables.
        item = (
            1
            if sum(len(match[1]) - len(match[2]) for match in grid.values()) > 0
            and len({match[1] for match in grid.values()}) > 1
            else 2
        )
        closed = {name: Question("", match[item], match[3 - item]) for name, match in grid.items()}
    else:
        questions = [name for name in table.columns[1:] if name not in people and not _is_open(table[name])]
        if len(questions) < 2 or not columns.propose_text(
            pd.DataFrame({"wording": questions}), prose_only=True
        ):
            return None
        closed = {name: Question("", name) for name in questions}
    return Survey("Google Forms", table, next(iter(people), None), closed, [])
