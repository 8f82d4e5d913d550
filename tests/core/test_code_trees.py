"""Code trees, numbers, texts and evidence."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.common.errors import UserError
from annotator.core import codebook, codebook_edits, codings, evidence, labels
from annotator.core.codebook import drafts, file
from tests.support.acting import imported

BOOK = """
variables:
- name: topic
  categories:
  - name: 3 Health
    children:
    - name: 302 Insurance
      children: [302.1 Medicare, 302.2 Private]
    - Other
  - name: 6 Education
    children: [601 Schools, 602 Universities, Other]
  - None
- {name: spending, kind: ratio, maximum: 100, only_if: {topic: 3}, evidence: true}
- {name: actor, kind: text}
"""


@pytest.fixture
def book(study):
    return file.load(study, BOOK)


def settled(study, variable):
    return labels.settled(study, variable).to_dict()


def test_a_tree_survives_the_file_and_repeated_names_get_their_parents(book, study):
    topic = book.asked[0]
    assert [c.name for c in topic.children(topic.category("health"))] == ["302 Insurance", "Other (3 Health)"]
    assert [c.name for c in topic.path(topic.category("302.1"))] == [
        "3 Health",
        "302 Insurance",
        "302.1 Medicare",
    ]
    assert [(view.depth, len(view.names)) for view in topic.depths] == [(3, 10), (1, 3), (2, 8)]
    assert file.load(study, file.to_text(book)) == book


def test_labels_at_all_depths_lie_on_one_branch(book, study):
    votes = {"i0": ["302.1", "302.1", "601", "602", "6"], "i1": ["302.1", "302.2"], "i2": ["3", "601"]}
    imported(study, [(id, f"w{n}", "crowd", code) for id, own in votes.items() for n, code in enumerate(own)])
    full, top, middle = book.asked[0].depths
    assert settled(study, full) == {1: "302.1 Medicare"}
    assert settled(study, middle) == {1: "302 Insurance", 2: "302 Insurance"}
    assert settled(study, top) == {1: "3 Health", 2: "3 Health"}
    assert codings.codings(study, top, span=(3, 3))["label"].tolist() == ["3 Health", "6 Education"]
    assert codebook_edits.affected(study, full, full.category("302")) == [1, 2]


def test_probabilities_roll_up_to_a_depth(book):
    topic = book.asked[0]
    assert topic.at_depth(1).roll_up(np.full((1, 10), 0.1)).round(2).tolist() == [[0.5, 0.4, 0.1]]
    assert topic.at_depth(2).at_depth(9) is topic


def test_merging_and_retiring_a_branch_take_its_children_along(book, study):
    topic = book.asked[0]
    with pytest.raises(UserError, match="under itself"):
        codebook_edits.merge(study, topic, topic.category("3"), topic.category("302"))
    merged = codebook_edits.merge(study, topic, topic.category("3"), topic.category("6")).asked[0]
    assert merged.names[:2] == ["6 Education", "302 Insurance"]
    assert codebook_edits.merge(study, topic, topic.category("3"), None).asked[0] == topic
    retired = drafts.changed(codebook.current(study), topic.category("3").id, retired=True)
    assert len(codebook.save(study, retired).asked[0].offered) == 5


def test_a_condition_on_a_parent_holds_for_everything_under_it(book):
    topic, spending, actor = book.asked

    def stored(code, number=7.50):
        return book.stored_values(
            {topic.id: [topic.category(code).id], spending.id: number, actor.id: " The  EU "}
        )

    assert list(stored("302.2").values())[1:] == ["7.5", "The EU"]
    assert spending.id not in stored("601")
    for wrong in (-1, 101, "seven", float("nan"), True, None, [1]):
        with pytest.raises(UserError, match="spending"):
            stored("3", wrong)


def test_a_numbers_label_is_the_median_and_a_texts_the_commonest(book, study):
    imported(study, [("i0", "w0", "crowd", "302")])
    imported(study, [("i0", f"w{n}", "crowd", number) for n, number in enumerate([1, 90, 2.5])], "spending")
    said = {"i0": ["Merkel", "merkel", "Scholz", "Merkel"], "i1": ["EU", "UN"]}
    imported(
        study, [(id, f"w{n}", "crowd", t) for id, own in said.items() for n, t in enumerate(own)], "actor"
    )
    assert settled(study, book.asked[1]) == {1: 2.5}
    found = labels.labels(study, book.asked[2])
    assert (found["label"].tolist(), found["agreement"].iat[0]) == (["Merkel", None], 0.75)
    with pytest.raises(UserError, match="has answers already"):
        codebook.save(study, codebook_edits.with_variable(book, replace(book.asked[2], kind="number")))


def test_an_unanswered_variable_can_change_its_kind_and_go_back(book, study):
    imported(study, [("i0", "w0", "crowd", "302")])
    changed = codebook.save(study, drafts.changed(book, book.asked[2].id, kind="number"))
    assert changed.asked[2].kind == "number"
    assert codebook_edits.restore(study, book.version).asked == book.asked


@settings(max_examples=60, derandomize=True)
@given(st.lists(st.lists(st.integers(0, 16), min_size=2, max_size=2).map(sorted), max_size=4))
def test_evidence_covers_the_selected_characters_once(spans):
    text = "👩‍👧 café  e\u0301 𝒳 ok."
    found = evidence.passages(evidence.stored(spans, text), text)
    covered = [at for passage in found for at in range(passage.start, passage.end) if text[at] != " "]
    assert covered == sorted({at for start, end in spans for at in range(start, end) if text[at] != " "})
    assert all(passage.words == passage.words.strip() != "" for passage in found)
