"""Surveys and forms: a row for each respondent and a column for each question.

As codings, each respondent is a coder and each closed question is about an item. As items, the texts are the
answers to an open question.
"""

import pandas as pd

from annotator.transfer.importing.layouts.layout import Layout
from annotator.transfer.importing.options import CodingOptions
from annotator.transfer.importing.tools.surveys import forms, qualtrics
from annotator.transfer.importing.tools.surveys.questions import coded_questions
from annotator.transfer.importing.tools.tool_export import ToolExport


def convert(table: pd.DataFrame, options: CodingOptions | None) -> ToolExport | None:
    survey = qualtrics.read(table) or forms.survey_monkey(table) or forms.microsoft_form(table)
    survey = survey or (forms.google_form(table) if options else None)
    if survey is None:
        return None
    responses = survey.responses.drop(index=list(survey.skipped))
    closed = coded_questions(survey, responses, options) if options else {}
    codings, layout = responses.iloc[:0], Layout()
    if closed:
        numbered = "respondent " + responses.index.to_series().astype("str")
        coders = responses[survey.respondent] if survey.respondent else numbered
        codings = pd.concat(
            pd.DataFrame({**vars(question), "coder": coders, "label": responses[name]})
            for name, question in closed.items()
        ).astype("str")
        id, text, variable = (
            name if (codings[name] != "").any() else None for name in ("id", "text", "variable")
        )
        layout = Layout("long", ("label",), id, text, "coder", variable)
        codings = codings[[*filter(None, (id, text, variable)), "coder", "label"]]
    unused = [name for name in responses if name not in closed and name != survey.respondent]
    return ToolExport(
        tool=survey.tool,
        codings=codings,
        layout=layout,
        items=responses,
        item_id=survey.respondent,
        item_texts=tuple(survey.free),
        left_out=(*survey.personal, *unused),
        skipped=survey.skipped,
        no_items=survey.skipped,
    )
