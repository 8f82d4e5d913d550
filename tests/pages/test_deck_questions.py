"""Trees, long lists, many variables, numbers, texts, evidence and neighbouring text on the deck."""

import time

import pandas as pd
import pytest
from playwright.sync_api import expect

from annotator.core import codebook, codings, evidence, items, labels, language
from annotator.core.codebook import file
from annotator.core.plan import CodingPlan, set_plan
from tests.support.acting import imported
from tests.support.harness import open_page, wait_until
from tests.support.steps import saved

TREE = """
variables:
- name: topic
  categories:
  - name: 3 Health
    children:
    - {name: 302 Insurance, definition: Who pays the doctor., children: [302.1 Medicare, 302.2 Private]}
    - 321 Médicaments
  - name: 30 Schools
    children: [3021 Universities]
"""
MIXED = """
variables:
- {name: tone, categories: [good, bad], evidence: true}
- {name: amount, kind: number, minimum: -5, maximum: 2000}
- {name: actor, kind: text}
"""


@pytest.fixture
def server(module_server):
    return module_server


@pytest.fixture
def make(new_study, server, request):
    def made(book, count=20, **columns):
        study = new_study(0 if columns else count, f"{request.node.name}.db", server.folder)
        if columns:
            table = pd.DataFrame(columns)
            items.add_items(study, table.assign(id=table.index.astype(str)), "test")
        file.load(study, book)
        return study

    return made


def opened(visitor, server, study, **options):
    page = visitor(server.invite(study, "Ann", "expert"), **options)
    expect(page.get_by_test_id("item-text")).to_be_visible()
    return page


def keys(page, sequence):
    """Keys by name, or words to type, between spaces."""
    for part in sequence.split():
        (page.keyboard.press if part[0].isupper() else page.keyboard.type)(part)


def given(study, name):
    return codings.codings(study, codebook.variable(study, name))["label"].tolist()


def test_a_tree_is_searched_and_walked(make, server, visitor):
    study = make(TREE)
    page = opened(visitor, server, study)
    ways = {
        "3 Enter": "3 Health",
        "302 Enter": "302 Insurance",
        "302.2 Enter": "302.2 Private",
        "medica ArrowDown Enter": "321 Médicaments",
        "doctor Enter": "302 Insurance",
        "zzz Enter Escape univ Enter": "3021 Universities",
        "ArrowDown ArrowRight ArrowDown Enter ArrowDown Enter": "302.1 Medicare",
        "ArrowDown ArrowRight ArrowLeft ArrowDown Enter Enter": "30 Schools",
    }
    for sequence in ways:
        keys(page, sequence)
    keys(page, "x Backspace Backspace insur")  # One Backspace too many does not withdraw an answer.
    expect(page.locator("[data-highlighted]")).to_contain_text("Who pays the doctor.")
    keys(page, "Escape")
    for name in ("3 Health", "321 Médicaments"):
        page.get_by_test_id("options").get_by_role("button", name=name).click()
    saved(page)
    assert given(study, "topic") == [*ways.values(), "321 Médicaments"]


def test_a_tie_in_a_tree_is_decided_among_the_coders_codes(make, server, visitor):
    study = make(TREE)
    said = {"i0": ("302.1", "3021"), "i1": ("321", "3")}
    imported(
        study, [(id, name, "expert", code) for id in said for name, code in zip("AB", said[id], strict=True)]
    )
    page = visitor(server.owner_link(study))
    open_page(page, "Adjudicate")
    expect(page.locator("[data-suggested] i").first).to_have_text("3 Health › 302 Insurance")
    keys(page, "ArrowDown ArrowDown Enter ArrowDown ArrowDown Enter")
    saved(page)
    assert labels.settled(study, codebook.variable(study, "topic")).tolist() == [
        "3021 Universities",
        "3 Health",
    ]


@pytest.mark.parametrize("size", [(1280, 640), (375, 740)])
def test_text_and_buttons_stay_in_view_with_a_long_list_and_a_long_text(make, server, visitor, size):
    names = ", ".join(f"{{name: kind {n}, definition: {'Some words. ' * 30}}}" for n in range(60))
    study = make(
        f"variables: [{{name: kind, categories: [{names}]}}]", text=["A long text. " * 400, "b " * 3000]
    )
    page = opened(visitor, server, study, viewport=dict(zip(("width", "height"), size, strict=True)))
    options = page.get_by_test_id("options")
    assert options.get_by_role("button").count() < 20
    expect(options).to_have_attribute("data-more", "")
    wait_until(lambda: options.evaluate("box => (box.scrollBy(0, 300), box.textContent.includes('kind 59'))"))
    page.get_by_role("button", name="kind 59").click()
    saved(page)
    assert given(study, "kind") == ["kind 59"]
    for part in (
        page.locator(".deck-paper"),
        *(page.get_by_role("button", name=n) for n in ("Skip", "Undo")),
    ):
        expect(part).to_be_in_viewport(ratio=1)


