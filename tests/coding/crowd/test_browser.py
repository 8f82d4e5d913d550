"""A lead sets up a job in Chromium and workers take it, while all that reaches their browsers is recorded."""

import json
import re
from importlib.resources import files
from urllib.parse import urlencode

import pandas as pd
from playwright.sync_api import expect

from annotator.coding.crowd import jobs, payment, questions
from annotator.core import codebook, items, sample
from annotator.core.plan import CodingPlan
from annotator.model.training import predictions
from tests.support.acting import answer, dealt, post
from tests.support.crowd import TONES, job_of, truth, with_questions
from tests.support.harness import open_page, settle, wait_until
from tests.support.platforms import platform
from tests.support.steps import choose, click, downloaded, fill, saved, tab, tick

RETURN = "https://platform.test/complete?cc=SECRET-CODE"
CARD = {"id", "round", "item", "text", "fields", "before", "after"}
REPLY = {"state", "message", "held", "cards", "progress", "fraction", "refused", "feedback", "codebook"}


class Recording:
    """The websocket frames and deck replies that a page receives."""

    def __init__(self, visitor, address):
        self.page, self.frames, self.replies = visitor("about:blank"), [], []
        self.page.on(
            "websocket", lambda socket: socket.on("framereceived", lambda data: self.frames.append(data))
        )
        self.page.expose_function("heard", lambda reply: self.replies.append(json.loads(reply)))
        self.page.add_init_script(
            """const send = window.fetch;
            window.fetch = async (...request) => {
              const response = await send(...request);
              if (response.url.includes("/api/")) await heard(await response.clone().text());
              return response;
            }"""
        )
        self.page.goto(address)

    def words(self):
        """All of it, less the deck's own source."""
        heard = b"\n".join(self.frames).decode(errors="replace") + json.dumps(self.replies)
        for source in files("pages.coding.deck").iterdir():
            if source.name.endswith((".js", ".css", ".html")):
                heard = heard.replace(source.read_text("utf-8").strip(), "")
        return heard


def code(page, count, miss=False, practice=False):
    text, shown = page.get_by_test_id("item-text"), []
    for _ in range(count):
        expect(text).to_be_visible()
        shown.append(text.text_content())
        page.keyboard.press(str(TONES.index(truth(shown[-1], miss)) + 1))
        if practice:
            expect(page.get_by_test_id("notice")).to_contain_text(f"tone → {truth(shown[-1])}")
            page.keyboard.press("Enter")
    return shown


def start(page):
    page.get_by_role("button", name="I agree and want to take part").click()
    expect(page.get_by_text("Judge the tone.")).to_be_visible()
    click(page, "Continue")


