"""The guides' studies from start to end, on made-up data. The roll-call walk is in tests/rollcall."""

import random
import re

import pandas as pd
from playwright.sync_api import expect

from annotator.core.study import Study
from annotator.demo.posts import posts
from tests.support.harness import open_page
from tests.support.steps import (
    caught_up,
    chart_file,
    choose,
    click,
    code_by,
    downloaded,
    fill,
    invite,
    tab,
    tick,
    upload,
)

SIDES = ["performative", "moral", "procedural", "technical", "none"]
MATTERS = ["fees", "vessels", "labels", "permits", "quotas", "seeds", "tolls", "waste", "grants", "audits"]
POWERS = ["Member States may exempt small {}", "Member States may lay down stricter rules on {}"]
DUTIES = [
    "Operators shall keep a register of {}",
    "Information on {} shall be public",
    "Trade in {} is prohibited",
]


def test_agency_reputation(server, visitor, tmp_path):
    table, chance = posts(150, random.Random(1)), random.Random(2)
    key = {
        text: str(SIDES.index(label) + 1) for text, label in zip(table["text"], table["label"], strict=True)
    }
    lead = visitor(server.owner_link())
    tweets = table.rename(columns={"agency": "account"})[["id", "text", "account"]]
    upload(lead, {"tweets.csv": tweets.to_csv(index=False)}, "Create the study")
    click(lead, "Agency reputation")
    expect(lead.get_by_role("tab", name="Versions")).to_be_visible()

    links = [invite(lead, name, "Non-expert") for name in ("Bo", "Cy")]
    tab(lead, "Who codes what")
    tick(lead, "Experts and non-experts on the same random sample")
    fill(lead, {"Items in the random sample": 40})
    click(lead, "Save")
    open_page(lead, "Code")
    expert = code_by(lead, 40, key.get)
    for link in links:
        worker = code_by(visitor(link), 40, lambda text: key[text] if chance.random() < 0.6 else "5")
        assert worker.keys() == expert.keys()

    caught_up(Study.open(tmp_path / "tweets.db"))
    open_page(lead, "Compare coders")
    expect(lead.get_by_text("The answer of the majority of 2 non-experts")).to_be_visible()
    open_page(lead, "Shares")
    tab(lead, "By group")
    shares = pd.read_csv(chart_file(lead, "shares-by-group", "CSV"))
    assert set(table["agency"]) <= set(shares["group"])
    open_page(lead, "Report")
    click(lead, "Write the report")
    report = downloaded(lead, "Report (HTML)").read_text("utf-8")
    assert "Krippendorff" in report and "Bureau of Safe Food" in report
    assert "Traceback" not in server.log


def laws(numbers):
    chance, found = random.Random(numbers[0]), {}
    for number in numbers:
        lines = [f"Council Regulation No {number} on trade", "", "HAS ADOPTED THIS REGULATION:"]
        for article in range(1, 9):
            lines += ["", f"Article {article}"]
            for paragraph in (1, 2):
                rule = chance.choice(POWERS if chance.random() < number % 5 / 6 + 0.1 else DUTIES)
                zone = f"{number}{article}{paragraph}"
                lines += ["", f"{paragraph}. {rule.format(chance.choice(MATTERS))} in zone {zone}."]
        found[f"regulation-{number}.txt"] = "\n".join(lines)
    return found


def delegation_keys(text):
    return ["1", "1", "Enter", "2"] if " may " in text else ["2", "2"]


def test_delegation(server, visitor, tmp_path):
    lead = visitor(server.owner_link())
    upload(lead, laws(range(1, 7)), "Create the study")
    expect(lead.get_by_text("96 items imported")).to_be_visible()
    click(lead, "Delegation and constraint in legislation")
    expect(lead.get_by_role("tab", name="Versions")).to_be_visible()
    open_page(lead, "Code")
    code_by(lead, 50, delegation_keys)
    (path,) = tmp_path.glob("*.db")
    caught_up(Study.open(path))

    open_page(lead, "Classifier")
    tab(lead, "Contest")
    click(lead, "Run the contest")
    expect(lead.get_by_role("heading", name="Standings")).to_be_visible()
    open_page(lead, "Documents")
    tab(lead, "Delegation ratios")
    ratios = pd.read_csv(downloaded(lead, "CSV"))
    truth = {name: text.count(" may ") / 16 for name, text in laws(range(1, 7)).items()}
    assert sorted(ratios["predicted_ratio"]) == sorted(truth.values())
    open_page(lead, "Topics")
    click(lead, "Find topics")
    expect(lead.get_by_role("heading", name="Read and name a topic")).to_be_visible()

    open_page(lead, "New texts")
    upload(lead, laws([8, 9]), "Predict")
    predicted = pd.read_csv(downloaded(lead, "Download the predictions")).query("variable == 'delegation'")
    assert (predicted["label"] == "delegates").tolist() == [" may " in text for text in predicted["text"]]
    click(lead, "Add to the study, to validate")
    fill(lead, {"Items to draw": 12})
    click(lead, "Draw and queue them")
    expect(lead.get_by_text("12 of them are in the random sample")).to_be_visible()
    open_page(lead, "Code")
    code_by(lead, 46 + 12, delegation_keys)
    open_page(lead, "New texts")
    choose(lead, "Variable", "delegation")
    click(lead, "Compare the scores")
    expect(
        lead.get_by_text(re.compile(r"The earlier classifier gets 100% of the new items right"))
    ).to_be_visible()
    assert "Traceback" not in server.log
