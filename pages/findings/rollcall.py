"""Votes and bills in, models compared, a new bill scored."""

from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from annotator.core.study import About, Study
from annotator.rollcall import charts, choices, store, tasks
from annotator.rollcall.choices import TITLES
from annotator.rollcall.comparison import Comparison, circumstances, in_words, later_congresses, passes
from annotator.rollcall.reading import VoteColumns
from annotator.rollcall.scoring import Scoring
from annotator.transfer.importing.uploads import Uploads
from pages.common import frame, results, widgets
from pages.common.frame import lead_page
from pages.common.widgets import plain
from pages.start import samples

IMPORT, COMPARE, SCORE = "roll calls: import", "roll calls: compare", "roll calls: score"
TABS = ("Add votes", "Compare models", "Score a bill")
SCORES = {"accuracy": "Accuracy", "balanced_accuracy": "Balanced accuracy", "auc": "AUC"}
HEADINGS = SCORES | {
    "model": "Model",
    "fold": "Fold",
    "accuracy_sd": "Spread",
    "votes": "Votes",
    "failed": "Failed",
}


@lead_page
def show(study: Study) -> None:
    st.title("Roll calls")
    votes = store.stored_votes(study)
    if votes.empty:
        st.info("Predict from its text whether a bill passes. Start by adding past votes and their bills.")
        samples.offer_votes()
    else:
        passed = passes(votes)
        st.caption(f"{len(votes):,} votes: {passed.sum():,} passed and {(~passed).sum():,} failed.")
    # Chosen once, or the first votes would turn the page away from their own receipt.
    first = st.session_state.setdefault("roll-call first tab", TABS[not votes.empty])
    adding, comparing, scoring = st.tabs(TABS, default=first, key="roll-call tab")
    with adding, frame.errors():
        _add(study)
    for tab, draw in ((comparing, _compare), (scoring, _score)):
        with tab, frame.errors():
            if votes.empty:
                st.caption("Add votes first.")
            else:
                draw(study, votes)


def _on_disk(files: list[Any], key: str) -> list[Path]:
    """Kept for as long as this tab's session, or until other files are chosen."""
    ids = [file.file_id for file in files]
    if st.session_state.get(key, (None,))[0] != ids:
        st.session_state[key] = ids, (uploads := Uploads())
        for file in files:
            uploads.add(file.name, file.getbuffer())
    return st.session_state[key][1].paths


def _add(study: Study) -> None:
    files = st.file_uploader(
        "A table of texts and outcomes; or vote files with their bills, loose or in zips",
        accept_multiple_files=True,
        help="Vote files are unitedstates/congress JSON or GovTrack XML. A bill is matched by its file name, "
        "such as BILLS-116hr1500ih.xml or hr1500-116.txt, or by its heading.",
    )
    with st.expander("Options"):
        all_votes = st.checkbox("Keep votes on amendments and procedure too")
        with st.container(horizontal=True):
            named = [
                st.text_input(f"A table's column of {what}", placeholder=usual).strip() or None
                for what, usual in (("texts", "text"), ("outcomes", "outcome"), ("bill ids", "bill_id"))
            ]
    options = {"paths": _on_disk(files, "vote files"), "columns": VoteColumns(*named), "all_votes": all_votes}
    run = results.Computation(study, IMPORT, tasks.import_votes, options, rests_on="the files alone")
    if imported := results.kept(run, "Add these votes", disabled=not files):
        st.info(plain("\n".join(filter(None, [imported.problem, *imported.notes]))))
        if len(imported.left_out):
            widgets.table(imported.left_out, "left-out")


def _compare(study: Study, votes: pd.DataFrame) -> None:
    answer = st.container()
    if not choices.has_torch():
        st.info(plain(choices.INSTALL))
    last = results.last_options(study, COMPARE).get("options")
    sample = study.load(About).made_up and not last  # A sample study opens on a result.
    last = last or (
        choices.QUICK if sample else choices.ComparisonOptions(tuple(choices.usual_models()), True)
    )
    models = st.pills(
        "Models",
        choices.installed(choices.MODELS),
        selection_mode="multi",
        default=last.models,
        format_func=TITLES.__getitem__,
        key="roll-call models",
    )
    with st.container(horizontal=True, gap="medium"):
        shares = {True: "Balanced sample", False: "All the votes"}
        balance = st.radio("Votes", shares, int(not last.balance), shares.get, key="balanced votes")
        starts = [None, *later_congresses(votes)]
        first = st.selectbox(
            "Test on",
            starts,
            starts.index(last.from_congress) if last.from_congress in starts else 0,
            lambda n: (
                f"Each Congress from {n} on, after learning from earlier ones" if n else "10 random folds"
            ),
            placeholder="10 random folds",
            key="first congress",
            width=420,
        )
        known = [name for name in choices.CONTEXT if name in votes]
        label, chosen = (
            "Also measure what these add to the text",
            [name for name in last.context if name in known],
        )
        context = st.multiselect(label, known, chosen, key="vote context", width=340) if known else []
    options = choices.ComparisonOptions(tuple(models), balance, 10, first, tuple(context), study.seed)
    run = results.Computation(study, COMPARE, tasks.compare_models, {"options": options})
    if found := results.kept(run, "Compare", at_once=sample, disabled=not models):
        if found.verdict:
            answer.markdown(f"**{plain(found.verdict)}**")
        _comparison(found)


