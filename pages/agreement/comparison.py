"""Can non-experts or an LLM do this job? Both against the experts."""

import streamlit as st

from annotator.analysis.agreement import charts, comparison, conclusion, group_errors, machine_tests, wording
from annotator.analysis.agreement.scope import Scope, with_machines
from annotator.analysis.findings.grouping import suggested_column
from annotator.core import items
from annotator.core.coders import MODEL
from annotator.core.study import Study
from pages.agreement import parts
from pages.agreement.experiment import train_classifiers
from pages.common import frame, widgets
from pages.common.frame import lead_page
from pages.common.text import plain

SHARES = ("value", "low", "high", "accuracy", "gap", "gap_low", "gap_high")
ALLOWANCES = {
    None: "The usual allowance",
    0.2: "0.20, against experts",
    0.15: "0.15, against trained assistants",
    0.1: "0.10, against crowd workers",
    0.0: "None",
}


@lead_page
def show(study: Study) -> None:
    st.title("Compare coders")
    top = st.container()
    if (variable := widgets.choose_variable(study, any_kind=True)) is None:
        return
    with st.container(horizontal=True):
        draw = parts.choose_draw(study, variable, comparison.default_draw(study, variable))
        within, epsilon = with_machines(study, variable, draw), None
        if any(len(test.people) for test in machine_tests.machine_tests(study, variable, draw)):
            epsilon = st.selectbox(
                "How much worse an LLM may be",
                list(ALLOWANCES),
                format_func=ALLOWANCES.__getitem__,
                placeholder=ALLOWANCES[None],
                help="The test allows an LLM to be a little worse than a person, because it is cheaper. "
                "This allowance is its epsilon. Decide on it before you look at the result.",
                width=260,
            )
    tests, obstacle = machine_tests.machine_tests(study, variable, draw, epsilon), comparison.obstacle(within)
    if obstacle and not tests:
        frame.first(obstacle, "team", "Invite coders")
        return
    with st.spinner("Comparing the coders"):
        answers = [machine_tests.headline(tests) if tests else "", conclusion.of_crowd(study, variable, draw)]
    with top:
        for answer in filter(None, answers):
            parts.answer(answer)
        parts.offer_merges(study, within, within.roles.index.tolist())
    st.caption(plain(f"{within.note} {conclusion.caveats(study, variable, draw)}"))
    sections = {"LLMs": lambda: _machines(study, within, tests)} if tests else {}
    if not obstacle:
        sections["Against the experts"] = lambda: _against_experts(study, within)
        sections["By category"] = lambda: _by_category(study, within)
        if items.columns(study):
            sections["By group"] = lambda: _by_group(study, within)
        sections["Pairs"] = lambda: _pairs(study, within)
        if within.names("crowd"):
            sections["How many non-experts"] = lambda: _pooling(study, within)
        sections["Classifiers"] = lambda: train_classifiers(study, within)
    parts.details(sections, "comparison tab")


def _machines(study: Study, within: Scope, tests: list[machine_tests.MachineTest]) -> None:
    said = [tests[0].details] if len(tests[0].people) else []
    if not comparison.obstacle(within):
        scores = comparison.against_experts(study, within.variable, within.draw)
        said.append(comparison.habits(comparison.overview(scores), tests[0].coder))
    st.markdown(plain(" ".join(said)))
    rows = machine_tests.side_by_side(tests).dropna(axis=1, how="all")
    parts.table(rows, "machines", percent=["agrees with a person", "two people agree"], height="content")
    if "winning rate" not in rows:
        return
    st.caption(
        "The alternative annotator test leaves out each person in turn, and asks whether the LLM matches the remaining "
        "people about as well as that person does. The winning rate is the share of people for whom it clearly does, "
        "and 0.5 passes. The advantage probability is how often the LLM matches at least as well; use it to rank LLMs. "
        "An LLM that passes can still be biased, so look under By group too."
    )


def _against_experts(study: Study, within: Scope) -> None:
    st.caption(
        "This shows how often each coder gives the answer of the experts' majority. An expert is scored against "
        "the other experts, which shows the most that can be expected."
    )
    rows = comparison.overview(comparison.against_experts(study, within.variable, within.draw))
    groups = rows[rows["role"].isin(["group", MODEL])]
    if len(groups) > 1:
        widgets.chart(charts.accuracies(groups), "accuracy of groups", groups)
    headings = {
        "accuracy": "agreement",
        "overuses": "clearly uses too often",
        "underuses": "clearly uses too seldom",
    }
    parts.table(rows, "accuracy", headings, SHARES)


