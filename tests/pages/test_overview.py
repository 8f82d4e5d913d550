"""Overview's advice is about the variable that is chosen."""

from dataclasses import replace

from playwright.sync_api import expect

from annotator.core import codebook
from annotator.core.codebook import Category, Variable
from annotator.core.study import Study
from annotator.rollcall.sample_study import sample_votes
from tests.support.acting import imported
from tests.support.steps import choose, click


def test_the_ties_are_those_of_the_chosen_variable(new_study, server, visitor):
    study = new_study(8)
    book = codebook.current(study)
    topic = Variable("topic", categories=(Category("good"), Category("bad")))
    codebook.save(study, replace(book, variables=(*book.variables, topic)))
    for variable, ties in (("tone", 2), ("topic", 5)):
        imported(study, [(f"i{n}", "Ann", "expert", "good") for n in range(8)], variable)
        imported(study, [(f"i{n}", "Bo", "expert", "bad") for n in range(ties)], variable)
    page = visitor(server.owner_link(study))
    expect(page.get_by_text("tied on 2 items for tone")).to_be_visible()
    choose(page, "Variable", "topic")
    expect(page.get_by_text("tied on 5 items for topic")).to_be_visible()


def test_a_study_of_votes_leads_to_the_comparison_and_needs_no_second_coder(server, visitor, tmp_path):
    page = visitor(server.owner_link(Study.open(sample_votes(tmp_path))))
    expect(page.get_by_role("button", name="Compare classifiers")).to_be_visible()
    expect(page.get_by_text("Also:")).to_have_count(0)


def test_the_advice_follows_the_design_and_the_llm(study, server, visitor):
    page = visitor(server.owner_link(study))
    expect(page.get_by_text("Code about 60 items")).to_be_visible()
    imported(study, [(f"i{n}", "gpt", "model", "good") for n in range(60)])
    expect(page.get_by_text("To test the LLM")).to_be_visible()
    click(page, "Choose who codes what")
    expect(page.get_by_text("Share out all the items")).to_be_visible()
