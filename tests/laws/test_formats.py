import pytest

from annotator.common.errors import UserError
from annotator.laws import PARTS, is_law, law_text, read_laws


def rows(frame, *columns):
    return list(frame[list(columns)].itertuples(index=False, name=None))


def test_every_format_gives_the_same_provisions(act_file, act_provisions):
    assert is_law(act_file)
    assert rows(read_laws([act_file]), "article", "heading", "number", "text") == act_provisions


def test_other_parts_are_marked(act_file):
    text = read_laws([act_file], parts=PARTS).groupby("part").text.agg(" ".join)
    assert "public benches" in text["title"]
    assert "People like to sit" in text["recitals"]
    assert "CHAPTER I" in text["divisions"]
    assert "A. SITTER" in text["signatures"]
    assert "So is teak" in text["annexes"]


def test_whole_text_keeps_every_word_in_order(act_file, act_text):
    expected = act_text.replace("General provisions", "").split()
    assert law_text(act_file).replace("General provisions", "").split() == expected


def test_bill_sections_quoted_and_struck(save):
    bill = """<?xml version="1.0"?><!DOCTYPE bill PUBLIC "-//US Congress//DTDs/bill.dtd//EN" "bill.dtd">
    <bill><form><official-title>To seat people.</official-title></form>
    <legis-body changed="deleted"><section><enum>1.</enum><text>No benches.</text></section></legis-body>
    <legis-body><section><enum>1.</enum><header>Benches</header>
      <subsection><enum>(a)</enum><header>In general</header><text>A <term>bench</term> has&mdash;</text>
        <paragraph><enum>(1)</enum><text>legs; and</text></paragraph>
        <paragraph><enum>(2)</enum><text>a <deleted-phrase>lid</deleted-phrase>back.</text></paragraph>
      </subsection>
      <subsection><enum>(b)</enum><text>Add the following:</text>
        <quoted-block><section><enum>7.</enum><text>Sit.</text></section>
        <after-quoted-block>.</after-quoted-block></quoted-block></subsection>
    </section></legis-body></bill>"""
    assert "No benches" not in law_text(save("bill.xml", bill))
    assert rows(read_laws([save("bill.xml", bill)]), "article", "number", "text") == [
        ("1 (struck)", "", "No benches."),
        ("1", "a", "(a) In general.—A “bench” has—\n(1) legs; and\n(2) a [struck: lid] back."),
        ("1", "b", "(b) Add the following:\n“Sec. 7.\nSit.”."),
    ]


def test_uslm_keeps_a_list_with_its_lead_in(save):
    bill = """<bill xmlns="http://schemas.gpo.gov/xml/uslm"><meta>118</meta><main>
    <enactingFormula>Be it enacted,</enactingFormula><title><num>TITLE I—</num><heading>SEATS</heading>
    <section><num>SEC. 101. </num><heading>POLICY.</heading><chapeau>It is the policy to—</chapeau>
    <paragraph><num>(1) </num><content>build <i>benches</i>; and</content></paragraph>
    <paragraph><num>(2) </num><content>paint them.</content></paragraph></section></title></main></bill>"""
    assert rows(read_laws([save("bill.xml", bill)]), "article", "text") == [
        ("101", "It is the policy to—\n(1) build benches; and\n(2) paint them.")
    ]


def test_word_numbering_and_tracked_changes(save, make):
    def level(depth, style, text):
        return f'<w:lvl w:ilvl="{depth}"><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/></w:lvl>'

    def paragraph(depth, runs):
        numbered = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="4"/></w:numPr>'
        styled = '<w:pStyle w:val="Art"/>'
        return f"<w:p><w:pPr>{numbered if depth else styled}</w:pPr>{runs}</w:p>"

    def run(text):
        return f"<w:r><w:t>{text}</w:t></w:r>"

    levels = level(0, "decimal", "Article %1") + level(1, "decimal", "%2.") + level(2, "lowerLetter", "(%3)")
    changed = run("Be ") + f"<w:del>{run('hard')}</w:del><w:ins>{run('soft')}</w:ins>" + run(".")
    body = [(0, ""), (1, run("Have:")), (2, run("legs.")), (1, changed), (0, ""), (1, run("Stand."))]
    file = make["docx"](
        "".join(paragraph(*each) for each in body),
        numbering=f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        '<w:num w:numId="4"><w:abstractNumId w:val="0"/></w:num>',
        styles='<w:style w:styleId="Art"><w:pPr><w:numPr><w:numId w:val="4"/></w:numPr></w:pPr></w:style>',
    )
    assert rows(read_laws([save("act.docx", file)]), "article", "text") == [
        ("1", "1. Have:\n(a) legs."),
        ("1", "2. Be soft."),
        ("2", "1. Stand."),
    ]