def test_a_workers_whole_path_passing_and_failing(new_study, server, visitor):
    study = with_questions(new_study(120))
    questions.remove(study, range(1, 121))
    lead = visitor(server.owner_link(study))
    open_page(lead, "Team")
    tab(lead, "Who codes what")
    tick(lead, "Experts and non-experts on the same random sample")
    fill(lead, {"Items in the random sample": 60, "Experts on each random item": 0})
    click(lead, "Save")
    expect(lead.get_by_text("The random sample has 60 items. Each goes to 2 non-experts.")).to_be_visible()
    open_page(lead, "Crowd")
    click(lead, "Make test questions")
    expect(lead.get_by_text("24 test questions")).to_be_visible()
    settle(lead)
    for part in (
        "Practice and tests",
        "Consent and background questions",
        "Completion codes and return addresses",
    ):
        tick(lead, part)
    numbers = {
        "Items for each worker": 8,
        "Practice questions": 2,
        "Questions in the test": 3,
        "Items for each hidden question": 4,
    }
    fill(
        lead,
        numbers | {"Background": "Your *age*? | young | old", "Return address for those who finish": RETURN},
    )
    click(lead, "Create the job")
    link = lead.locator("code").filter(has_text="PROLIFIC_PID").inner_text()

    ada = visitor(address := link.replace("{{%PROLIFIC_PID%}}", "ADA"))
    start(ada)
    expect(ada.get_by_text("Your *age*?")).to_be_visible()
    tick(ada, "old")
    click(ada, "Continue")
    code(ada, 2, practice=True)
    click(ada, "Start the test")
    code(ada, 3, miss=True)
    expect(ada.get_by_text("You had 0 of 3 right.")).to_be_visible()
    click(ada, "Start the second attempt")
    code(ada, 3)
    click(ada, "Start coding")
    expect(ada.get_by_test_id("item-text")).to_be_visible()
    expect(ada.get_by_role("button", name="Back")).to_be_disabled()
    coded = code(ada, 3)
    saved(ada)
    ada.goto(address)
    assert len({*coded, *code(ada, 5)}) == 8
    expect(ada.locator("code")).to_have_text("SECRET-CODE")
    expect(ada.get_by_role("link", name="Return to the platform")).to_have_attribute("href", RETURN)

    bo = visitor(link.replace("{{%PROLIFIC_PID%}}", "BO"))
    start(bo)
    expect(bo.get_by_text("About you")).to_be_visible()
    click(bo, "Continue")
    code(bo, 2, miss=True, practice=True)
    for button in ("Start the test", "Start the second attempt"):
        click(bo, button)
        code(bo, 3, miss=True)
    expect(bo.get_by_text("not close enough")).to_be_visible()

    (job,) = jobs.every(study)
    assert payment.background(study, job)["answer"].tolist() == ["old"]
    lead.reload()
    settle(lead)
    assert pd.read_csv(downloaded(lead, "CSV"))[
        ["id", "status", "items", "accuracy", "code"]
    ].values.tolist() == [
        ["ADA", "finished", 8, 1, "SECRET-CODE"],
        ["BO", "failed the test", 0, 0, bo.locator("code").inner_text()],
    ]
    tick(lead, "Erase a participant who withdraws")
    choose(lead, "Participant", "BO")
    tick(lead, "Yes, erase this person for good")
    click(lead, "Erase")
    expect(lead.get_by_text("has been erased")).to_be_visible()
    assert payment.sheet(study, job, 0)["id"].tolist() == ["ADA"]
    bo.reload()
    expect(bo.get_by_text("Open the link that you were given")).to_be_visible()


def test_nothing_sent_to_a_coder_reveals_a_draw_a_prediction_a_key_or_anothers_coding(
    new_study, server, visitor
):
    study = with_questions(new_study(60))
    more = pd.DataFrame({"id": "SECRET-id", "text": ["Text 60: fine"], "old label": "SECRET-column"})
    items.add_items(study, more, "more")
    questions.explain(study, {q.item: f"SECRET-key-{q.item}." for q in questions.usable(study)})
    study.save(CodingPlan(random_experts=2, random_crowd=1))
    sample.draw(study, 61)
    other, cards = dealt(study, "SECRET-name", want=40)
    post(
        study,
        other,
        [answer(study, card, note="SECRET-note", tone=truth(card["text"])) for card in cards],
        want=0,
    )
    job = job_of(study, items_each=8, return_url=RETURN)

    lead = Recording(visitor, server.owner_link(study))
    settle(lead.page)
    open_page(lead.page, "Crowd")
    assert all(secret in lead.words() for secret in ("SECRET-key", "SECRET-name", "SECRET-CODE")), (
        "It can hear."
    )
    lead.page.close()
    wait_until(lambda: predictions.latest(study, codebook.variable(study)))

    expert = Recording(visitor, server.invite(study, "Ann", "expert"))
    code(expert.page, 6)
    expect(expert.page.get_by_test_id("progress")).to_have_text("6 done")
    expert.page.goto(expert.page.url.replace("/?", "/crowd?"))
    code(expert.page, 1)
    worker = Recording(visitor, jobs.link(study, job, server.url) + "?workerId=ADA")
    start(worker.page)
    practised = code(worker.page, 2, practice=True)
    click(worker.page, "Start the test")
    code(worker.page, 4)
    click(worker.page, "Start coding")
    code(worker.page, 7)
    expect(worker.page.get_by_test_id("progress")).to_have_text("7 of 8 done")
    assert payment.sheet(study, job, 0)["tests"].item() > 4, "Hidden questions were among them."

    for recording, told in ((expert, []), (worker, practised)):
        cards = {card["id"]: card for reply in recording.replies for card in reply["cards"]}
        assert all(set(reply) == REPLY for reply in recording.replies)
        assert all(set(card) - {"practice"} == CARD and not card["fields"] for card in cards.values())
        assert [card["text"] for card in cards.values() if "practice" in card] == told
        assert [cards[id]["text"] for reply in recording.replies for id in reply["feedback"]] == told
        # Streamlit sends nothing about any item, and the deck names categories in the codebook alone.
        assert not re.search(rb"Text \d", b"".join(recording.frames))
        for reply in recording.replies:
            reply["feedback"] = reply["codebook"] = None
        assert not any(tone in json.dumps(recording.replies) for tone in TONES)
        heard = recording.words()
        assert "Intercoder" in heard
        assert [
            word for word in ("SECRET", "Expert A", "random", "active", "picked", "probab") if word in heard
        ] == []


