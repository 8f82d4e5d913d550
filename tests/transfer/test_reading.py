"""A table as people save it reads the same as a clean one, or is refused with the cause."""

import bz2
import json
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
import rdata

from annotator.common.errors import UserError
from annotator.files import decoding, limits
from annotator.files.tables import read_chunks, read_table, sheet_names

ROWS = [
    ["1", "Die Behörde kann Gebühren erheben, wenn nötig; sonst nicht"],
    ["2", 'Sie sagte „nein“ und "nie"'],
]


@pytest.fixture
def read(tmp_path):
    def run(content, name="in.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name, **options)

    return run


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    ("encoding", "end", "above"),
    [
        ("utf-8", "\n", ""),
        ("utf-8-sig", "\r\n", "Comments\r\n\r\n"),
        ("cp1252", "\r\n", "Export\r\n"),
        ("utf-16", "\r\n", ""),
        ("mac-roman", "\r", ""),
    ],
)
def test_separators_encodings_and_titles(read, separator, encoding, end, above):
    body = pd.DataFrame(ROWS, columns=["Nr", " Satz "]).to_csv(sep=separator, lineterminator=end, index=False)
    table = read((above + body).encode(encoding))
    assert (list(table.columns), table.values.tolist()) == (["Nr", "Satz"], ROWS)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("sep=;\nid;text\n1;a, b\n", [["1", "a, b"]]),
        ("Exported:,2024\nid,text\n1,a\n", [["1", "a"]]),
        ("Wave,Text\n\nid,text,n\n1,a,2\n", [["1", "a", "2"]]),
        ("Nr,A,B\n1,review,comment\n2,a,b\n", [["1", "review", "comment"], ["2", "a", "b"]]),
        ("A,B\nreview,review\na,b\n", [["review", "review"], ["a", "b"]]),
        ("A,B\nreview,post\nreview,b\n", [["review", "post"], ["review", "b"]]),
        ("text\ntext\nother\n", [["text"], ["other"]]),
        ("Comments\nid,text\n1,a\n", [["1", "a"]]),
        ("text\nHello, world\nYes, no\n", [["Hello, world"], ["Yes, no"]]),
        ('text\n"Hello, world"\n', [["Hello, world"]]),
        ('id\ttext\n1\t"Never closed\n2\tb\n', [["1", '"Never closed'], ["2", "b"]]),
        ('id,text\n1,"Said \\"no\\", twice"\n', [["1", 'Said "no", twice']]),
        ('id\ttext\n1\t"A" b\n2\t"c\n3\td"\n', [["1", '"A" b'], ["2", '"c'], ["3", 'd"']]),
        ('id, text\n1, "a, b"\n', [["1", "a, b"]]),
        ('"id","text"\n"1","a","x"\n"2","b","y"\n', [["1", "a", "x"], ["2", "b", "y"]]),
        (",text\n0,a\n", [["0", "a"]]),
        ("1,No header here.\n2,None\n", [["1", "No header here."], ["2", "None"]]),
        ("id,text,,\n1,a,,\nid,text,,\n2,b\n", [["1", "a"], ["2", "b"]]),
        ("\ufeffid,text\n1,'@quoted'\n", [["1", "'@quoted'"]]),
        ("Nr,Art,Satz\n1,text,a\n2,tweet,b\n", [["1", "text", "a"], ["2", "tweet", "b"]]),
    ],
)
def test_csv_as_programs_write_it(read, content, expected):
    assert read(content).values.tolist() == expected


def test_row_numbers_are_those_of_a_spreadsheet(read):
    assert list(read('Title\n\nid,text\n1,"a\nb"\n\n2,c\n').index) == [4, 6]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Gebühren", "utf-8"),
        ("Gebühren", "cp1252"),
    ],
)
def test_the_first_accent_may_come_late(read, text, encoding):
    plain = "".join(f"{n},plain words in a row of some length\n" for n in range(2_000))
    assert read(f"id,text\n{plain}x,{text}\n".encode(encoding))["text"].iloc[-1] == text


def test_cyrillic_from_windows(read):
    text = "Государства могут отступить от этой статьи"
    assert read(f"id,text\n1,{text}\n".encode("cp1251"))["text"].iloc[0] == text


@pytest.mark.parametrize("judged", [8, 9, 10, 11, 1_000])
@pytest.mark.parametrize("text", ["€ é", "<meta charset=windows-1252> é", "\x07\x1b$B\x01", "+AGE- ~{x~}"])
def test_valid_utf_8_is_read_wherever_the_judged_part_ends(read, monkeypatch, text, judged):
    monkeypatch.setattr(decoding, "_JUDGED_BYTES", judged)
    assert read(f"id,text\n{text},b\n")["id"].iloc[0] == text


