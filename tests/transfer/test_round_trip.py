"""Whatever is written comes back unchanged, or the writer says that the format cannot hold it."""

import json

import openpyxl
import pandas as pd
import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from annotator.common.errors import UserError
from annotator.core import codebook, codings, items
from annotator.core.codebook import Category, Codebook, Variable
from annotator.core.codebook.model import normalised_name
from annotator.core.study import Study
from annotator.files.tables import read_table
from annotator.files.writing import FORMATS, table_bytes, write_table
from annotator.transfer.exporting.export import export
from annotator.transfer.importing.coding_tables import read_tables
from annotator.transfer.importing.codings import import_codings
from annotator.transfer.importing.items import import_items
from annotator.transfer.importing.options import CodingOptions

AWKWARD = [
    *(
        "=SUM(A1)",
        "'=x",
        "''@y",
        "-1",
        "'-1",
        " =1",
        "+",
        "@",
        "'",
        '"',
        '\\"',
        ",",
        ";",
        "\t",
        "\r",
        "\n",
        "\r\n",
    ),
    *(
        "_x000D_",
        "_x005F_",
        "_x0041",
        "_",
        "<r>",
        "</r>",
        "&amp;",
        "NA",
        "007",
        "1e5",
        " ",
        "\x0b",
        "\x0c",
        "\x1a",
    ),
    *("\ufeff", "\uffff", "\u2028", "\x85", "😀", "\0"),
]
UNSHRUNK = (Phase.explicit, Phase.generate)  # Shrinking a failure that writes files takes many minutes.
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=5), max_size=4).map("".join)
rows = st.lists(
    st.tuples(texts.filter(str.strip), texts, st.lists(texts, max_size=3)), min_size=1, max_size=8
)


@pytest.mark.parametrize("extension", FORMATS)
@settings(max_examples=15, derandomize=True, deadline=None, database=None, phases=UNSHRUNK)
@given(rows=rows)
@example(rows=[(f"x{text}", text, [text]) for text in AWKWARD[:-1]])
@example(
    rows=[("1", "<r>a & b</r>", []), ("2", "_x005F_x000D_", []), ("3", "_x0041_\x0c", []), ("4", " a ", [])]
)
def test_any_text_id_and_answer_comes_back(tmp_path_factory, extension, rows):
    path = tmp_path_factory.mktemp("trip") / f"out{extension}"
    frame = pd.DataFrame(
        [(id, text, tuple(answer)) for id, text, answer in rows], columns=["id", "text", "topics"]
    )
    if extension in (".dta", ".sav") and any("\0" in id + text for id, text, _ in rows):
        with pytest.raises(UserError, match="null character"):
            write_table(frame, path)
        return
    try:
        write_table(frame, path)
    except UserError as refusal:
        assert extension == ".xlsx" and "mixes control characters" in str(refusal)
        assert any("_x0" in id + text or "<r>" in id + text for id, text, _ in rows)
        return
    back = read_table(path)
    if extension == ".sav":  # SPSS pads its texts, so it cannot keep a space at their end.
        rows = [(id.rstrip(" "), text.rstrip(" "), answer) for id, text, answer in rows]
    assert list(zip(back["id"], back["text"], map(json.loads, back["topics"]), strict=True)) == rows


def test_csv_guards_formulas_but_not_numbers():
    frame = pd.DataFrame({"=name": ["=1+1", "-3.5", "@you", "+49 30", "plain"]})
    lines = table_bytes(frame, "csv").decode("utf-8-sig").replace('"', "").splitlines()
    assert lines == ["'=name", "'=1+1", "-3.5", "'@you", "'+49 30", "plain"]


def test_verbatim_csv_is_plain_and_also_comes_back(tmp_path):
    frame = pd.DataFrame({"id": ["1", "2"], "text": ["=1+1", "'@quoted'"]})
    write_table(frame, tmp_path / "out.csv", verbatim=True)
    assert pd.read_csv(tmp_path / "out.csv")["text"].tolist() == ["=1+1", "'@quoted'"]
    assert read_table(tmp_path / "out.csv")["text"].tolist() == ["=1+1", "'@quoted'"]


def test_workbook_has_text_cells_and_number_cells(tmp_path):
    write_table(
        pd.DataFrame({"text": ["=1+1", "007", "http://a.example"], "p": [0.5, None, 1]}), tmp_path / "o.xlsx"
    )
    cells = list(openpyxl.load_workbook(tmp_path / "o.xlsx").active.iter_rows(min_row=2))
    assert [(text.data_type, text.hyperlink) for text, _ in cells] == [("s", None)] * 3
    assert [p.value for _, p in cells] == [0.5, None, 1]


