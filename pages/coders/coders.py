"""How each coder works, and setting one aside."""

import streamlit as st

from annotator.coding.performance import flagged, matching, performance
from annotator.core import coders
from annotator.core.study import Study
from pages.common import frame, widgets
from pages.common.frame import lead_page
from pages.common.widgets import plain

HEADINGS = {
    "passed": st.column_config.NumberColumn("passed", help="Unsure or skipped"),
    "seconds": st.column_config.NumberColumn("seconds", help="The median for an item", format="%.1f"),
    "test_accuracy": st.column_config.NumberColumn("right on tests", format="%.2f"),
    "agreement": st.column_config.NumberColumn("agreement", format="%.2f"),
    "set_aside": st.column_config.CheckboxColumn("set aside"),
    "flags": st.column_config.TextColumn(width=90),
    "coder": st.column_config.TextColumn(pinned=True),
}


@lead_page
def show(study: Study) -> None:
    st.title("Coders")
    if (variable := widgets.choose_variable(study)) is None:
        return
    table = performance(study, variable)
    if not table[["items", "passed", "tests"]].to_numpy().any():
        frame.first(
            "Each coder's pace and agreement appear here once they have coded.", "team", "Invite coders"
        )
        return
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        name = st.text_input("Find a coder", width=260)
        role = st.selectbox("Role", sorted(set(table["role"])), None, placeholder="any", width=160)
        only_flagged = st.checkbox(f"Only flagged coders ({len(flagged(table)):,})")
    rows = matching(flagged(table) if only_flagged else table, name, role)
    shares = {
        column: st.column_config.NumberColumn(format="%.2f")
        for column in table.columns[-len(variable.names) :]
    }
    key = f"coders {hash(tuple(rows.index))}"
    event = widgets.table(rows, "coders", column_config=shares | HEADINGS, on_select="rerun", key=key)
    st.caption(
        "**Agreement** is the share of a coder's answers that match another person's on the same item. "
        "The last columns are their use of each category. **Speeding** is a median under a second, or under a third "
        "of the typical coder's. **One answer** is the same answer 95% of the time where others vary. "
        "A flag is a reason to look, not a verdict."
    )
    ticked = [coder for coder in coders.every(study) if coder.id in rows.index[event.selection.rows]]
    if not ticked:
        st.caption("Tick coders to set their codings aside and send their items out again. You can undo it.")
        return
    aside = not all(coder.set_aside for coder in ticked)
    who = plain(ticked[0].name) if len(ticked) == 1 else f"{len(ticked)} coders"
    if st.button(f"Set {who} aside" if aside else f"Count {who} again", type="primary"):
        with study.write():
            for coder in ticked:
                coders.set_aside(study, coder, aside)
        st.rerun()
