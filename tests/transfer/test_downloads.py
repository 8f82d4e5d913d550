"""Made-up downloads in the layouts of platforms, news databases and labelling tools."""

import json
import zipfile
from pathlib import Path

import pytest

import intercoder
from annotator.files.ambiguity import AmbiguousFile
from annotator.files.tables import read_table

POST = {
    "uri": "at://did:plc:1/app.bsky.feed.post/3k",
    "author": {"handle": "ann.example"},
    "record": {"text": "Late again", "createdAt": "2024-05-06T12:00:00+02:00"},
}
COMMENT = {"textDisplay": "Late<br>again", "textOriginal": "Late again", "authorDisplayName": "@ann"}


@pytest.fixture
def read(tmp_path):
    def run(content, name="in.json", **options):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        return read_table(tmp_path / name, **options)

    return run


@pytest.mark.parametrize(
    ("document", "first"),
    [
        ({"posts": [POST]}, {"author": "ann.example", "date": "2024-05-06 10:00:00"}),
        ({"feed": [{"post": POST}], "cursor": "x"}, {"id": POST["uri"]}),
        (
            {
                "did": "did:plc:1",
                "time_us": 1,
                "kind": "commit",
                "commit": {"cid": "b1", "record": POST["record"]},
            },
            {"id": "b1"},
        ),
        ({"items": [{"id": "U1", "snippet": {"topLevelComment": {"snippet": COMMENT}}}]}, {"author": "@ann"}),
        ([{"timestamp": 1, "data": [{"post": "Late again"}, {"update_timestamp": 2}]}], {}),
        (
            {
                "comments_v2": [
                    {"timestamp": 1, "data": [{"comment": {"comment": "Late again", "author": "LÃ¸ye"}}]}
                ]
            },
            {"author": "Løye"},
        ),
        (
            {
                "data": {
                    "children": [
                        {
                            "data": {
                                "id": "a",
                                "subreddit": "s",
                                "created_utc": 1,
                                "title": "Late again",
                                "selftext": "[removed]",
                            }
                        }
                    ]
                }
            },
            {"id": "a"},
        ),
        ({"status": "ok", "result": {"tags": [{"n": 1}, {"n": 2}], "hits": [{"text": "Late again"}]}}, {}),
    ],
)
def test_json_downloads(read, document, first):
    assert read(document).iloc[0][["text", *first]].to_dict() == {"text": "Late again", **first}


def test_among_several_lists_of_texts_the_user_picks(read):
    document = {"questions": [{"text": "Why?"}], "threads": [{"replies": [{"body": "A"}, {"body": "B"}]}]}
    with pytest.raises(AmbiguousFile) as asked:
        read(document)
    assert read(document, **asked.value.readings[1].options)["body"].tolist() == ["A", "B"]


FACTIVA = [
    *(
        "Harbour plan approved",
        "By A. Writer",
        "120 words",
        "4 March 2021",
        "07:15",
        "The Coast Herald",
        "COAHER",
        "English",
    ),
    *(
        "Copyright 2021 Example Media",
        "The council agreed.",
        "Work starts soon.",
        "Document COAHER0020210304eh340001x",
    ),
]
TAGGED = [
    *(
        "HD",
        "Harbour plan approved",
        "WC",
        "120 words",
        "PD",
        "4 March 2021",
        "SN",
        "The Coast Herald",
        "LP",
        "The council agreed.",
    ),
    *("TD", "Work starts soon.", "NS", "gcat : News", "AN", "Document COAHER0020210304eh340001x"),
]
OLD_NEXIS = (
    "      1 of 2 DOCUMENTS\n\n     The Coast Herald\n\n    March 4, 2021 Thursday\n\nHarbour plan "
    "approved\n\nBYLINE: A. Writer\n\n"
    "LENGTH: 120 words\n\nThe council\nagreed.\n\nWork starts soon.\n\nLOAD-DATE: March 10, 2021\n\n"
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in.rtf", "{\\rtf1\\ansi " + "\\par ".join(FACTIVA * 2) + "\\par Search Summary}"),
        (
            "in.html",
            "<html><body><table>"
            + "".join(f"<tr><td>{line}</td></tr>" for line in TAGGED * 2)
            + "</table></body></html>",
        ),
        ("in.txt", OLD_NEXIS * 2),
    ],
    ids=["Factiva", "Factiva with tags", "Nexis as text"],
)
def test_news_downloads(read, name, content):
    article = [
        "The council agreed.\n\nWork starts soon.",
        "Harbour plan approved",
        "The Coast Herald",
        "2021-03-04",
    ]
    assert read(content, name)[["text", "headline", "source", "date"]].values.tolist() == [article] * 2


def test_tagged_citations(read):
    content = "FN Clarivate\nVR 1.0\nPT J\nTI Ferries\nAB Late\n   again\nER\n\nEF\n"
    assert read(content, "in.txt")[["text", "title"]].values.tolist() == [["Late again", "Ferries"]]


def test_a_zip_of_articles_is_no_zip_of_laws(tmp_path):
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        archive.write(Path(__file__).parent / "inputs" / "misread" / "nexis-uni.DOCX", "Files.DOCX")
    with intercoder.create(tmp_path / "s.db") as study:
        assert study.import_(tmp_path / "in.zip")[0].items_added == 3


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "user_state.json",
            {
                "user_id": "ann",
                "instance_id_to_label_to_value": {"p1": [[{"schema": "tone", "name": "good"}, "1"]]},
            },
        ),
        ("potato.csv", "instance_id,user_id,tone.good,tone.bad\np1,ann,good,\n"),
        ("potato.tsv", "user\tinstance_id\tdisplayed_text\ttone:::good\ttone:::bad\nann\tp1\tLate\t1\t\n"),
        (
            "argilla.json",
            [
                {
                    "id": "p1",
                    "fields": {"text": "Late"},
                    "responses": {"tone": [{"value": "good", "user_id": "ann"}]},
                }
            ],
        ),
    ],
)
def test_labelling_tools(tmp_path, name, content):
    (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
    with intercoder.create(tmp_path / "s.db") as study:
        study.import_codings(tmp_path / name)
        assert study.export("codings")[["item_id", "coder", "variable", "label"]].values.tolist() == [
            ["p1", "ann", "tone", "good"]
        ]
