import pandas as pd
import pytest

from annotator.common.errors import UserError
from annotator.laws import COLUMNS, PARTS, SPLITS, read_laws, split_texts


def test_ids_survive_resaving_and_company(save, make, act_text, tmp_path):
    alone = read_laws([save("one/act.txt", act_text)])
    resaved = read_laws([save("two/act.txt", act_text.replace("\n", "\r\n").encode("utf-16"))])
    zipped = read_laws([save("all.zip", make["zip"]({"x/act.txt": act_text, "b.txt": "Article 1\nSit."}))])
    assert alone.equals(resaved)
    assert list(zipped[zipped.document == "act"].id) == list(alone.id)


def test_ids_and_places_do_not_depend_on_the_parts_kept(save, act_text):
    path = save("act.txt", act_text)
    everything = read_laws([path], parts=PARTS)
    assert list(everything.place) == list(range(1, len(everything) + 1))
    assert everything[everything.part == "enacting"].reset_index(drop=True).equals(read_laws([path]))


def test_ids_differ_between_splits_and_between_acts_of_one_name(save, act_text, tmp_path):
    save("a/document.txt", act_text)
    save("b/document.txt", act_text.replace("three legs", "four legs"))
    items = pd.concat(read_laws([tmp_path], split, PARTS) for split in SPLITS)
    assert items.id.is_unique
    assert set(items.document) == {"a/document.txt", "b/document.txt"}


def test_every_file_of_a_folder_is_accounted_for(save, make, act_text, tmp_path):
    save("act.txt", act_text)
    save("more.zip", make["zip"]({"in.zip": make["zip"]({"act.txt": act_text}), "__MACOSX/._act.txt": "x"}))
    save("list.csv", "file\nact")
    save("annex.xml", "<ANNEX><P>Oak.</P></ANNEX>")
    left, steps = {}, []
    items = read_laws([tmp_path], left_out=left.__setitem__, progress=lambda done, _: steps.append(done))
    assert set(items.document) == {"act"}
    assert set(left) == {"more.zip/in.zip/act.txt", "list.csv", "annex.xml"}
    assert left["more.zip/in.zip/act.txt"] == "a copy of act.txt"
    assert len(steps) == 6 and steps == sorted(steps)


def test_long_texts_keep_their_rows_columns(act_text):
    table = pd.DataFrame(
        {
            "celex": ["A", "B", "C"],
            "body": [act_text, "", "One. Two."],
            "year": list("123"),
            "part": list("xyz"),
        },
        index=[2, 3, 5],
    )
    items = split_texts(table, "articles", text="body", id="celex")
    assert list(items.columns) == [*COLUMNS, "year", "part_user"]
    assert list(items.index) == [2, 2, 2, 3, 5]
    assert list(items.document + items.year + items.part_user) == ["A1x"] * 3 + ["B2y", "C3z"]
    assert list(items.text[-2:]) == ["", "One. Two."]


def test_rows_without_ids_get_stable_distinct_ones():
    table = pd.DataFrame({"text": ["Yes. No.", "Yes. No.", "Maybe."]})
    ids = split_texts(table, "sentences").id
    assert ids.is_unique
    assert set(split_texts(table[::-1], "sentences").id) == set(ids)


@pytest.mark.parametrize("options", [{"split": "words"}, {"parts": ["preface"]}, {"text": "body"}])
def test_an_unknown_choice_is_refused(options):
    with pytest.raises(UserError, match="[Cc]hoose"):
        split_texts(pd.DataFrame({"text": ["Sit."]}), **{"split": "articles", **options})
