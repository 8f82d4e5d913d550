"""What surrounds every page: who is asking, the role check, and the one place where errors are shown."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import streamlit as st

from annotator.common.errors import UserError
from annotator.core.study import StorageError, Study, storage_message
from annotator.server import address, visit
from annotator.server.guard import base_path
from annotator.server.visit import Visit
from annotator.server.workspace import served
from pages.common.text import plain

# These choices follow a lead from page to page, and outlast a reload.
CHOICES = ("variable", "depth", "category", "coders", "by", "period")
NO_ACCESS = "Open the link that you were given to sign in. If it no longer works, ask the study's lead."


def visitor() -> Visit:
    """Checked afresh on each call, so that a revoked link stops at once."""
    chosen = st.session_state.setdefault(
        "address", {name: st.query_params.get(name, "") for name in ("study", "coder", *CHOICES)}
    )
    return visit.visit(served(), st.context.cookies, chosen["study"], chosen["coder"])


def keep_address() -> None:
    """Streamlit drops the query on each change of page; a reload needs it."""
    for name, value in st.session_state["address"].items():
        if value and st.query_params.get(name) != value:
            st.query_params[name] = value
        elif not value and name in st.query_params:
            del st.query_params[name]


def choice(name: str) -> str:
    """What the lead last chose for one of `CHOICES`, on any page. It is empty if nothing was chosen."""
    return str(st.session_state["address"].get(name, ""))


def keep_choice(name: str, value: str) -> None:
    st.session_state["address"][name] = value
    keep_address()


def open_study(name: str, page: str = "overview") -> None:
    """Switch this tab to a study, and forget what was chosen on the last one's pages."""
    receipts = st.session_state.get("receipts")  # A new study's import is accounted for on its first page.
    st.session_state.clear()
    if receipts:
        st.session_state["receipts"] = receipts
    st.session_state["address"] = {"study": name, "coder": ""}
    go(page)


def go(page: str, tab: str = "") -> None:
    """Switch to the page whose module has this name, and to a tab of its `st.tabs` with the key "PAGE tab"."""
    if tab:
        st.session_state[f"{page} tab"] = tab
    st.session_state["going_to"] = page
    st.rerun()


def link(page: str, label: str, icon: str = "") -> None:
    """A link to the page whose module has this name, unless this is a snapshot and has no such page."""
    if target := st.session_state["pages"].get(page):
        st.page_link(target, label=label, icon=icon or target.icon)


def first(message: str, page: str, label: str) -> None:
    """What a page with nothing to show says: what is missing, and where to get it."""
    st.info(message)
    link(page, label)


def base_url() -> str:
    """The app's address as this browser sees it."""
    parts = urlsplit(st.context.url or "")
    return f"{parts.scheme}://{parts.netloc}{base_path()}"


def public_url() -> str:
    """Where other people reach the app, for the links that they are sent."""
    return address.public_url() or base_url()


@contextmanager
def errors() -> Iterator[None]:
    """Show a user's mistake in place, and go on with the rest of the page."""
    try:
        yield
    except UserError as error:
        st.error(plain(str(error)))
    except StorageError as error:
        st.error(plain(storage_message(error)))


def lead_page(show: Callable[[Study], None]) -> Callable[[], None]:
    @functools.wraps(show)
    def checked() -> None:
        here = visitor()
        if not here.leads or here.study is None:
            st.info(NO_ACCESS)
            return
        with errors(), here.study.reading():
            show(here.study)
            if not st.session_state.pop("renews itself", False):
                _notice_of_changes(here.study)

    return checked


def lead_fragment(draw: Callable[[], None], every: float | None = None) -> None:
    """Draw part of a lead's page that reruns alone, by itself if `every` gives the seconds."""

    def checked() -> None:
        if not visitor().leads:
            st.rerun()
        with errors():
            draw()

    st.fragment(checked, run_every=every)()


def renews_itself() -> None:
    """Call this on a page that keeps itself up to date, such as the deck. It then gets no notice of changes."""
    st.session_state["renews itself"] = True


def when_changed(look: Callable[[], object], every: float) -> None:
    """Draw the page again as soon as `look` returns something else than it does now."""
    shown = look()
    lead_fragment(lambda: None if look() == shown else st.rerun(), every)


def _notice_of_changes(study: Study) -> None:
    """A page left open says when the study has changed under it. It is not redrawn unasked, as someone may
    be reading or typing."""
    shown = study.revision

    def notice() -> None:
        if study.revision != shown:
            with st.container(
                key="page-outdated", horizontal=True, vertical_alignment="center", width="content"
            ):
                st.markdown("The study has changed since this page was drawn.")
                if st.button("Refresh", key="refresh the page"):
                    st.rerun()

    lead_fragment(notice, every=2)
