"""Putting a plan into effect, with its random sample, and saying it in words."""

from annotator.common.plurals import counted
from annotator.core import plan as planning
from annotator.core import sample
from annotator.core.plan import CodingPlan
from annotator.core.study import Study


def apply(study: Study, plan: CodingPlan) -> None:
    """Store the plan, and bring the random sample to its size.

    A new size that is smaller than the sample takes back the items that nobody has reached.
    """
    with study.write():
        if plan.sample_cap is not None and plan.sample_cap != study.load(CodingPlan).sample_cap:
            sample.trim(study, plan.sample_cap)
        planning.set_plan(study, plan)
        if plan.sample_cap is not None and (missing := plan.sample_cap - len(sample.members(study))) > 0:
            sample.draw(study, missing)


def _who(experts: int, crowd: int, anyone: int) -> str:
    wanted = ((experts, "expert"), (crowd, "non-expert"))
    return " and ".join(counted(number, word) for number, word in wanted if number) or counted(
        anyone, "coder"
    )


def describe(study: Study) -> str:
    """Who codes what, in two or three sentences."""
    plan, size = study.load(CodingPlan), len(sample.members(study))
    each = _who(plan.random_experts, plan.random_crowd, plan.random_coders)
    if plan.second_share and plan.random_coders == 1 and not (plan.random_experts or plan.random_crowd):
        each += (
            f", and {plan.second_share:.0%} of them go to a second coder so that agreement can be measured"
        )
    if plan.sample_cap is not None:
        sentences = [f"The random sample has {counted(size, 'item')}."]
    elif plan.random_share == 1:
        sentences = ["All items go out, in random order."]
    else:
        sentences = [
            f"Of the items that go out, about {plan.random_share:.0%} are drawn at random ({size:,} so far)."
        ]
    sentences.append(f"Each goes to {each}.")
    if plan.random_share < 1:
        sentences.append(
            f"The classifier picks the other items, for {_who(plan.active_experts, plan.active_crowd, 1)} each."
        )
    return " ".join(sentences)
