"""Agreement on code trees, numbers and texts."""

import krippendorff
import numpy as np
import pandas as pd
import pytest

import intercoder
from annotator.core import codebook, codings
from annotator.core.codebook import Category, Codebook, Variable


def coded(study, variable, **answers):
    codebook.save(study, Codebook("", (variable,)))
    rows = [
        (f"i{item}", name, "model" if name == "LLM" else "expert", label)
        for name, labels in answers.items()
        for item, label in enumerate(labels)
    ]
    table = pd.DataFrame(rows, columns=["item_id", "coder", "role", "label"])
    codings.add_codings(study, codebook.variable(study, variable.name), table)
    return intercoder.open(study.path)


def test_a_real_tree_has_the_packages_alpha_at_each_depth(data, new_study):
    codes = pd.read_csv(data / "state-of-the-union-topics" / "items.csv", dtype=str)
    parents = codes.groupby("subtopic")["label"].agg(lambda labels: labels.mode()[0])
    ids = {name: -number for number, name in enumerate(parents.unique(), 1)}
    tree = [Category(name, id=id) for name, id in ids.items()]
    tree += [Category(f"c{name}", parent=ids[parent]) for name, parent in parents.items()]
    rng, first = np.random.default_rng(0), codes["subtopic"][:600].to_numpy()
    near = parents.index[
        (parents.index.get_indexer(first) + rng.integers(-1, 2, 600)) % len(parents)
    ].to_numpy()
    stops = rng.random(600) < 0.1
    full = np.array(["c" + first, np.where(stops, parents[near], "c" + near)])
    with coded(new_study(600), Variable("topic", categories=tuple(tree)), Ann=full[0], Bo=full[1]) as study:
        table = study.reliability()
    rows = table.query("statistic == 'alpha' and category == '' and coders == 'all'")
    assert f"alpha is {rows['value'].iloc[1]:.3f} (depth 1, the top codes)." in table.attrs["notes"][0]
    grids = (full, np.array([parents[first], parents[near]]))
    numbered = (np.unique(grid, return_inverse=True)[1].reshape(2, -1) for grid in grids)
    assert rows["depth"].tolist() == [2, 1]
    assert rows["value"].tolist() == pytest.approx(
        [krippendorff.alpha(grid, level_of_measurement="nominal") for grid in numbered]
    )


@pytest.mark.parametrize("level", ["interval", "ratio"])
def test_numbers_have_interval_or_ratio_alpha_and_an_alt_test(study, level):
    rng = np.random.default_rng(0)
    truth = rng.integers(0, 40, 60)
    grid = (truth + rng.integers(0, 6, (3, 60))).astype(float)
    answers = {"Ann": grid[0], "Bo": grid[1], "Cy": grid[2], "LLM": truth + 2.5}
    with coded(study, Variable("deaths", "number", level=level), **answers) as opened:
        row, compared = opened.reliability().iloc[0], opened.compare()
    assert (row["level"], row["value"]) == (
        level,
        pytest.approx(krippendorff.alpha(grid, level_of_measurement=level)),
    )
    assert compared.query("statistic == 'winning_rate'")["value"].item() == 1


def test_texts_agree_whatever_their_case(study):
    with coded(
        study, Variable("actor", "text"), Ann=["Ms Li", "UN", "EU", "EU"], Bo=["ms li", "un", "EU", "NATO"]
    ) as opened:
        rows = opened.reliability().query("coders == 'all'").set_index("statistic")["value"]
        assert "only on variables with categories" in opened.compare()["reason"].item()
    assert rows.to_dict() == pytest.approx({"alpha": 1 - 7 * 2 / (64 - 18), "percent_agreement": 3 / 4})


def test_coders_who_use_one_category_agree_fully_though_alpha_is_undefined(study):
    variable = Variable("v", categories=(Category("a"), Category("b")))
    with coded(study, variable, Ann="aaaa", Bo="aaaa") as opened:
        rows = (
            opened.reliability().query("coders == 'all' and category == ''").set_index("statistic")["value"]
        )
    assert np.isnan(rows["alpha"]) and rows["percent_agreement"] == 1
