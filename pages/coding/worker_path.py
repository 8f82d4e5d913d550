"""What a crowd worker sees between consent and the completion code."""

import time

import streamlit as st

from annotator.coding.crowd import worker_stages
from annotator.coding.crowd.workers import CrowdWorker
from annotator.core import codebook, language
from annotator.core.coders import Coder
from annotator.core.language import Translator, translatable
from annotator.core.study import Study
from pages.coding.deck import deck
from pages.common.text import plain

DECK_TITLES = {
    "practice": translatable("Practice: you see the experts' answer after each text."),
    "test": translatable('Test: "Unsure" and "Skip" count as wrong. It ends with your last answer.'),
    "retest": translatable(
        'Test, second attempt: "Unsure" and "Skip" count as wrong. It ends with your last answer.'
    ),
}
ENDINGS = {
    "finished": translatable("You have finished. Thank you for your work."),
    "failed": translatable(
        "Your answers were not close enough to the experts' to go on. The categories are hard, and we "
        "are grateful that you tried."
    ),
    "stopped": translatable(
        "Your answers have come to differ from the experts' more than this study allows, so the task "
        "ends here. Thank you for your time."
    ),
    "closed": translatable("The study closed before you reached the coding. Thank you for your time."),
    "replaced": translatable(
        "You were away for a while, and your place has gone to someone else. Thank you for your time."
    ),
}
WIDTH = 720


def draw(study: Study, coder: Coder, worker: CrowdWorker) -> None:
    _ = language.translator(study, coder)
    if worker.stage in worker_stages.DECKS and not worker.ending:
        if worker.stage in DECK_TITLES:
            st.markdown(f"**{_(DECK_TITLES[worker.stage])}**")
        deck(study, coder, key=worker.stage)
        return
    with st.container(width=WIDTH):
        if worker.ending:
            _farewell(worker, worker.ending, _)
            return
        given = None
        if worker.stage == "background":
            st.title(_("About you"), anchor=False)
            with st.form("background", border=False):
                given = _background(worker, _)
                going = st.form_submit_button(_("Continue"), type="primary")
        else:
            screen = _instructions if worker.stage == "instructions" else _before_deck
            going = st.button(screen(study, worker, _), type="primary", key=worker.stage)
    if going:
        worker_stages.go_on(study, coder, worker.stage, time.time(), given)
        st.rerun()


def _categories(study: Study, _: Translator) -> None:
    book = codebook.current(study)
    st.markdown(plain(book.instructions))
    for variable in book.asked:
        st.subheader(plain(variable.question or variable.name), anchor=False)
        paragraphs = []
        for category in variable.offered:
            lines = [f"**{plain(category.name)}**", plain(category.definition)]
            lines += [_("For example: “{example}”").format(example=plain(each)) for each in category.examples]
            paragraphs.append("  \n".join(filter(None, lines)))
        st.markdown("\n\n".join(paragraphs))


def _instructions(study: Study, worker: CrowdWorker, _: Translator) -> str:
    """Draw the instructions, and return the words on the button under them."""
    job = worker.job
    st.title(_("Instructions"), anchor=False)
    _categories(study, _)
    coding = _("Code up to {count} texts.").format(count=job.items_each)
    if job.test_every:
        coding += " " + _("Some have a known answer, and the task ends early if too many are missed.")
    steps = [
        job.practice and _("Practise on {count} texts.").format(count=job.practice),
        job.test_size
        and _("Take a test of {count} texts. You have two attempts.").format(count=job.test_size),
        coding,
        _("Get your completion code."),
    ]
    st.subheader(_("What happens next"), anchor=False)
    st.markdown("\n".join(f"1. {step}" for step in steps if step))
    return _("Continue")


def _background(worker: CrowdWorker, _: Translator) -> dict[str, str]:
    st.caption(_("You can leave any of these questions unanswered."))
    return {
        question: (
            st.radio(plain(question), choices, index=None, format_func=plain)
            if choices
            else st.text_input(plain(question), max_chars=worker_stages.LONGEST_ANSWER)
        )
        or ""
        for question, choices in worker.job.background_questions.items()
    }


def _before_deck(study: Study, worker: CrowdWorker, _: Translator) -> str:
    """Draw the screen before a test or the coding, and return the words on its button."""
    job = worker.job
    needed = _("To pass, at least {percent}% of your answers must match the experts'.")
    needed = needed.format(percent=round(100 * job.threshold))
    if worker.stage == "before-test":
        st.title(_("A short test"), anchor=False)
        st.write(
            _("Take a test of {count} texts. You have two attempts.").format(count=job.test_size)
            + " "
            + needed
        )
        return _("Start the test")
    if worker.stage == "before-retest":
        right, asked = worker_stages.score(study, worker)
        st.title(_("One more attempt"), anchor=False)
        score = _("You had {right} of {asked} right.").format(right=right, asked=asked)
        st.write(" ".join([score, needed, _("The second attempt has other texts.")]))
        with st.expander(_("Read the instructions again")):
            _categories(study, _)
        return _("Start the second attempt")
    st.title(_("You passed") if job.test_size and not worker.pardoned else _("Ready to start"), anchor=False)
    st.write(
        _("You will now code up to {count} texts. Your answers are saved as you go.").format(
            count=job.items_each
        )
    )
    return _("Start coding")


def _farewell(worker: CrowdWorker, ending: str, _: Translator) -> None:
    code, address = worker.farewell
    st.title(_("Thank you"), anchor=False)
    st.write(_(ENDINGS[ending]))
    st.write(_("Your completion code is:"))
    st.code(code, language=None)
    if address:
        st.link_button(_("Return to the platform"), address, type="primary")
