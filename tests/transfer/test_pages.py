"""Files in and out in a real browser."""

from pathlib import Path

from playwright.sync_api import expect

from annotator.core import items
from annotator.core.study import Study
from annotator.files.tables import read_table
from tests.support.harness import open_page, settle
from tests.support.steps import click

INPUTS = Path(__file__).parent / "inputs"


def test_from_upload_to_download(server, visitor, tmp_path):
    def upload(name, content):
        settle(page)
        page.locator("input[type=file]").set_input_files(
            {"name": name, "mimeType": "text/csv", "buffer": content}
        )

    page = visitor(server.owner_link())
    upload("posts.csv", b"id;Body;agency\np1;=1+1 and **stars**;Parks\np2;;Parks\n")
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
    click(page, "Prepare labels")
    with page.expect_download() as download:
        click(page, "Download labels")
    download.value.save_as(tmp_path / "labels.xlsx")
    rows = read_table(tmp_path / "labels.xlsx")
    assert rows[["id", "text", "label"]].values.tolist()[:2] == [
        ["p1", "=1+1 and **stars**", ""],
        ["1", "We fed 300 families.", "Moral"],
    ]

    open_page(page, "Import")
    click(page, "Set aside")
    expect(page.get_by_text("11 codings by Coder A, Coder B, Coder C, set aside")).to_be_visible()
    click(page, "Bring back")
    expect(page.get_by_role("button", name="Set aside")).to_be_visible()
    click(page, "Undo")
    click(page, "Remove the items")
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)
    with Study.open(tmp_path / "posts.db") as study:
        assert items.table(study)["id"].tolist() == ["1", "2", "3", "4"]
