"""The codebook's editor: one variable and one page of its categories at a time.

Each field writes to the lead's draft in a callback, which Streamlit runs even if the same click leaves the page.
"""

import math
from collections.abc import Callable
from typing import Any

import streamlit as st

from annotator.common.plurals import counted
from annotator.core import codebook
from annotator.core.codebook import Category, Codebook, Variable, drafts
from annotator.core.codebook.changes import changes
from annotator.core.study import Study
from pages.common import frame
from pages.common.text import plain

WIDTHS = [3, 1, 5, 4, 1]
PAGE_SIZE = 10
KIND_NAMES = {
    "nominal": "One category",
    "ordinal": "One, on an ordered scale",
    "multi-label": "Any number of them",
}
# A field reaches the server only once the cursor leaves it, so until then the browser must ask before closing.
ASK_BEFORE_LEAVING = """<script>
document.oninput = (event) => { window.onbeforeunload = event.target.closest(".st-key-editor") && (() => true); };
document.addEventListener("focusout", window.leftField ??= () => { window.onbeforeunload = null; });
</script>"""


def lead_name() -> str:
    """Whose draft this visitor edits."""
    invited = frame.visitor().invited
    return str(invited.id) if invited else "owner"


def _edit(change: Callable[..., Codebook], *arguments: Any, **values: Any) -> None:
    here, lead = frame.visitor(), lead_name()
    if here.leads and here.study:
        with frame.errors(), here.study.write():
            drafts.keep(here.study, lead, change(drafts.current(here.study, lead), *arguments, **values))


def _bound(
    id: int, field: str, value: Any, shown: Any = None, read: Callable[[Any], Any] = lambda shown: shown
) -> dict[str, Any]:
    """The options of a widget that shows and edits one field of the draft.

    Where the widget's form of the value differs, `shown` is that form and `read` turns it back.
    """
    key, shown = f"edit {id} {field}", value if shown is None else shown
    if key not in st.session_state or read(st.session_state[key]) != read(shown):
        st.session_state[key] = shown
    return {
        "key": key,
        "on_change": lambda: _edit(drafts.changed, id, **{field: read(st.session_state[key])}),
    }


def _lines(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.splitlines())))


def _category(variable: Variable, category: Category) -> None:
    name, key, definition, examples, more = st.columns(WIDTHS)
    id = category.id
    name.text_input("Category", label_visibility="collapsed", **_bound(id, "name", category.name))
    key.text_input("Key", label_visibility="collapsed", **_bound(id, "key", category.key))
    area: dict[str, Any] = {"height": "content", "label_visibility": "collapsed"}
    definition.text_area("Definition", **area, **_bound(id, "definition", category.definition))
    written = _bound(id, "examples", category.examples, "\n".join(category.examples), _lines)
    examples.text_area("Examples, one a line", **area, **written)
    with more.popover("More", type="tertiary"):
        help = "Coders no longer see it. Its codings stay."
        st.checkbox("Retired", help=help, **_bound(id, "retired", category.retired))
        st.button("Move up", key=f"up {id}", on_click=_edit, args=(drafts.move_up, id))
    if category.retired:
        name.caption("Retired")


def _categories(variable: Variable) -> None:
    for column, heading in zip(
        st.columns(WIDTHS), ("Category", "Key", "Definition", "Examples, one a line"), strict=False
    ):
        column.caption(heading)
    rows, key = st.container(), f"page of {variable.id}"
    pages = max(math.ceil(len(variable.standing) / PAGE_SIZE), 1)

    def add() -> None:
        _edit(drafts.add_category, variable.id)
        st.session_state[key] = len(variable.standing) // PAGE_SIZE + 1

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Add a category", icon=":material/add:", on_click=add)
        page = st.pagination(pages, key=key) if pages > 1 else 1
    with rows:
        for category in variable.standing[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]:
            _category(variable, category)


def _condition(draft: Codebook, variable: Variable) -> None:
    earlier = draft.variables[: draft.variables.index(variable)]
    condition = draft.condition(variable)
    # Once an answer is chosen, the others must belong to the same variable.
    parents = [condition[0]] if condition else [parent for parent in earlier if not parent.retired]
    names = {c.id: f"{parent.name}: {c.name}" for parent in parents for c in parent.standing}
    if names:
        chosen = [category.id for category in condition[1]] if condition else []
        st.multiselect(
            "Ask this question only after one of these answers",
            list(names),
            format_func=names.__getitem__,
            placeholder="It is always asked",
            select_all=False,
            **_bound(variable.id, "only_if", variable.only_if, chosen, tuple),
        )


def _variable(draft: Codebook, variable: Variable) -> None:
    id = variable.id
    name, question, kind = st.columns([2, 4, 2])
    name.text_input("Variable", help="Its column's name in exports.", **_bound(id, "name", variable.name))
    question.text_input("Question that coders see", **_bound(id, "question", variable.question))
    kind.selectbox(
        "Answer", list(KIND_NAMES), format_func=KIND_NAMES.__getitem__, **_bound(id, "kind", variable.kind)
    )
    _condition(draft, variable)
    _categories(variable)
    names = {category.id: category.name for category in variable.standing}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Category of interest",
            list(names),
            format_func=names.__getitem__,
            help="Ratios, such as a law's delegation ratio, are about this category.",
            width=320,
            **_bound(id, "of_interest", variable.category_of_interest.id),
        )
        help = "Coders are no longer asked. Its codings stay."
        st.checkbox("Retire this variable", help=help, **_bound(id, "retired", variable.retired))


def _choose_variable(draft: Codebook) -> Variable:
    names = {v.id: (v.name or "A new variable") + " (retired)" * v.retired for v in draft.variables}
    # A new variable's id changes when it is saved, but its place does not.
    place = min(st.session_state.get("edited place", 0), len(names) - 1)
    st.session_state["edited variable"] = list(names)[place]

    def choose() -> None:
        st.session_state["edited place"] = list(names).index(st.session_state["edited variable"])

    def add() -> None:
        _edit(drafts.add_variable)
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
    return changes(codebook.current(study), drafts.finished(drafts.current(study, lead_name())))


def save(study: Study) -> None:
    st.session_state["saved"] = f"Saved as version {drafts.save(study, lead_name()).version}."


def _saving(study: Study, draft: Codebook) -> None:
    row = st.container(horizontal=True, vertical_alignment="center")
    saving = row.button("Save", type="primary")
    if unsaved := unsaved_changes(study):
        with row.popover(f"{counted(len(unsaved), 'change')} not saved yet", icon=":material/edit:"):
            st.markdown("".join(f"\n- {plain(change)}" for change in unsaved))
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


def editor(study: Study) -> None:
    draft = drafts.current(study, lead_name())
    bar = st.container(key="sticky")
    with st.container(key="editor"):
        st.text_area(
            "Instructions for coders", height="content", **_bound(0, "instructions", draft.instructions)
        )
        variable = _choose_variable(draft)
        with st.container(border=True):
            _variable(draft, variable)
    st.html(ASK_BEFORE_LEAVING, unsafe_allow_javascript=True)
    with bar:
        _saving(study, draft)
