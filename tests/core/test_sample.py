import numpy as np
import pandas as pd
import pytest

from annotator.analysis.agreement.scope import scope, scopes_by_draw
from annotator.core import codebook, items, plan, sample
from annotator.core.study import About, Study
from annotator.model.evaluation.scored_items import scored_items
from tests.support.acting import dealt, imported


def more(study, count, prefix="new"):
    rows = pd.DataFrame({"id": [f"{prefix}{n}" for n in range(count)], "text": "same", "group": "a"})
    items.add_items(study, rows, prefix)


def test_the_sample_is_the_first_items_by_lot_coded_or_not(study):
    order = items.random_numbers(study).sort_values().index
    imported(study, [(items.table(study).at[order[0], "id"], "Ann", "expert", "good")])
    sample.draw(study, 10)
    sample.draw(study, 5)
    assert set(sample.members(study)) == set(order[:15])
    assert sample.inclusion_probabilities(study).unique().tolist() == [0.25]


def test_the_queue_grows_the_same_sample(study):
    dealt(study, "Ann", want=12)
    assert set(sample.members(study)) == set(items.random_numbers(study).nsmallest(12).index)
    assert sample.inclusion_probabilities(study).unique().tolist() == [0.2]


def test_later_items_have_no_chance_until_the_next_draw(study):
    sample.draw(study, 30)
    more(study, 20)
    assert sample.inclusion_probabilities(study).tolist() == [0.5] * 60 + [0] * 20
    sample.draw(study, 5, items.imports(study)[-1])
    assert sample.inclusion_probabilities(study).tolist() == [0.5] * 60 + [0.25] * 20


def test_a_declared_sample_has_its_own_rate_and_is_declared_once(study):
    for _ in range(2):
        sample.declare(study, range(1, 16))
    assert sample.inclusion_probabilities(study).unique().tolist() == [0.25]


def test_weights_recover_the_corpus_through_strata_and_imports(tmp_path):
    """Over many seeds, the weighted sample has as many items of each kind as the corpus."""
    totals = []
    for seed in range(40):
        with Study.creating(tmp_path / f"{seed}.db", About(seed=seed)) as study, study.write():
            first = pd.DataFrame(
                {"id": list(map(str, range(300))), "text": "t", "group": ["a", "b", "b"] * 100}
            )
            items.add_items(study, first, "first")
            sample.declare(study, np.random.default_rng(seed + 99).choice(300, 20, replace=False) + 1)
            sample.draw(study, 20)
            sample.draw_stratified(study, "group", {"a": 30})
            more(study, 200)
            sample.draw(study, 60)
            weights = 1 / sample.inclusion_probabilities(study)[sample.members(study)]
            kinds = np.where(weights.index > 300, "new", items.column(study, "group")[weights.index])
            totals.append(weights.groupby(kinds).sum())
    assert pd.DataFrame(totals).mean().to_dict() == pytest.approx({"a": 100, "b": 200, "new": 200}, rel=0.06)


def test_a_declared_sample_is_queued_at_once(study):
    sample.declare(study, range(1, 16))
    assert plan.waiting(study) == (15, 15)


def test_trimming_leaves_the_first_items_by_lot_and_all_that_were_answered(study):
    order = items.random_numbers(study).sort_values().index
    sample.draw(study, 30)
    assert sample.trim(study, 20) == order[20:30].tolist()
    imported(study, [(items.table(study).at[order[14], "id"], "Ann", "expert", "good")])
    assert sample.trim(study, 10) == order[15:20].tolist()
    assert sample.inclusion_probabilities(study).unique().tolist() == [0.25]
    sample.draw(study, 3)
    assert set(sample.members(study)) == set(order[:18])


