"""Where a study stands, and the one thing to do next."""

from dataclasses import dataclass

import pandas as pd

from annotator.coding import pilots
from annotator.coding.packets import packets
from annotator.common.plurals import counted
from annotator.core import codebook, codings, items, labels, machines, rounds, sample
from annotator.core.codebook import Variable
from annotator.core.plan import CodingPlan
from annotator.core.study import Study, cached_per_revision
from db import sample_progress

FIRST_LABELS = 60
DOUBLE_CODED = 30
SAMPLE_LABELS = 100
FEW_LEFT = 200
DEALT_AHEAD = 10  # No more sampled items than this wait merely because a coder's deck holds them.


@dataclass(frozen=True)
class Standing:
    items: int
    answered: int  # skips and "unsure" too
    labelled: int
    codings: int
    coders: int
    double_coded: int
    ties: int
    sampled: int
    sample_labelled: int

    @property
    def sample_is_enough(self) -> bool:
        return self.sample_labelled >= min(SAMPLE_LABELS, max(self.items, 1))

    @property
    def agreement_is_measurable(self) -> bool:
        return self.double_coded >= max(1, min(DOUBLE_CODED, self.items // 4))


@dataclass(frozen=True)
class Step:
    advice: str
    page: str
    action: str
    tab: str = ""


@dataclass(frozen=True)
class Stage:
    title: str
    page: str
    done: bool


@cached_per_revision
def standing(study: Study, variable: Variable) -> Standing:
    rows, found = codings.codings(study, variable), labels.labels(study, variable)
    known, sampled = labels.settled(study, variable), sample.members(study)
    return Standing(
        items=items.count(study) - len(items.exclusions(study)),
        answered=codings.answers(study, variable)["item"].nunique(),
        labelled=len(known),
        codings=len(rows),
        coders=rows["coder_id"].nunique(),
        double_coded=int((found["codings"] > 1).sum()),
        ties=int((found["source"] == "tie").sum()),
        sampled=len(sampled),
        sample_labelled=int(sampled.isin(known.index).sum()),
    )


def all_labelled(study: Study, variable: Variable) -> bool:
    now = standing(study, variable)
    return now.labelled == now.items


def label_counts(study: Study, variable: Variable) -> pd.DataFrame:
    """Columns: category, labels, and how many of those are in the random sample (`sampled`)."""
    known = labels.settled(study, variable)
    chosen = labels.indicators(variable, known)
    sampled = chosen[known.index.isin(sample.members(study))]
    return pd.DataFrame(
        {"category": variable.names, "labels": chosen.sum(axis=0), "sampled": sampled.sum(axis=0)}
    )


def stages(study: Study, variable: Variable | None) -> list[Stage]:
    """A study's usual course, and how much of it is behind."""
    now = standing(study, variable) if variable else None
    piloted = any(not pilot.open for pilot in pilots.every(study))
    return [
        Stage("Texts", "imports", bool(items.count(study))),
        Stage("Codebook", "codebook", bool(codebook.current(study).asked)),
        Stage("Pilot (optional)", "pilots", piloted),
        Stage("LLM (optional)", "llms", bool(machines.described(study))),
        Stage("Random sample coded", "code", now is not None and now.sample_is_enough),
        Stage("Second coder", "team", now is not None and now.agreement_is_measurable),
    ]


def _to_design(advice: str) -> Step:
    return Step(advice, "team", "Choose who codes what", "Who codes what")


def _why_more(now: Standing) -> str:
    if (left := now.items - now.answered) <= FEW_LEFT:
        return f"Keep coding. With {counted(left, 'more item')} you will have coded them all, and need no estimates."
    return (
        "Keep coding. Findings rest on the items that were drawn at random, and that sample grows as you code. "
        f"It has {counted(now.sample_labelled, 'label')} now; aim for at least {SAMPLE_LABELS}."
    )


def next_step(study: Study, variable: Variable | None = None) -> Step:
    """What to do next for this variable, or for the first one."""
    if not items.count(study):
        return Step("Bring in the texts that you want to code.", "imports", "Import items")
    if not (asked := codebook.current(study).asked):
        return Step("Say what coders should decide about each text.", "codebook", "Write the codebook")
    variable = variable or asked[0]
    now, plan = standing(study, variable), study.load(CodingPlan)
    if not rounds.current(study).counts:
        advice = (
            "A pilot is running, and its answers stay out of the figures below. End it once the coders agree."
        )
        return Step(advice, "pilots", "Go to the pilot")

    def coding(advice: str) -> Step:
        if plan.state != "open":
            return Step(f"More labels are needed, but coding is {plan.state}.", "team", "Open it again")
        return Step(advice, "code", "Go on coding" if now.codings else "Start coding")

    growing = now.sampled < min(now.items, now.items if plan.sample_cap is None else plan.sample_cap)
    waiting = len(sample_progress.waiting(study.db))
    if waiting > DEALT_AHEAD or (waiting and not growing):
        return coding(f"Code the random sample. It has {counted(waiting, 'item')} that nobody has coded yet.")
    sample_left = growing or bool(waiting)
    first = min(FIRST_LABELS, now.items)
    if now.answered < first and plan.random_share < 1:
        if machines.described(study):
            return _to_design("To test the LLM and correct its errors, people must code a random sample.")
        return coding(f"Code about {first} items. The classifier learns from each one and picks the next.")
    if now.ties:
        ties = counted(now.ties, "item")
        advice = f"The coders are tied on {ties} for {variable.name}. A tie has no label until you decide it."
        return Step(advice, "adjudication", "Decide them")
    if not now.sampled:
        return _to_design("Figures about the whole corpus need a random sample.")
    if not now.sample_is_enough and sample_left:
        return coding(_why_more(now))
    return Step("Enough is coded for first findings. See how precise they are.", "shares", "See the findings")


def agreement_step(study: Study, variable: Variable | None = None) -> Step | None:
    """What reviewers will ask for. It needs other people, so it never holds up the `next_step`."""
    variable = variable or next(iter(codebook.current(study).asked), None)
    if variable is None:
        return None
    now, out = standing(study, variable), packets.table(study).query("state == 'out'")
    if len(out):
        waiting = f"{counted(len(out), 'packet')} from {', '.join(out['coder'].unique())}"
        return Step(f"You are waiting for {waiting}.", "team", "Add their answers", "Packets")
    if not rounds.current(study).counts:
        return None
    if not now.answered and study.load(CodingPlan) == CodingPlan() and not machines.described(study):
        return _to_design("If you want to code only a random sample, or to share the work, say so first.")
    if now.answered < min(FIRST_LABELS, now.items) or now.agreement_is_measurable:
        return None
    if now.coders < 2:
        return Step("A second coder shows that others read the codebook as you do.", "team", "Invite a coder")
    advice = f"To measure agreement, two people must code the same items. So far {now.double_coded:,} have two coders."
    return _to_design(advice)
