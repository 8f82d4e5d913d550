"""Once coding has ended, stored answers are final and those on their way are kept."""

from annotator.core import codebook, labels, plan
from tests.support.acting import answer, dealt, post


def test_only_answers_on_their_way_are_stored_after_the_end(study):
    ann, (early, late, *_) = dealt(study, "Ann")
    first = answer(study, early, tone="good")
    post(study, ann, [first])
    plan.set_state(study, "closed")
    changes = [answer(study, early, tone="bad"), answer(study, early, "undone")]
    offline = [
        answer(study, late, tone="bad"),
        answer(study, late, "undone"),
        answer(study, late, tone="mixed"),
    ]
    reply = post(study, ann, [first, *changes, *offline])
    assert list(reply.refused) == [change.key for change in changes]
    found = labels.settled(study, codebook.variable(study))
    assert found.to_dict() == {early["item"]: "good", late["item"]: "mixed"}
