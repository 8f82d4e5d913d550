"""Qualtrics responses, under three header rows: names, question texts and import ids.

As codings, each respondent is a coder and each closed question an item. As items, the texts are the
answers to an open question. Names, addresses and places of respondents are never taken.
"""

import pandas as pd

from annotator.transfer.importing import columns
from annotator.transfer.importing.layout import Layout, ToolExport

_PERSONAL = ("ipAddress", "recipient", "location", "externalDataReference")


def convert(table: pd.DataFrame) -> ToolExport | None:
    if len(table) < 2 or not table.iloc[1].str.startswith('{"ImportId"').any():
        return None
    wording, import_ids = table.iloc[0], table.iloc[1].str.extract(r'"ImportId":\s*"([^"]*)"')[0].fillna("")
    responses = table.iloc[2:]
    respondent = next(iter(table.columns[import_ids == "_recordId"]), None)
    closed = table.columns[import_ids.str.fullmatch(r"(\d+_)?QID\d+([_#]\d+)*")]
    free = table.columns[import_ids.str.fullmatch(r"(\d+_)?QID\d+(_\d+)*_TEXT")]
    previews = responses.get("DistributionChannel", pd.Series("", index=responses.index)).isin(
        ["preview", "test"]
    )

    codings = responses[closed].assign(
        coder=responses[respondent] if respondent else responses.index.astype("str")
    )
    codings = codings.assign(preview=previews).melt(
        ["coder", "preview"], var_name="id", value_name="label", ignore_index=False
    )
    codings = codings.assign(text=codings["id"].map(wording))[codings["label"].to_numpy() != ""]
    skipped = codings.pop("preview").map({True: "is a preview of the survey", False: ""})

    items = responses.loc[~previews, ~import_ids.str.startswith(_PERSONAL)]
    layout = Layout("long", ("label",), "id", "text", "coder")
    text = columns.propose_text(items[free]) if len(free) else None
    return ToolExport("Qualtrics", codings.astype("str"), layout, items, respondent, text, skipped)
