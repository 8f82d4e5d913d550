"""Intercoder's navigation. `intercoder` and `streamlit run app.py` both serve this."""

import streamlit as st

from annotator.server import wiring
from pages.common import navigation

# Module, title and icon of each of a lead's pages.
SECTIONS = {
    "": [("start.overview", "Overview", "dashboard")],
    "Set up": [
        ("texts.imports", "Import", "upload_file"),
        ("codebook.codebook", "Codebook", "menu_book"),
        ("coders.team", "Team", "group_add"),
        ("coders.crowd", "Crowd", "groups"),
    ],
    "Code": [
        ("coding.code", "Code", "keyboard"),
        ("coding.adjudication", "Adjudicate", "gavel"),
        ("texts.items", "Items", "search"),
    ],
    "Check": [
        ("coders.coders", "Coders", "badge"),
        ("agreement.reliability", "Reliability", "handshake"),
        ("agreement.comparison", "Experts and crowd", "compare"),
        ("classifier.model", "Model", "model_training"),
        ("classifier.simulate", "Simulation", "science"),
    ],
    "Find": [
        ("findings.shares", "Findings", "bar_chart"),
        ("findings.laws", "Laws", "account_balance"),
        ("findings.topics", "Topics", "topic"),
        ("classifier.new_texts", "New texts", "note_add"),
        ("findings.rollcall", "Roll calls", "how_to_vote"),
    ],
    "Export": [
        ("export.exports", "Data", "download"),
        ("export.report", "Report", "description"),
        ("export.backups", "Backups", "backup"),
    ],
}


def main() -> None:
    navigation.run(SECTIONS)


# A callable, written out like this, keeps Streamlit from serving `pages/` by file name.
app = st.App(main, lifespan=wiring.lifespan, routes=wiring.routes(), middleware=wiring.MIDDLEWARE)
