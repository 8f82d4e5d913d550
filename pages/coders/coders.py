"""How each coder works, and setting one aside."""

import streamlit as st

from annotator.coding.performance import flagged, matching, performance, summary
from annotator.core import coders
from annotator.core.study import Study
from pages.common import frame, roles, widgets
from pages.common.frame import lead_page
from pages.common.widgets import plain

NUMBER = st.column_config.NumberColumn
HEADINGS = {
    "coder": st.column_config.TextColumn(pinned=True),
    "role": {**roles.COLUMN, "width": 90},
    "flags": st.column_config.TextColumn("worth a look", width=100),
    "items": NUMBER("coded"),
    "passed": NUMBER("unsure or skipped"),
    "seconds": NUMBER("seconds an item", help="The median", format="%.1f"),
    "tests": NUMBER("test questions"),
    "test_accuracy": NUMBER("right on those", format="%.2f"),
    "agreement": NUMBER("agrees with others", format="%.2f"),
    "set_aside": st.column_config.CheckboxColumn("set aside"),
}
READING = """
- **Agrees with others** is how often a coder's answer matches another person's on the same item.
- The last columns show how often the coder chose each category.
- **Speeding** means that a coder usually takes under a second, or under a third of the time that others take.
- **One answer** means that a coder gives the same answer 95% of the time, on items where others vary.

Nobody is flagged before they have coded ten items. A flag is a reason to read their answers, and proves nothing.
"""


@lead_page
def show(study: Study) -> None:
    st.title("Performance")
    if (variable := widgets.choose_variable(study)) is None:
        return
    table = performance(study, variable)
    if not table[["items", "passed", "tests"]].to_numpy().any():
        frame.first(
            "Each coder's pace and agreement appear here once they have coded.", "team", "Invite coders"
        )
        return
    st.write(plain(summary(table, variable)))
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        name = st.text_input("Find a coder", width=260)
        role = st.selectbox(
            "Role", sorted(set(table["role"])), None, roles.NAMES.__getitem__, placeholder="any", width=160
        )
        only_flagged = st.checkbox(f"Only flagged coders ({len(flagged(table)):,})")
    rows = matching(flagged(table) if only_flagged else table, name, role)
    shares = {column: NUMBER(format="%.2f") for column in table.loc[:, "set_aside":].columns[1:]}
    hidden = {} if table["tests"].any() else dict.fromkeys(["tests", "test_accuracy"])
    key = f"coders {hash(tuple(rows.index))}"
    event = widgets.table(
        rows, "coders", column_config=shares | HEADINGS | hidden, on_select="rerun", key=key
    )
    with st.expander("How to read this table"):
        st.markdown(READING)
    ticked = [coder for coder in coders.every(study) if coder.id in rows.index[event.selection.rows]]
    if not ticked:
        st.caption(
            "To leave a coder's answers out of the data and have others code their items, tick their row."
        )
        return
    aside = not all(coder.set_aside for coder in ticked)
    who = plain(ticked[0].name) if len(ticked) == 1 else f"{len(ticked)} coders"
    if st.button(f"Set {who} aside" if aside else f"Count {who} again", type="primary"):
        with study.write():
            for coder in ticked:
                coders.set_aside(study, coder, aside)
        st.rerun()
