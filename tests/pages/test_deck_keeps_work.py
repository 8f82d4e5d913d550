"""What a coder typed or decided stays, whatever they press next."""

import random
import time
from collections import defaultdict

import pytest
from playwright.sync_api import expect

from annotator.core import codebook, codings, items, labels, plan
from annotator.core.codebook import file
from tests.support.acting import imported
from tests.support.harness import open_page, press
from tests.support.steps import saved

PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True}
TONES, TOPICS = ("good", "bad", "mixed"), ("tax", "war", "law")
TWO_VARIABLES = """variables:
  - {name: tone, categories: [good, bad, mixed]}
  - {name: topics, kind: multi-label, categories: [tax, war, law]}"""


@pytest.fixture
def server(module_server):
    return module_server


@pytest.fixture
def study(new_study, server, request):
    return new_study(120, f"{request.node.name}.db", server.folder)


def item_on(page):
    text = page.get_by_test_id("item-text")
    expect(text).to_be_visible()
    return int(text.get_attribute("data-item"))


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def button(page, name):
    return page.locator(".deck button:visible").filter(has_text=name).first


def stored(study):
    """By item: the state, the labels of all variables, and the note."""
    rows = codings.history(study).query("latest and state != 'undone'")
    return {
        item: (own["state"].iloc[0], *own["label"].dropna(), own["note"].iloc[0])
        for item, own in rows.groupby("item")
    }


def test_the_last_typed_note_stays_with_its_item(study, server, visitor):
    page = visitor(server.invite(study, "Ann", "expert"))
    undone = item_on(page)
    keys(page, "+", "a", "Enter", "2", "Backspace", "3")
    paged = item_on(page)
    keys(page, "+", "b", "Enter", "ArrowLeft", "ArrowRight", "1")
    edited = item_on(page)
    keys(page, "1", "ArrowLeft", "+", "c")
    button(page, "Forward").click()
    reloaded = item_on(page)
    keys(page, "+", "d")
    saved(page)
    page.reload()
    assert item_on(page) == reloaded
    keys(page, "2")
    saved(page)
    assert stored(study) == {
        undone: ("coded", "mixed", "a"),
        paged: ("coded", "good", "b"),
        edited: ("coded", "good", "c"),
        reloaded: ("coded", "bad", "d"),
    }


def test_a_double_tap_a_note_and_the_end_of_coding_on_a_phone(study, server, visitor):
    page = visitor(server.invite(study, "Ann", "expert"), **PHONE)
    first = item_on(page)
    box, touch = button(page, "good").bounding_box(), page.context.new_cdp_session(page)
    point, start = {"x": box["x"] + 40, "y": box["y"] + 20}, time.time()
    for moment in (start, start + 0.29):  # The events carry their own time, however busy the machine is.
        touch.send(
            "Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point], "timestamp": moment}
        )
        touch.send(
            "Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": [], "timestamp": moment + 0.02}
        )
        time.sleep(0.29)
    for name in ("Back", "Note"):
        button(page, name).tap()
    page.keyboard.type("odd")
    button(page, "Forward").tap()
    saved(page)
    assert stored(study) == {first: ("coded", "good", "odd")}

    plan.set_state(study, "closed")
    keys(page, "Backspace")  # The deck has not heard yet.
    expect(page.get_by_test_id("deck-message")).to_contain_text("Coding has ended")
    keys(page, "Backspace", "ArrowLeft", "2")
    expect(page.get_by_test_id("item-text")).to_be_hidden()
    saved(page)
    assert stored(study) == {first: ("coded", "good", "odd")}


def test_undoing_a_decision_restores_the_earlier_one_and_the_counts_follow(study, server, visitor):
    imported(
        study,
        [(f"i{n}", name, "expert", tone) for n in range(45) for name, tone in zip("AB", TONES, strict=False)],
    )
    page = visitor(server.owner_link(study))
    open_page(page, "Adjudicate")
    for _ in range(44):  # More than the page hands over at once.
        item_on(page)
        keys(page, "3")
    expect(page.get_by_text("Without a label (1)")).to_be_visible()
    expect(page.get_by_test_id("progress")).to_have_text("44 of 45 done")
    press(page.get_by_text("Decided (44)"))
    expect(page.get_by_test_id("progress")).to_have_text("0 of 44 done")
    item, label_now = item_on(page), page.get_by_test_id("codings").locator("tr").last
    for key, label in (("1", "good"), ("-", "(tie)")):
        keys(page, key, "ArrowLeft")
        expect(label_now).to_have_text(f"Label now{label}")
        keys(page, "Backspace")
        expect(label_now).to_have_text("Label nowmixed")
        saved(page)
        assert (item_on(page), labels.settled(study, codebook.variable(study))[item]) == (item, "mixed")
    expect(page.get_by_text("Decided (44)")).to_be_visible()


def test_a_withdrawn_text_leaves_the_screen_unless_the_coder_has_begun_it(study, server, visitor):
    page = visitor(server.invite(study, "Ann", "expert"))
    text, unread = page.get_by_test_id("item-text"), item_on(page)
    items.exclude(study, [unread], "test")
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(text).not_to_have_attribute("data-item", str(unread))
    time.sleep(1)  # Until then, a key counts as meant for the text that has gone.
    begun = item_on(page)
    keys(page, "+", "x", "Enter")
    items.exclude(study, [begun], "test")
    with page.expect_response("**/code"):
        page.evaluate("dispatchEvent(new Event('online'))")
    keys(page, "1")
    saved(page)
    assert stored(study) == {begun: ("coded", "good", "x")}


