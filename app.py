"""Intercoder's navigation. `intercoder` and `streamlit run app.py` both serve this."""

import streamlit as st

from annotator.server import manual, wiring
from pages.common import navigation
from pages.common.menu import Area, Screen, has_documents, may_hold_votes

# fmt: off
MENU = [
    Area("Overview", "dashboard", [Screen("start.overview", "Overview", "tutorial")]),
    Area("Texts", "article", [
        Screen("texts.items", "Items", "items"),
        Screen("texts.imports", "Import", "files", changes=True),
    ]),
    Area("Codebook", "menu_book", [Screen("codebook.codebook", "Codebook", "codebook")]),
    Area("Coders", "groups", [
        Screen("coders.team", "Team", "team", changes=True),
        Screen("coders.pilots", "Pilots", "pilots", changes=True),
        Screen("coders.crowd", "Crowd", "crowd", changes=True),
        Screen("coders.llms", "LLMs", "llm", changes=True),
        Screen("coders.coders", "Performance", "team"),
    ]),
    Area("Coding", "keyboard", [
        Screen("coding.code", "Code", "coding", changes=True),
        Screen("coding.adjudication", "Adjudicate", "coding", changes=True),
    ]),
    Area("Agreement", "handshake", [
        Screen("agreement.reliability", "Reliability", "agreement"),
        Screen("agreement.comparison", "Compare coders", "agreement"),
    ]),
    Area("Classifier", "model_training", [
        Screen("classifier.model", "Classifier", "model"),
        Screen("classifier.new_texts", "New texts", "new-texts"),
        Screen("classifier.simulate", "Simulation", "simulation"),
    ]),
    Area("Findings", "bar_chart", [
        Screen("findings.shares", "Shares", "findings"),
        Screen("findings.regression", "Regression", "regression"),
        Screen("findings.laws", "Documents", "findings", shown_if=has_documents),
        Screen("findings.topics", "Topics", "findings"),
        Screen("findings.rollcall", "Roll calls", "rollcalls", shown_if=may_hold_votes),
    ]),
    Area("Export", "download", [
        Screen("export.exports", "Data", "export"),
        Screen("export.report", "Report", "findings"),
        Screen("export.backups", "Backups", "backups"),
    ]),
]
# fmt: on


def main() -> None:
    navigation.run(MENU)


# A callable, written out like this, keeps Streamlit from serving `pages/` by file name.
app = st.App(
    main, lifespan=wiring.lifespan, routes=[*wiring.routes(), manual.route()], middleware=wiring.MIDDLEWARE
)
