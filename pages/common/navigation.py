"""Shows each visitor the pages that their role has, and no others."""

import functools
import importlib
import threading
from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files
from typing import Any

import streamlit as st

from annotator.core.study import About, Study
from annotator.server import manual
from annotator.server.visit import Visit
from pages.common import frame
from pages.common.menu import Area, Screen
from pages.common.text import plain

STUDIES = Area("Studies", "folder", [Screen("start.home", "Studies", "tutorial")])
ONLY_CODING = Area("Coding", "keyboard", [Screen("coding.code", "Code")])
SIDEBAR_PIXELS = 210
# Drawn here, because browsers fetch an emoji or a Material icon for the tab from another site.
ICON = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><circle cx="12" cy="16" r="10" fill="#0072B2"/>
<circle cx="20" cy="16" r="10" fill="#E69F00" opacity=".8"/></svg>"""
STYLE = f"<style>{(files('pages.common') / 'style.css').read_text('utf-8')}</style>"


def _page(area: Area, screen: Screen, default: bool) -> Any:
    def show() -> None:  # A page's libraries are loaded when it is first opened.
        importlib.import_module(f"pages.{screen.module}").show()

    icon = f":material/{area.icon}:"
    return st.Page(show, title=screen.title, icon=icon, url_path=screen.name, default=default)


@functools.cache
def _warm_up() -> None:
    """Load the charts' and statistics' libraries while a lead is looking at their first page."""
    threading.Thread(target=importlib.import_module, args=["pages.start.overview"], daemon=True).start()


def _areas(menu: Sequence[Area], here: Visit) -> list[Area]:
    """The part of the menu that this visitor may open."""
    if not here.leads:
        return [STUDIES if here.owner else ONLY_CODING]
    read_only = here.study is not None and here.study.snapshot.name
    areas = [replace(a, screens=[s for s in a.screens if not (read_only and s.changes)]) for a in menu]
    return [area for area in areas if area.screens] + [STUDIES] * here.owner


def run(menu: Sequence[Area]) -> None:
    st.set_page_config(page_icon=ICON, layout="wide", initial_sidebar_state=SIDEBAR_PIXELS)
    here = frame.visitor()
    areas = _areas(menu, here)
    screens = [(area, screen) for area in areas for screen in area.screens]
    pages = {screen.name: _page(area, screen, screen is screens[0][1]) for area, screen in screens}
    st.session_state["pages"] = pages
    page = st.navigation(list(pages.values()), position="hidden")
    area, screen = next(pair for pair in screens if pair[1].title == page.title)
    st.set_page_config(page_title=f"{page.title} · Intercoder")
    if (wanted := st.session_state.pop("going_to", None)) in pages and wanted != screen.name:
        st.switch_page(pages[wanted])
    frame.keep_address()
    st.html(STYLE)
    if here.leads and here.study:
        _sidebar(here.study, areas, screen, pages)
        if area is not STUDIES:
            _top_row(here.study, area, screen, pages)
            if here.study.snapshot.name:
                importlib.import_module("pages.export.snapshots").banner(here)
    page.run()
    if here.leads:
        _warm_up()


def _sidebar(study: Study, areas: list[Area], current: Screen, pages: dict[str, Any]) -> None:
    with st.sidebar:
        made_up = (
            "  \nIts texts and answers are made up and model-labelled." if study.load(About).made_up else ""
        )
        st.caption(f"**{plain(study.title.strip())}**{made_up}")
        with st.container(key="areas", gap="xsmall"):
            for area in areas:  # Streamlit marks the link to the current page, and with it the current area.
                target = current if current in area.screens else area.screens[0]
                st.page_link(pages[target.name], label=area.title, width="stretch")


def _top_row(study: Study, area: Area, current: Screen, pages: dict[str, Any]) -> None:
    shown = [s for s in area.screens if s is current or s.shown_if is None or s.shown_if(study)]
    with st.container(key="screens", horizontal=True, vertical_alignment="center", gap="xsmall"):
        for screen in shown if len(shown) > 1 else ():
            st.page_link(pages[screen.name])
        st.space("stretch")
        st.page_link(manual.address(frame.base_url(), current.manual), label="Help for this page")
