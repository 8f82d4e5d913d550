"""The codebook's editor. It shows one variable at a time, so that a large codebook is as quick as a small one."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from annotator.common.plurals import counted
from annotator.core import codebook
from annotator.core.codebook import Codebook, Variable, drafts
from annotator.core.codebook.changes import changes
from annotator.core.codebook.printing import how_to_answer
from annotator.core.study import Study
from pages.codebook import category_editor
from pages.codebook.draft_fields import bound, edit, lead_name
from pages.common import frame
from pages.common.text import plain

KIND_NAMES = {
    "nominal": "One category",
    "ordinal": "One point on a scale",
    "multi-label": "Any number of categories",
    "number": "A number",
    "text": "A short text",
}
LEVEL_NAMES = {
    "interval": "Interval, such as a year or a rating",
    "ratio": "Ratio, such as a count or an amount",
}
MOST_LISTED = 30
# A field reaches the server only once the cursor leaves it, so until then the browser must ask before closing.
ASK_BEFORE_LEAVING = """<script>
document.oninput = ({ target }) => {
  window.onbeforeunload = target.closest("[class*='st-key-edit-']") && (() => true);
};
document.addEventListener("focusout", window.leftField ??= () => { window.onbeforeunload = null; });
</script>"""


def list_changes(found: list[str]) -> None:
    lines = [
        *found[:MOST_LISTED],
        *[f"… and {len(found) - MOST_LISTED:,} more."] * (len(found) > MOST_LISTED),
    ]
    st.markdown("".join(f"\n- {plain(line if len(line) < 200 else line[:200] + '…')}" for line in lines))


def _condition(draft: Codebook, variable: Variable) -> None:
    earlier = draft.variables[: draft.variables.index(variable)]
    condition = draft.condition(variable)
    # Once an answer is chosen, the others must belong to the same variable.
    parents = [condition.parent] if condition else [parent for parent in earlier if not parent.retired]
    if names := {c.id: f"{parent.name}: {c.name}" for parent in parents for c in parent.standing}:
        chosen = [category.id for category in condition.parent.resolve(variable.only_if)] if condition else []
        st.multiselect(
            "Ask this question only after one of these answers",
            list(names),
            format_func=names.__getitem__,
            placeholder="It is always asked",
            select_all=False,
            **bound(variable.id, "only_if", variable.only_if, chosen, tuple),
        )


def _settings(draft: Codebook, variable: Variable) -> None:
    id = variable.id
    _condition(draft, variable)
    st.checkbox(
        "Coders select the passage that their answer rests on", **bound(id, "evidence", variable.evidence)
    )
    if variable.categorical and variable.standing:
        names = {category.id: category.name for category in variable.standing}
        st.selectbox(
            "Category of interest",
            list(names),
            format_func=names.__getitem__,
            help="Ratios, such as a law's delegation ratio, are about this category.",
            width=320,
            **bound(id, "of_interest", variable.category_of_interest.id),
        )
    help = "Coders are no longer asked this question. Its codings are kept."
    st.checkbox("Retire this variable", help=help, **bound(id, "retired", variable.retired))

    def move() -> None:
        edit(drafts.move_up, id)
        st.session_state["edited place"] = draft.variables.index(variable) - 1

    if variable is not draft.variables[0]:
        st.button("Ask this question one step earlier", icon=":material/arrow_upward:", on_click=move)


def _number(variable: Variable) -> None:
    id = variable.id
    smallest, largest, level = st.columns([2, 2, 4])
    for column, label, field in (
        (smallest, "Smallest allowed", "minimum"),
        (largest, "Largest allowed", "maximum"),
    ):
        options = bound(id, field, getattr(variable, field))
        column.number_input(label, value=None, step=1.0, format="%g", placeholder="No limit", **options)
    level.selectbox(
        "Level of measurement",
        list(LEVEL_NAMES),
        format_func=LEVEL_NAMES.__getitem__,
        help="On an interval scale, 1 and 2 disagree as much as 101 and 102. On a ratio scale they disagree more.",
        **bound(id, "level", variable.level),
    )


def _variable(draft: Codebook, variable: Variable) -> None:
    id = variable.id
    name, question, kind = st.columns([2, 4, 2.6])
    name.text_input("Variable", help="Its column's name in exports.", **bound(id, "name", variable.name))
    question.text_input("Question that coders see", **bound(id, "question", variable.question))
    kind.selectbox(
        "Answer", list(KIND_NAMES), format_func=KIND_NAMES.__getitem__, **bound(id, "kind", variable.kind)
    )
    st.caption(plain("This variable is retired." if variable.retired else how_to_answer(draft, variable)))
    with st.expander(
        "When to ask it, evidence and other settings", key="settings", on_change="rerun"
    ) as settings:
        if settings.open:
            _settings(draft, variable)
    if variable.categorical:
        category_editor.categories(variable)
    elif variable.kind == "number":
        _number(variable)


def _choose_variable(draft: Codebook) -> Variable:
    names = {
        v.id: f"{number}. {v.name or 'A new variable'}" + " (retired)" * v.retired
        for number, v in enumerate(draft.variables, 1)
    }
    # A new variable's id changes when it is saved, but its place does not.
    place = min(st.session_state.get("edited place", 0), len(names) - 1)
    st.session_state["edited variable"] = list(names)[place]

    def choose() -> None:
        st.session_state["edited place"] = list(names).index(st.session_state["edited variable"])

    def add() -> None:
        edit(drafts.add_variable)
        st.session_state["edited place"] = len(names)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(names) > 1:
            label = f"Which of the {len(names)} variables to edit"
            st.selectbox(
                label, list(names), format_func=names.__getitem__, key="edited variable", on_change=choose
            )
        st.button("Add a variable", icon=":material/add:", on_click=add)
    return draft.variables[place]


def unsaved_changes(study: Study) -> list[str]:
    saved, draft = codebook.current(study), drafts.current(study, lead_name())
    return [] if draft is saved else changes(saved, drafts.finished(draft))


def save(study: Study) -> None:
    st.session_state["saved"] = f"The codebook is saved as version {drafts.save(study, lead_name()).version}."


def _saving(study: Study, draft: Codebook, unsaved: list[str]) -> None:
    row = st.container(horizontal=True, vertical_alignment="center")
    saving = row.button("Save", type="primary")
    if unsaved:
        with row.popover(f"{counted(len(unsaved), 'change')} not saved yet", icon=":material/edit:"):
            list_changes(unsaved)
    if draft == codebook.current(study):
        row.caption(f"This is version {draft.version}, as coders see it.")
    elif row.button("Discard changes", type="tertiary"):
        drafts.discard(study, lead_name())
        st.rerun()
    else:
        row.caption("Your edits are kept if you leave this page. Coders see them once you save.")
    if saving:
        with frame.errors():
            save(study)
            st.rerun()


@contextmanager
def _editing(study: Study, unsaved: list[str]) -> Iterator[Codebook]:
    """The lead's draft, with the bar that saves it above whatever the block draws."""
    draft = drafts.current(study, lead_name())
    with st.container(key="sticky"):
        _saving(study, draft, unsaved)
    yield draft
    st.html(ASK_BEFORE_LEAVING, unsafe_allow_javascript=True)


def edit_variables(study: Study, unsaved: list[str]) -> None:
    with _editing(study, unsaved) as draft:
        variable = _choose_variable(draft)
        with st.container(border=True):
            _variable(draft, variable)


def edit_instructions(study: Study, unsaved: list[str]) -> None:
    with _editing(study, unsaved) as draft:
        hint = "Say what the texts are, what to go by, and what to do in doubtful cases."
        options = bound(0, "instructions", draft.instructions)
        st.text_area("Instructions for coders", height=360, placeholder=hint, **options)
