"""Shows each visitor the pages that their role has, and no others."""

import functools
import importlib
import threading
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any

import streamlit as st

from annotator.core.study import About
from pages.common import frame
from pages.common.text import plain

Entry = tuple[str, str, str]
HOME, CODE = ("start.home", "Studies", "folder"), ("coding.code", "Code", "keyboard")
ONLY_FOR_CHANGES = ("imports", "team", "crowd", "code", "adjudication")  # A snapshot has no such pages.
# Drawn here, because browsers fetch an emoji or a Material icon for the tab from another site.
ICON = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><circle cx="12" cy="16" r="10" fill="#0072B2"/>
<circle cx="20" cy="16" r="10" fill="#E69F00" opacity=".8"/></svg>"""
STYLE = f"<style>{(files('pages.common') / 'style.css').read_text('utf-8')}</style>"


def _name(entry: Entry) -> str:
    """The page's address, and its name in `frame.link` and `frame.go`."""
    return entry[0].rpartition(".")[2]


def _page(entry: Entry, default: bool) -> Any:
    module, title, icon = entry

    def show() -> None:  # A page's libraries are loaded when it is first opened.
        importlib.import_module(f"pages.{module}").show()

    return st.Page(show, title=title, icon=f":material/{icon}:", url_path=_name(entry), default=default)


@functools.cache
def _warm_up() -> None:
    """Load the charts' and statistics' libraries while a lead is looking at their first page."""
    threading.Thread(target=importlib.import_module, args=["pages.start.overview"], daemon=True).start()


def run(sections: Mapping[str, Sequence[Entry]]) -> None:
    st.set_page_config(page_icon=ICON, layout="wide")
    here = frame.visitor()
    frozen = here.study is not None and here.study.snapshot.name
    menu: dict[str, list[Entry]] = {"": []}
    for section, entries in sections.items() if here.leads else ():
        menu[section] = [entry for entry in entries if not (frozen and _name(entry) in ONLY_FOR_CHANGES)]
    if here.owner:
        menu[""].append(HOME)
    elif not here.leads:
        menu[""].append(CODE)
    pages = {
        _name(entry): _page(entry, entry == menu[""][0]) for entries in menu.values() for entry in entries
    }
    st.session_state["pages"] = pages
    page = st.navigation(
        {section: [pages[_name(entry)] for entry in entries] for section, entries in menu.items()},
        position="sidebar" if here.leads else "hidden",
        expanded=True,
    )
    st.set_page_config(page_title=f"{page.title} · Intercoder")
    if (wanted := st.session_state.pop("going_to", None)) in pages and pages[
        wanted
    ].url_path != page.url_path:
        st.switch_page(pages[wanted])
    frame.keep_address()
    st.html(STYLE)
    if here.leads and here.study and page is not pages.get("home"):
        made_up = " · made up and model-labelled" if here.study.load(About).made_up else ""
        st.caption(plain(here.study.title) + made_up)
        if frozen:
            importlib.import_module("pages.export.snapshots").banner(here)
    page.run()
    if here.leads:
        _warm_up()
