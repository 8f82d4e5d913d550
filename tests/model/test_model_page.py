from playwright.sync_api import expect

from annotator.model.training.settings import ClassifierSettings
from tests.support.harness import open_page, press, settle
from tests.support.steps import click, tab, tick


def test_a_lead_reads_the_scores_runs_a_contest_and_adopts_the_winner(sample, server, visitor):
    page = visitor(server.owner_link(sample))
    open_page(page, "Classifier")
    expect(page.get_by_text("items of the random sample")).to_be_visible()
    tick(page, "Which categories it confuses")
    expect(page.get_by_text("The darker a cell")).to_be_visible()

    tab(page, "Contest")
    slow = [
        "Default classifier",
        "XGBoost",
        "Bayesian horseshoe",
        "Bayesian lasso",
        "Lasso logit",
        "Random forest",
    ]
    for name in [*slow, "Support vector machine"]:
        press(page.get_by_test_id("stButtonGroup").get_by_text(name, exact=True))
    click(page, "Run the contest")
    expect(page.get_by_role("button", name="Cancel").or_(page.get_by_text("Standings"))).to_be_visible()
    page.reload()
    expect(page.get_by_text("Naive Bayes wins")).to_be_visible()
    click(page, "Adopt the winner")
    expect(page.get_by_text("The study's classifier is: Naive Bayes")).to_be_visible()
    assert sample.load(ClassifierSettings).classifier == "naive-bayes"

    tab(page, "One prediction")
    page.get_by_label("Item id").fill("**none**")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No item has the id **none**")).to_be_visible()
    settle(page)
