"""The Codebook page in Chromium."""

from playwright.sync_api import expect

from annotator.core import codebook, codebook_edits, labels
from tests.support.acting import imported
from tests.support.harness import open_page, press, wait_until
from tests.support.steps import choose, click, downloaded, fill, tab, tick, upload


def test_a_lead_edits_merges_and_goes_back(new_study, module_server, visitor):
    study = new_study(name="edits.db", folder=module_server.folder)
    imported(study, [("i0", "Ann", "expert", "good"), ("i1", "Ann", "expert", "mixed")])
    page = visitor(module_server.owner_link(study))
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
    tab(page, "Instructions")
    instructions = page.get_by_label("Instructions for coders")
    instructions.fill("Mine.")
    assert page.evaluate("Boolean(window.onbeforeunload)")
    open_page(page, "Overview")
    codebook_edits.restore(study, 2)
    page.reload()
    open_page(page, "Codebook")
    tab(page, "Variables")
    expect(names.first).to_have_value(awkward)
    tab(page, "Instructions")
    expect(instructions).to_have_value("Mine.")
    click(page, "Discard changes")
    expect(instructions).to_have_value("Judge the tone.")

    tab(page, "Load a template or file")
    click(page, "Agency reputation")
    expect(page.get_by_text("“tone” is no longer asked.")).to_be_visible()
    assert [variable.name for variable in codebook.current(study).asked] == ["tone"]
    click(page, "Add its variables to my codebook")
    wait_until(lambda: [v.name for v in codebook.current(study).asked] == ["tone", "reputation"])

    tab(page, "Variables")
    choose(page, "Which of the 2 variables", "reputation")
    tick(page, "When to ask it, evidence and other settings")
    choose(page, "Ask this question only", "tone: bad")
    page.keyboard.press("Escape")
    fill(page, {"Question that coders see": "Why?"})
    click(page, "Save and start coding")
    expect(page.get_by_test_id("item-text")).to_be_visible()
    book = codebook.current(study)
    assert (book.asked[1].question, book.condition(book.asked[1])[1][0].name) == ("Why?", "bad")


def test_a_lead_loads_a_tree_and_adds_a_number(new_study, module_server, visitor):
    study = new_study(name="tree.db", folder=module_server.folder)
    page = visitor(module_server.owner_link(study))
    open_page(page, "Codebook")
    tab(page, "Load a template or file")
    rows = "".join(f"Area {n // 4},{n},Code {n},About {n}.\n" for n in range(100, 160))
    upload(page, {"areas.csv": f"domain,code,title,definition\n{rows}"}, "Load this file")
    click(page, "Make these changes")
    tab(page, "Variables")
    choose(page, "Which of the 2 variables", "areas")
    names = page.get_by_role("textbox", name="Category")
    expect(names).to_have_count(10)
    click(page, "Open its subcategories (4)")
    expect(names.first).to_have_value("100 Code 100")
    click(page, "More")
    click(page, "Add a subcategory")
    expect(names).to_have_count(1)
    names.first.fill("100.1 Finer")
    page.get_by_label("Search the 76 categories").fill("about 157")
    expect(names.first).to_have_value("157 Code 157")
    click(page, "Add a variable")
    fill(page, {"Variable": "cost"})
    choose(page, "Answer", "A number")
    fill(page, {"Largest allowed": 10})
    click(page, "Save")
    expect(page.get_by_text("The codebook is saved as version 3.")).to_be_visible()
    _, areas, cost = codebook.current(study).asked
    assert [c.name for c in areas.path(areas.category("100.1"))] == ["Area 25", "100 Code 100", "100.1 Finer"]
    assert (cost.kind, cost.bounds) == ("number", (None, 10))
    tab(page, "Print or download")
    assert "100.1 Finer" in downloaded(page, "Page to print").read_text()
