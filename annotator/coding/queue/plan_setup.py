"""The "who codes what" form: one call that sets the quotas and draws the sample, and the plan in words."""

from collections.abc import Sequence

from annotator.common.plurals import counted
from annotator.core import plan as planning
from annotator.core import sample
from annotator.core.coders import Coder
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


def send(study: Study, chosen: Sequence[int], to: Sequence[Coder] = ()) -> str:
    """Send a batch, and say who got how many items."""
    with study.write():
        sent = {coder.name: planning.send(study, chosen, [coder]) for coder in to}
        sent = sent or {"whoever codes next": planning.send(study, chosen)}
    shares = " and ".join(f"{counted(count, 'item')} to {name}" for name, count in sent.items())
    fewer = " Nobody gets an item twice in a round, so the rest were not sent."
    return f"Sent {shares}." + fewer * (min(sent.values()) < len(chosen))


def _who(experts: int, crowd: int) -> str:
    wanted = ((experts, "expert"), (crowd, "crowd coder"))
    return " and ".join(counted(number, word) for number, word in wanted if number) or "any one coder"


def describe(study: Study) -> list[str]:
    plan, size = study.load(CodingPlan), len(sample.members(study))
    growing = plan.sample_cap is None or size < plan.sample_cap
    share = "all" if plan.random_share == 1 else f"{plan.random_share:.0%} of the"
    lines = [
        f"The random sample holds {counted(size, 'item')}"
        + (f", and {share} new items join it. " if growing else ". ")
        + f"Each goes to {_who(plan.random_experts, plan.random_crowd)}"
        + (
            f", and {plan.second_share:.0%} of them to a second, for agreement."
            if plan.second_share and not (plan.random_experts or plan.random_crowd)
            else "."
        ),
        "The model chooses no items."
        if plan.random_share == 1
        else f"Each active item goes to {_who(plan.active_experts, plan.active_crowd)}.",
    ]
    for_experts, for_crowd = planning.waiting(study)
    if for_experts or for_crowd:
        lines.append(f"Items waiting: {for_experts:,} are open to an expert, {for_crowd:,} to the crowd.")
    return lines