@pytest.mark.parametrize(
    ("text", "encoding"), [("crème à la", "cp1252"), ("a bell\x07\x01\x02 and a null\x00", "ascii")]
)
def test_a_few_odd_characters_among_english_lines(read, text, encoding):
    plain = "1,We thank all who came to the meeting on the new budget for the schools of this state\n" * 3
    assert read(f"id,text\n{plain}x,{text}\n".encode(encoding))["text"].iloc[-1] == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["Fees are due.", "Gebühren sind fällig."])
def test_utf_16_without_a_mark(read, encoding, text):
    assert read(f"id,text\r\n1,Yes\r\n2,{text}\r\n".encode(encoding))["text"].tolist() == ["Yes", text]


def test_a_file_that_changes_from_utf_8_to_another_encoding_late_is_refused_with_the_place(read, monkeypatch):
    monkeypatch.setattr(decoding, "_JUDGED_BYTES", 500)
    with pytest.raises(UserError, match="caf\ufffd au lait"):
        read(("id,text\n" + "1,Gebühren\n" * 100).encode() + b"2,caf\xe9 au lait\n")


@pytest.mark.parametrize(
    ("content", "left_out"),
    [
        ("id,A,B\n1,1,1\n2,3,2\nTotal,4,3\nKappa,0.3,\n", [4, 5]),
        ("A,B\n-,(1-5)\n1,1\n3,2\n", [2]),
        ("text,likes\nGood day,3\nBad day,4\nTotal:,7\n", [4]),
        ("text,year\nShell,2020\nExxon,2020\nTotal,2020\n", []),
        ("id,text\n1,Shell\n2,Exxon\n3,Total\n", []),
        ("A,B\n-,-\n+,-\n+,+\n", []),
    ],
)
def test_units_and_totals_are_left_out_by_name(read, content, left_out):
    noted = []
    table = read(content, on_bad_row=lambda row, reason: noted.append(row))
    assert noted == left_out and len(table) + len(noted) == content.count("\n") - 1


def test_an_encoding_can_be_named(read):
    assert read("id,text\n1,è già così\n".encode("cp1252"), encoding="cp1252")["text"].iloc[0] == "è già così"


def test_pieces_add_up_to_the_table(read, tmp_path):
    whole = read("id,text\n" + "".join(f"{n},t\n" for n in range(500)))
    pieces = list(read_chunks(tmp_path / "in.csv", rows=200))
    assert [len(piece) for piece in pieces] == [200, 200, 100] and pd.concat(pieces).equals(whole)


@pytest.mark.parametrize("orient", ["records", "columns", "split", "table"])
@pytest.mark.parametrize("indent", [None, 2])
def test_json_as_pandas_writes_it(read, orient, indent):
    content = pd.DataFrame(ROWS, columns=["id", "text"]).to_json(orient=orient, indent=indent)
    assert read(content, "in.json")[["id", "text"]].values.tolist() == ROWS


def test_json_keeps_spelling_and_flattens(read):
    table = read(
        '{"text": "cut \\ud83d", "p": 3.50, "meta": {"tags": ["a"], "x": null}}\n{"text": "b"}\n', "in.jsonl"
    )
    assert table.iloc[0].to_dict() == {"text": "cut \ufffd", "p": "3.50", "meta.tags": '["a"]', "meta.x": ""}