def test_items_that_were_chosen_and_then_drawn_count_only_in_their_turn(new_study):
    """A fifth of the corpus was picked for being bad, and coded. All the rest is good."""
    study = new_study(400)
    variable, ids = codebook.variable(study), items.table(study)["id"]

    def code(chosen, label):
        imported(study, [(id, name, "expert", label) for id in ids[chosen] for name in ("Ann", "Bo")])

    def random_items():
        assert set(scope(study, variable, "random").rows["item"]) == set(scored_items(study, variable).items)
        return scored_items(study, variable).items.tolist()

    code(picked := ids.index[::5], "bad")
    sample.draw(study, 200)
    assert not scored_items(study, variable).random and "random" not in scopes_by_draw(study, variable)

    order = items.random_numbers(study).nsmallest(200).index
    uncoded = order[~order.isin(picked)]
    code(uncoded[:40], "good")
    assert random_items() == sorted(order[: order.get_loc(uncoded[39]) + 1])
    assert scored_items(study, variable).truth[:, 1].mean() == pytest.approx(0.2, abs=0.12)
    code(uncoded, "good")
    assert random_items() == sorted(order)


def test_a_declared_sample_does_not_wait_for_its_turn(study):
    imported(study, [(f"i{n}", "Ann", "expert", "good") for n in range(30)])
    sample.draw(study, 30)
    assert len(sample.early(study))
    sample.declare(study, range(1, 31))
    assert sample.early(study).empty


def test_a_declared_sample_that_has_grown_is_counted_once(study):
    sample.declare(study, range(1, 16))
    sample.declare(study, range(1, 31))
    assert sample.inclusion_probabilities(study).tolist() == pytest.approx([0.5] * 60)


def test_groups_topped_up_to_a_size_are_weighted_by_what_they_hold(new_study):
    study = new_study(400)
    sample.draw(study, 40)
    group = items.column(study, "group")
    more = 10 - group.loc[sample.members(study)].value_counts()
    assert more.min() < 0 < more.max()
    sample.draw_stratified(study, "group", more.clip(lower=0).to_dict())
    weights = 1 / sample.inclusion_probabilities(study).loc[sample.members(study)]
    assert weights.groupby(group).sum().tolist() == pytest.approx([100] * 4)


def test_an_import_that_is_catching_up_is_weighted_by_what_it_holds(study):
    sample.declare(study, range(1, 11))
    sample.draw(study, 20)
    more(study, 200)
    sample.draw(study, 8)
    assert sample.inclusion_probabilities(study).tolist() == [0.5] * 60 + [0.04] * 200


def test_members_sent_ahead_of_their_turn_wait_for_it(study):
    order, ids = items.random_numbers(study).sort_values().index, items.table(study)["id"]

    def code(chosen):
        imported(study, [(id, "Ann", "expert", "good") for id in ids[chosen]])

    sample.draw(study, 20)
    for sent in (order[10:12], order[12:14]):
        sample.hold_back(study, sent.tolist())
        code(sent)
    code(order[:10])
    assert set(sample.early(study)) == set(order[10:14])
    code(order[14:15])
    assert sample.early(study).empty


def test_listed_strata_have_their_own_chances(study):
    sample.draw(study, 6)
    sample.draw_from_strata(study, [range(1, 21), range(21, 61)], [10, 0], "doubt")
    chances, held = sample.inclusion_probabilities(study), sample.members(study)
    assert len(held) == 16
    assert chances.tolist() == pytest.approx([(held <= 20).sum() / 20] * 20 + [(held > 20).sum() / 40] * 40)


def test_the_uncoded_end_of_a_draw_can_be_taken_back(study):
    sample.draw(study, 6)
    before = sample.inclusion_probabilities(study)
    strata = [range(1, 21), range(21, 61)]
    sample.draw_from_strata(study, strata, [10, 20], "doubt")
    assert sample.take_back(study) == 30 and plan.waiting(study) == (6, 6)
    assert sample.inclusion_probabilities(study).equals(before) and sample.take_back(study) == 0

    sample.draw_from_strata(study, strata, [2, 4], "doubt")
    smaller = sample.inclusion_probabilities(study), sample.members(study)
    sample.take_back(study)
    sample.draw_from_strata(study, strata, [10, 20], "doubt")
    first = items.table(study, sample.uncoded_end(study)[:6])["id"]
    imported(study, [(id, "Ann", "expert", "good") for id in first])
    assert sample.take_back(study) == 24
    assert sample.inclusion_probabilities(study).equals(smaller[0]) and sample.members(study).equals(
        smaller[1]
    )
