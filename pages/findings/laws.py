"""A category's share of each document, how far to trust it, and the documents themselves."""

import pandas as pd
import streamlit as st

from annotator.analysis.findings import documents, law_charts, law_check, law_text, laws
from annotator.analysis.findings.documents import LAWS, Nouns
from annotator.analysis.findings.evidence import VariableEvidence, latest_evidence
from annotator.charts.colours import colours
from annotator.core import items
from annotator.core.codebook import Variable
from annotator.core.codebook_edits import set_category_of_interest
from annotator.core.study import Study
from annotator.files.writing import table_bytes
from annotator.model.training.predictions import inputs_fingerprint
from pages.common import frame, results, widgets
from pages.common.frame import lead_page
from pages.common.widgets import plain

PAGE = 100


@lead_page
def show(study: Study) -> None:
    st.title("Documents")
    if (variable := widgets.choose_variable(study)) is None:
        return
    if not (columns := items.columns(study)):
        message = (
            "This page needs documents that were cut into items, or a column that names each item's document."
        )
        frame.first(message, "imports", "Import documents")
        return
    if not widgets.with_predictions(study, variable.full):
        return
    results.follow_classifier(study, variable.full)
    known, answer = latest_evidence(study, variable), st.container()
    with st.container(horizontal=True):
        category = _category(study, variable)
        usual = columns.index(documents.usual_column(study))
        column = st.selectbox("Column that names the document", columns, usual, width=260)
    rows, called = documents.shares(study, known, category, column), documents.nouns(study, column)
    answer.markdown(f"**{plain(documents.headline(rows, called))}**")
    answer.caption(plain(documents.rests_on(known, called)))
    views = {
        "Shares": lambda: _shares(study, known, column, rows, called),
        "Delegation ratios": lambda: _ratios(study, known, category, column),
        "How good are the predictions?": lambda: _check(study, variable, category, column, called),
        f"Read a {called.whole}": lambda: _read(study, known, column, rows, called),
    }
    if called != LAWS:
        del views["Delegation ratios"]
    for tab, view in zip(
        st.tabs(list(views), key="laws tab", on_change="rerun"), views.values(), strict=True
    ):
        with tab, frame.errors():
            if tab.open:
                view()


def _category(study: Study, variable: Variable) -> str:
    stored = variable.category_of_interest.name
    chosen = st.selectbox(
        "Category of interest",
        variable.names,
        variable.names.index(stored),
        help="The figures are about this category. The codebook remembers your choice, and the report uses it.",
        width=260,
    )
    if chosen != stored and not study.snapshot.name:
        set_category_of_interest(study, variable, chosen)
        frame.keep_choice("category", chosen)
        st.rerun()
    return chosen


def _shares(study: Study, known: VariableEvidence, column: str, rows: pd.DataFrame, called: Nouns) -> None:
    widgets.download(
        f"Download every category's share of every {called.whole} (CSV)",
        "documents.csv",
        lambda: table_bytes(documents.table(study, known, known.variable.names, column), "csv"),
    )
    ink = colours(known.variable)[rows["category"].iloc[0]]
    widgets.chart(law_charts.shares(rows, ink), "shares by document", rows)
    st.caption(f"The lines are 95% intervals. {law_charts.left_out(rows, called)}")


def _ratios(study: Study, known: VariableEvidence, category: str, column: str) -> None:
    table, ink = laws.law_ratios(study, known, category, column), colours(known.variable)[category]
    st.markdown(laws.WHICH_TO_REPORT)
    limits = {
        "expected_low": "expected from",
        "expected_high": "expected to",
        "pdr_low": "PDR from",
        "pdr_high": "PDR to",
    }
    heads = laws.HEADS | limits
    config = {name: st.column_config.NumberColumn(head, format="%.3f") for name, head in heads.items()}
    widgets.table(
        table,
        "ratios",
        column_order=["law", "provisions", "coded", *laws.SHOWN],
        column_config=config,
    )
    meanings = [f"**{laws.HEADS[name]}.** {meaning}" for name, meaning in laws.MEANINGS.items()]
    st.caption("  \n".join([*meanings, "The columns that end in “from” and “to” are 95% intervals."]))
    with st.expander("The charts of Anastasopoulos and Bertelli"):
        widgets.chart(law_charts.ratios(table, ink), "PDR by law", table)
        probabilities, pdr = laws.distributions(known, category, table)
        left, right = st.columns(2, gap="large")
        with left:
            chart = law_charts.histogram(probabilities, f"Probability of {category}", "Provisions", ink)
            widgets.chart(chart, "probabilities", probabilities)
        with right:
            widgets.chart(law_charts.histogram(pdr, f"PDR of {category}", "Laws", ink), "PDR", pdr)


def _check(study: Study, variable: Variable, category: str, column: str, called: Nouns) -> None:
    st.markdown(
        f"This test shows how well the classifier would measure a {called.whole} that nobody has coded. It predicts "
        f"each {called.whole} from the labels of the others. "
        f"It is harsh where only a few hard {called.part}s are coded."
    )
    options = {"variable_name": variable.name, "column": column, "depth": variable.depth}
    checking = results.Computation(
        study, "law check", law_check.check_laws, options, inputs_fingerprint(study, variable.full)
    )
    found = results.kept(checking, f"Predict each {called.whole} from the others")
    if not found or category not in found.variable.names:
        return
    st.markdown(plain(found.sentence(category)))
    if len(points := found.points(category)):
        chart = law_charts.against_coded(points, category, colours(variable)[category])
        widgets.chart(chart, "predicted against coded", points, width="content")


def _read(study: Study, known: VariableEvidence, column: str, rows: pd.DataFrame, called: Nouns) -> None:
    with st.container(horizontal=True):
        name = st.selectbox(called.whole.capitalize(), rows["document"], width=420)
        row = rows.set_index("document").loc[name]
        parts = [slice(start, min(start + PAGE, row["items"])) for start in range(0, row["items"], PAGE)]
        part = parts[0]
        if len(parts) > 1:
            label = f"{called.part.capitalize()}s"
            part = st.selectbox(label, parts, format_func=lambda p: f"{p.start + 1} to {p.stop}", width=180)
    category = row["category"]
    st.caption(
        plain(
            f"People have coded {row['coded']:,} of its {row['items']:,} {called.part}s. The stronger the colour, the "
            f"likelier the classifier finds {category}."
        )
    )
    st.html(
        law_text.shaded(
            laws.provisions(study, known, category, column, name, part), colours(known.variable)[category]
        )
    )
