"""Parts that several pages draw. Users' words go through `plain` wherever Markdown is read."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from annotator.charts import image_files
from annotator.core import codebook, items
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model.training import predictions
from annotator.model.training.predictions import Predictions
from annotator.model.training.status import status
from annotator.server import downloads
from pages.common import frame
from pages.common.text import plain

__all__ = [
    "chart",
    "choose_variable",
    "download",
    "kept_choice",
    "model_status",
    "plain",
    "table",
    "with_predictions",
]


def download(label: str, name: str, make: Callable[[], downloads.Content], **options: Any) -> None:
    """A button whose file is made only when it is clicked, and goes only to a lead of this study.

    The file's name is the study's, followed by `name`.
    """
    options = {"key": f"download {name}", "icon": ":material/download:", "on_click": "ignore"} | options
    here = frame.visitor()
    study = here.original or here.study
    stem = study.path.stem if study else ""
    file_name = name if name.startswith((f"{stem}-", f"{stem}.")) else f"{stem}-{name}"
    st.download_button(label, downloads.ticketed(study, make), file_name=file_name, **options)


def _save_as(name: str, rows: pd.DataFrame, **images: Callable[[], downloads.Content]) -> None:
    def csv() -> bytes:
        from annotator.files.writing import table_bytes

        return table_bytes(rows, "csv")

    with st.container(horizontal=True, horizontal_alignment="right", key=f"save as {name}"):
        if not images:
            download("CSV", f"{name}.csv", csv, type="tertiary")
            return
        with st.popover("Save this chart", type="tertiary"):
            for kind, make in (images | {"csv": csv}).items():
                download(kind.upper(), f"{name}.{kind}", make, type="tertiary")


def table(rows: pd.DataFrame, name: str, **options: Any) -> Any:
    """`st.dataframe` with headings in words, three decimals, empty cells where undefined, and a CSV download.

    `name` is the file's, and unique on the page. The index is neither shown nor saved.
    """
    columns: dict[Any, Any] = {column: str(column).replace("_", " ") for column in rows}
    for column in rows.select_dtypes("float"):
        columns[column] = st.column_config.NumberColumn(columns[column], format="%.3f")
    options["column_config"] = columns | options.get("column_config", {})
    options.setdefault("hide_index", True)
    shown = st.dataframe(rows, placeholder="", **options)
    _save_as(name, rows)
    return shown


def chart(figure: Any, name: str, rows: pd.DataFrame, **options: Any) -> Any:
    """An Altair chart that can be saved as PNG or SVG, and its `rows` as CSV. `name` is unique on the page."""
    options.setdefault("width", "stretch")
    shown = st.altair_chart(figure, **options)
    _save_as(name, rows, png=lambda: image_files.png(figure), svg=lambda: image_files.svg(figure))
    return shown


def choose_variable(study: Study, *, any_kind: bool = False, depths: bool = True) -> Variable | None:
    """The variable to look at, the same from page to page. None, with what to do, if there is none.

    Numbers and texts are offered only for `any_kind`. With `depths`, a tree can be seen at one of its depths.
    """
    book = codebook.current(study)
    variables = {variable.name: variable for variable in (book.asked if any_kind else book.categorical)}
    if not variables:
        lacking = "a variable with categories" if book.asked else "a codebook"
        frame.first(f"This page needs {lacking} first.", "codebook", "Write the codebook")
        return None
    with st.container(horizontal=True):
        variable = variables[kept_choice("Variable", "variable", list(variables))]
        if not depths:
            return variable
        views = {f"Depth {view.depth}": view for view in variable.depths[1:]}
        views = {"Full code": variable} | views
        return views[kept_choice("Detail of the codes", "depth", list(views))]


def kept_choice(label: str, name: str, options: list[str], **look: Any) -> str:
    """A select box for one of `frame.CHOICES`. It is not drawn if there is nothing to choose."""
    if len(options) == 1:
        return options[0]
    key = f"{name} box"
    if st.session_state.get(key) not in options:
        st.session_state[key] = frame.choice(name) if frame.choice(name) in options else options[0]
    look.setdefault("width", 320)
    chosen: str = st.selectbox(label, options, key=key, **look)
    frame.keep_choice(name, chosen)
    return chosen


def model_status(study: Study) -> None:
    """The encoder's progress, and anything that keeps the model from doing its best."""
    now = status(study)
    if now.failure:
        st.error(plain(f"The classifier could not be fitted: {now.failure}"))
    elif now.read < 1 and items.count(study):
        st.progress(now.read, "The classifier is reading the texts. Coding can go on meanwhile.")
    elif now.compared < 1:
        st.progress(
            now.compared,
            "The classifier is comparing the texts with the codebook. Coding can go on.",
        )
    if now.no_encoder:
        st.warning(plain(now.no_encoder))


def with_predictions(study: Study, variable: Variable) -> Predictions | None:
    """The newest predictions; or None, while it says what they wait for and reruns the page when they come."""
    if found := predictions.latest(study, variable):
        return found

    def waiting() -> None:
        if predictions.latest(study, variable):
            st.rerun()
        st.info(
            "The classifier has made no predictions yet. They appear here shortly after the first items are coded."
        )
        model_status(study)

    frame.lead_fragment(waiting, every=1)
    return None
