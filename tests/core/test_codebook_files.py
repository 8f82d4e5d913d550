"""Codebooks from spreadsheets, and as documents."""

import io

import docx
import pandas as pd
import pytest
from lxml import html

import intercoder
from annotator.common.errors import UserError
from annotator.core import codebook, codebook_edits, codebook_files, labels
from annotator.core.codebook import file
from tests.support.acting import imported


def load(study, text, **options):
    found = codebook_files.read_upload(study, text.encode(), "my codebook.csv", **options)
    return codebook.save(study, found.draft)


def paths(variable):
    return [" > ".join(each.name for each in variable.path(category)) for category in variable.offered]


@pytest.mark.parametrize(
    "text",
    [
        "Topic,Subtopic\n3 Health,301 Care\n3 Health,302 Drugs\n6 Schools,\n",
        "Topic,Subtopic\n3 Health,301 Care\n,302 Drugs\n,\n6 Schools,\n",
        "Topic;Subtopic\n3 Health;\n;301 Care\n;302 Drugs\n6 Schools;\n",
        "code,name,parent\n301,Care,3\n3,Health,\n302,Drugs,Health\n6,Schools,NA\n",
        "Major code,Major name,Code,Title\n3,Health,301,Care\n3,Health,302,Drugs\nNA,NA,6,Schools\n",
        "category,code,parent\nHealth,3,\nCare,301,3\nDrugs,302,3\nSchools,6,\n",
        "Topic,Subtopic\n3 Health,301 Care\n3 Health,302 Drugs\n6 Schools,6 Schools\n",
    ],
    ids=range(7),
)
def test_the_ways_people_lay_out_a_tree(text, study):
    tone, tree = load(study, text).asked
    assert (tone.name, tree.name) == ("tone", "my")
    assert paths(tree) == ["3 Health", "3 Health > 301 Care", "3 Health > 302 Drugs", "6 Schools"]


def test_several_variables_in_one_sheet(study):
    text = "variable,type,question,category,examples\ntone,ordinal,How?,bad,Ugh\n,,,bad,No\n,,,good,\nsum,ratio,,,\n"
    tone, amount = load(study, text).asked
    assert (tone.kind, tone.question, paths(tone)) == ("ordinal", "How?", ["bad", "good"])
    assert (tone.offered[0].examples, amount.kind, amount.level) == (("Ugh", "No"), "number", "ratio")


def test_codes_that_were_imported_first_get_their_names_and_tree(study):
    codebook_edits.start(study, "cap", "301, 302")
    imported(study, [("i0", "Ann", "expert", "302")])
    text = "topic,code,title\nHealth,301,Care\nHealth,302,Drugs\n"
    book = load(study, text)
    assert [labels.settled(study, view).tolist() for view in book.asked[0].depths] == [
        ["302 Drugs"],
        ["Health"],
    ]
    book = codebook_edits.add_example(study, book.asked[0], "302", "Pills\ncost more.")
    assert load(study, text) == book and book.asked[0].category("302").examples == ("Pills cost more.",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\nx,y\n", "no column of categories"),
        ("name,parent\nx,z\ny,\n", "z is no category"),
        ("name,parent\nx,y\ny,x\n", "under itself"),
        ("name,definition\nx,One.\nx,Two.\n", "Row 3 .* second definition"),
        ("name,definition\nx,One.\n,Two.\n", "Row 3 .* no category"),
    ],
    ids=range(5),
)
def test_a_bad_sheet_names_its_cause(text, cause, study):
    with pytest.raises(UserError, match=cause):
        load(study, text)


def test_the_manifesto_projects_spreadsheet(data, study, cli):
    said = cli("codebook", study.path, data / "state-of-the-union-topics" / "manifesto-codebook.csv").stderr
    tree = codebook.variable(study, "manifesto")
    assert [len(view.names) for view in tree.depths] == [150, 8, 118]
    assert [c.name for c in tree.path(tree.category("201.2"))] == [
        "2 Freedom and Democracy",
        "201 Freedom and Human Rights",
        "201.2 Human Rights",
    ]
    assert tree.category("102").definition.endswith("the manifesto country has a special relationship.")
    assert "not used: “type”, “variable_name”, “label”" in said


def test_a_frame_in_and_documents_out(study, tmp_path):
    frame = pd.DataFrame(
        {"code": [1, 2], "name": ["<b>a</b>", "b"], "parent": [None, 1], "definition": ["x\x01y", None]}
    )
    with intercoder.open(study.path) as opened:
        opened.codebook(frame, variable="kind", out=tmp_path / "book.html")
        opened.codebook(template="relevance", add=True, out=tmp_path / "book.docx")
        with pytest.raises(UserError, match=".docx"):
            opened.codebook(template="stance", out=tmp_path / "book.pdf")
    assert [v.name for v in codebook.current(study).asked] == ["tone", "kind", "relevance", "portrayal"]
    assert html.parse(tmp_path / "book.html").xpath("//h3/text()")[-2:] == ["1 <b>a</b>", "2 b"]
    written = {
        p.text: p.style.name
        for p in docx.Document(io.BytesIO((tmp_path / "book.docx").read_bytes())).paragraphs
    }
    assert (written["1 <b>a</b>"], written["xy"], written["2 b"]) == ("Heading 2", "Normal", "Heading 3")
    assert any(text.endswith("asked only if relevance is “relevant”.") for text in written)


def test_every_template_defines_every_category():
    variables = [variable for name in file.TEMPLATES for variable in file.template(name).variables]
    assert all(v.question and all(c.definition for c in v.categories) for v in variables)


def test_the_tree_in_a_file_of_coded_texts(data, study):
    found = codebook_files.read(study, data / "state-of-the-union-topics" / "items.csv", "topic")
    tree = codebook.save(study, found.draft).asked[1]
    assert (len(tree.children(None)), len(tree.names), tree.parent_of(tree.category("398")).name) == (
        22,
        189,
        "Health",
    )
    assert "several parents" in found.notes[1]
