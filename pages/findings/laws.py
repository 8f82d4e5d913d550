"""Delegation ratios for each law, how far to trust them, and the laws themselves."""

import pandas as pd
import streamlit as st

from annotator.analysis.findings import law_charts, law_check, law_text, laws, wording
from annotator.analysis.findings.evidence import VariableEvidence, latest_evidence
from annotator.charts.colours import colours
from annotator.core import items
from annotator.core.codebook import Variable
from annotator.core.codebook_edits import set_category_of_interest
from annotator.core.study import Study
from annotator.model.training.predictions import inputs_fingerprint
from pages.common import frame, results, widgets
from pages.common.frame import lead_page
from pages.common.widgets import plain

PAGE = 100


@lead_page
def show(study: Study) -> None:
    st.title("Laws")
    if (variable := widgets.choose_variable(study)) is None:
        return
    if not (columns := items.columns(study)):
        message = "This page measures each law by its provisions. It needs laws, or a column that names them."
        frame.first(message, "imports", "Import laws")
        return
    usual = laws.law_column(study)
    if not laws.named_column(study):
        st.caption(
            "This page is made for laws cut into provisions. Here any column can stand in for the laws."
        )
    if not widgets.with_predictions(study, variable):
        return
    results.follow_classifier(study, variable)
    known = latest_evidence(study, variable)
    with st.container(horizontal=True):
        category = _category(study, variable)
        column = st.selectbox("Column that names the law", columns, columns.index(usual), width=220)
    table, ink = laws.law_ratios(study, known, category, column), colours(variable)[category]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(wording.MODEL_BASED, width="stretch")
        frame.link("shares", "Corrected shares")
    ratios, check, read = st.tabs(
        ["Ratios", "Predicted against coded", "Read a law"], key="laws tab", on_change="rerun"
    )
    with ratios:
        if ratios.open:
            _ratios(known, category, table, ink)
    with check:
        if check.open:
            _check(study, known, category, column, ink)
    with read:
        if read.open:
            _read(study, known, category, column, table, ink)


def _category(study: Study, variable: Variable) -> str:
    stored = variable.category_of_interest.name
    chosen = st.selectbox(
        "Category of interest",
        variable.names,
        variable.names.index(stored),
        help="The ratios are about this category. The codebook remembers your choice, and the report uses it.",
        width=260,
    )
    if chosen != stored and not study.snapshot.name:
        set_category_of_interest(study, variable, chosen)
        st.rerun()
    return chosen


def _ratios(known: VariableEvidence, category: str, table: pd.DataFrame, ink: str) -> None:
    st.markdown(
        f"The share of each law's provisions that the model classes as **{plain(category)}**. The probabilistic "
        "delegation ratio (PDR) counts each of them by how sure the model is."
    )
    if len(table) > law_charts.MOST_LAWS:
        st.caption(f"The chart shows the {law_charts.MOST_LAWS} longest of {len(table):,} laws.")
    widgets.chart(law_charts.ratios(table, ink), "PDR by law", table)
    heads = {f"{name}_{side}": side for name in ("pdr", "expected") for side in ("low", "high")} | {
        "pdr": "PDR"
    }
    config = {name: st.column_config.NumberColumn(head, format="%.3f") for name, head in heads.items()}
    widgets.table(table, "ratios", column_order=list(table.columns[1:]), column_config=config)
    meanings = {heads.get(name, name.replace("_", " ")): meaning for name, meaning in laws.MEANINGS.items()}
    st.caption("  \n".join(f"**{name}.** {meaning}" for name, meaning in meanings.items()))
    st.subheader("Distributions")
    probabilities, pdr = laws.distributions(known, category, table)
    left, right = st.columns(2, gap="large")
    with left:
        chart = law_charts.histogram(probabilities, f"Probability of {category}", "Provisions", ink)
        widgets.chart(chart, "probabilities", probabilities)
    with right:
        widgets.chart(law_charts.histogram(pdr, f"PDR of {category}", "Laws", ink), "PDR", pdr)


def _check(study: Study, known: VariableEvidence, category: str, column: str, ink: str) -> None:
    variable = known.variable
    st.caption(
        "Holds out whole laws, to show how well the model would measure a law that nobody has coded. "
        "The test is fair for fully coded laws, and harsh where only a few hard provisions are coded."
    )
    options, inputs = {"variable_name": variable.name, "column": column}, inputs_fingerprint(study, variable)
    checking = results.Computation(study, "law check", law_check.check_laws, options, inputs)
    found = results.kept(checking, "Predict each law from the others")
    if not found or category not in found.variable.names:
        return
    st.markdown(found.sentence(category))
    if len(points := found.points(category)):
        widgets.chart(
            law_charts.against_coded(points, category, ink),
            "predicted against coded",
            points,
            width="content",
        )


def _read(
    study: Study, known: VariableEvidence, category: str, column: str, table: pd.DataFrame, ink: str
) -> None:
    with st.container(horizontal=True):
        law = st.selectbox("Law", table["law"], width=420)
        row = table.set_index("law").loc[law]
        parts = [
            slice(start, min(start + PAGE, row["provisions"])) for start in range(0, row["provisions"], PAGE)
        ]
        part = parts[0]
        if len(parts) > 1:
            part = st.selectbox(
                "Provisions", parts, format_func=lambda p: f"{p.start + 1} to {p.stop}", width=180
            )
    st.caption(
        plain(
            f"The darker a provision, the likelier the model finds {category}. {row['provisions']:,} provisions, "
            f"{row['coded']:,} coded; for {category}, the predicted ratio is {row['predicted_ratio']:.3f} "
            f"and the PDR {row['pdr']:.3f}."
        )
    )
    st.html(law_text.shaded(laws.provisions(study, known, category, column, law, part), ink))
