"""Named designs for who codes what. Each is a plan with a few numbers that the lead can adjust."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from annotator.common.errors import UserError
from annotator.core.plan import CodingPlan

SETTINGS = {
    "sample": "sample_cap",
    "coders": "random_coders",
    "experts": "random_experts",
    "crowd": "random_crowd",
    "overlap": "second_share",
    "random_share": "random_share",
    "chosen_experts": "active_experts",
    "chosen_crowd": "active_crowd",
    "limit": "coder_cap",
}
"""The plan's field behind each setting, by the setting's name in Python and on the command line."""


@dataclass(frozen=True)
class CodingDesign:
    title: str
    explanation: str
    plan: CodingPlan
    adjustable: tuple[str, ...]  # keys of SETTINGS; every design also takes a `limit`

    def fits(self, plan: CodingPlan) -> bool:
        """Whether the plan is this design, with its settings adjusted."""
        own = {SETTINGS[name]: getattr(self.plan, SETTINGS[name]) for name in (*self.adjustable, "limit")}
        return replace(plan, state=self.plan.state, **own) == self.plan


DESIGNS = {
    "fewest-labels": CodingDesign(
        "Code as few items as possible",
        "The classifier picks the items that teach it most. Random items are mixed in to keep your figures valid.",
        CodingPlan(),
        ("overlap",),
    ),
    "one-sample": CodingDesign(
        "Code a random sample once",
        "One person is enough for this. It gives you corrected shares, and shows how often an LLM is right.",
        CodingPlan(random_share=1.0, sample_cap=200, second_share=0.0),
        ("sample", "overlap"),
    ),
    "same-sample": CodingDesign(
        "Several coders on the same random sample",
        "This is the usual way to measure agreement for a paper.",
        CodingPlan(random_share=1.0, sample_cap=200, random_coders=2, second_share=0.0),
        ("sample", "coders"),
    ),
    "experts-and-crowd": CodingDesign(
        "Experts and non-experts on the same random sample",
        "This shows whether assistants or crowd workers code as your experts do.",
        CodingPlan(random_share=1.0, sample_cap=200, random_experts=1, random_crowd=2, second_share=0.0),
        ("sample", "experts", "crowd"),
    ),
    "everything": CodingDesign(
        "Share out all the items",
        "People code every item, in random order. Some items go to a second coder, to measure agreement.",
        CodingPlan(random_share=1.0, second_share=0.2),
        ("overlap",),
    ),
    "custom": CodingDesign(
        "Set the numbers myself",
        "For example, have two coders on a sample first, and one on the classifier's picks afterwards.",
        CodingPlan(),
        tuple(name for name in SETTINGS if name != "limit"),
    ),
}


def name_of(plan: CodingPlan) -> str:
    """The simplest design that the plan fits."""
    fitting = [name for name, design in DESIGNS.items() if design.fits(plan)]
    return min(fitting, key=lambda name: len(DESIGNS[name].adjustable))


def starting_point(name: str, current: CodingPlan) -> CodingPlan:
    """The plan that a design opens on: the current one if that is of this design, or else its usual numbers."""
    if name not in DESIGNS:
        raise UserError(f"There is no design {name}; use one of: {', '.join(DESIGNS)}.", option="design")
    if DESIGNS[name].fits(current):
        return current
    plan = replace(DESIGNS[name].plan, state=current.state, coder_cap=current.coder_cap)
    return replace(plan, sample_cap=plan.sample_cap and (current.sample_cap or plan.sample_cap))


def adjusted(name: str, current: CodingPlan, settings: Mapping[str, Any]) -> CodingPlan:
    """The plan of a design with these values for some of its settings."""
    plan, allowed = starting_point(name, current), (*DESIGNS[name].adjustable, "limit")
    for setting in settings.keys() - allowed:
        raise UserError(
            f"The design {name} has no setting {setting}; adjust one of {', '.join(allowed)}, or choose the "
            "design custom."
        )
    return replace(plan, **{SETTINGS[setting]: value for setting, value in settings.items()})
