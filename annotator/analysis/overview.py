"""Where a study stands, and the one thing to do next."""

from dataclasses import dataclass

import pandas as pd

from annotator.common.plurals import counted
from annotator.core import codebook, codings, items, labels, rounds, sample
from annotator.core.codebook import Variable
from annotator.core.plan import CodingPlan
from annotator.core.study import Study, cached_per_revision
from db import sample_progress

FIRST_LABELS = 60
DOUBLE_CODED = 30
SAMPLE_LABELS = 100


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


@dataclass(frozen=True)
class Step:
    advice: str
    page: str
    action: str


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
            "This round is a pilot, left out of the figures below. Once the coders agree, start a main round."
        )
        return Step(advice, "pilots", "Go to the pilot")

    def coding(advice: str) -> Step:
        if plan.state != "open":
            return Step(f"More labels are needed, but coding is {plan.state}.", "team", "Open it again")
        return Step(advice, "code", "Go on coding" if now.codings else "Start coding")

    growing = now.sampled < min(now.items, now.items if plan.sample_cap is None else plan.sample_cap)
    sample_left = growing or bool(sample_progress.waiting(study.db))
    first = min(FIRST_LABELS, now.items)
    if now.answered < first and (sample_left or plan.random_share < 1):
        return coding(f"Code about {first} items. The model learns from each and picks the next.")
    if now.ties:
        ties = counted(now.ties, "item")
        advice = f"The coders are tied on {ties} for {variable.name}. A tie has no label until you decide it."
        return Step(advice, "adjudication", "Decide them")
    if not now.sampled:
        return Step("Figures about the whole corpus need a random sample.", "team", "Draw a random sample")
    if now.sample_labelled < SAMPLE_LABELS and sample_left:
        labelled = counted(now.sample_labelled, "label")
        return coding(f"Keep coding: findings rest on the random sample, which has {labelled} so far.")
    return Step("There is enough for first findings. See how precise they are.", "shares", "See the findings")


def agreement_step(study: Study, variable: Variable | None = None) -> Step | None:
    """What reviewers will ask for. It needs other people, so it never holds up the `next_step`."""
    variable = variable or next(iter(codebook.current(study).asked), None)
    if variable is None:
        return None
    now = standing(study, variable)
    if not rounds.current(study).counts:
        return Step("See how far the coders agree in the pilot.", "reliability", "See the agreement")
    if now.answered < min(FIRST_LABELS, now.items) or now.double_coded >= min(DOUBLE_CODED, now.items // 4):
        return None
    if now.coders < 2:
        return Step("A second coder shows that others read the codebook as you do.", "team", "Invite a coder")
    advice = f"Agreement needs more items that two people have coded: there are {now.double_coded:,}."
    return Step(advice, "team", "Say who codes what")
