"""Studies made from the public sets that have several coders."""

from pathlib import Path

import pandas as pd

from annotator.core import codebook, codings, items
from annotator.core.codebook import Category, Codebook, Variable
from annotator.core.study import Study
from tests.support.datasets import read


def study_of(path: Path, texts: pd.DataFrame, table: pd.DataFrame, kind: str = "nominal") -> Study:
    """From items (id, text) and codings (item_id, coder, role, label)."""
    with Study.changing(path) as study:
        items.add_items(study, texts[["id", "text"]], path.stem)
        variable = Variable("label", kind, tuple(map(Category, sorted(table["label"].unique()))))
        codings.add_codings(study, codebook.save(study, Codebook(variables=(variable,))).variables[0], table)
    return Study.open(path)


def public_study(name: str, folder: Path) -> Study:
    texts = read(name)
    if name == "agency-tweets-reputation":
        wide = texts.rename(columns={"id": "item_id", "expert_class": "expert"}).drop(columns="label")
        table = wide.melt("item_id", ["expert", "crowd_1", "crowd_2"], "coder", "label")
        table["role"] = table["coder"].str.partition("_")[0]
    else:
        table = read(name, "codings.csv")
    return study_of(folder / f"{name}.db", texts, table[table["label"] != ""])
