"""A lead settles disagreements and works through the items."""

from playwright.sync_api import expect

from annotator.core import codebook, codings, items, labels, plan
from annotator.core.study import Study
from tests.support.acting import imported
from tests.support.harness import open_page, settle, wait_until
from tests.support.steps import click, code_by, fill, tick


def test_a_lead_resolves_disagreements(study, server, visitor):
    imported(study, [(f"i{n}", "Ann", "expert", "good") for n in range(9)])
    imported(study, [(f"i{n}", "<b>Bo</b>", "expert", "bad" if n < 6 else "good") for n in range(9)])
    variable = codebook.variable(study)
    before = codings.codings(study, variable)[["item", "coder", "label"]]
    page = visitor(server.owner_link(study))
    open_page(page, "Adjudicate")
    expect(page.get_by_test_id("codings").locator("tr")).to_have_text(
        ["CoderRoleAnswerNote", "Annexpertgood", "<b>Bo</b>expertbad", "Label now(tie)"]
    )
    pressed = code_by(page, 6, lambda text: "3" if "but" in text else "2")
    expect(page.get_by_test_id("deck-message")).to_have_text("Nothing is left in this list.")
    found = labels.labels(study, variable)
    decided = found[found["source"] == "lead"]
    assert dict(zip(items.texts(study, decided.index), decided["label"], strict=True)) == {
        text: {"2": "bad", "3": "mixed"}[key] for text, key in pressed.items()
    }
    assert len(decided) == 6 and found["label"].notna().all()
    assert codings.codings(study, variable)[before.columns].equals(before)


def test_a_lead_searches_queues_and_excludes(study, server, visitor):
    page = visitor(server.owner_link(study))
    open_page(page, "Items")

    def search(query, count):
        fill(page, {"Search the texts": query})
        expect(page.get_by_text(count, exact=True)).to_be_visible()
        settle(page)

    search("SPLENDID", "20 items")
    click(page, "Send all 20 to coders")
    click(page, "Send")
    wait_until(lambda: plan.waiting(study) == (20, 20))
    page.keyboard.press("Escape")
    search("awful", "20 items")
    click(page, "Exclude all 20")
    click(page, "Exclude")
    wait_until(lambda: set(items.exclusions(study)) == set(range(2, 61, 3)))
    page.keyboard.press("Escape")
    search("i5", "1 item")
    click(page, "Find items like this one")
    search("", "40 items")
    tick(page, "Table")
    expect(page.locator("[role=grid] [role=row]").nth(2)).to_contain_text("fine but broken")


def test_the_owner_starts_and_renames_a_study_of_votes_and_opens_the_sample(server, visitor, tmp_path):
    page = visitor(server.owner_link())
    click(page, "Start a roll-call study")
    expect(page.get_by_role("tab", name="Add votes")).to_be_visible()
    open_page(page, "Studies")
    click(page, "Rename")
    fill(page, {"Title": "Senate *votes*"})
    click(page, "Save")
    assert Study.open(tmp_path / "roll-calls.db").title == "Senate *votes*"
    page.keyboard.press("Escape")
    click(page, "Open the sample roll calls")
    expect(page.get_by_text("160 votes:")).to_be_visible()


def test_a_removed_study_leaves_the_list_and_can_be_restored_whole(study, server, visitor, cli):
    imported(study, [("i1", "Ann", "expert", "good")])
    shelf, link = study.backup_folder, server.invite(study, "Bo", "expert")
    study.close()
    page = visitor(server.owner_link(study))
    open_page(page, "Studies")
    click(page, "Remove")
    click(page, "Remove this study")
    expect(page.get_by_text("The study is removed")).to_be_visible()
    assert not list(study.path.parent.glob("study.db*")) and page.request.get(link).status == 403
    cli("restore", study.path, next(copy.path for copy in shelf.copies() if copy.kind == "removed"))
    assert len(codings.codings(study, codebook.variable(study))) == 1