def test_stata_keeps_names_that_it_cannot_spell(tmp_path):
    frame = pd.DataFrame({"id": ["1"], "Who speaks?": ["a"], "in": ["b"], "2020": [1.5], "größe": [""]})
    write_table(frame, tmp_path / "out.dta")
    assert read_table(tmp_path / "out.dta").to_dict("records") == [
        {"id": "1", "Who speaks?": "a", "in": "b", "2020": "1.5", "größe": ""}
    ]


@pytest.mark.parametrize("extension", FORMATS)
def test_pieces_make_one_table_and_no_rows_make_a_file(tmp_path, extension):
    pieces = [pd.DataFrame({"id": [name], "p": [p]}) for name, p in (("a", 0.25), ("b", float("nan")))]
    write_table(iter(pieces), tmp_path / f"out{extension}")
    assert read_table(tmp_path / f"out{extension}").to_dict("list") == {"id": ["a", "b"], "p": ["0.25", ""]}
    write_table(pieces[0].iloc[:0], tmp_path / f"none{extension}")
    assert (tmp_path / f"none{extension}").exists()


def test_a_refused_export_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out.xlsx"
    path.write_bytes(b"old")
    with pytest.raises(UserError, match="32,767 characters.*'long'"):
        write_table(pd.DataFrame({"id": ["short", "long"], "text": ["a", "a" * 40_000]}), path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_a_study_is_not_overwritten_whatever_its_name(tmp_path):
    path = tmp_path / "study.csv"
    path.write_bytes(b"SQLite format 3\0rest")
    with pytest.raises(UserError, match="is a study"):
        write_table(pd.DataFrame({"id": ["1"]}), path)


@pytest.mark.parametrize(("name", "message"), [("out.pdf", ".csv"), ("absent/out.csv", "cannot be written")])
def test_a_bad_destination_is_explained(tmp_path, name, message):
    with pytest.raises(UserError, match=message):
        write_table(pd.DataFrame({"id": ["1"]}), tmp_path / name)


filled = texts.filter(str.strip).filter(
    lambda text: "\0" not in text and "_x" not in text and "<r>" not in text
)
names = filled.map(str.strip).filter(lambda name: "|" not in name)


@pytest.mark.parametrize("extension", [extension for extension in FORMATS if extension != ".sav"])
@settings(max_examples=2, derandomize=True, deadline=None, database=None, phases=UNSHRUNK)
@given(
    rows=st.lists(
        st.tuples(filled, filled, st.sets(st.integers(0, 2))),
        min_size=3,
        max_size=6,
        unique_by=lambda row: row[0],
    ).filter(lambda rows: any(chosen for _, _, chosen in rows)),
    categories=st.lists(names, min_size=3, max_size=3, unique_by=normalised_name),
)
@example(
    rows=[("1.0", "=a", {0, 1, 2}), (" 1", "'-b\r\n", set()), ("1", "NA", {1})],
    categories=["1.0", "e\u0301", "NA"],
)
def test_a_study_survives_export_and_import(tmp_path_factory, extension, rows, categories):
    """What Stata and Excel refuse is left out here, and covered above."""
    folder = tmp_path_factory.mktemp("study")
    ids, words, answers = zip(
        *[(id, text, tuple(categories[n] for n in chosen)) for id, text, chosen in rows], strict=True
    )
    with Study.create(folder / "a.db") as study:
        items.add_items(study, pd.DataFrame({"id": ids, "text": words, "own": words}), "made up")
        book = codebook.save(
            study, Codebook("", (Variable("v", "multi-label", tuple(map(Category, categories))),))
        )
        codings.add_codings(
            study, book.variables[0], pd.DataFrame({"item_id": ids, "coder": "A", "label": answers})
        )
        for name in ("items", "codings"):
            export(study, name, folder / f"{name}{extension}")
    with Study.create(folder / "b.db") as again:
        import_items(again, [folder / f"items{extension}"])
        import_codings(again, read_tables([folder / f"codings{extension}"]), CodingOptions())
        assert items.table(again).values.tolist() == [
            [id, text, text] for id, text in zip(ids, words, strict=True)
        ]
        labels = codings.codings(again, codebook.variable(again)).sort_values("item")["label"]
        assert list(map(set, labels)) == list(map(set, answers))


def test_parquet_takes_lists_that_begin_in_a_later_piece(tmp_path):
    pieces = (
        pd.DataFrame({"id": ["x"], "label": pd.Series([label], dtype=object)}) for label in (None, ("a",))
    )
    write_table(pieces, tmp_path / "out.parquet")
    assert read_table(tmp_path / "out.parquet")["label"].tolist() == ["", '["a"]']
