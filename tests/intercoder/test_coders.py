"""Coders, pilots and the plan from Python."""

import pytest

import intercoder
from annotator.core import coders


def test_an_invitation_replaces_the_last_one(study):
    with intercoder.open(study.path) as opened:
        first, second = (opened.invite("Ann", role="expert", base_url="https://x.test/") for _ in range(2))
        with pytest.raises(intercoder.UserError, match="role"):
            opened.invite("Bot", role="model")
    assert second.startswith("https://x.test/join/study.db/")
    holders = [coders.with_token(study, link.rsplit("/", 1)[1]) for link in (first, second)]
    assert holders == [None, coders.named(study, "Ann")]
    assert coders.named(study, "Bot") is None
