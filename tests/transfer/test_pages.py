"""Files in and out in a real browser."""

from pathlib import Path

from playwright.sync_api import expect

from annotator.core import codebook, items, machines
from annotator.core.study import Study
from annotator.files.tables import read_table
from tests.support.harness import open_page, settle
from tests.support.steps import choose, click

INPUTS = Path(__file__).parent / "inputs"


def test_from_upload_to_download(server, visitor, tmp_path):
    def upload(name, content):
        settle(page)
        page.locator("input[type=file]").set_input_files(
            {"name": name, "mimeType": "text/csv", "buffer": content}
        )

    page = visitor(server.owner_link())
    upload("posts.csv", b"id;Body;agency\np1;=1+1 and **stars**;Parks\np2;;Parks\n")
    choose(page, "agency", "Show to coders")
    click(page, "Create the study")
    expect(page.get_by_text("1 item imported, 1 left out")).to_be_visible()
    click(page, "Dismiss")
    open_page(page, "Import")

    upload("coders.csv", (INPUTS / "coders-wide.csv").read_bytes())
    expect(page.get_by_text("11 codings of 4 items by 3 coders")).to_be_visible()
    click(page, "Import")
    expect(page.get_by_text("11 codings by 3 coders imported")).to_be_visible()

    open_page(page, "Data")
    settle(page)
    page.get_by_text("Excel", exact=True).click()
    expect(page.get_by_role("button", name="Prepare items")).to_be_visible()
    with page.expect_download() as download:
        click(page, "Download labels")
    assert download.value.suggested_filename == "posts-labels.xlsx"
    download.value.save_as(tmp_path / "labels.xlsx")
    rows = read_table(tmp_path / "labels.xlsx")
    assert rows[["id", "text", "label"]].values.tolist()[:2] == [
        ["p1", "=1+1 and **stars**", ""],
        ["1", "We fed 300 families.", "Moral"],
    ]

    open_page(page, "Import")
    click(page, "Undo")
    expect(page.get_by_text("This removes 4 items from the study.")).to_be_visible()
    click(page, "Undo this import")
    expect(page.get_by_text("11 codings by Coder A, Coder B, Coder C, 4 new items, undone")).to_be_visible()

    upload("unclear.csv", b"id,text,clarity,warmth\nq1,One,1,2\nq2,Two,2,99\nq3,Three,3,3\n")
    page.get_by_text("Answers that coders have already given").click()
    expect(page.get_by_text("Answer the question above")).to_be_visible()
    expect(page.get_by_role("button", name="Import", exact=True)).to_have_count(0)
    page.get_by_text("Each column of answers is a variable: clarity, warmth").click()
    page.get_by_text("99 means that there is no answer").click()
    expect(page.get_by_text("5 codings of 3 items by 1 coder")).to_be_visible()
    page.get_by_role("combobox", name="warmth").click()
    page.get_by_role("option", name="Leave out").click()
    expect(page.get_by_text("3 codings of 3 items by 1 coder")).to_be_visible()
    click(page, "Import")
    expect(page.get_by_text("3 codings by 1 coder imported")).to_be_visible()

    upload("answers.csv", b"id,gpt4\nq1,1\nq2,3\n")
    expect(page.get_by_text("Coders: gpt4 (machine).")).to_be_visible()
    click(page, "Import")
    expect(page.get_by_text("2 codings by 1 coder imported")).to_be_visible()
    with Study.open(tmp_path / "posts.db") as study:
        assert items.shown_columns(study) == ["agency"]
        assert machines.answers(study, codebook.variable(study, "clarity"))["label"].tolist() == ["1", "3"]
        assert items.table(study)["id"].tolist() == ["p1", "q1", "q2", "q3"] and items.columns(study) == [
            "agency"
        ]
