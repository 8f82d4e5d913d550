import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from annotator.analysis.agreement import spelling
from annotator.analysis.agreement.scope import scope
from annotator.core import codebook
from annotator.core.study import Study
from learner.agreement.ratings import encode
from learner.agreement.synonyms import likely_synonyms
from tests.support.harness import open_page
from tests.support.steps import click


def spelt_differently(folder, cli, role):
    lines = ["item_id,text,coder,role,label"]
    for item in range(60):
        lines += [
            f"{item},t{item},{name},expert,{('factual', 'opinion')[item % 2]}" for name in ("Ann", "Bo")
        ]
        lines.append(f"{item},t{item},Cy,{role},{('factual', 'view')[item % 2]}")
    (folder / "c.csv").write_text("\n".join(lines))
    cli("import-codings", folder / "s.db", folder / "c.csv")
    return folder / "s.db"


@pytest.mark.parametrize(
    ("command", "role"), [("compare", "crowd"), ("compare", "model"), ("reliability", "expert")]
)
def test_no_verdict_while_coders_spell_a_category_differently(tmp_path, cli, command, role):
    said = cli(command, spelt_differently(tmp_path, cli, role)).stderr
    assert "no verdict yet, because some coders use “view” where others use “opinion”" in said
    assert "interval" not in said


def test_the_page_offers_the_merge_and_then_gives_a_verdict(tmp_path, cli, server, visitor):
    page = visitor(server.owner_link(Study.open(spelt_differently(tmp_path, cli, "crowd"))))
    open_page(page, "Compare coders")
    expect(page.get_by_text("There is no verdict yet")).to_be_visible()
    click(page, "Merge “view” into “opinion”")
    expect(page.get_by_text("It takes 1 non-expert to match")).to_be_visible()


@pytest.mark.parametrize("seed", range(40))
def test_coders_who_share_a_codebook_are_not_suspected(seed):
    rng = np.random.default_rng(seed)
    items, coders, categories = rng.integers(5, 300), rng.integers(2, 40), rng.integers(2, 30)
    use = rng.dirichlet(np.full(categories, 0.5))
    truth = rng.choice(categories, items, p=use)
    rows = [
        (item, coder, truth[item] if rng.random() < 0.6 else rng.choice(categories, p=use))
        for item in range(items)
        for coder in rng.choice(coders, 2, replace=False)
    ]
    rows += [(item, coders, categories) for item in range(items)]  # gives everything an answer of their own
    assert likely_synonyms(encode(pd.DataFrame(rows, columns=["item", "coder", "label"]))) == []


def test_media_bias_spells_two_opinions_differently(data, tmp_path, cli):
    cli("import", tmp_path / "s.db", data / "coders-media-bias" / "items.csv")
    cli(
        "import-codings",
        tmp_path / "s.db",
        data / "coders-media-bias" / "codings.csv",
        "--variable",
        "opinion",
    )
    study = Study.open(tmp_path / "s.db")
    within = scope(study, codebook.variable(study, "opinion"))
    assert {(one.name, other.name) for one, other in spelling.mismatches(within, within.names())} == {
        ("Expresses wleter´s opinion", "Expresses writer’s opinion"),
        ("Somewhat factional but also opinionated", "Somewhat factual but also opinionated"),
    }
