"""Label Studio's JSON, JSON-MIN and CSV exports: a row for each annotation."""

import pandas as pd

from annotator.files import names
from annotator.files.ambiguity import AmbiguousFile, Reading
from annotator.files.readers.label_studio import ANSWER
from annotator.transfer.importing import columns, vocabulary
from annotator.transfer.importing.layouts.layout import Layout
from annotator.transfer.importing.options import CodingOptions
from annotator.transfer.importing.tools.tool_export import ToolExport

_BOOKKEEPING = ("annotation_id", "annotator", "lead_time", "created_at", "updated_at", "agreement")
# The names in Label Studio's templates.
_USUAL = (*names.LABEL, "sentiment", "choice", "choices", "topic", "intent", "taxonomy")


def convert(table: pd.DataFrame, options: CodingOptions | None) -> ToolExport | None:
    if not {"annotation_id", "annotator", "lead_time", "id"} <= set(table.columns):
        return None
    data = table.drop(columns=list(_BOOKKEEPING), errors="ignore")
    marked = [name for name in data if name.startswith(ANSWER) or name.endswith(".choices")]
    text = columns.propose_text(data.drop(columns=["id", *marked]))
    answers = marked or _unmarked(data.drop(columns=["id", text], errors="ignore"), options)
    items = data.drop(columns=answers)
    labels = data[answers].rename(columns=lambda name: name.removeprefix(ANSWER).removesuffix(".choices"))
    for name in items.columns.intersection(labels.columns):
        if f"{name}.choices" in marked:  # JSON-MIN writes one choice and several under different names.
            labels[name] = labels[name].mask(labels[name] == "", items.pop(name))
    own = items.set_axis(columns.user_names(items.columns, [*labels.columns, "coder", "seconds"]), axis=1)
    codings = pd.concat([own, labels], axis=1).assign(coder=table["annotator"], seconds=table["lead_time"])
    layout = Layout("long", tuple(labels.columns), "id", text, "coder", details={("seconds", ""): "seconds"})
    left_out = tuple(
        name for name in _BOOKKEEPING if name in table and name not in ("annotator", "lead_time")
    )
    return ToolExport("Label Studio", codings, layout, items, "id", (text,) if text else (), left_out)


def _unmarked(data: pd.DataFrame, options: CodingOptions | None) -> list[str]:
    """The flat exports do not tell answers from data, so a column needs a usual name or the user's word."""
    if options and options.column:
        return [names.named(data.columns, name, "The file") for name in options.column]
    if usual := [name for name in data if names.key(name) in _USUAL]:
        return usual
    possible = [name for name in data if vocabulary.is_categorical(data[name]) and data[name].nunique() > 1]
    if options and len(possible) > 1:
        raise AmbiguousFile(
            "This file from Label Studio does not say which columns hold answers. Which one does?",
            (
                Reading(f"{name}, with {names.listed(list(data[name].unique()), 4)}", {"column": (name,)})
                for name in possible[:8]
            ),
        )
    return possible if options else []
