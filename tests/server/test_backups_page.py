"""Download, restore and snapshots in Chromium."""

import shutil
from datetime import timedelta

from playwright.sync_api import expect

from annotator.core import backup_folder
from annotator.core.study import About, Study
from annotator.transfer.backups import snapshots, taking
from tests.support.harness import open_page
from tests.support.steps import choose, click, tab, tick


def restore(page, study, title, within):
    click(within, "Restore")
    click(page, "Yes, restore")
    expect(page.get_by_text(title, exact=True)).to_be_visible()
    assert study.title == title


def test_a_lead_downloads_restores_and_opens_a_snapshot(shared_server, served, visitor, tmp_path):
    served.save(About(title="As downloaded"))
    page = visitor(shared_server.invite(served, "Lea", "lead"))
    open_page(page, "Backups")
    with page.expect_download() as download:
        click(page, "Download the study")
    download.value.save_as(tmp_path / "download.db")
    with Study.open(tmp_path / "download.db") as downloaded:
        assert downloaded.title == "As downloaded"

    served.save(About(title="As backed up"))
    click(page, "Back up now")
    expect(page.get_by_text("The backup is made.")).to_be_visible()
    served.save(About(title="Spoilt"))
    tick(page, "Restore from a file")
    page.locator("input[type=file]").set_input_files(tmp_path / "download.db")
    restore(page, served, "As downloaded", page.get_by_test_id("stExpander"))
    page.get_by_role("combobox", name="Backup to").fill("By hand")
    choose(page, "Backup to", "By hand")
    expect(page.get_by_role("button", name="Delete")).to_be_visible()
    restore(page, served, "As backed up", page)

    tab(page, "Snapshots")
    page.get_by_role("textbox", name="Name").fill("*First* submission")
    click(page, "Keep a snapshot")
    expect(page.get_by_text("*First* submission")).to_be_visible()
    served.save(About(title="Gone on"))
    click(page, "Open")
    expect(page.get_by_text("read-only snapshot")).to_be_visible()
    page.reload()
    expect(page.get_by_text("As backed up", exact=True)).to_be_visible()
    click(page, "Back to the study")
    expect(page.get_by_text("Gone on", exact=True)).to_be_visible()
    tab(page, "Snapshots")
    click(page, "Delete")
    click(page, "Yes, delete")
    expect(page.get_by_text("*First* submission")).to_have_count(0)
    assert snapshots.every(served) == []


def test_a_study_is_removed_brought_back_and_opened_from_its_download(server, study, visitor, tmp_path):
    study.save(About(title="Mine"))
    backup = taking.take(study, target=tmp_path / ".download")
    study.close()
    page = visitor(server.owner_link(), timezone_id="Asia/Kathmandu")

    def remove():
        click(page, "Remove")
        click(page, "Remove this study")
        expect(page.get_by_text("The study is removed.")).to_be_visible()

    remove()
    tick(page, "Removed and damaged studies")
    taken = backup_folder.left_by(study.path)[0].taken + timedelta(hours=5, minutes=45)
    expect(page.get_by_text(f"Last backed up on {taken:%d %b %Y, %H:%M:%S}")).to_be_visible()
    click(page, "Bring back")
    expect(page.get_by_text("Mine", exact=True)).to_be_visible()
    open_page(page, "Studies")
    remove()
    shutil.rmtree(tmp_path / "backups")
    click(page, "Open a study that you downloaded")
    file = {"name": "Mine (1).db", "mimeType": "application/octet-stream", "buffer": backup.read_bytes()}
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(file)
    expect(page.get_by_role("heading", name="Overview")).to_be_visible()
    assert Study.open(tmp_path / "mine-1.db").title == "Mine"