def test_consolidated_page_with_menus_and_automatic_lists(save):
    page = """<html><body><div>Article 7</div><div id="document1"><p class="arrow">▼B</p>
    <p>Article 1</p><ol><li>Benches ►M1 shall ◄ stand.</li><li>They have:<ol type="a"><li>legs.</li></ol></ol>
    <p>Article 1a</p><p>Sit.</p><p>Article 4</p><p>Rise.</p><p>ANNEX I</p><p>Oak.</p>
    <p class="footnote">(1) A note.</p></div><div>Cookie policy.</div></body></html>"""
    assert rows(read_laws([save("act.html", page)]), "article", "text") == [
        ("1", "1. Benches shall stand."),
        ("1", "2. They have:\na. legs."),
        ("1a", "Sit."),
        ("4", "Rise."),
    ]


def test_pdf_columns_footnotes_and_broken_words(save, make):
    left = ["Article 1", "Member States shall see to the up-", "keep of all benches, as set out in"]
    right = ["Article 2 and in the other rules.", "Article 2", "Benches shall be painted."]
    page = [
        (x, 700 - 12 * i, 10, line) for x, own in ((50, left), (310, right)) for i, line in enumerate(own)
    ]
    page.insert(3, (50, 100, 7, "(1) See the rules on paint."))
    items = read_laws([save("act.pdf", make["pdf"]([page]))], parts=PARTS)
    assert rows(items, "part", "article", "text") == [
        ("enacting", "1", "Member States shall see to the upkeep of all benches, as set out in Article 2 and in "
                          "the other rules."),
        ("enacting", "2", "Benches shall be painted."),
        ("notes", "", "(1) See the rules on paint."),
    ]  # fmt: skip


def test_scanned_pdf_is_refused(save, make):
    with pytest.raises(UserError, match="scan.pdf .* no text"):
        read_laws([save("scan.pdf", make["pdf"]([[], [(290, 30, 9, "2")]]))])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"%PDF-1.4 cut off", "damaged"),
        ("a.pdf", b"Access denied", "not really a .pdf"),
        ("a.docx", b"PK\x03\x04 cut off", "damaged"),
        ("a.doc", b"\xd0\xcf\x11\xe0 old", "save it as .docx"),
        ("a.zip", b"not a zip", "damaged"),
        ("a.xml", b"<ACT><ARTICLE>", "broken at line 1"),
        ("a.xml", b"<rss><item/></rss>", "unknown kind"),
        ("a.html", b"<html><body></body></html>", "no text"),
        ("a.txt", b"", "empty"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(save, name, content, cause):
    with pytest.raises(UserError, match=f"{name}.*{cause}"):
        read_laws([save(name, content)])


def test_tables_are_not_laws(save, make):
    law = "Article 1 Scope 1. Sit. 2. Rise. Article 2 Entry Today. Article 3 End Now."
    assert is_law(save("law.txt", law))
    assert not is_law(save("table.txt", f"id\ttext\n1\t{law}\n"))
    assert not is_law(save("lines.txt", "good\nbad\n"))
    assert not is_law(save("table.csv", f"text\n{law}\n"))
    assert not is_law(save("tables.zip", make["zip"]({"a.csv": "text\nx"})))
    assert is_law(save("laws.zip", make["zip"]({"a.txt": law, "list.csv": "file\na"})))
