"""What a crowd worker sees between consent and the completion code."""

import time

import streamlit as st

from annotator.coding.crowd import worker_stages
from annotator.coding.crowd.workers import CrowdWorker
from annotator.core import codebook
from annotator.core.coders import Coder
from annotator.core.study import Study
from pages.coding.deck import deck
from pages.common.text import plain

DECK_TITLES = {
    "practice": "Practice: you see the experts' answer after each text.",
    "test": 'Test: "Unsure" and "Skip" count as wrong. It ends with your last answer.',
    "retest": 'Test, second attempt: "Unsure" and "Skip" count as wrong. It ends with your last answer.',
}
ENDINGS = {
    "finished": "You have finished. Thank you for your work.",
    "failed": "Your answers were not close enough to the experts' to go on. The categories are hard, and we "
    "are grateful that you tried.",
    "stopped": "Your answers have come to differ from the experts' more than this study allows, so the task "
    "ends here. Thank you for your time.",
    "closed": "The study closed before you reached the coding. Thank you for your time.",
    "replaced": "You were away for a while, and your place has gone to someone else. Thank you for your time.",
}
WIDTH = 720


def draw(study: Study, coder: Coder, worker: CrowdWorker) -> None:
    if worker.stage in worker_stages.DECKS and not worker.ending:
        if worker.stage in DECK_TITLES:
            st.markdown(f"**{DECK_TITLES[worker.stage]}**")
        deck(study, coder, key=worker.stage)
        return
    with st.container(width=WIDTH):
        if worker.ending:
            _farewell(worker, worker.ending)
            return
        given = None
        if worker.stage == "background":
            st.title("About you")
            with st.form("background", border=False):
                given = _background(worker)
                going = st.form_submit_button("Continue", type="primary")
        else:
            label = _instructions(study, worker) if worker.stage == "instructions" else _gate(study, worker)
            going = st.button(label, type="primary", key=worker.stage)
    if going:
        worker_stages.go_on(study, coder, worker.stage, time.time(), given)
        st.rerun()


def _categories(study: Study) -> None:
    book = codebook.current(study)
    st.markdown(plain(book.instructions))
    for variable in book.asked:
        st.subheader(plain(variable.question or variable.name), anchor=False)
        for category in variable.offered:
            lines = [f"**{plain(category.name)}**", plain(category.definition)]
            lines += [f"For example: “{plain(example)}”" for example in category.examples]
            st.markdown("  \n".join(filter(None, lines)))


def _instructions(study: Study, worker: CrowdWorker) -> str:
    job = worker.job
    st.title("Instructions", anchor=False)
    _categories(study)
    steps = [
        job.practice and f"Practise on {job.practice} texts.",
        job.test_size and f"Take a test of {job.test_size} texts. You have two attempts.",
        f"Code up to {job.items_each} texts."
        + (
            " Some have a known answer, and the task ends early if too many are missed."
            * bool(job.test_every)
        ),
        "Get your completion code.",
    ]
    st.subheader("What happens next", anchor=False)
    st.markdown("\n".join(f"1. {step}" for step in steps if step))
    return "Continue"


def _background(worker: CrowdWorker) -> dict[str, str]:
    st.caption("You can leave any of these open.")
    return {
        question: (
            st.radio(plain(question), choices, index=None, format_func=plain)
            if choices
            else st.text_input(plain(question), max_chars=worker_stages.LONGEST_ANSWER)
        )
        or ""
        for question, choices in worker.job.background_questions.items()
    }


def _gate(study: Study, worker: CrowdWorker) -> str:
    job = worker.job
    needed = f"To pass, at least {job.threshold:.0%} of your answers must match the experts'."
    if worker.stage == "before-test":
        st.title("A short test", anchor=False)
        st.write(f"It has {job.test_size} texts. {needed} You have two attempts.")
        return "Start the test"
    if worker.stage == "before-retest":
        right, asked = worker_stages.score(study, worker)
        st.title("One more attempt", anchor=False)
        st.write(f"You had {right} of {asked} right. {needed} The second attempt has other texts.")
        with st.expander("Read the instructions again"):
            _categories(study)
        return "Start the second attempt"
    st.title("You passed" if job.test_size and not worker.pardoned else "Ready to start", anchor=False)
    st.write(f"Now come up to {job.items_each} texts. Your answers are saved as you go.")
    return "Start coding"


def _farewell(worker: CrowdWorker, ending: str) -> None:
    code, address = worker.farewell
    st.title("Thank you", anchor=False)
    st.write(ENDINGS[ending])
    st.write("Your completion code is:")
    st.code(code, language=None)
    if address:
        st.link_button("Return to the platform", address, type="primary")
