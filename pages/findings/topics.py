"""What the items are about, by latent Dirichlet allocation."""

import streamlit as st

from annotator.analysis.findings import topic_charts, topic_tables, topics, wording
from annotator.analysis.findings.evidence import latest_evidence
from annotator.analysis.findings.topics import MOST_TOPICS, USUAL_RANGE, TopicChoice, Topics
from annotator.core import codebook, items
from annotator.core.study import About, Study
from annotator.files.writing import table_bytes
from pages.common import frame, results, widgets
from pages.common.frame import lead_page
from pages.common.widgets import plain
from pages.findings.grouping import choose_grouping

LONGEST_SHOWN = 500


@lead_page
def show(study: Study) -> None:
    st.title("Topics")
    if not items.count(study):
        frame.first("Topics need texts first.", "imports", "Import items")
        return
    st.caption(
        "A topic is a set of words that tend to occur together. Topics show what the texts are about, without coding."
    )
    choice = _choose(study)
    inputs = topics.inputs_fingerprint(study, choice)
    finding = results.Computation(study, "topics", topics.find_topics, {"choice": choice}, inputs)
    unasked = study.load(About).made_up and not results.last_options(study, "topics")
    if found := results.kept(finding, "Find topics", at_once=unasked):
        if finding.result().state == "current":
            topics.note_seen(study, choice)
        with frame.errors():
            _overview(study, found)
            frame.lead_fragment(lambda: _typical(study, found))
            frame.lead_fragment(lambda: _by_group(study, found))
    with st.expander("How many topics?"):
        _perplexity(study, choice)


def _choose(study: Study) -> TopicChoice:
    last = results.last_options(study, "topics").get("choice") or study.load(TopicChoice)
    categories = {0: "All items"} | {
        category.id: f"{variable.name}: {category.name}"
        for variable in codebook.current(study).categorical
        for category in variable.standing
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        place = list(categories).index(last.category) if last.category and last.category in categories else 0
        category = st.selectbox(
            "Find topics in", list(categories), place, categories.__getitem__, key="topic items", width=300
        )
        count = st.number_input(
            "Number of topics", 2, MOST_TOPICS, last.topics or 10, key="topic count", width=140
        )
        predicted = not category or st.checkbox(
            "Include items that are only predicted to be in it", last.predicted, key="topic predicted"
        )
    return TopicChoice(count, category or None, predicted)


def _overview(study: Study, found: Topics) -> None:
    rows = topic_tables.overview(study, found)
    largest = rows.iloc[0]
    said = f"The largest topic is “{largest['name']}”, with a share of {largest['share']:.0%}."
    st.markdown(f"**{plain(said)}**")
    st.caption(
        plain(
            f"The topics were found in {len(found.weights):,} {found.choice.describe(study)}. Each item is a mix of "
            "topics, and a topic's share is its average part in that mix. It is a description and has no interval."
        )
    )
    widgets.chart(topic_charts.shares(rows), "topic shares", rows)
    widths = {"topic": {"width": 50}, "name": {"width": 190}, "words": {"width": 580}}
    widgets.table(rows, "topics", height="content", column_config=widths)
    widgets.download(
        "Each item's topic weights",
        "topic weights.csv",
        lambda: table_bytes(topic_tables.weight_table(study, found), "csv"),
    )


def _typical(study: Study, found: Topics) -> None:
    st.subheader("Read and name a topic")
    names = topic_tables.names(study, found)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        # Options that held the names would lose the choice on each renaming.
        options = [f"{number}. {', '.join(words[:3])}" for number, words in enumerate(found.words, 1)]
        topic = options.index(st.selectbox("Topic", options, width=340))
        with (
            st.form("topic name", border=False, width=460),
            st.container(horizontal=True, vertical_alignment="bottom"),
        ):
            name = st.text_input("Its name", names[topic], max_chars=80, key=f"name {topic} {names[topic]}")
            if st.form_submit_button("Rename"):
                topic_tables.rename(study, found, topic, name)
                st.rerun()
    st.caption(plain(f"Top words: {', '.join(found.words[topic])}. The most typical items:"))
    for row in topic_tables.typical_items(study, found, topic).itertuples():
        with st.container(border=True, gap="xsmall"):
            st.text(row.text[:LONGEST_SHOWN] + "…" * (len(row.text) > LONGEST_SHOWN))
            st.caption(plain(f"{row.id} · {row.weight:.0%} on this topic"))


def _by_group(study: Study, found: Topics) -> None:
    variables = {variable.name: variable for variable in codebook.current(study).categorical}
    st.subheader("By group")
    with st.container(horizontal=True):
        variable = st.selectbox(
            "Compare",
            ["", *variables],
            format_func=lambda name: f"categories of {name}" if name else "values of a column",
            width=260,
        )
        grouping = None if variable else choose_grouping(study, "topics by")
    if variable:
        results.follow_classifier(study, variables[variable])
        known = latest_evidence(study, variables[variable])
        used = wording.predictions_used(known.machines)
        st.caption(plain(f"An item is counted under its label. Items that nobody has coded go by {used}."))
        rows = topic_tables.by_category(study, found, known)
    elif grouping and grouping.column:
        rows = topic_tables.by_group(study, found, grouping)
    else:
        return
    if rows["group"].nunique() > topic_charts.MOST_GROUPS:
        st.caption(f"The chart shows the {topic_charts.MOST_GROUPS} largest groups; the CSV has them all.")
    widgets.chart(topic_charts.by_group(rows), "topics by group", rows)


def _perplexity(study: Study, choice: TopicChoice) -> None:
    st.caption(
        "Perplexity measures how badly the topics predict words that were held back, so lower is better. Look for "
        "where the curve flattens, and then prefer a number whose topics you can name."
    )
    usual = results.last_options(study, "perplexity").get("counts", USUAL_RANGE)
    counts = st.multiselect("Numbers to try", range(2, MOST_TOPICS + 1), usual, width=560)
    options, inputs = {"choice": choice, "counts": sorted(counts)}, topics.inputs_fingerprint(study, choice)
    comparing = results.Computation(study, "perplexity", topics.perplexities, options, inputs)
    if (rows := results.kept(comparing, "Compare", type="secondary")) is not None:
        widgets.chart(topic_charts.perplexity(rows), "perplexity", rows)
