"""The preview of codings: the file's layout, and its coders and categories mapped to the study's."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import streamlit as st

from annotator.core import codebook
from annotator.core.codebook import Codebook
from annotator.core.coders import ROLES
from annotator.core.study import Study
from annotator.transfer.importing import preview
from annotator.transfer.importing.coding_file import CodingFile, open_codings
from annotator.transfer.importing.codings import import_codings
from annotator.transfer.importing.layout import SHAPES
from annotator.transfer.importing.prepared import Choices, Prepared, prepare
from annotator.transfer.importing.uploads import Importer, Uploads
from pages.common.text import plain


def form(study: Study | None, uploads: Uploads, sheet: str | None, encoding: str | None) -> Importer:
    book = codebook.current(study) if study else Codebook()
    files = []
    for path in uploads.paths:
        with st.expander(plain(path.name), expanded=True) if len(uploads.paths) > 1 else nullcontext():
            file = _layout(uploads.read(open_codings, path, book, sheet, encoding), path)
            files.append((file, _choices(file, study, book, f"{path} {file.layout}")))
    sampled = st.checkbox(
        "These items were a simple random sample of the study's items",
        help="Then agreement, accuracy and shares from these codings describe the whole corpus. "
        "Leave it off if the items were picked by hand, by keyword or by a model.",
    )
    files = [(file, replace(choices, random_sample=sampled)) for file, choices in files]
    return lambda study, progress: import_codings(study, files)


def _layout(file: CodingFile, path: Path) -> CodingFile:
    layout, names = file.layout, list(file.table.columns)
    key = f"{path} {layout}"
    if layout.doubt:
        st.warning(plain(f"It is unclear {layout.doubt}. Check the choices below."))
    left, right = st.columns([1, 2])
    shape = left.selectbox(
        "The file has", list(SHAPES), list(SHAPES).index(layout.shape), SHAPES.__getitem__, key=f"shape {key}"
    )
    answers = right.multiselect("Columns with the answers", names, layout.answers, key=f"answers {key}")
    chosen: dict = {}
    for place, (what, title) in zip(
        st.columns(3), {"id": "Id", "text": "Text", "coder": "Coder"}.items(), strict=True
    ):
        options = ["", *names]
        chosen[what] = (
            place.selectbox(
                f"{title} column",
                options,
                options.index(getattr(layout, what) or ""),
                lambda name: name or "None",
                key=f"{what} {key}",
                disabled=what == "coder" and shape == "wide",
            )
            or None
        )
    return replace(file, layout=replace(layout, shape=shape, answers=tuple(answers), doubt="", **chosen))


def _choices(file: CodingFile, study: Study | None, book: Codebook, key: str) -> Choices:
    choices, prepared = Choices(), prepare(file, Choices(), study)
    if experts := preview.named_experts(prepared):
        choices = Choices(roles=experts)
        prepared = prepare(file, choices, study)
    if len(prepared.variables) == 1:
        proposed = prepared.variables[0].name
        known = list(dict.fromkeys([proposed, *(variable.name for variable in book.asked)]))
        hint = "Choose one of the codebook's, or type a new name."
        name = st.selectbox(
            "Variable", known, accept_new_options=True, help=hint, width=320, key=f"variable {key}"
        )
        if name != proposed:
            choices = replace(choices, variable=name)
            prepared = prepare(file, choices, study)
    key = f"{key} {choices.variable}"
    mapped = _mapped(prepared, choices, key)
    if mapped != choices:
        prepared = prepare(file, mapped, study)
    st.write(plain(preview.summary(prepared)))
    with st.expander("The first codings"):
        st.dataframe(preview.first_codings(prepared), hide_index=True, height=240)
    if details := prepared.receipt.details()[1:]:
        st.warning(plain("\n".join(details)))
    if lacking := preview.lacking(prepared, book):
        add = st.checkbox(
            plain(f"Add to the codebook: {lacking}"),
            key=f"add {key}",
            help="Or map them to its categories above.",
        )
        return replace(mapped, add_categories=add)
    return mapped


def _mapped(prepared: Prepared, choices: Choices, key: str) -> Choices:
    left, right = st.columns(2)
    people, categories = preview.coder_counts(prepared), preview.category_counts(prepared)
    options: dict = {"hide_index": True, "height": 35 * min(max(len(people), len(categories)), 6) + 38}
    role = st.column_config.SelectboxColumn("role", options=ROLES, required=True)
    with left:
        st.caption("Coders: edit a name or a role. Those already in the study keep their roles.")
        edited = st.data_editor(
            people,
            disabled=["in the file", "codings"],
            column_config={"role": role},
            key=f"coders {key}",
            **options,
        )
    with right:
        st.caption("Categories: edit to rename or merge. An emptied one counts as no answer.")
        renamed = st.data_editor(
            categories, disabled=["in the file", "codings"], key=f"categories {key}", **options
        )
    return replace(
        choices,
        coders=preview.changes(people, edited, "coder"),
        roles={**choices.roles, **preview.changes(people, edited, "role")},
        categories=preview.changes(categories, renamed, "category"),
    )