def test_workers_come_from_prolific_and_mturk_and_return_there(study, server, visitor):
    def arrive(site, **query):
        listing = visitor(f"{stand_in.url}/{site}?{urlencode(query)}")
        with listing.context.expect_page() as opened:
            listing.get_by_role("link", name="Open").click()
        opened.value.set_default_timeout(60_000)
        return listing, opened.value

    def work(page, passing):
        start(page)
        for button in ("Start the test", "Start coding" if passing else "Start the second attempt"):
            click(page, button)
            code(page, 1, miss=not passing)

    def go_back(page):
        with page.context.expect_page() as opened:
            page.get_by_role("link", name="Return to the platform").click()
        expect(opened.value.get_by_text("Submitted")).to_be_visible()

    with platform() as stand_in:
        short = {"items_each": 1, "practice": 0, "test_size": 1, "test_every": 0}
        back = f"{stand_in.url}/submissions/complete?cc="
        prolific = job_of(study, name="Prolific", return_url=f"{back}DONE", early_url=f"{back}EARLY", **short)
        for worker, passing in (("5f1a", True), ("5f1b", False)):
            _, page = arrive("prolific", link=jobs.prolific_link(study, prolific, server.url), worker=worker)
            work(page, passing)
            go_back(page)

        back = stand_in.url + "/thanks?worker={id}&assignment={submission}&code={code}"
        mturk = job_of(study, name="MTurk", return_url=back, **short)
        _, preview = arrive("mturk", link=jobs.link(study, mturk, server.url))
        expect(preview.get_by_text("Accept the task to begin.")).to_be_visible()
        hit, page = arrive("mturk", link=jobs.link(study, mturk, server.url), worker="A2B")
        work(page, passing=True)
        go_back(page)
        hit.get_by_label("Survey code").fill(page.locator("code").inner_text())
        hit.get_by_role("button", name="Submit").click()
        expect(hit.get_by_text("Submitted")).to_be_visible()

    sheets = pd.concat([payment.sheet(study, job, 0) for job in (prolific, mturk)])
    own_code = sheets["code"].iloc[-1]
    assert sheets[["id", "submission", "status", "code"]].values.tolist() == [
        ["5f1a", "s-5f1a", "finished", "DONE"],
        ["5f1b", "s-5f1b", "failed the test", "EARLY"],
        ["A2B", "a-A2B", "finished", own_code],
    ]
    assert stand_in.received == [
        ("/submissions/complete", {"cc": "DONE"}),
        ("/submissions/complete", {"cc": "EARLY"}),
        ("/thanks", {"worker": "A2B", "assignment": "a-A2B", "code": own_code}),
        ("/mturk/externalSubmit", {"assignmentId": "a-A2B", "surveycode": own_code}),
    ]
