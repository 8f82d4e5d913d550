import random

import pytest

from annotator.coding.adjudication import cases, deck
from annotator.coding.queue.exchange import DeckRequest
from annotator.common.errors import UserError
from annotator.core import codebook, codebook_edits, coders, codings, items, labels, rounds, sample
from annotator.core.codebook import Category, Codebook, Variable, file
from annotator.core.labels import LabelRule
from annotator.model.training import predictions
from tests.support.acting import answer, dealt, imported, post


def table(study):
    found = labels.labels(study, codebook.variable(study))
    return {item: (row.label, row.source) for item, row in found.iterrows()}


def decide(study, item, state="coded", **label):
    lead, card = coders.owner(study), {"round": rounds.adjudication(study).id, "item": item}
    request = DeckRequest(lead.id, "tab", (answer(study, card, state, **label),))
    with study.write():
        assert not deck.exchange(study, lead, request, codebook.variable(study).id).refused


@pytest.fixture
def disputed(study):
    imported(
        study,
        [
            *[("i0", "Ann", "expert", "good"), ("i0", "w1", "crowd", "bad"), ("i0", "w2", "crowd", "bad")],
            *[("i1", "w1", "crowd", "bad"), ("i1", "w2", "crowd", "bad"), ("i1", "LLM", "model", "good")],
            *[("i2", "Ann", "expert", "good"), ("i2", "Bo", "expert", "bad"), ("i2", "w1", "crowd", "bad")],
            ("i3", "LLM", "model", "good"),
        ],
    )
    return study


def test_rules_show_ties_and_ignore_models(disputed):
    assert table(disputed) == {1: ("good", "experts"), 2: ("bad", "crowd"), 3: (None, "tie")}
    found = labels.labels(disputed, codebook.variable(disputed))
    assert found["codings"].tolist() == [3, 2, 3]
    assert found["agreement"].round(2).fillna(-1).tolist() == [0.33, 1, -1]
    disputed.save(LabelRule("majority"))
    assert table(disputed) == dict.fromkeys([1, 2, 3], ("bad", "majority"))


def test_dawid_skene_outweighs_careless_coders(new_study):
    study, chance = new_study(150), random.Random(1)
    truth = [chance.choice(["good", "bad", "mixed"]) for _ in range(150)]
    rows = [
        (
            f"i{n}",
            f"w{w}",
            "crowd",
            label if chance.random() < care else chance.choice(["good", "bad", "mixed"]),
        )
        for n, label in enumerate(truth)
        for w, care in enumerate([0.95, 0.9, 0.9, 0, 0, 0, 0])
    ]
    imported(study, rows)
    right = {}
    for rule in ("majority", "dawid-skene"):
        study.save(LabelRule(rule))
        right[rule] = sum(label == truth[item - 1] for item, (label, _) in table(study).items())
    assert right["dawid-skene"] >= 143 > right["majority"]


def test_a_decision_beats_the_rule_and_leaves_the_codings_alone(disputed):
    variable = codebook.variable(disputed)
    before = codings.codings(disputed, variable)
    assert {kind: list(found) for kind, found in cases.cases(disputed, variable).items() if len(found)} == {
        "open": [3],
        "disagreements": [1, 3],
    }
    decide(disputed, 3, tone="mixed")
    assert table(disputed)[3] == ("mixed", "lead")
    assert codings.codings(disputed, variable).equals(before)
    assert not codings.history(disputed, 3)["blind"].iloc[-1]
    assert list(cases.cases(disputed, variable)["open"]) == []
    decide(disputed, 3, "undone")
    assert table(disputed)[3] == (None, "tie")


def test_setting_aside_and_excluding_can_be_undone(disputed):
    before, ann = table(disputed), coders.named(disputed, "Ann")
    coders.set_aside(disputed, ann)
    items.exclude(disputed, [2])
    assert table(disputed) == {1: ("bad", "crowd"), 3: ("bad", "experts")}
    coders.set_aside(disputed, ann, False)
    items.include(disputed, [2])
    assert table(disputed) == before


def test_only_the_latest_answer_counts_and_unsure_is_no_label(study):
    ann, (first, second, third, *_) = dealt(study, "Ann")
    acts = [answer(study, first, tone="good"), answer(study, first, tone="bad")]
    post(study, ann, [*acts, answer(study, second, "unsure", "Irony?"), answer(study, third, "skipped")])
    post(study, ann, acts[:1])
    assert table(study) == {first["item"]: ("bad", "experts")}
    assert codings.history(study, first["item"])["label"].tolist() == ["good", "bad"]
    found = cases.cases(study, codebook.variable(study))
    assert set(found["open"]) == {second["item"], third["item"]}
    assert list(found["unsure"]) == list(found["notes"]) == [second["item"]]


