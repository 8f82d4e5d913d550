"""Other files of the kinds in `inputs/misread`: in other languages, under other names and in other orders."""

import csv
import json
from dataclasses import replace

import openpyxl
import pytest

from annotator.common.errors import UserError
from annotator.files.ambiguity import AmbiguousFile
from annotator.transfer.importing.coding_tables import read_tables
from annotator.transfer.importing.item_file import ItemOptions
from annotator.transfer.importing.options import CodingOptions
from annotator.transfer.importing.plan import plan_import
from annotator.transfer.importing.preview import table_preview
from annotator.transfer.importing.uploads import Uploads

PLACES = ["bridge", "school", "library", "market", "clinic", "museum"]
TEXTS = [f"The council has closed the {place}." for place in PLACES]
IDS, FIRST, SECOND = "123456", "123123", "123321"


@pytest.fixture
def saved(tmp_path):
    """Saves rows as a CSV, sheets of rows as a workbook, or records as JSON Lines."""

    def save(content):
        if isinstance(content, dict):
            book = openpyxl.Workbook()
            for name, rows in content.items():
                sheet = book.create_sheet(name)
                for row in rows:
                    sheet.append(row)
            book.save(path := tmp_path / "in.xlsx")
        elif isinstance(content[0], dict):
            (path := tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, content)))
        else:
            with (path := tmp_path / "in.csv").open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(content)
        return path

    return save


def columns(*heads, cells):
    return [heads, *zip(*cells, strict=True)]


def answers(path, asks):
    """Each variable's answers by each coder, in order of items. With `asks`, the first reading is chosen."""
    tables, options = read_tables([path]), CodingOptions()
    if asks:
        with pytest.raises(AmbiguousFile) as question:
            plan_import(tables, options, None)
        options = replace(options, **question.value.readings[0].options)
    rows = plan_import(tables, options, None).codings
    assert rows["item_id"].nunique() == len(IDS)
    rows = rows.sort_values("item_id", key=lambda ids: ids.factorize()[0], kind="stable")
    return {
        key: "".join(label for (label,) in own["label"]) for key, own in rows.groupby(["variable", "coder"])
    }


def by(variable, *coders):
    return {(variable, coder): given for coder, given in zip(coders, (FIRST, SECOND), strict=False)}


def qualtrics(*questions):
    """One respondent's answers to questions that are given as name, wording and answer."""
    rows = [("ResponseId", "Response ID", "R_1", "_recordId")]
    rows += [(*question, question[0].replace("Q", "QID")) for question in questions]
    return list(
        zip(*((name, text, json.dumps({"ImportId": id}), cell) for name, text, cell, id in rows), strict=True)
    )


def mturk(*heads):
    """Three HITs of two texts each."""
    rows = [(n, "W", "Approved", TEXTS[n], TEXTS[n + 3], FIRST[n], FIRST[n + 3]) for n in range(3)]
    return [("HITId", "WorkerId", "AssignmentStatus", *heads), *rows]


