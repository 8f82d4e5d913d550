"""The Team page's coders: inviting them, and what becomes of their links."""

import streamlit as st

from annotator.core import coders
from annotator.core.coders import Coder
from annotator.core.study import Study
from annotator.server import manual
from pages.common import frame, roles
from pages.common.text import plain

ROLES = {
    "expert": "Expert",
    "crowd": "Non-expert (an assistant or a crowd worker)",
    "lead": "Lead (can see and change everything)",
}
NEEDS_SERVER = "Workers can reach it once you put Intercoder online, with a tunnel or a server."
PACKET_OR_SERVER = (
    "For someone elsewhere, open Packets above and send them one file by e-mail. Or put Intercoder online, "
    "with a tunnel or a server."
)
HEADINGS = {
    "link": "has a working link",
    "done": "items answered",
    "waiting": "items sent to them, still to do",
}


def token_for(name: str, renew: bool = False) -> str:
    """The token of this person's next link. The tab has it before the study does, so no second click can lose it."""
    last_name, token = st.session_state.get("new link", ("", ""))
    if renew or last_name != name:
        token = coders.new_token()
        st.session_state["new link"] = (name, token)
    return token


def show_link(study: Study) -> None:
    """The link that this tab made last, until it is put away or stops working."""
    name, token = st.session_state.get("new link", ("", ""))
    if coders.with_token(study, token) is None:
        return
    address = coders.link(study, token, frame.public_url())
    st.success(
        f"Send this link to {plain(name)}. Whoever has it codes as them, and it cannot be shown again later."
    )
    st.code(address, language=None, wrap_lines=True)
    warn_if_local(address, PACKET_OR_SERVER)
    st.button("Hide the link", on_click=st.session_state.pop, args=("new link", None))


def warn_if_local(address: str, others: str = NEEDS_SERVER) -> None:
    if coders.is_local(address):
        guide = manual.address(frame.base_url(), "hosting")
        st.caption(f"This link works only on this computer. {others} [How to put Intercoder online]({guide})")


def _own_name(study: Study) -> None:
    if (me := frame.visitor().coder) is None:
        return
    row = st.container(horizontal=True, vertical_alignment="center")
    row.write(f"You code as **{plain(me.name)}**. Everyone else gets a personal link.")
    with row.popover("Change your name", type="tertiary"), st.form("own name", border=False), frame.errors():
        name = st.text_input("Your name", me.name, max_chars=100)
        if st.form_submit_button("Rename"):
            coders.rename(study, me, name)
            st.rerun()


def draw(study: Study) -> None:
    _own_name(study)
    if coders.is_local(frame.public_url()):
        st.caption(
            "Links work only on this computer. To have someone code elsewhere, e-mail them a file from Packets."
        )
    team = coders.team(study)
    # The form is emptied only once its coder exists: the second half of a double click may be all that arrives.
    with st.form(f"invite {sum(coder.has_link for coder in team)}", border=False):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        name = row.text_input("Name", max_chars=100)
        role = row.selectbox("Role", list(ROLES), format_func=ROLES.__getitem__)
        invited = row.form_submit_button("Invite", type="primary")
    if invited and (name.strip() or "new link" not in st.session_state):
        with frame.errors():
            coders.invite_new(study, name, role, token_for(name.strip()))
            st.rerun()
    link = st.container()
    if not team:
        return
    st.subheader("The team", anchor=False)  # It also keeps the table's toolbar from covering Invite.
    listing = st.container()
    row = st.container(horizontal=True, vertical_alignment="bottom")
    by_name = {coder.name: coder for coder in team}
    chosen = row.selectbox(
        "Coder to change", list(by_name), index=None, placeholder="Choose a coder", width=320
    )
    if chosen:
        with frame.errors():
            _act(study, by_name[chosen], row)
    with link:
        show_link(study)
    listing.dataframe(coders.roster(study), hide_index=True, column_config=HEADINGS | {"role": roles.COLUMN})


def _act(study: Study, coder: Coder, row: st.delta_generator.DeltaGenerator) -> None:
    if row.button("New link", help="Their last link stops working."):
        coders.invite(study, coder.name, coder.role, token_for(coder.name, renew=True))
    if row.button("Revoke link"):
        coders.revoke(study, coder)
        st.success(f"{plain(coder.name)} can no longer sign in. Their codings stay.")
    with row.popover("Change role"):
        for role in ROLES:
            if role != coder.role and st.button(ROLES[role]):
                coders.set_role(study, coder, role)
                st.rerun()
