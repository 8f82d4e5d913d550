"""Trying and running an LLM coder. What will be sent, and where, always stands above the button that sends it."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from annotator.coding.llm import plans, runs, trials, versions
from annotator.coding.llm.plans import RunOptions, RunPlan
from annotator.core.machines import PromptVersion
from annotator.core.study import Study
from annotator.runtime import jobs
from pages.common import frame, widgets
from pages.common.text import plain

WHICH = ("All texts", "Some, taken at random", "Those that people have coded")


def follow(study: Study, name: str) -> bool:
    """Draw a run's progress and return True, or say how the last one ended if it did not finish."""

    def look() -> tuple[runs.LlmRun | None, bool]:
        last, job = next(reversed(runs.history(study, name)), None), jobs.status(study, f"llm {name}")
        return last, bool(last and last.active) or bool(job and job.state == "running")

    def progress() -> None:
        last, busy = look()
        if not busy:
            st.rerun()
        if not (last and last.active):
            st.progress(0.0, "Getting ready")
            return
        st.progress(last.done / max(last.wanted, 1), plain(last.summary))
        if last.state == "pausing":
            st.caption("Pausing. The answers that are on their way are still being stored.")
        elif st.button("Pause", icon=":material/pause:"):
            runs.pause(study, name)

    last, busy = look()
    if busy:
        frame.renews_itself()
        frame.lead_fragment(progress, every=1)
        st.caption("The run goes on if you leave this page. Every answer is saved as it comes.")
    elif (job := jobs.status(study, f"llm {name}")) and job.state == "failed":
        st.error(plain(job.message))
    elif last and last.state != "finished":
        st.info(plain(last.summary))
    return busy


def trial(study: Study, version: PromptVersion) -> None:
    result = trials.result(study, version.name)
    if len(result.misses) or version.number in result.scores["version"].tolist():
        st.markdown(plain(result.summary))
    else:
        st.caption(
            "See how the prompt does on a few texts that people have coded, before you pay for them all."
        )
    with st.container(horizontal=True):
        size = st.number_input("Texts to try", 1, trials.MOST_CANDIDATES, trials.SIZE, 10, width=160)
        prices = _prices(study, version)
    options = RunOptions(limit=size, **prices)
    plan = trials.plan(study, version.name, options)
    if fewer := trials.shortfall(plan):
        st.caption(fewer)
    if plan.texts:
        _offer(study, plan, "Try the prompt", trials.run)
    else:
        st.markdown(
            "If you are satisfied, go on to **3. Run it**. If not, improve the codebook or the prompt and try again."
        )
    if len(result.scores) > 1:
        st.caption(
            "Each version's agreement with your coders on these texts. A few dozen texts give wide intervals."
        )
        headings = {"agreement": "agreement", "low": "95% interval from", "high": "to"}
        columns: dict[str, Any] = {
            name: st.column_config.NumberColumn(heading, format="percent")
            for name, heading in headings.items()
        }
        widgets.table(
            result.scores.round(2), "trial scores", column_config=columns | {"unanswered": "no answer"}
        )
    if len(result.misses):
        st.caption(
            "Where it differed from your coders, with its reasons. Double-click a cell to read all of it."
        )
        columns = {"label": "your coders", "answer": "the LLM"} | {
            name: st.column_config.TextColumn(width="medium") for name in ("text", "reason")
        }
        misses = result.misses.dropna(axis=1, how="all")
        shown = [name for name in misses if name != "variable" or result.answers["variable"].nunique() > 1]
        widgets.table(misses, "trial misses", row_height=84, column_config=columns, column_order=shown)


def full_run(study: Study, version: PromptVersion) -> None:
    past = [run for run in runs.history(study, version.name) if not run.trial]
    last = past[-1] if past and past[-1].can_continue else None
    if last and last.version != version.number:
        if st.toggle(
            f"Continue version {last.version}, which was not finished, instead of starting a new one"
        ):
            version = versions.current(study, version.name, last.version)
        else:
            last = None
    start, key = last.remainder if last else RunOptions(), f"{version.name} {last and last.id}"
    with st.container(horizontal=True):
        first = 2 if start.coded_only else 1 if start.limit else 0
        which = st.selectbox("Which texts", WHICH, first, key=f"which {key}", width=260)
        limit = None
        if which == WHICH[1]:
            limit = st.number_input(
                "How many", 1, None, start.limit or 1000, 100, key=f"limit {key}", width=160
            )
    with st.container(horizontal=True):
        prices = _prices(study, version)
        cap = st.number_input(
            "Spending cap",
            0.0,
            None,
            start.cap,
            1.0,
            help="The most that this run may cost.",
            key=f"cap {key}",
            width=160,
        )
    with st.expander("More options"):
        retry = st.checkbox("Ask again where an answer is missing", start.retry, key=f"retry {key}")
        at_once = st.number_input("Requests at once", 1, plans.MOST_AT_ONCE, start.concurrency, width=160)
    options = RunOptions(limit, which == WHICH[2], retry, cap=cap, concurrency=at_once, **prices)
    number = last.version if last else None
    plan = plans.plan(study, version.name, options, number)
    if len(plan.rows):
        _offer(study, plan, "Continue the run" if last else "Start the run", runs.run, number=number)
    else:
        st.markdown(plain(plan.summary))


def _prices(study: Study, version: PromptVersion) -> dict[str, Any]:
    """Both prices, or neither while only one has been typed."""
    prices = [
        st.number_input(
            f"Price of a million {kind} tokens",
            min_value=0.0,
            value=last,
            step=0.05,
            format="%g",
            key=f"{kind} price {version.name} {version.prompt.model}",
            placeholder="Optional",
            help="Your provider lists this price. A token is about three quarters of an English word.",
            width=240,
        )
        for kind, last in zip(("input", "output"), runs.last_prices(study, version.name), strict=True)
    ]
    return {} if None in prices else {"input_price": prices[0], "output_price": prices[1]}


def _offer(
    study: Study, plan: RunPlan, label: str, function: Callable[..., runs.LlmRun], **more: Any
) -> None:
    st.markdown(plain(plan.summary))
    # If the plan has changed since the button was drawn, it is another button and the click sends nothing.
    if st.button(label, type="primary", icon=":material/send:", key=f"send {plan.summary}"):
        name = plan.version.name
        jobs.start(study, f"llm {name}", function, name=name, options=plan.options, **more)
        st.rerun()