def _comparison(found: Comparison) -> None:
    st.subheader("Scores on votes that the models did not see")
    for warning in found.warnings:
        st.warning(plain(warning))
    st.caption(plain(" ".join(found.notes)))
    summary, folds = (rows.replace({"model": TITLES}) for rows in (found.summary, found.folds))
    widgets.table(summary, "roll-call-scores", column_config=_headings())
    st.caption(
        "The votes are cut into parts, called folds, and each fold is predicted from the others. Accuracy is the "
        "share of votes predicted rightly, and the spread is its standard deviation between folds. Balanced "
        "accuracy is what the accuracy would be if half of all bills failed. AUC is the chance that a bill that "
        "passed scores higher than one that failed. For both, guessing scores 0.5."
    )
    with st.expander("The scores in each fold"):
        _folds(folds)
    if len(found.curves):
        with st.expander("Training and validation curves"):
            _curves(found.curves)


def _folds(folds: pd.DataFrame) -> None:
    score = st.segmented_control(
        "Score", list(SCORES), default="accuracy", required=True, format_func=SCORES.__getitem__
    )
    widgets.chart(charts.folds_chart(folds, score), "roll-call-folds", folds)
    st.caption("Each dot is one fold, and the bar is their mean.")
    widgets.table(folds, "roll-call-fold-table", column_config=_headings())


def _curves(every: pd.DataFrame) -> None:
    model = st.selectbox("Curves of", every["model"].unique(), format_func=TITLES.__getitem__, width=240)
    curves, step = every[every["model"] == model], "epoch" if model in choices.NETWORKS else "round"
    for column, measure in zip(st.columns(2), ("loss", "accuracy"), strict=True):
        with column:
            widgets.chart(charts.curves_chart(curves, measure, step), f"roll-call-{measure}", curves)
    st.caption(
        "Each line is one fold. The validation votes are held out of that fold's training votes, and the "
        f"{step} with their lowest loss is kept."
    )


def _headings() -> dict[str, object]:
    decimals = {
        name: st.column_config.NumberColumn(HEADINGS[name], format="%.3f")
        for name in (*SCORES, "accuracy_sd")
    }
    return {**HEADINGS, **decimals}


def _score(study: Study, votes: pd.DataFrame) -> None:
    left, right = st.columns([3, 2])
    file = right.file_uploader("Or upload one (XML, HTML, PDF, Word or text)")
    text = left.text_area("Paste a bill", height=180, disabled=bool(file))
    model = right.selectbox("Model", choices.installed(choices.FORECASTERS), format_func=TITLES.__getitem__)
    with st.container(horizontal=True):
        given = {
            name: st.selectbox(
                in_words([name]).capitalize(), votes[name][votes[name] != ""].value_counts().index, width=200
            )
            for name in (circumstances(votes) if model == "default" else ())
        }
    bill = {file.name: _on_disk([file], "bill file")[0]} if file else {"The pasted text": text}
    run = results.Computation(
        study, SCORE, tasks.score_bills, {"bills": bill, "model": model, "seed": study.seed, "given": given}
    )
    if found := results.kept(run, "Score this bill"):
        _forecast(found)


def _forecast(found: Scoring) -> None:
    st.subheader(plain(found.forecasts[0].name))
    for warning in found.warnings:
        st.warning(plain(warning))
    chance, rate, measured = st.columns(3)
    percent = rate.number_input(
        "Base rate: % of such votes that pass",
        0.1,
        99.9,
        min(max(round(100 * found.rate, 1), 0.1), 99.9),
        step=1.0,
        format="%.1f",
        width=260,
        help="It starts at the share among this study's votes. Of all US roll calls on passage, about 96% pass.",
    )
    row = found.rows(percent / 100).iloc[0]
    chance.metric("Chance of passing", _percent(row["probability"]))
    measured.metric("The model's balanced accuracy", f"{row['balanced_accuracy']:.1%}")
    st.caption(
        f"The chance holds for a bill that reaches a roll call, where {percent:.1f}% pass. The accuracy is that of "
        f"*{TITLES[row['model']]}* in cross-validation on {row['votes']:,} votes (AUC {row['auc']:.2f}); "
        f"50% is chance. {plain(found.assumption)}"
    )
    strongest = found.passages(strongest=6)
    if strongest.empty:
        return
    st.subheader("The passages that moved it")
    for passage in strongest.itertuples():
        way = "passing" if passage.effect > 0 else "failing"
        with st.container(border=True):
            st.badge(f"{passage.effect:+.2f} towards {way}", color="blue" if passage.effect > 0 else "orange")
            st.text(passage.passage[:600] + "…" * (len(passage.passage) > 600))
    st.caption(
        "Each figure is how much the passage adds to the log odds of passing, found by leaving it out."
    )
    with st.expander("All passages"):
        widgets.table(found.passages(), "roll-call-passages")


def _percent(chance: float) -> str:
    return "under 0.1%" if chance < 0.001 else "over 99.9%" if chance > 0.999 else f"{chance:.1%}"