@pytest.mark.parametrize("rule", labels.RULES)
def test_multi_label_goes_by_category(rule, study):
    file.load(study, "variables: [{name: topics, kind: multi-label, categories: [a, b, c]}]")
    study.save(LabelRule(rule))
    assert table(study) == {}
    chosen = {"i0": [("a", "b"), ("b", "a"), ("a",)], "i1": [(), (), ()], "i2": [("a", "b")] * 3}
    imported(
        study, [(id, f"w{w}", "crowd", label) for id, own in chosen.items() for w, label in enumerate(own)]
    )
    assert [label for label, _ in table(study).values()] == [("a", "b"), (), ("a", "b")]


def test_a_dependent_variable_is_open_exactly_where_the_earlier_label_calls_for_it(study):
    tone = codebook.variable(study)
    why = Variable("why", categories=(Category("price"), Category("speed")), only_if=(tone.categories[1].id,))
    codebook.save(study, Codebook("", (tone, why)))
    ann, cards = dealt(study, "Ann", want=3)
    overruled, skipped, answered = (card["item"] for card in cards)
    given = [{tone.name: "good"}, {"state": "skipped"}, {tone.name: "bad", "why": "price"}]
    post(study, ann, [answer(study, card, **labels) for card, labels in zip(cards, given, strict=True)])
    why = codebook.variable(study, "why")
    assert cases.cases(study, why)["open"].tolist() == [skipped]

    decide(study, overruled, **{tone.name: "bad"})
    decide(study, skipped, **{tone.name: "good"})
    assert cases.cases(study, why)["open"].tolist() == [overruled]
    assert labels.ruled_out(study, why).tolist() == [skipped]
    assert labels.settled(study, why).to_dict() == {answered: "price"}


def test_a_new_role_decides_whose_answer_is_the_label(study):
    imported(study, [("i0", "Ann", "expert", "good"), ("i0", "Bo", "crowd", "bad")])
    coders.set_role(study, coders.named(study, "Ann"), "crowd")
    assert table(study) == {1: (None, "tie")}
    coders.set_role(study, coders.named(study, "Bo"), "expert")
    assert table(study) == {1: ("bad", "experts")}
    for coder, role in ((coders.owner(study), "crowd"), (coders.named(study, "Bo"), "model")):
        with pytest.raises(UserError, match="cannot be given the role"):
            coders.set_role(study, coder, role)


def test_a_recoding_for_a_new_variable_keeps_the_labels_of_the_others(disputed):
    decide(disputed, 3, tone="mixed")
    before, topic = table(disputed), Variable("topic", categories=(Category("tax"), Category("war")))
    codebook.save(disputed, Codebook("", (codebook.variable(disputed), topic)))
    assert codebook_edits.send_again(disputed, codebook.variable(disputed, "topic"), None) == 3
    worker, cards = dealt(disputed, "w3", "crowd", want=3)
    post(disputed, worker, [answer(disputed, card, tone="bad", topic="tax") for card in cards])
    assert table(disputed) == before == {1: ("good", "experts"), 2: ("bad", "crowd"), 3: ("mixed", "lead")}
    assert labels.settled(disputed, codebook.variable(disputed, "topic")).tolist() == ["tax"] * 3


def test_the_model_doubts_a_wrong_label_unless_it_is_in_the_random_sample(study):
    tones = {n: ["good", "bad", "mixed"][n % 3] for n in range(60)} | {0: "bad", 30: "mixed"}
    imported(study, [(f"i{n}", "Ann", "expert", tone) for n, tone in tones.items()])
    sample.declare(study, range(21, 41))
    variable = codebook.variable(study)
    predictions.predictions(study, variable)
    assert cases.doubted_labels(study, variable)[["label", "prediction"]].to_dict("index") == {
        1: {"label": "bad", "prediction": "good"}
    }


@pytest.mark.parametrize(
    "rows",
    [
        [("i5", "w1", "model", "good")],
        [("i5", " w1 ", "model", "good")],
        [("i5", "LLM", "expert", "good")],
        [("i5", "new", "crowd", "good"), ("i6", "new", "model", "good")],
        [("i5", "new", "model", "good"), ("i5", "new", "crowd", "good")],
    ],
)
def test_a_model_and_a_person_never_share_a_name(rows, disputed):
    before = table(disputed), coders.every(disputed)
    with pytest.raises(UserError, match="kept apart from people's"):
        imported(disputed, rows)
    assert (table(disputed), coders.every(disputed)) == before


def test_one_of_many_variables_has_only_its_own_latest_codings(study):
    file.load(study, "variables:\n" + "".join(f"- {{name: v{n}, categories: [a, b]}}\n" for n in range(12)))
    for name, label in (("v0", "a"), ("v1", "a"), ("v1", "b")):
        imported(study, [("i0", "Ann", "expert", label)], name)
    found = [codings.codings(study, codebook.variable(study, f"v{n}"))["label"].tolist() for n in range(3)]
    assert found == [["a"], ["b"], []]
