"""A file of codings that was also imported as items keeps nothing of an erased coder."""

import pytest

from annotator.core import coders, items, sample
from annotator.core.study import Study
from annotator.transfer.importing.erasing import erase_from_items

LONG = "id,text,coder,label,note,year\n1,One,Rosalind,a,mine,2020\n2,Two,Ben,b,his,2021\n2,Two,Rosalind,b,,2021\n"


@pytest.fixture
def erased(cli, tmp_path):
    """Imports a file as items and as codings, erases a coder, and returns the items' own columns."""

    def run(content, *options, name="Rosalind", file="Rosalind.csv", codings=None, before=lambda study: None):
        (tmp_path / file).write_text(content)
        cli("import", tmp_path / "s.db", tmp_path / file)
        (tmp_path / file).write_text(codings or content)
        cli("import-codings", tmp_path / "s.db", tmp_path / file, *options)
        with Study.open(tmp_path / "s.db") as study:
            before(study)
            with study.write():
                erase_from_items(study, coders.named(study, name).id, [name])
            records = [
                *study.db.execute("SELECT * FROM imports"),
                *study.db.execute("SELECT * FROM coding_imports"),
            ]
            assert "Rosalind" not in str(records)
            return items.table(study).drop(columns=["id", "text"]).to_dict("list")

    return run


@pytest.mark.parametrize(
    ("options", "name"), [((), "Rosalind"), (("--map-coder", "Rosalind=R", "--map-category", "a=x"), "R")]
)
def test_a_row_for_each_coding(erased, options, name):
    assert erased(LONG, *options, name=name) == {
        "coder": ["", "Ben"],
        "label": ["", "b"],
        "note": ["", "his"],
        "year": ["2020", "2021"],
    }


def test_columns_under_other_names(erased):
    content = "id,text,wer,Kategorie\n1,One,Rosalind,a\n2,Two,Ben,b\n"
    found = erased(content, "--coder-column", "wer", "--column", "Kategorie")
    assert found == {"wer": ["", "Ben"], "Kategorie": ["", "b"]}


@pytest.mark.parametrize("heads", ["Rosalind,Ben", "Rosalind (expert),Ben"])
def test_a_column_for_each_coder(erased, heads):
    content = f"id,text,{heads},year\n1,One,a,a,2020\n2,Two,b,a,2021\n"
    options = [part for head in heads.split(",") for part in ("--column", head)]
    assert erased(content, *options, "--shape", "wide") == {"Ben": ["a", "a"], "year": ["2020", "2021"]}


def test_a_file_that_names_no_coder(erased):
    assert erased("id,text,label\n1,One,a\n2,Two,b\n") == {"label": ["", ""]}


def test_what_only_resembles_the_coder_stays(erased):
    content = "id,text,speaker,wave,label\n1,One,Rosalind,1,a\n2,Two,Orlando,2,b\n3,Three,Celia,1,b\n"
    kept = {"speaker": ["Rosalind", "Orlando", "Celia"], "wave": ["1", "2", "1"], "label": ["a", "b", "b"]}
    assert erased(content, codings="id,coder,label\n1,Rosalind,a\n") == kept
    assert erased(content, codings="id,coder,label\n1,1,a\n", name="1", file="in.csv") == kept


def test_a_sample_stratified_by_coder_keeps_its_chances(erased):
    chances = []

    def draw(study):
        sample.draw_stratified(study, "coder", {"Rosalind": 1})
        chances.extend([study.path, sample.inclusion_probabilities(study).tolist()])

    assert erased(LONG, before=draw)["coder"] == ["erased 1.1", "Ben"]
    assert sample.inclusion_probabilities(Study.open(chances[0])).tolist() == chances[1]