class Model:
    """What the deck must store for a variable `tone` followed by a multi-label one, `topics`."""

    def __init__(self):
        self.answers, self.notes = defaultdict(list), defaultdict(str)  # by item
        self.history, self.order = [], []  # items by their first answer; by every answer
        self.steps = defaultdict(list)  # by item: the tone chosen, then the topics switched
        self.first_tone = {}  # by item: undoing its only answer comes back to the topics, and keeps this
        self.back, self.paged = 0, False

    def key(self, key, item):
        """Returns the item that must be on screen next, or None where the queue chooses."""
        steps = self.steps[item]
        _, tone, topics = (*self.answers[item][-1], None, ())[:3] if self.answers[item] else (0, None, ())
        topics = set(topics or ())
        if key in "123" and not steps:
            steps.append(TONES[int(key) - 1])
        elif key in "123":
            topic = TOPICS[int(key) - 1]
            (steps.remove if topic in steps else steps.append)(topic)
        elif key == "Enter" and not steps:
            steps.extend([tone] if tone else [])
        elif key == "Enter":
            chosen = topics ^ set(steps[1:])
            return self.answer(item, "coded", steps[0], tuple(name for name in TOPICS if name in chosen))
        elif key in "?-":
            return self.answer(item, {"?": "unsure", "-": "skipped"}[key])
        elif key == "Backspace" and steps:
            steps.pop()
        elif key == "Backspace" and self.order:
            return self.undo(item if self.paged and self.back else self.order[-1])
        elif key.startswith("Arrow"):
            self.back = min(max(self.back + (1 if key == "ArrowLeft" else -1), 0), len(self.history))
            self.paged = True
            return self.history[-self.back] if self.back else None
        return item

    def answer(self, item, *answer):
        self.answers[item].append(answer)
        self.order.append(item)
        if len(self.answers[item]) == 1:
            self.first_tone[item] = self.steps[item][:1]
        self.steps[item], self.paged = [], False
        if self.back:
            self.back -= 1
        else:
            self.history.append(item)
        return self.history[-self.back] if self.back else None

    def undo(self, item):
        self.answers[item].pop()
        del self.order[-1 - self.order[::-1].index(item)]
        self.steps[item], self.paged = [], False
        self.back = len(self.history) - self.history.index(item) if self.answers[item] else 0
        if not self.answers[item]:
            self.history.remove(item)
            self.steps[item] = self.first_tone[item]
        return item

    def expected(self):
        return {item: (*given[-1], self.notes[item]) for item, given in self.answers.items() if given}


BUTTONS = {
    "?": "Unsure",
    "-": "Skip",
    "Backspace": "Undo",
    "ArrowLeft": "Back",
    "ArrowRight": "Forward",
    "+": "Note",
}
WEIGHTS = {
    "1": 4,
    "2": 4,
    "3": 4,
    "Enter": 6,
    "?": 1,
    "-": 1,
    "Backspace": 5,
    "ArrowLeft": 4,
    "ArrowRight": 3,
    "+": 3,
}


@pytest.mark.parametrize("seed", [1])
def test_a_random_walk_stores_what_the_model_says(study, server, visitor, seed):
    file.load(study, TWO_VARIABLES)
    page = visitor(server.invite(study, "Ann", "expert"))
    chance, model, address = random.Random(seed), Model(), page.url
    item, clicked, typing = item_on(page), 0, False
    for turn in range(1, 301):
        (key,) = chance.choices(list(WEIGHTS), list(WEIGHTS.values()))
        names = TOPICS if model.steps[item] else TONES
        name = (
            names[int(key) - 1]
            if key in "123"
            else "Done"
            if key == "Enter" and model.steps[item]
            else BUTTONS.get(key)
        )
        if name and chance.random() < (0.4 if typing else 0.06) and button(page, name).is_enabled():
            time.sleep(max(clicked + 0.5 - time.monotonic(), 0))  # Sooner would be a double tap.
            button(page, name).click()
            clicked = time.monotonic()
        else:
            keys(page, *[chance.choice(["Enter", "Escape"])] * typing, key)
            typing = False
        if key == "+":
            keys(page, "Control+a", "Delete")
            model.notes[item], typing = chance.choice(["", f"n{turn}", f"-{turn}?"]), True
            page.keyboard.type(model.notes[item])
        before, due = item, model.key(key, item)

        if turn % 20 == 0:
            page.context.set_offline(turn % 40 == 20)
        if turn % 100 == 30:  # A reload while answers wait.
            page.goto("about:blank")
            page.context.set_offline(False)
            page.goto(address)
            for each, steps in model.steps.items():
                del steps[0 if model.answers[each] else 1 :]
            model.back, due, typing = 0, None, False
        if not page.get_by_test_id("item-text").is_visible():
            page.context.set_offline(False)
        item = item_on(page)
        assert item == due if due else item not in model.history, (turn, key)
        if item != before:
            typing = False
            if model.answers[before]:
                model.steps[before] = []
        assert page.locator(".deck-note").input_value() == model.notes[item], (turn, key)
    page.context.set_offline(False)
    saved(page)
    assert stored(study) == model.expected()
    assert len(model.expected()) >= 10 and any(note for *_, note in model.expected().values())


def test_backspace_switches_off_the_last_category_before_it_withdraws_an_item(study, server, visitor):
    file.load(study, "variables: [{name: topics, kind: multi-label, categories: [tax, war, law]}]")
    page = visitor(server.invite(study, "Ann", "expert"))
    first = item_on(page)
    keys(page, "1", "Enter")
    second = item_on(page)
    keys(page, "3", "2", "Backspace", "Enter")
    saved(page)
    assert stored(study) == {first: ("coded", ("tax",), ""), second: ("coded", ("law",), "")}
