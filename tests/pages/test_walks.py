"""The delegation study from start to end, on made-up laws. test_tutorial.py and tests/rollcall have the others."""

import random
import re

import pandas as pd
from playwright.sync_api import expect

from annotator.core.study import Study
from tests.support.harness import open_page
from tests.support.steps import (
    caught_up,
    choose,
    click,
    code_by,
    downloaded,
    fill,
    tab,
    upload,
)

MATTERS = ["fees", "vessels", "labels", "permits", "quotas", "seeds", "tolls", "waste", "grants", "audits"]
POWERS = ["Member States may exempt small {}", "Member States may lay down stricter rules on {}"]
DUTIES = [
    "Operators shall keep a register of {}",
    "Information on {} shall be public",
    "Trade in {} is prohibited",
]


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
    upload(lead, laws([8, 9]), "Add to the study, to validate")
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
