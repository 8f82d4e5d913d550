"""Items and codings from DataFrames, and tables back."""

import numpy as np
import pandas as pd
import pytest

import intercoder


@pytest.fixture
def empty(tmp_path):
    with intercoder.create(tmp_path / "new.db") as study:
        yield study


def test_missing_cells_and_whole_number_ids(empty):
    frame = pd.DataFrame({"nr": [1, 2, 3], "body": ["One", "Two", None], "year": [2020, np.nan, 2021]})
    assert empty.add_items(frame, text="body", id="nr").left_out == [(3, "has no text")]
    assert empty.export("items").values.tolist() == [["1", "One", "2020"], ["2", "Two", ""]]
    assert empty.add_items(frame.set_index("nr"), text="body", id="nr").items_already_there == 2
    codings = pd.DataFrame({"item_id": [1.0, 2.0, 2.0], "coder": [7, 7, 8], "label": ["a", "b", np.nan]})
    assert empty.add_codings(codings).codings_added == 2
    assert empty.export("codings")[["item_id", "coder", "label"]].values.tolist() == [
        ["1", "7", "a"],
        ["2", "7", "b"],
    ]


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (pd.DataFrame({"id": [1, 1], "text": ["One", "Two"]}), "id 1 stands for different texts"),
        (pd.DataFrame({"id": [], "text": []}), "no rows"),
        ({"text": ["One"]}, "pandas DataFrame"),
    ],
)
def test_bad_items_are_refused(empty, frame, cause):
    with pytest.raises(intercoder.UserError, match=cause):
        empty.add_items(frame)
    assert empty.export("items").empty


def test_an_edited_table_leaves_the_next_one_alone(empty):
    empty.add_codings(pd.DataFrame({"item_id": ["1"], "coder": "Ann", "label": "a"}))
    table = empty.export("codings")
    table.loc[0, "label"] = "edited"
    assert empty.export("codings")["label"].tolist() == ["a"]
    assert empty.imports()["codings"].tolist() == [1]
