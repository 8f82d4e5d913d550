"""Whether a category goes with other facts about the items, corrected for the classifier's errors."""

import functools
import itertools
from typing import Any

import streamlit as st

from annotator.analysis.findings.evidence import latest_evidence
from annotator.analysis.regression import charts, choices, regress, specification, wording
from annotator.analysis.regression.regress import METHODS, Regression
from annotator.analysis.regression.specification import Specification
from annotator.analysis.report import regression_tables
from annotator.core import codebook, items
from annotator.core.study import Study
from pages.common import frame, results, widgets
from pages.common.frame import lead_page
from pages.common.widgets import plain
from pages.findings import drawing_more

FAMILIES = {"linear": "Linear", "logit": "Logit"}
MOST_FOR_PAIRS = 12


@lead_page
def show(study: Study) -> None:
    st.title("Regression")
    if not codebook.current(study).categorical:
        frame.first("A regression needs a variable with categories first.", "codebook", "Write the codebook")
        return
    if not items.columns(study) and len(codebook.current(study).categorical) < 2:
        message = "A regression needs something to compare by. Import the items with a column such as party or date."
        frame.first(message, "imports", "Import items")
        return
    drawing_more.last_draw(study)
    answer = st.container()
    asked = _specification(study)
    if asked is None:
        answer.info(
            "Choose at least one predictor. To ask whether a category is likelier in one party, for example, "
            "choose the column that holds the party."
        )
    else:
        with frame.errors():
            found = regress.regress(study, asked, functools.partial(latest_evidence, study))
            answer.markdown(f"**{plain(wording.headline(found))}** {plain(wording.reading(found))}")
            _result(study, found)
    _saved(study, asked)


def _kept(name: str, usual: Any, allowed: list[Any]) -> str:
    """The key of a control that keeps its value while the lead is on other pages."""
    key, kept = f"regression {name}", st.session_state.setdefault("regression choices", {})
    value = st.session_state.get(key, kept.get(name, usual))
    value = [each for each in value if each in allowed] if isinstance(value, list) else value
    st.session_state[key] = kept[name] = value if isinstance(value, list) or value in allowed else allowed[0]
    return key


def _specification(study: Study) -> Specification | None:
    offered, last = choices.choices(study), st.session_state.get("regression shown")
    last = last or next(reversed(specification.saved(study)), None)
    before = vars(last) if last else {}
    named = [part.strip() for each in before.get("predictors", ()) for part in each.split("*")]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        outcome = st.selectbox(
            "Outcome",
            offered.outcomes,
            key=_kept("outcome", before.get("outcome"), offered.outcomes),
            width=250,
        )
        key = _kept("predictors", list(dict.fromkeys(named)), offered.predictors)
        predictors = st.multiselect(
            "Predictors", offered.predictors, key=key, width=340, placeholder="Choose one or more"
        )
        family = st.radio(
            "Kind",
            list(FAMILIES),
            format_func=FAMILIES.__getitem__,
            key=_kept("family", before.get("family"), list(FAMILIES)),
            horizontal=True,
            help="A linear regression gives differences in shares. A logit gives log odds, and points as well.",
        )
    with st.expander("Clusters, fixed effects, interactions and reference categories"):
        with st.container(horizontal=True):
            clusters = [None, *offered.groups]
            cluster = st.selectbox(
                "Cluster the errors by",
                clusters,
                format_func=lambda name: name or "nothing",
                key=_kept("cluster", before.get("cluster"), clusters),
                width=240,
                help="Sentences of one speech, or posts of one account, are not independent. Choose that column.",
            )
            fixed = st.multiselect(
                "Fixed effects for",
                offered.groups,
                key=_kept("fixed", list(before.get("fixed", ())), offered.groups),
                width=280,
                placeholder="none",
                help="Items are then compared only within each value of the column.",
            )
            pairs = ["*".join(pair) for pair in itertools.combinations(predictors[:MOST_FOR_PAIRS], 2)]
            key = _kept("interactions", list(before.get("predictors", ())), pairs)
            why = "An interaction lets the effect of one predictor depend on another."
            interactions = st.multiselect(
                "Interactions", pairs, key=key, width=320, placeholder="none", help=why
            )
        references = _references(study, predictors, last)
    if not predictors:
        return None
    return Specification(outcome, (*predictors, *interactions), family, cluster, tuple(fixed), references)


