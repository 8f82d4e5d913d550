"""The preview of codings: a job for each column, and beneath it the coders, variables and categories to be stored."""

from dataclasses import replace
from statistics import mode

import streamlit as st

from annotator.core.study import Study
from annotator.files.names import listed
from annotator.transfer.importing import coding_tables, preview
from annotator.transfer.importing.coding_tables import CodingTable
from annotator.transfer.importing.codings import import_codings
from annotator.transfer.importing.layouts.clues import Clues
from annotator.transfer.importing.layouts.headings import StudyNames
from annotator.transfer.importing.layouts.key_columns import undisputed_key_columns
from annotator.transfer.importing.layouts.layout import Layout
from annotator.transfer.importing.layouts.proposal import propose_layout
from annotator.transfer.importing.options import SHAPES, CodingOptions
from annotator.transfer.importing.plan import ImportPlan, plan_import, study_names
from annotator.transfer.importing.uploads import Importer, Uploads
from pages.common import roles
from pages.common.text import plain
from pages.texts.column_choices import (
    KEEP,
    LEAVE_OUT,
    Unanswered,
    ask_until_clear,
    choose_jobs,
    having,
    only,
    show_account,
)

ANSWERS = "Answers"
WHO = {"crowd": "Non-experts", "expert": "Experts", "model": "An LLM or another machine"}
WHY = "By default, experts' answers outrank non-experts' in the final label. A machine's never count for it."
# The option that each job of a single column sets, and its field in a layout.
SINGLE_JOBS = {
    "Id": ("id", "id"),
    "Text": ("text", "text"),
    "Coder": ("coder_column", "coder"),
    "Variable name": ("variable_column", "variable"),
}


def form(study: Study | None, uploads: Uploads, options: CodingOptions) -> Importer:
    def tables(options: CodingOptions) -> list[CodingTable]:
        return uploads.read(
            coding_tables.read_tables,
            tuple(uploads.paths),
            options.sheet,
            options.encoding,
            options.header_rows,
        )

    def clues(options: CodingOptions) -> Clues:
        return coding_tables.clues(tables(options)[0], options, study_names(study))[0]

    def plan(options: CodingOptions) -> ImportPlan:
        wanted = replace(options, add_categories=True)
        return uploads.remember(
            (repr(wanted), study and study.revision), lambda: plan_import(tables(options), wanted, study)
        )

    key = f"{uploads.paths} {options}"
    found, options = ask_until_clear(clues, options, f"file {key}")
    options = _columns(found, options, key, len(tables(options)))
    planned, options = ask_until_clear(plan, options, f"cells {key}")

    key, known = f"{uploads.paths} {options}", study_names(study)
    with st.container(horizontal=True, gap="large"):
        options = _variable(planned, _roles(planned, options, known, key), known, key)
    planned, options = ask_until_clear(plan, options, f"named {key}")

    st.subheader("What will be stored")
    result, key = st.container(), f"{uploads.paths} {options}"
    with st.expander("Rename coders or categories, set each coder's role, or put a scale in order"):
        options = _mapped(planned, options, key)
        planned, options = ask_until_clear(plan, options, f"mapped {key}")
        options = _order(planned, options, key)
    with result:
        planned = plan(options)
        _result(planned)
    with st.expander("The first codings"):
        st.dataframe(preview.first_codings(planned), hide_index=True, height=240)
    show_account(planned.receipts)
    sampled = st.checkbox(
        "These items were a simple random sample of the study's items",
        help="Agreement, accuracy and shares from these codings then describe all your texts. "
        "Leave it off if the items were picked by hand, by keyword or by a model.",
    )
    if planned.additions and not st.checkbox(
        plain(f"Add to the codebook: {', '.join(planned.additions[:20])}"), key=f"add {key}"
    ):
        raise Unanswered(
            "The codebook lacks some of these answers. Add them, or rename them above, to go on."
        )
    options = replace(options, random_sample=sampled, add_categories=bool(planned.additions))
    return lambda study, progress: uploads.noted(import_codings(study, tables(options), options))


