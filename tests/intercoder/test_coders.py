"""Coders, pilots and the plan from Python."""

import numpy as np
import pytest

import intercoder
from annotator.coding.queue import designs
from annotator.core import coders
from annotator.core.plan import CodingPlan
from tests.support.acting import answer, dealt, post


def test_an_invitation_replaces_the_last_one(study):
    with intercoder.open(study.path) as opened:
        first, second = (opened.invite("Ann", role="expert", base_url="https://x.test/") for _ in range(2))
        with pytest.raises(intercoder.UserError, match="role"):
            opened.invite("Bot", role="model")
    assert second.startswith("https://x.test/join/study.db/")
    holders = [coders.with_token(study, link.rsplit("/", 1)[1]) for link in (first, second)]
    assert holders == [None, coders.named(study, "Ann")]
    assert coders.named(study, "Bot") is None


@pytest.mark.parametrize(
    ("options", "counts", "words"),
    [
        (
            {"design": "same-sample", "sample": np.int64(10), "coders": 3},
            [10, 10, 10, 0],
            "Each goes to 3 coders.",
        ),
        ({"design": "one-sample", "sample": 10}, [10, 0, 0, 0], "Each goes to 1 coder."),
        ({"design": "experts-and-crowd", "sample": 10}, [10, 10, 0, 10], "1 expert and 2 non-experts."),
        ({"design": "everything", "overlap": 0, "limit": 25}, [25, 25, 10, 0], "All items go out"),
    ],
)
def test_each_design_gives_coders_what_it_says(study, options, counts, words):
    with intercoder.open(study.path) as opened:
        assert words in opened.plan(**options) == opened.plan()
    assert designs.name_of(study.load(CodingPlan)) == options["design"]
    done = []
    for name, role in zip("abcd", ("expert", "crowd") * 2, strict=True):
        coder, cards = dealt(study, name, role, want=40)
        post(study, coder, [answer(study, card, tone="good") for card in cards], want=0)
        done.append(len(cards))
    assert done == counts


@pytest.mark.parametrize(
    "wrong", [{"design": "best"}, {"experts": 2}, {"design": "same-sample", "coders": 0}, {"overlap": 20}]
)
def test_a_plan_that_makes_no_sense_is_refused(study, wrong):
    with intercoder.open(study.path) as opened, pytest.raises(intercoder.UserError):
        opened.plan(**wrong)
    assert study.load(CodingPlan) == CodingPlan()
