"""No page passes off a result as current once the study has changed under it."""

import random
import shutil
from dataclasses import replace

import pandas as pd
from playwright.sync_api import expect

from annotator.core import cache, codebook, codebook_edits, items, sample
from annotator.core.study import Study
from annotator.demo.posts import posts
from annotator.transfer.backups import restoring, taking
from tests.support.acting import imported
from tests.support.harness import open_page, press, settle
from tests.support.steps import click, tab, tick

TONES = ["good", "bad", "mixed"]
# Each screen that keeps a result, what leads to it there, and the name in its button's key.
KEPT = {
    "topics": ("Topics", lambda page: None, "topics"),
    "curve": ("Classifier", lambda page: tab(page, "Should I keep coding?"), "learning-curve"),
    "contest": ("Classifier", lambda page: tab(page, "Contest"), "contest"),
    "terms": ("Classifier", lambda page: tab(page, "Words and terms"), "terms"),
    "simulation": ("Simulation", lambda page: None, "simulation"),
    # These come last, because they rest on the whole study, and the study records the topics that were seen.
    "export": ("Data", lambda page: None, "export-replication"),
    "report": ("Report", lambda page: None, "report"),
}


def code(study):
    imported(study, [(f"i{n}", "Ann", "expert", TONES[n % 3]) for n in range(30, 36)])


def add_items(study):
    items.add_items(study, pd.DataFrame({"id": ["new"], "text": ["A later text"], "group": ["a"]}), "later")


def rename(study):
    tone = codebook.variable(study)
    renamed = replace(tone, categories=(replace(tone.categories[0], name="kind"), *tone.categories[1:]))
    codebook.save(study, codebook_edits.with_variable(codebook.current(study), renamed))


def restore(study):
    restoring.restore(study, study.path.with_name("earlier.bak"))


def unfinished(page, key):
    """The button that starts or updates a result, or the progress of its job. A current result has neither."""
    return page.locator(f"[class*='st-key-start-{key}'] button, [class*='st-key-cancel-{key}'] button").first


def visit(page, name):
    title, find, key = KEPT[name]
    open_page(page, title)
    find(page)
    settle(page)
    return unfinished(page, key)


def copy_with_results(study, name):
    """Computing each result again for each change would take five times as long."""
    study.copy(study.path.with_name(name))
    copy = Study.open(study.path.with_name(name))
    shutil.copytree(cache.folder(study) / "jobs", cache.folder(copy) / "jobs")
    return copy


def test_every_kept_result_is_outdated_by_every_change_that_it_rests_on(new_study, server, visitor, tmp_path):
    study = new_study(0)
    texts = posts(80, random.Random(1))[["text"]].assign(id=[f"i{n}" for n in range(80)], group="a")
    items.add_items(study, texts, "posts")
    sample.draw(study, 20)
    imported(study, [(f"i{n}", "Ann", "expert", TONES[n % 3]) for n in range(24)])
    taking.take(study, target=tmp_path / "earlier.bak")
    imported(study, [(f"i{n}", "Ann", "expert", TONES[n % 3]) for n in range(24, 30)])
    page = visitor(server.owner_link(study))
    for name in KEPT:
        button = visit(page, name)
        if button.count() and "Cancel" not in button.inner_text():
            press(button)
        expect(page.get_by_role("button", name="Cancel")).to_have_count(0)
        settle(page)
        assert not button.count(), page.get_by_test_id("stAlert").all_inner_texts()

    found = {}
    for change in (lambda study: None, code, add_items, rename, restore):
        copy = copy_with_results(study, f"{len(found)}.db")
        change(copy)
        page.goto(server.owner_link(copy))
        found[change.__name__] = [name for name in KEPT if not visit(page, name).count()]
    # Topics are fitted to the texts alone.
    still_current = {"code": ["topics"], "add_items": [], "rename": ["topics"], "restore": []}
    assert found == {"<lambda>": list(KEPT), **still_current}
    assert "Traceback" not in server.log


def test_an_open_page_says_that_the_study_has_changed_and_renews_on_one_click(study, server, visitor):
    page = visitor(server.owner_link(study))
    open_page(page, "Items")
    notice = page.get_by_text("The study has changed since this page was drawn.")
    expect(page.get_by_text("60 items").first).to_be_visible()
    expect(notice).to_have_count(0)
    add_items(study)
    expect(notice).to_be_visible()
    click(page, "Refresh")
    expect(page.get_by_text("61 items").first).to_be_visible()
    expect(notice).to_have_count(0)


def test_a_report_is_not_offered_under_other_options(study, server, visitor):
    imported(study, [(f"i{n}", "Ann", "expert", TONES[n % 3]) for n in range(12)])
    page = visitor(server.owner_link(study))
    open_page(page, "Report")
    tick(page, "Show coders' names and worker ids")
    click(page, "Write the report")
    offer = page.get_by_role("button", name="Report (HTML)")
    expect(offer).to_be_visible()
    open_page(page, "Backups")
    open_page(page, "Report")
    expect(page.get_by_role("checkbox", name="Show coders' names")).to_be_checked()
    tick(page, "Show coders' names and worker ids")
    expect(offer).to_have_count(0)
