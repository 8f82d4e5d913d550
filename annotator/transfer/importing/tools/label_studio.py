"""Label Studio's JSON, JSON-MIN and CSV exports: a row for each annotation."""

import pandas as pd

from annotator.files import names
from annotator.files.readers.label_studio import ANSWER
from annotator.transfer.importing import columns, vocabulary
from annotator.transfer.importing.layout import Layout, ToolExport

_BOOKKEEPING = ("annotation_id", "annotator", "lead_time", "created_at", "updated_at", "agreement")
# The names in Label Studio's templates.
_USUAL = (*names.LABEL, "sentiment", "choice", "choices", "topic", "intent", "taxonomy")


def convert(table: pd.DataFrame) -> ToolExport | None:
    if not {"annotation_id", "annotator", "lead_time", "id"} <= set(table.columns):
        return None
    data = table.drop(columns=list(_BOOKKEEPING), errors="ignore")
    marked = [name for name in data if name.startswith(ANSWER) or name.endswith(".choices")]
    text = columns.propose_text(data.drop(columns=["id", *marked]))
    answers = marked or _likeliest(data.drop(columns=["id", text], errors="ignore"))
    items = data.drop(columns=answers)
    labels = data[answers].rename(columns=lambda name: name.removeprefix(ANSWER).removesuffix(".choices"))
    for name in items.columns.intersection(labels.columns):
        if f"{name}.choices" in marked:  # JSON-MIN writes one choice and several under different names.
            labels[name] = labels[name].mask(labels[name] == "", items.pop(name))
    own = items.set_axis(columns.user_names(items.columns, [*labels.columns, "coder", "seconds"]), axis=1)
    codings = pd.concat([own, labels], axis=1).assign(coder=table["annotator"], seconds=table["lead_time"])
    return ToolExport(
        "Label Studio", codings, Layout("long", tuple(labels.columns), "id", text, "coder"), items, "id", text
    )


def _likeliest(data: pd.DataFrame) -> list[str]:
    """The flat exports do not tell answers from data, so this is a proposal that the user can change."""
    if usual := names.find(data.columns, _USUAL):
        return [usual]
    worded = [name for name in data if data[name].str.contains(r"[^\d\s.:/-]").mean() > 0.5]
    return [name for name in worded if vocabulary.is_categorical(data[name]) and data[name].nunique() > 1][
        -1:
    ]