def test_forty_variables_keep_their_answers_through_jumps_a_reload_and_an_undo(make, server, visitor):
    study = make("variables:\n" + "".join(f"- {{name: v{n}, categories: [a, b]}}\n" for n in range(40)))
    page = opened(visitor, server, study)
    chips, question = page.get_by_test_id("answers").get_by_role("button"), page.get_by_test_id("question")
    keys(page, "1" * 30 + " ArrowUp 2")
    chips.nth(3).click()
    keys(page, "2")
    expect(question).to_have_text("v30")
    page.reload()
    expect(chips.nth(29)).to_have_text("v29b")
    keys(page, "- Backspace " + "1" * 10 + " Backspace")
    expect(question).to_have_text("v39")
    keys(page, "2 ArrowLeft ArrowDown 2")  # Changing one answer of the item keeps the other 39.
    saved(page)
    found = [given(study, f"v{n}") for n in range(40)]
    assert found == [["b" if n in (1, 3, 29, 39) else "a"] for n in range(40)]


def test_numbers_texts_and_evidence_by_keyboard_and_mouse(make, server, visitor):
    texts = [f"😀 Text {n} is here. The 👩‍🔬 said no.\r\nThat is all." for n in range(3)]
    study = make(MIXED, text=texts)
    page = opened(visitor, server, study)
    keys(page, "1 Enter ArrowDown ArrowDown Space ArrowRight Shift+ArrowRight Enter 1,000 Enter")
    expect(page.get_by_test_id("problem")).to_contain_text("plain number")
    keys(page, "Escape 2001 Enter")
    expect(page.get_by_test_id("problem")).to_have_text("The number must be at most 2000.")
    keys(page, "Escape -2,5 Enter jean-luc? Enter")
    box = page.get_by_test_id("item-text").evaluate(
        """(node) => {
          const range = new Range(), at = node.textContent.indexOf("said");
          range.setStart(node.firstChild, at), range.setEnd(node.firstChild, at + 7);
          return range.getBoundingClientRect().toJSON();
        }"""
    )
    page.mouse.move(box["left"], box["top"] + 8)
    page.mouse.down()
    page.mouse.move(box["right"], box["top"] + 8, steps=3)
    page.mouse.up()
    expect(page.get_by_test_id("passages")).to_have_text("“said no”")
    keys(page, "2 Enter 0 Enter 12 Enter 1 0 7 Enter x Enter")
    saved(page)
    rows = codings.codings(study, codebook.variable(study, "tone"))
    marked = map(evidence.passages, rows["evidence"], items.texts(study, rows["item"]))
    assert [[each.words for each in own] for own in marked] == [
        ["The 👩‍🔬 said no.", "That is"],
        ["said no"],
        [],
    ]
    assert (given(study, "amount"), given(study, "actor")) == ([-2.5, 0, 7], ["jean-luc?", "12", "x"])

    first = int(rows["item"][0])
    other = pd.DataFrame({"item_id": [str(first - 1)], "coder": "Bo", "role": "expert", "label": "bad"})
    codings.add_codings(study, codebook.variable(study, "tone"), other)
    lead = visitor(server.owner_link(study))
    open_page(lead, "Adjudicate")
    expect(lead.get_by_test_id("codings")).to_contain_text("The 👩‍🔬 said no. … That is")
    assert lead.evaluate("[...CSS.highlights.get('evidence')].map(String)") == [
        "The 👩‍🔬 said no.",
        "That is",
    ]


def test_a_german_coder_sees_the_neighbours_in_place_and_the_end_of_a_fixed_task(make, server, visitor):
    study = make(
        "variables: [{name: Ton, categories: [Skip, gut]}]",
        text=["Eins.", "Zwei.", "Drei.", "Fremd."],
        document=["a", "a", "a", "b"],
        paragraph=["1", "1", "2", "1"],
        place=["1", "2", "3", "1"],
    )
    set_plan(study, CodingPlan(random_share=1, second_share=0, sample_cap=4))
    language.choose(study, "de")
    page, seen = opened(visitor, server, study), {}
    for done in range(4):
        expect(page.get_by_test_id("progress")).to_have_text(f"{done} von 4 erledigt")
        seen[page.get_by_test_id("item-text").text_content()] = page.locator(".deck-paper").text_content()
        time.sleep(0.5)  # Sooner would be a double click.
        page.get_by_role("button", name="Skip").click()  # A category's name is never translated.
    assert seen == dict.fromkeys(["Eins.", "Zwei.", "Drei."], "Eins. Zwei.\n\nDrei.") | {"Fremd.": "Fremd."}
    expect(page.get_by_test_id("deck-message")).to_contain_text("Sie sind fertig")
    expect(page.get_by_test_id("save-state")).to_have_text("Gespeichert")
    expect(page.get_by_role("button", name="Rückgängig")).to_be_visible()