def _references(study: Study, predictors: list[str], last: Specification | None) -> tuple[str, ...]:
    found = []
    with st.container(horizontal=True):
        for name in predictors:
            if options := choices.references(study, name):
                usual = last and specification.reference_of(last, specification.read_name(study, name))
                value = st.selectbox(
                    plain(f"Reference category of {name}"),
                    options,
                    format_func=lambda each: "none: it is a number" if each is None else each,
                    key=_kept(f"reference {name}", usual, options),
                    width=240,
                )
                found += [f"{name}={value}"] * (value != options[0])
    return tuple(found)


def _result(study: Study, found: Regression) -> None:
    for known in found.frame.variables:
        if known.predicted is None and items.any_text(study) and not found.frame.data.complete:
            widgets.with_predictions(study, known.variable.full)
        results.follow_classifier(study, known.variable.full)
    if misleading := wording.naive_comparison(found):
        st.markdown(plain(misleading))
    st.caption(plain(" ".join([wording.rests_on(found), *wording.remarks(found)])))
    if cautions := wording.cautions(found):
        st.warning(plain(" ".join(cautions)))
    table, plot, more = st.tabs(
        ["Table", "Plot", "How many more items?"], key="regression tab", on_change="rerun"
    )
    with table:
        if table.open:
            _table(study, found)
    with plot:
        if plot.open:
            in_points = found.frame.data.logit and st.toggle("In percentage points", True)
            widgets.chart(charts.coefficients(found, in_points), "coefficients", found.rows)
            st.caption("The lines are 95% intervals.")
    with more, frame.errors():
        if more.open:
            _planner(study, found)


def _table(study: Study, found: Regression) -> None:
    st.html(regression_tables.html(found))
    st.caption("  \n".join(f"**{method}.** {meaning}" for method, meaning in METHODS.items()))
    asked = found.frame.specification
    with st.container(horizontal=True):
        for label, kind in {"For Word (RTF)": "rtf", "LaTeX": "tex", "CSV": "csv"}.items():
            widgets.download(
                label, f"regression.{kind}", functools.partial(regression_tables.as_file, found, kind)
            )
        if (
            not study.snapshot.name
            and asked not in specification.saved(study)
            and st.button("Add to the report")
        ):
            specification.set_saved(study, asked, True)
            st.rerun()


def _planner(study: Study, found: Regression) -> None:
    if found.frame.data.complete:
        st.info("Every item has a label already, so more coding cannot narrow these intervals.")
        return
    with st.container(horizontal=True):
        term = st.selectbox("Coefficient", found.terms, width=320)
        usual = regress.usual_margin(found, term)
        margin = st.number_input("To within ±", 0.0, None, usual, usual / 10, format="%g", width=180)
    drawing_more.offer(study, regress.plan(found, margin, term))


def _saved(study: Study, shown: Specification | None) -> None:
    if not (saved := specification.saved(study)):
        return
    st.subheader("In the report")
    for number, each in enumerate(saved):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(plain(f"The {each}."))
            if each != shown:
                st.button("Show", key=f"show {number}", on_click=_open, args=[each])
            if not study.snapshot.name and st.button("Remove", key=f"remove {number}"):
                specification.set_saved(study, each, False)
                st.rerun()


def _open(saved: Specification) -> None:
    for key in [key for key in st.session_state if str(key).startswith("regression ")]:
        del st.session_state[key]
    st.session_state["regression shown"] = saved
