"""The Codebook page in Chromium."""

from playwright.sync_api import expect

from annotator.core import codebook, codebook_edits, labels
from tests.support.acting import imported
from tests.support.harness import open_page, press, wait_until
from tests.support.steps import choose, click, fill, tab


def test_a_lead_edits_merges_and_goes_back(study, server, visitor):
    imported(study, [("i0", "Ann", "expert", "good"), ("i1", "Ann", "expert", "mixed")])
    page = visitor(server.owner_link(study))
    open_page(page, "Codebook")
    names = page.get_by_role("textbox", name="Category")
    awkward = "**$5 or $6** :red[a] <b> www.a.org :smile: ->"
    names.first.fill(awkward)
    click(page, "Add a category")
    expect(names).to_have_count(4)
    names.last.fill("ironic")
    click(page, "Save")
    wait_until(lambda: codebook.current(study).version == 2)
    offered = codebook.variable(study).offered
    assert {c.key: c.name for c in offered} == {"1": awkward, "2": "bad", "3": "mixed", "4": "ironic"}
    tab(page, "Merge and split")
    choose(page, "Merge", "mixed")
    choose(page, "Into", "bad")
    click(page, "Merge")
    wait_until(lambda: labels.settled(study, codebook.variable(study)).tolist() == [awkward, "bad"])
    tab(page, "Versions")
    line = page.get_by_role("listitem").filter(has_text="is now called")
    assert line.inner_text().replace("\u2060", "") == f"tone: “good” is now called “{awkward}”."
    assert not line.locator("a, strong, .katex").count()
    press(page.get_by_role("button", name="Go back to this version").last)
    wait_until(lambda: labels.settled(study, codebook.variable(study)).tolist() == ["good", "mixed"])

    # Edits survive leaving straight from the field, a reload, and someone else's save.
    tab(page, "Edit")
    instructions = page.get_by_label("Instructions for coders")
    instructions.fill("Mine.")
    assert page.evaluate("Boolean(window.onbeforeunload)")
    open_page(page, "Overview")
    codebook_edits.restore(study, 2)
    page.reload()
    open_page(page, "Codebook")
    expect(instructions).to_have_value("Mine.")
    expect(names.first).to_have_value(awkward)
    click(page, "Discard changes")
    expect(instructions).to_have_value("Judge the tone.")

    tab(page, "File")
    click(page, "Agency reputation")
    expect(page.get_by_text("“tone” is no longer asked.")).to_be_visible()
    assert [variable.name for variable in codebook.current(study).asked] == ["tone"]
    click(page, "Add its variables to my codebook")
    wait_until(lambda: [v.name for v in codebook.current(study).asked] == ["tone", "reputation"])

    tab(page, "Edit")
    choose(page, "Which of the 2 variables", "reputation")
    choose(page, "Ask this question only", "tone: bad")
    page.keyboard.press("Escape")
    fill(page, {"Question that coders see": "Why?"})
    click(page, "Save and start coding")
    expect(page.get_by_test_id("item-text")).to_be_visible()
    book = codebook.current(study)
    assert (book.asked[1].question, book.condition(book.asked[1])[1][0].name) == ("Why?", "bad")