def _by_category(study: Study, within: Scope) -> None:
    table = comparison.against_experts(study, within.variable, within.draw)
    rows = comparison.overview(table)
    names = rows["coder"].unique().tolist()
    who = st.selectbox("Coder", names, index=names.index(comparison.main_source(rows)), width=320)
    st.caption(
        "Precision is how often the experts agree when this coder chooses a category. Recall is how many of the "
        "experts' uses of the category this coder finds. Overuse is the coder's share of it minus the experts' share."
    )
    chosen = comparison.beside_ceiling(table, who)
    if few := len(within.variable.names) <= charts.MOST_CATEGORIES:
        for column, statistic in zip(st.columns(2), ("precision", "recall"), strict=True):
            with column:
                widgets.chart(
                    charts.by_category(chosen, statistic), statistic, chosen[chosen["statistic"] == statistic]
                )
    if not few or st.toggle("Show the figures"):
        parts.table(wording.shown(chosen.drop(columns="role")), "by category", percent=SHARES)


def _by_group(study: Study, within: Scope) -> None:
    variable, columns = within.variable, items.columns(study)
    first = frame.choice("by") if frame.choice("by") in columns else suggested_column(study) or columns[0]
    controls = st.container(horizontal=True)
    column = controls.selectbox("Group by", columns, columns.index(first), key="errors by", width=220)
    if column != first:
        frame.keep_choice("by", column)
    table = group_errors.by_group(study, variable, within.draw, column)
    chosen = st.multiselect(
        "Compare only these groups", table["group"].unique(), placeholder="Each group against all the others"
    )
    if len(chosen) > 1:
        table = group_errors.by_group(study, variable, within.draw, column, tuple(chosen))
    who = controls.selectbox("Coder", table["coder"].unique(), width=220)
    lean = group_errors.strongest_lean(table, who, variable)
    shown = variable.category_of_interest.name if lean is None else lean["category"]
    category = controls.selectbox("Category", variable.names, variable.names.index(shown), width=220)
    st.markdown(plain(group_errors.verdict(table, who, variable, column)))
    rows = table[(table["coder"] == who) & table["category"].isin(["", category])]
    if len(leans := rows[rows["statistic"] == "lean"].dropna(subset="value")):
        widgets.chart(charts.leans(leans), "lean", leans)
    st.caption(
        "The lean says whether the coder treats a group differently: it compares the group's texts with other texts "
        "that the experts labelled alike. To set one group against another, choose just those two above. Overuse is "
        "the coder's share of the category minus the experts', which is how far an uncorrected share would be off."
    )
    wide = rows.pivot(index="group", columns="statistic", values="value").loc[rows["group"].unique()]
    wide = wide.assign(items=rows.groupby("group")["items"].max()).reset_index()
    figures = ["accuracy", "overuse", "lean"]
    parts.table(
        wide[["group", "items", *figures]],
        "errors by group",
        {"group": column, "accuracy": "agreement with the experts"},
        figures,
    )


def _pairs(study: Study, within: Scope) -> None:
    st.caption(
        "Overall is how often the two give the same answer. For a category, it is how often both chose it when one did."
    )
    rows = comparison.pairwise(study, within.variable, within.draw)
    if len(within.variable.names) <= charts.MOST_CATEGORIES:
        widgets.chart(charts.pairwise(rows), "pairwise agreement", rows)
    else:
        parts.table(rows.replace({"category": {"": wording.OVERALL}}), "pairwise agreement", percent=SHARES)


def _pooling(study: Study, within: Scope) -> None:
    curve = comparison.pooling(study, within.variable, within.draw)
    if curve.empty:
        st.caption("No item has been coded by both an expert and a non-expert.")
        return
    st.caption(
        "This shows how well non-experts match the experts when more and more of them decide together. They vote "
        "either equally, or with more weight for those who seem more accurate, which is the Dawid-Skene method. "
        + (
            "The grey band is one expert against the other experts, on the same items."
            if curve["gap"].notna().any()
            else "Too few items have two experts to show how one expert would do."
        )
    )
    widgets.chart(charts.pooling(curve), "pooling curve", curve)
    with st.container(horizontal=True):
        rates = [
            st.number_input(
                f"Cost of one coding by {who}", 0.0, value=None, step=0.01, format="%.3f", width=260
            )
            for who in ("an expert", "a non-expert")
        ]
    rows = comparison.with_costs(curve, *rates).dropna(axis=1, how="all").replace({"method": wording.METHODS})
    headings = {
        "workers": "coders",
        "value": "agreement",
        "gap": "difference from one expert",
        "gap_low": "from",
        "gap_high": "to",
    }
    cost = st.column_config.NumberColumn("cost of 1,000 items", format="%.2f")
    parts.table(rows, "pooling", headings, SHARES, column_config={"cost": cost})
