"""What a coder's deck is told does not depend on anything that they must not know."""

from annotator.core import coders, plan, sample
from annotator.core.plan import CodingPlan
from tests.support.acting import answer, imported, post


def test_replies_are_the_same_whatever_the_draw_and_the_other_codings(new_study):
    one, other = new_study(name="one.db"), new_study(name="other.db")
    for study in (one, other):
        plan.set_plan(study, CodingPlan(random_experts=3, active_experts=3, sample_cap=0))
        coders.add(study, "Ann", "expert")
    sample.draw(one, 10)
    with other.write():
        plan.queue(
            other, [card["item"] for card in post(one, coders.named(one, "Ann"), want=10).cards], "active"
        )
    imported(other, [(f"i{n}", "Bo", "expert", "bad") for n in range(60)])

    def heard(study):
        ann = coders.named(study, "Ann")
        replies = [post(study, ann, want=10)]
        return replies + [
            post(study, ann, [answer(study, card, tone="good")], want=10) for card in replies[0].cards
        ]

    replies = heard(one)
    assert len(replies) == 11
    assert replies == heard(other)