def _columns(clues: Clues, options: CodingOptions, key: str, tables: int) -> CodingOptions:
    """Ask what is unclear, and let the user change any column's job. Choosing by hand also settles a question."""
    try:
        layout, options = ask_until_clear(
            lambda tried: propose_layout(replace(clues, options=tried)), clues.options, f"columns {key}"
        )
        waiting = None
    except Unanswered as unanswered:
        layout, waiting = undisputed_key_columns(clues), unanswered
    jobs = dict.fromkeys(layout.left_out, LEAVE_OUT) | dict.fromkeys(layout.answers, ANSWERS)
    jobs |= {name: job for job, (_, field) in SINGLE_JOBS.items() if (name := getattr(layout, field))}
    key = f"{key} {layout}"
    chosen = choose_jobs(clues.table, [*SINGLE_JOBS, ANSWERS, KEEP, LEAVE_OUT], jobs, key)
    if tables > 1:
        st.caption(
            plain(f"These are the columns of {clues.name}. All {tables} tables are read the same way.")
        )
    answers = having(chosen, ANSWERS)
    shape = _shape(layout, answers, key)
    if shape == layout.shape and all(job == jobs.get(name, KEEP) for name, job in chosen.items()):
        if waiting:
            raise waiting
        return options
    if not answers:
        raise Unanswered("Choose “Answers” above at least one column to go on.")
    single: dict = {option: only(chosen, jobs, job) for job, (option, _) in SINGLE_JOBS.items()}
    return replace(options, shape=shape, column=answers, leave_out=having(chosen, LEAVE_OUT), **single)


def _shape(layout: Layout, answers: tuple[str, ...], key: str) -> str | None:
    if not answers:
        return layout.shape
    start = list(SHAPES).index(layout.shape) if layout.answers else None
    label = "What are the columns of answers?"
    return st.selectbox(
        label,
        list(SHAPES),
        start,
        SHAPES.__getitem__,
        key=f"shape {key}",
        width=460,
        placeholder="Choose one",
    )


def _result(plan: ImportPlan) -> None:
    coders = [f"{name} ({roles.NAMES[role]})" for name, role in preview.coder_roles(plan).items()]
    st.write(plain(f"{preview.summary(plan)}\nCoders: {listed(coders)}."))
    st.dataframe(preview.variable_table(plan), hide_index=True)


def _roles(plan: ImportPlan, options: CodingOptions, known: StudyNames, key: str) -> CodingOptions:
    """One choice for most of the new coders. The others keep the role that their names suggest."""
    if not (likely := preview.likely_roles(plan, known)):
        return options
    usual = mode(likely.values())
    names = plain(listed([name for name, role in likely.items() if role == usual], 3))
    label = f"Who gave these answers ({names})?"
    role = st.radio(
        label, WHO, list(WHO).index(usual), WHO.__getitem__, horizontal=True, key=f"who {key}", help=WHY
    )
    return replace(options, role=role, role_of={name: own for name, own in likely.items() if own != usual})


def _variable(plan: ImportPlan, options: CodingOptions, known: StudyNames, key: str) -> CodingOptions:
    if len(plan.variables) > 1:
        return options
    (found,) = plan.variables
    names = [preview.likely_variable(found, known), found.name, *(each.name for each in known.book.asked)]
    name = st.selectbox(
        "Which variable do they answer? Choose one or type a new name.",
        list(dict.fromkeys(names)),
        format_func=lambda name: name if known.is_variable(name) else f"{name} (a new variable)",
        accept_new_options=True,
        width=420,
        key=f"variable {key}",
    )
    return options if name == found.name else replace(options, variable=name)


def _mapped(plan: ImportPlan, options: CodingOptions, key: str) -> CodingOptions:
    left, right = st.columns(2)
    people, categories = preview.coder_counts(plan), preview.category_counts(plan)
    look: dict = {
        "hide_index": True,
        "height": 35 * min(max(len(people), len(categories)), 6) + 38,
        "disabled": [preview.IN_FILE, "Codings"],
    }
    with left:
        st.caption("Edit a coder's name or role. A coder who is in the study already keeps their role.")
        edited = st.data_editor(
            people, column_config={"Role": roles.COLUMN | {"required": True}}, key=f"coders {key}", **look
        )
    with right:
        st.caption(
            "Edit a category to rename it or to merge it with another. Clear it if it means no answer."
        )
        renamed = st.data_editor(categories, key=f"categories {key}", **look)
    return replace(
        options,
        map_coder=preview.changes(people, edited, "Coder"),
        role_of={**options.role_of, **preview.changes(people, edited, "Role")},
        map_category={**options.map_category, **preview.changes(categories, renamed, "Category")},
    )


def _order(plan: ImportPlan, options: CodingOptions, key: str) -> CodingOptions:
    scales = [variable.names for variable in plan.variables if variable.kind in ("nominal", "ordinal")]
    names = list(dict.fromkeys(name for each in scales for name in each))
    if not names:
        return options
    label = "If the answers form a scale, pick all its categories from lowest to highest"
    order = st.multiselect(
        label,
        names,
        placeholder="The categories have no order, or are in order already",
        key=f"order {key} {names}",
    )
    return (
        replace(options, order=tuple(order)) if any(set(each) <= set(order) for each in scales) else options
    )
