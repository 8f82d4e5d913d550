"""A variable's categories in the editor: one branch of a tree, or what a search finds, ten at a time."""

import math
from typing import Any

import streamlit as st

from annotator.core.codebook import Category, Variable, drafts
from pages.codebook.draft_fields import bound, edit
from pages.common.text import plain

WIDTHS = [4, 1.2, 5, 4, 1.4]
HEADINGS = ("Category", "Key", "Definition", "Examples, one a line")
PAGE_SIZE = 10
TOP = 0  # stands for "no parent" in a list of category ids


def _lines(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.splitlines())))


def _open_branch(variable: Variable, parent: Category | None, at_end: bool = False) -> None:
    page = len(variable.children(parent)) // PAGE_SIZE + 1 if at_end else 1
    st.session_state[f"branch of {variable.id}"] = parent.id if parent else TOP
    st.session_state[f"search in {variable.id}"] = ""
    st.session_state[f"page of {variable.id}"] = page


def _add(variable: Variable, parent: Category | None) -> None:
    edit(drafts.add_category, variable.id, parent.id if parent else None)
    _open_branch(variable, parent, at_end=True)


def _more(variable: Variable, category: Category) -> None:
    id = category.id
    st.button(
        "Move up", key=f"up {id}", icon=":material/arrow_upward:", on_click=edit, args=(drafts.move_up, id)
    )
    if variable.kind != "ordinal":
        st.button(
            "Add a subcategory",
            key=f"add {id}",
            icon=":material/add:",
            on_click=_add,
            args=(variable, category),
        )
        below = {id, *(each.id for each in variable.descendants(category))}
        parents = {TOP: "No other category"} | {c.id: c.name for c in variable.standing if c.id not in below}
        parent = variable.parent_of(category)
        st.selectbox(
            "It stands under",
            list(parents),
            format_func=parents.__getitem__,
            width=280,
            **bound(
                id, "parent", category.parent, parent.id if parent else TOP, lambda chosen: chosen or None
            ),
        )
    help = "Coders can no longer choose it, or anything under it. Its codings are kept."
    st.checkbox("Retired", help=help, **bound(id, "retired", category.retired))


def _row(variable: Variable, category: Category) -> None:
    name, key, definition, examples, more = st.columns(WIDTHS)
    id = category.id
    name.text_input("Category", label_visibility="collapsed", **bound(id, "name", category.name))
    key.text_input("Key", label_visibility="collapsed", **bound(id, "key", category.key))
    area: dict[str, Any] = {"height": "content", "label_visibility": "collapsed"}
    definition.text_area("Definition", **area, **bound(id, "definition", category.definition))
    written = bound(id, "examples", category.examples, "\n".join(category.examples), _lines)
    examples.text_area("Examples, one a line", **area, **written)
    opened = st.session_state.get("more about") == id
    more.button(
        "Less" if opened else "More",
        key=f"more {id}",
        type="tertiary",
        on_click=st.session_state.update,
        args=({"more about": None if opened else id},),
    )
    if opened:
        with st.container(horizontal=True, vertical_alignment="bottom", border=True):
            _more(variable, category)
    if children := variable.children(category):
        label = f"Open its subcategories ({len(children)})"
        name.button(
            label,
            key=f"open {id}",
            icon=":material/subdirectory_arrow_right:",
            type="tertiary",
            on_click=_open_branch,
            args=(variable, category),
        )
    if category.retired:
        name.caption("Retired")


def _shown(variable: Variable) -> tuple[Category | None, tuple[Category, ...]]:
    """The branch that is open, and the categories to list."""
    parent = next(iter(variable.resolve([st.session_state.get(f"branch of {variable.id}", TOP)])), None)
    if len(variable.standing) > PAGE_SIZE:
        label = f"Search the {len(variable.standing):,} categories and their definitions"
        if words := st.text_input(label, key=f"search in {variable.id}", type="search", live=True):
            return parent, drafts.search(variable, words)
    if parent:
        with st.container(horizontal=True, vertical_alignment="center"):
            above = variable.parent_of(parent)
            st.button(
                "Up one level", icon=":material/arrow_back:", on_click=_open_branch, args=(variable, above)
            )
            st.markdown(
                f"Subcategories of **{plain(' › '.join(c.name or '…' for c in variable.path(parent)))}**"
            )
    return parent, variable.children(parent)


def categories(variable: Variable) -> None:
    parent, shown = _shown(variable)
    for column, heading in zip(st.columns(WIDTHS), HEADINGS, strict=False):
        column.caption(heading)
    rows, key = st.container(), f"page of {variable.id}"
    pages = max(math.ceil(len(shown) / PAGE_SIZE), 1)
    if st.session_state.get(key, 1) > pages:
        st.session_state[key] = 1
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Add a category", icon=":material/add:", on_click=_add, args=(variable, parent))
        page = st.pagination(pages, key=key) if pages > 1 else 1
    with rows:
        for category in shown[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]:
            _row(variable, category)
        if not shown:
            st.caption("There is no category to show.")