def test_workbook_sheets_and_cells(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this file"])
    sheet = book.create_sheet("Posts")
    for row, cells in enumerate([["id", "text", "date"], [1, 3.5, pd.Timestamp("2020-01-02")]], 3):
        for column, cell in enumerate(cells, 2):
            sheet.cell(row, column, cell)
    book.save(tmp_path / "in.xlsx")
    assert sheet_names(tmp_path / "in.xlsx") == ["Posts", "Sheet"]
    assert read_table(tmp_path / "in.xlsx").to_dict("index") == {
        4: {"id": "1", "text": "3.5", "date": "2020-01-02"}
    }
    with pytest.raises(UserError, match="choose one of Posts, Sheet"):
        read_table(tmp_path / "in.xlsx", "Other")


def test_parquet_keeps_long_ids_beside_missing_ones(tmp_path):
    pq.write_table(
        pa.table({"id": [1234567890123456789, None], "text": ["a", None]}), tmp_path / "in.parquet"
    )
    assert read_table(tmp_path / "in.parquet").values.tolist() == [["1234567890123456789", "a"], ["", ""]]


@pytest.mark.parametrize("extension", ["sav", "dta", "rds"])
def test_statistical_files(tmp_path, extension):
    path = str(tmp_path / f"in.{extension}")
    frame = pd.DataFrame({"id": [1.0, 2.0], "text": ["Größe", "NA"], "tone": [1, None]})
    if extension == "rds":
        rdata.write_rds(path, frame.assign(tone=["good", None]).astype({"text": object, "tone": object}))
    else:
        getattr(pyreadstat, f"write_{extension}")(frame, path, variable_value_labels={"tone": {1: "good"}})
    assert read_table(path).values.tolist() == [["1", "Größe", "good"], ["2", "NA", ""]]


V1 = {
    "id_str": "1234567890123456789",
    "created_at": "Wed Oct 14 19:10:11 +0000 2020",
    "user": {"screen_name": "Parks"},
}
V2 = {"id": "1234567890123456789", "created_at": "2020-10-14T19:10:11.000Z", "author_id": "9"}
USERS = {"users": [{"id": "9", "username": "Parks"}]}
RETWEET = {"text": "RT @Zoo: Fish…", "referenced_tweets": [{"type": "retweeted", "id": "5"}]}


@pytest.mark.parametrize(
    ("record", "text"),
    [
        (V1 | {"text": "Fish…", "extended_tweet": {"full_text": "Fish &amp; chips"}}, "Fish & chips"),
        (
            V1 | {"text": "RT…", "retweeted_status": {"full_text": "All", "user": {"screen_name": "Zoo"}}},
            "RT @Zoo: All",
        ),
        ({"data": [V2 | {"text": "Fish…", "note_tweet": {"text": "All"}}], "includes": USERS}, "All"),
        (
            {"data": [V2 | RETWEET], "includes": USERS | {"tweets": [{"id": "5", "text": "All"}]}},
            "RT @Zoo: All",
        ),
        (V2 | {"text": "Flattened", "author": {"username": "Parks"}}, "Flattened"),
    ],
)
def test_tweets_have_their_full_text_id_account_and_date(read, record, text):
    row = read(json.dumps(record), "in.jsonl").iloc[0]
    assert row.tolist()[:4] == ["1234567890123456789", text, "Parks", "2020-10-14 19:10:11"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("in.csv", "", "is empty"),
        ("in.csv", "id,text\n", "no rows"),
        ("in.csv", "id,text\n1,a\n2,b,c\n3,d\n", "Row 3"),
        ("in.csv", bytes(range(256)) * 9, "does not hold text"),
        ("in.xlsx", "id,text\n1,a\n", "cannot be read"),
        ("in.parquet", "PAR1", "cannot be read"),
        ("in.dta", "junk", "cannot be read"),
        ("in.rds", "junk", "cannot be read|no table"),
        ("in.json", '[{"text": "a"},\n{]', "line 2"),
        ("in.json", "[" * 100_000, "nested"),
        ("in.json", '{"a":' * 70 + "1" + "}" * 70, "nested"),
        ("in.pages", "x", "not a known kind"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_refusals_name_the_cause(read, name, content, cause):
    with pytest.raises(UserError, match=cause):
        read(content, name)


@pytest.mark.parametrize(
    ("limit", "name", "content", "cause"),
    [
        ("FILE_BYTES", "in.csv", "id,text\n" + "1,a\n" * 50, "larger than"),
        ("TEXT_CHARACTERS", "in.csv", "id,text\n1," + "a" * 101, "Row 2 .* characters"),
        ("TEXT_CHARACTERS", "in.jsonl", json.dumps({"text": "a" * 101}), "Row 1 .* characters"),
        ("COLUMNS", "in.csv", "id," * 101 + "text\n1\n", "columns"),
        ("UNPACKED_BYTES", "in.rds", bz2.compress(bytes(1000)), "unpacks"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_limits(read, monkeypatch, limit, name, content, cause):
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(UserError, match=cause):
        read(content, name)


def test_a_workbook_that_unpacks_too_far_is_not_opened(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 10_000)
    with zipfile.ZipFile(tmp_path / "in.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(20_000))
    with pytest.raises(UserError, match="unpacks"):
        read_table(tmp_path / "in.xlsx")


def test_a_streamed_file_may_pass_the_size_limit(read, tmp_path, monkeypatch):
    read("id,text\n" + "1,a\n" * 50)
    monkeypatch.setattr(limits, "FILE_BYTES", 100)
    assert len(next(read_chunks(tmp_path / "in.csv", any_size=True))) == 50
