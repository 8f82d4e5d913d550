"""Which item, and which variable, each closed question of a survey is about."""

import re
from collections import Counter
from collections.abc import Collection
from statistics import mean

import pandas as pd

from annotator.files import names
from annotator.files.ambiguity import AmbiguousFile, Reading
from annotator.transfer.importing import vocabulary
from annotator.transfer.importing.options import CodingOptions
from annotator.transfer.importing.tools.surveys.survey import Question, Survey

_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?”\"])\s+|\s*\n\s*| - ")


def coded_questions(survey: Survey, responses: pd.DataFrame, options: CodingOptions) -> dict[str, Question]:
    found = (names.find(responses.columns, [names.key(each)]) for each in options.column)
    asked = [name for name in found if name]
    closed = {name: survey.closed.get(name) or Question(name, name) for name in asked or survey.closed}
    grid = {name: parts for name, parts in survey.grid.items() if name in closed}
    if grid and (options.items_in or _items_of_grid(survey.tool, grid.values())) == "questions":
        closed |= {name: Question("", question, row) for name, (question, row) in grid.items()}
    # Beside questions about items, the others are about the respondent.
    if named := {name: question for name, question in closed.items() if question.variable}:
        return named
    if repeated := _repeated_questions(closed):
        return repeated
    if not asked:
        _check_one_variable(survey.tool, responses[list(closed)])
    return closed


def _items_of_grid(tool: str, cells: Collection[tuple[str, str]]) -> str:
    """One grid may ask a question about many texts, or many questions about one text."""
    questions, rows = (list(dict.fromkeys(side)) for side in zip(*cells, strict=True))
    if len(questions) == 1 or len(cells) == len(rows):
        return "rows"
    asking = all(question.endswith("?") for question in questions) or _words(questions) <= 3
    numbered = all(row[-1:].isdecimal() for row in rows)
    if asking and (numbered or _words(rows) >= 5):
        return "rows"
    if not asking and not numbered and _words(rows) <= 3:
        return "questions"
    raise AmbiguousFile(
        f"This {tool} survey has grids. Are the items their rows or their questions?",
        [
            Reading(f"The rows are the items, such as “{rows[0][:60]}”", {"items_in": "rows"}),
            Reading(f"The questions are the items, such as “{questions[0][:60]}”", {"items_in": "questions"}),
        ],
    )


def _words(texts: list[str]) -> float:
    return mean(len(text.split()) for text in texts)


def _repeated_questions(closed: dict[str, Question]) -> dict[str, Question]:
    """Several questions that come again for each text are variables. The rest of the wording is the text."""
    sentences = {name: _BETWEEN_SENTENCES.split(question.text.strip()) for name, question in closed.items()}
    for place in (-1, 0):
        counts = Counter(each[place] for each in sentences.values())
        asking = {
            name: each[place]
            for name, each in sentences.items()
            if counts[each[place]] > 1 and (each[place].endswith("?") or len(each) == 1)
        }
        if len(set(asking.values())) > 1 and len(asking) * 2 > len(closed):
            seen, found = Counter[str](), {}
            for name, variable in asking.items():
                seen[variable] += 1
                text = closed[name].text.replace(variable, "").strip(" -\n")
                found[name] = Question("" if text else str(seen[variable]), text, variable)
            return found
    return {}


def _check_one_variable(tool: str, answers: pd.DataFrame) -> None:
    """Questions that name no variable are one variable only if they offer the same answers."""
    groups: list[tuple[list[str], set[str]]] = []
    for name in answers:
        if own := vocabulary.values(answers[name]):
            joined = [group for group in groups if group[1] & own]
            columns = [each for group in joined for each in group[0]]
            groups = [group for group in groups if group not in joined]
            groups.append(([*columns, name], own.union(*(used for _, used in joined))))
    if len(groups) > 1 and any(len(used) > 1 for _, used in groups):
        readings = [
            Reading(
                f"{names.listed(group, 5)}, answered with {names.listed(sorted(used), 5)}",
                {"column": tuple(group)},
            )
            for group, used in sorted(groups, key=lambda group: -len(group[0]))[:5]
        ]
        raise AmbiguousFile(
            f"The questions of this {tool} survey have different answers, so they are not one variable. "
            "Which hold the codings?",
            [*readings, Reading("All of them, as one variable", {"column": tuple(answers.columns)})],
        )
