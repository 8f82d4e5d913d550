"""Learning curves from replaying labelled texts."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from annotator.analysis.simulation import charts, curves, labelled
from annotator.analysis.simulation.labelled import LabelledFile
from annotator.core import labels
from annotator.core.codebook import Variable
from annotator.core.study import About, Study
from annotator.model.training import predictions
from annotator.transfer.importing.uploads import Uploads
from pages.common import frame, results, widgets
from pages.common.frame import lead_page
from pages.common.widgets import plain

JOB = "simulation"
STUDY, FILE = "This study's labels", "A labelled file"
SAMPLE = curves.SimulationOptions(
    ("default", "paper"), 100, 1
)  # short, since the sample study runs it unasked
USUAL = curves.SimulationOptions(("default", "paper"), 300)
SCORES = {"Macro-F1": "macro_f1", "Accuracy": "accuracy"}


@lead_page
def show(study: Study) -> None:
    st.title("Simulation")
    answer = st.container()
    st.caption(
        "How many labels would a learner need? Texts that have labels are handed out as if they had none, "
        "and each label is revealed once its text is picked. The study is not changed."
    )
    last = results.last_options(study, JOB)
    last_file = last.get("source") if isinstance(last.get("source"), LabelledFile) else None
    replayed = st.radio(
        "Replay", [STUDY, FILE], int(bool(last_file)), horizontal=True, key="simulation source"
    )
    if source := _own_labels(study) if replayed == STUDY else _file(last_file):
        sample = study.load(About).made_up and not last
        options = {"source": source, "options": _options(last.get("options", SAMPLE if sample else USUAL))}
        rests_on = predictions.data_fingerprint(study, source) if isinstance(source, Variable) else source
        run = results.Computation(study, JOB, curves.simulate_in_study, options, rests_on)
        if found := results.kept(run, "Run the simulation", at_once=sample):
            _results(found, answer)


def _own_labels(study: Study) -> Variable | None:
    if (variable := widgets.choose_variable(study, depths=False)) is None:
        return None
    if labels.settled(study, variable).empty:
        frame.first("The study has no labels to replay yet.", "code", "Start coding")
        return None
    st.caption("Items that the classifier chose are harder than most, so scores on them run low.")
    return variable


def _file(last: LabelledFile | None) -> LabelledFile | None:
    left, right = st.columns(2)
    main = left.file_uploader("Labelled texts", help="Any table with a column of texts and one of labels.")
    test = right.file_uploader("Texts to score on (optional)", help="Without them, 30% are held out.")
    if not main:
        if last:
            st.caption(plain(f"The last file that was replayed is {last.path.name}."))
        return last
    files = [file for file in (main, test) if file]
    ids = [file.file_id for file in files]
    if st.session_state.get("simulation uploads", (None,))[0] != ids:
        st.session_state["simulation uploads"] = ids, (uploads := Uploads())
        for file in files:
            uploads.add(file.name, file.getbuffer())
    uploads = st.session_state["simulation uploads"][1]
    names, proposed = uploads.read(labelled.proposal, uploads.paths[0])
    with st.container(horizontal=True):
        text, label = (
            st.selectbox(title, names, names.index(name) if name else None, width=240)
            for title, name in (("Text column", proposed.text), ("Label column", proposed.label))
        )
        separator = st.text_input("Separator", help="Only if a cell can hold several categories.", width=120)
    others = [name for name in names if name not in (text, label)]
    with st.container(horizontal=True):
        titles = ("Columns of an LLM's labels", "Columns of neighbouring text", "Columns of other facts")
        read = [tuple(st.multiselect(title, others, width=300)) for title in titles] if others else []
    paths = uploads.paths[0], uploads.paths[1] if test else None
    return LabelledFile(*paths, text, label, separator or None, *read)


def _options(last: curves.SimulationOptions) -> curves.SimulationOptions:
    learners = st.multiselect(
        "Learners",
        curves.LEARNERS,
        last.learners,
        help="“default” is what a study uses. “paper” is XGBoost on word counts of random items. The others name a "
        "classifier and then its way of picking the next texts.",
        key="simulated learners",
    )
    with st.container(horizontal=True):
        budget = st.number_input("Labels to spend", 20, 10_000, last.budget, 20, width=180, key="budget")
        seeds = st.number_input("Runs of each", 1, 100, last.seeds, width=180, key="runs")
        live = "A live study spends 0.25 of its labels on the random sample, by default."
        share = st.number_input(
            "Share drawn at random",
            0.0,
            1.0,
            last.random_share,
            0.05,
            help=live,
            width=200,
            key="random share",
        )
    return curves.SimulationOptions(tuple(learners), budget, seeds, share)


def _results(found: curves.Simulation, answer: DeltaGenerator) -> None:
    with st.container(horizontal=True, gap="large"):
        title = st.radio("Score", list(SCORES), horizontal=True)
        wanted = st.number_input("The score that you need", 0.0, 1.0, 0.7, 0.05, width=200)
    named = title[0].lower() + title[1:]
    answer.markdown(f"**{plain(curves.answer(found.rows, SCORES[title], named, wanted))}**")
    st.subheader("Learning curves")
    for note in found.notes:
        st.info(plain(note))
    bands = curves.bands(found.rows, SCORES[title])
    widgets.chart(charts.learning_curves(bands, title), "learning-curves", found.rows)
    st.caption(
        f"{plain(found.description)} A line is the mean of the runs, and its band spans the lowest to the "
        "highest. Macro-F1 counts every category alike, however rare; 1 is perfect."
    )
    headings = {
        "learner": "Learner",
        "labels": "Labels",
        "mean": st.column_config.NumberColumn(title, format="%.3f"),
        "lowest": st.column_config.NumberColumn("Lowest run", format="%.3f"),
        "highest": st.column_config.NumberColumn("Highest run", format="%.3f"),
        "matched_at": "Labels needed to match the weakest learner",
    }
    widgets.table(curves.standings(found.rows, SCORES[title]), "simulation", column_config=headings)