LONG = (IDS * 2, "A" * 6 + "B" * 6)
EACH_TEXT = list(zip(IDS, TEXTS, FIRST, SECOND, strict=True))
CASES = {
    "coder before item, in Polish": (
        columns("Osoba", "Artykuł", "Wydźwięk", cells=(*reversed(LONG), FIRST + SECOND)),
        by("Wydźwięk", "A", "B"),
        "asks",
    ),
    "a rating beside a coded party": (
        columns("unit", "rater", "rating", "party", cells=(*LONG, FIRST * 2, FIRST + SECOND)),
        by("party", "A", "B") | {("rating", "A"): FIRST, ("rating", "B"): FIRST},
        "",
    ),
    "a coder's own age": (
        columns("unit", "rater", "age", "warmth", cells=(*LONG, "4" * 6 + "5" * 6, FIRST + SECOND)),
        by("warmth", "A", "B"),
        "",
    ),
    "two variables in ReCal's pairs": (
        list(zip(FIRST, SECOND, "000111", "000111", strict=True)),
        by("variable 1", "coder 1", "coder 2") | {("variable 2", f"coder {n}"): "000111" for n in (1, 2)},
        "asks",
    ),
    "sheets with columns of their own": (
        {
            "Maëlle": columns("Nr", "Texte", "Avis", cells=(IDS, TEXTS, FIRST)),
            "Côme": columns("Nr", "Texte", "Avis", "notes", "time", cells=(IDS, TEXTS, SECOND, IDS, IDS)),
        },
        by("Avis", "Maëlle", "Côme"),
        "",
    ),
    "a sheet for each coder, with two variables": (
        {
            name: columns("id", "clarity", "warmth", cells=(IDS, own, own))
            for name, own in (("Ana", FIRST), ("Luis", SECOND))
        },
        by("clarity", "Ana", "Luis") | by("warmth", "Ana", "Luis"),
        "",
    ),
    "coders called 1 and 2 under their variables": (
        [
            ("Item", "Clarity", "", "Warmth", ""),
            ("", 1, 2, 1, 2),
            *zip(IDS, FIRST, SECOND, FIRST, SECOND, strict=True),
        ],
        by("Clarity", "1", "2") | by("Warmth", "1", "2"),
        "",
    ),
    "a third coder under a name of her own": (
        columns("id", "coder1", "coder2", "Xolani", cells=(IDS, FIRST, SECOND, FIRST)),
        by("label", "coder1", "coder2") | by("label", "Xolani"),
        "asks",
    ),
    "parties are no initials": (
        columns("id", "SPD", "CDU", cells=(IDS, FIRST, SECOND)),
        by("label", "SPD", "CDU"),
        "asks",
    ),
    "a row for each coder, with no heading": (
        [("", *"abcdef"), ("A", *FIRST), ("B", *SECOND), ("C", *FIRST)],
        by("label", "A", "B") | by("label", "C"),
        "asks",
    ),
    "a Google form in Polish": (
        [
            ("Sygnatura czasowa", "Adres e-mail", *(f"Ocena [{text}]" for text in TEXTS)),
            ("2024/05/01 10:00", "a@example.org", *FIRST),
        ],
        by("Ocena", "a@example.org"),
        "",
    ),
    "a Microsoft form": (
        [
            ("ID", "Start time", "Completion time", "Email", "Name", *TEXTS),
            (1, "", "", "a@example.org", "Ann", *FIRST),
        ],
        by("label", "1"),
        "",
    ),
    "a Qualtrics matrix for each text": (
        qualtrics(
            *((f"Q{n}_1", f"{text} - clear", one) for n, text, one, _ in EACH_TEXT),
            *((f"Q{n}_2", f"{text} - warm", two) for n, text, _, two in EACH_TEXT),
        ),
        {("clear", "R_1"): FIRST, ("warm", "R_1"): SECOND},
        "",
    ),
    "two Qualtrics questions after each text": (
        qualtrics(
            *((f"Q{n}1", f"{text} Is it clear?", one) for n, text, one, _ in EACH_TEXT),
            *((f"Q{n}2", f"{text} Is it warm?", two) for n, text, _, two in EACH_TEXT),
        ),
        {("Is it clear?", "R_1"): FIRST, ("Is it warm?", "R_1"): SECOND},
        "",
    ),
    "MTurk's texts a and b": (
        mturk("Input.s_a", "Input.s_b", "Answer.tone_a", "Answer.tone_b"),
        by("tone", "W"),
        "",
    ),
    "MTurk's texts in words": (
        mturk("Input.left", "Input.right", "Answer.one", "Answer.two"),
        by("label", "W"),
        "asks",
    ),
    "Argilla 1, with a draft": (
        [
            {
                "external_id": id,
                "fields": {"text": text},
                "responses": [
                    {"user_id": user, "status": status, "values": {"stance": {"value": value}}}
                    for user, status, value in (
                        ("u", "submitted", one),
                        ("v", "submitted", two),
                        ("w", "draft", one),
                    )
                ],
            }
            for id, text, one, two in EACH_TEXT
        ],
        by("stance", "u", "v"),
        "",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_codings(saved, case):
    content, expected, asks = CASES[case]
    assert answers(saved(content), asks) == expected


def test_names_that_happen_to_have_two_parts_name_no_coders(saved):
    heads = ("del_ms", "con_ms", "so_ms", "del_nca", "con_nca")
    path = saved(columns("id", "label", *heads, cells=(IDS, FIRST, *["010011"] * 5)))
    assert answers(path, asks=False) == by("label", "in")


@pytest.mark.parametrize(
    ("cells", "meant"),
    [("1 2 3 5 7 9", {"9": ""}), ("300 300 2,500 1000 20 20", {"2,500": "2500"})],
)
def test_numbers_that_are_asked_about(saved, cells, meant):
    path = saved(columns("id", "coder", "label", cells=(IDS, "A" * 6, cells.split())))
    with pytest.raises(AmbiguousFile) as question:
        plan_import(read_tables([path]), CodingOptions(), None)
    assert question.value.readings[0].options == {"map_category": meant}


def test_the_preview_refuses_answers_without_any_category(saved):
    path = saved([("item_id", "coder", "variable", "kind", "label"), ("1", "A", "v", "multi-label", "[]")])
    with pytest.raises(UserError, match="0 categories"):
        plan_import(read_tables([path]), CodingOptions(), None)


def test_ids_that_rounding_made_equal_are_refused(cli, saved, tmp_path):
    path = saved(
        {"Posts": columns("tweet_id", "content", cells=([1316456789012345678 + n for n in range(6)], TEXTS))}
    )
    assert "rounded" in cli("import", tmp_path / "s.db", path, fails=True).output


TEXT, BIOGRAPHY = "Die Fähre war schön", "I write about boats and the people who sail them"


@pytest.mark.parametrize(
    "record",
    [
        {
            "source_platform": "tiktok.com",
            "data": {"id": 1, "desc": TEXT, "createTime": 1, "author": {"signature": BIOGRAPHY}},
        },
        {
            "__import_meta": {"source_platform": "x.com"},
            "rest_id": "1",
            "legacy": {"full_text": TEXT},
            "bio": BIOGRAPHY,
        },
        {
            "chats": {
                "list": [
                    {
                        "messages": [
                            {
                                "id": 1,
                                "type": "message",
                                "date": "",
                                "from": "A",
                                "text": ["Die ", {"text": TEXT[4:]}],
                            }
                        ]
                    }
                ]
            }
        },
        {
            "text_post_app_text_posts": [
                {"media": [{"uri": "", "creation_timestamp": 1, "title": TEXT.encode().decode("latin-1")}]}
            ]
        },
        {"data": [{"id": "1", "text": "Die…", "note_post": {"text": TEXT}}]},
    ],
)
def test_platforms(saved, record):
    (path,) = Uploads([saved([record])]).paths
    assert table_preview(path, ItemOptions()).items["text"].tolist() == [TEXT]
