"""Packets opened from the disk in Chromium, with no server."""

import random
from pathlib import Path

import krippendorff
import pandas as pd
import pytest
from playwright.sync_api import expect

import intercoder
from annotator.core import codebook, codings, items, plan
from annotator.core.plan import CodingPlan
from tests.support import steps
from tests.support.harness import open_page

TONES = {"1": "good", "2": "bad", "3": "mixed"}
AWKWARD = "</script><img src=x onerror=\"document.title='x'\"> $css <!-- \u2028"


def save(page, path):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save my answers to a file").click()
    expect(page.get_by_test_id("save-state")).to_have_text("All answers are in the saved file")
    path.write_bytes(Path(download.value.path()).read_bytes())
    return path


def test_three_packets_give_the_keys_pressed_and_the_right_alpha(new_study, visitor, tmp_path):
    study, chance, pressed, files = new_study(11), random.Random(1), {}, []
    items.add_items(study, pd.DataFrame({"id": ["x"], "text": [AWKWARD]}), "test")
    plan.set_plan(study, CodingPlan(random_share=1, random_experts=3))
    with intercoder.open(study.path) as opened:
        for name in ("Ann", "Bo", "Cy"):
            packet = opened.packet_make(name, items=12, role="expert", out=tmp_path / f"{name}.html")
            page = visitor(packet.as_uri(), offline=True)
            for done in range(12):
                if done == 5:
                    files.append(save(page, tmp_path / f"{name}-part.json"))
                    for key in ("3", "Backspace", "+", "n", "Enter"):
                        page.keyboard.press(key)
                    page.reload()
                expect(page.get_by_test_id("progress")).to_have_text(f"{done} of 12 done")
                key = chance.choice("1123")
                pressed[name, page.get_by_test_id("item-text").text_content()] = TONES[key]
                page.keyboard.press(key)
            expect(page.get_by_test_id("deck-message")).to_contain_text("Now save your answers")
            files.append(save(page, tmp_path / f"{name}.json"))
        receipts = opened.packet_read(files[0], files[1], files[3], files[2], files[5], files[5])
        assert receipts["new"].tolist() == [5, 7, 12, 0, 12, 0]
        assert opened.packet_list()["state"].tolist() == ["returned"] * 3
        found = opened.reliability()
    rows = codings.codings(study, codebook.variable(study))
    stored = zip(
        zip(rows["coder"], items.texts(study, rows["item"]), strict=True), rows["label"], strict=True
    )
    assert sorted(stored) == sorted(pressed.items()) and ("Ann", AWKWARD) in pressed
    assert rows["note"].tolist().count("n") == 3
    by_coder = pd.Series(pressed).map(list(TONES.values()).index).unstack().to_numpy(float)
    alpha = krippendorff.alpha(by_coder, level_of_measurement="nominal")
    assert found.query("statistic == 'alpha'")["value"].iloc[0] == pytest.approx(alpha)


def test_a_lead_makes_a_packet_and_adds_its_answers_on_the_team_page(study, server, visitor, tmp_path):
    lead = visitor(server.owner_link(study))
    open_page(lead, "Team")
    steps.tab(lead, "Packets")
    lead.get_by_role("combobox", name="Who is it for?").press_sequentially("Zoë")
    lead.get_by_role("option", name="Zoë").click()
    expect(lead.get_by_role("combobox", name="Their role")).to_be_visible()
    steps.fill(lead, {"Number of items": 3})
    steps.click(lead, "Make the packet")
    packet = tmp_path / "packet.html"
    packet.write_bytes(steps.downloaded(lead, "Download the packet").read_bytes())
    page = visitor(packet.as_uri(), offline=True)
    expect(page.get_by_test_id("item-text")).to_be_visible()
    page.keyboard.type("12")
    lead.locator("input[type=file]").set_input_files([save(page, tmp_path / "answers.json"), packet])
    expect(lead.get_by_text("Packet 1 from Zoë: 2 new answers. It still lacks 1 answer.")).to_be_visible()
    expect(lead.get_by_text("is the packet itself")).to_be_visible()
    steps.choose(lead, "Packet to recall", "1: Zoë")
    steps.click(lead, "Recall")
    expect(lead.get_by_text("gives 1 item back")).to_be_visible()
    assert codings.codings(study, codebook.variable(study))["label"].tolist() == ["good", "bad"]
