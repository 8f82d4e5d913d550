"""Random codings in any shape and spelling are imported as they were written, or the import asks."""

import csv
import json
import random

import pytest

from annotator.files.ambiguity import AmbiguousFile
from annotator.transfer.importing.coding_tables import read_tables
from annotator.transfer.importing.options import CodingOptions
from annotator.transfer.importing.plan import plan_import

CODERS = [
    ["Anna", "Ben", "Cy"],
    ["coder1", "coder2", "coder3"],
    ["Xolani", "Thandiwe", "Oluwa"],
    ["AB", "CD", "EF"],
]
VARIABLES = [["tone", "topic"], ["clarity", "warmth"]]
# Each category, and the ways in which people write it.
SCALES = [
    {"1": ["1", "1.0", "+1", "１"], "2": ["2", " 2"], "3": ["3", "3,0"]},
    {"0": ["0"], "1": ["1"]},
    {"-1": ["-1", "−1"], "0": ["0"], "1": ["+1", "1"]},
    {"0.5": ["0,5", "0.5", "5e-01"], "1": ["1"], "1.5": ["1,5", "1.50"]},
    {"kızgın": ["kızgın", "KIZGIN"], "ilgisiz": ["İlgisiz", "ilgisiz"], "θετικό": ["θετικό", "ΘΕΤΙΚΟ"]},
    {"pro": ["pro", "Pro ", "ＰＲＯ"], "con": ["con", "CON", "con."], "none": ["none"]},
]
KEYS = [("id", "coder"), ("Item ID", "Rater"), ("Artikel", "Kodierer"), ("Juttu", "Kuka")]


def written(chance):
    """A table, and the codings in it as {(item, coder, variable): category}."""
    shape = chance.choice(["long", "columns", "wide", "headless", "crossed", "two rows", "by coder"])
    coders, scale, (id, who) = (
        chance.choice(CODERS)[: chance.choice([2, 3])],
        chance.choice(SCALES),
        chance.choice(KEYS),
    )
    variables = chance.choice(VARIABLES) if shape in ("columns", "crossed", "two rows") else ["label"]
    items = [f"u{n}" for n in range(chance.randint(6, 14))]
    gap = chance.choice(["", "NA", "#", "99"] if "1" in scale else [""])
    truth = {
        (i, c, v): chance.choice(list(scale))
        for i in items
        for c in coders
        for v in variables
        if chance.random() > 0.1
    }

    def cell(*key):
        return chance.choice(scale[truth[key]]) if key in truth else gap

    pairs = [(c, v) for v in variables for c in coders]
    grid = [[i, *(cell(i, c, v) for c, v in pairs)] for i in items]
    if shape in ("long", "columns"):
        rows = [
            [id, who, *variables],
            *([i, c, *(cell(i, c, v) for v in variables)] for i in items for c in coders),
        ]
    elif shape == "by coder":
        rows = [[who, *items], *([c, *(cell(i, c, "label") for i in items)] for c in coders)]
    elif shape == "two rows":
        rows = [["", *(v if c == coders[0] else "" for c, v in pairs)], [id, *(c for c, _ in pairs)], *grid]
    elif shape == "headless":
        rows, truth = (
            grid,
            {(i, f"column {coders.index(c) + 2}", v): label for (i, c, v), label in truth.items()},
        )
    else:
        rows = [[id, *(c if shape == "wide" else f"{c}_{v}" for c, v in pairs)], *grid]
    return rows, truth, scale


def test_what_is_imported_is_what_was_written_and_every_row_is_counted(tmp_path):
    asked, path, cases = 0, tmp_path / "in.csv", 70
    for seed in range(cases):
        rows, truth, scale = written(chance := random.Random(seed))
        rows.insert(len(rows) - 1, [])
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=chance.choice(",;\t")).writerows(rows)
        try:
            plan = plan_import(read_tables([path]), CodingOptions(), None)
        except AmbiguousFile:
            asked += 1
            continue
        category = {way.strip(): name for name, ways in scale.items() for way in (name, *ways)}
        found = {
            (row.item_id, row.coder, row.variable): category[row.label[0]]
            for row in plan.codings.itertuples()
        }
        assert found == truth, (seed, json.dumps(rows[:3], ensure_ascii=False))
        assert all(len(variable.names) <= len(scale) for variable in plan.variables)
        assert plan.receipts[0].rows == len(rows)
    assert 0 < asked < cases / 2


@pytest.mark.parametrize("content", ["Title\n\nid,text\n1,a\n\nid,text\n2,\n3,b,c\n", "1,One more.\n2,b\n"])
def test_a_receipt_of_items_adds_up_to_the_file(cli, tmp_path, content):
    (tmp_path / "in.csv").write_text(content)
    assert (
        f"{content.count(chr(10))} rows in all"
        in cli("import", tmp_path / "s.db", tmp_path / "in.csv").output
    )
