import re
import textwrap

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.laws import PARTS, SPLITS, split_texts


def cut(text, split="provisions", **options):
    return split_texts(pd.DataFrame({"text": [text]}), split, **options)


def articles(text):
    return list(cut(text, "articles").article)


def flat(text):
    return " ".join(text.split())


@pytest.mark.parametrize("marks", ["‘’", "“”", "''", '""', "«»", ("", "")])
@pytest.mark.parametrize("layout", [str, flat])
def test_quoted_articles_belong_to_the_amending_one(act_text, marks, layout):
    text = layout(act_text.replace("‘Article", marks[0] + "Article").replace("tight.’", "tight." + marks[1]))
    items = cut(text, "articles")
    assert list(items.article) == ["1", "2", "3"]
    assert "Bolts shall be tight" in items.text.iloc[1]
    assert items.text.iloc[2].endswith("on its comfort.")


LANGUAGES = [
    ("Article premier", "Article {}", "Les États membres appliquent l'article 3.", "Fait à Bruxelles, le 1 mai 2099."),
    ("Artikel 1", "Artikel {}", "Es gilt. Artikel 3 Absatz 1 gilt.", "Geschehen zu Brüssel am 1. Mai 2099."),
    ("Artikel 1", "Artikel {}", "Es gilt.", "Brüssel, den 1. Mai 2099"),
    ("Articolo 1", "Articolo {}", "Si applica l'articolo 3.", "Fatto a Bruxelles, il 1 maggio 2099."),
    ("Artículo 1", "Artículo {}", "Se aplicará el artículo 3.", "Hecho en Bruselas, el 1 de mayo de 2099."),
    ("Artigo 1.o", "Artigo {}.º", "É aplicável o artigo 3.º do acordo.", "Feito em Bruxelas, em 1 de maio de 2099."),
    ("Artykuł 1", "Artykuł {}", "Stosuje się art. 3 umowy.", "Sporządzono w Brukseli dnia 1 maja 2099 r."),
    ("Článek 1", "Článek {}", "Použije se článek 3 dohody.", "V Bruselu dne 1. května 2099."),
    ("Άρθρο 1", "Άρθρο {}", "Εφαρμόζεται το άρθρο 3 της συμφωνίας.", "Βρυξέλλες, 1 Μαΐου 2099."),
    ("Член 1", "Член {}", "Прилага се член 3 от договора.", "Съставено в Брюксел на 1 май 2099 година."),
    ("1 artikla", "{} artikla", "Sovelletaan 3 artiklan säännöksiä.", "Tehty Brysselissä 1 päivänä toukokuuta 2099."),
    ("1. cikk", "{}. cikk", "A 3. cikk alkalmazandó.", "Kelt Brüsszelben, 2099. május 1-jén."),
    ("1. pants", "{}. pants", "Piemēro 3. pantu.", "Briselē, 2099. gada 1. maijā"),
    ("1 straipsnis", "{} straipsnis", "Taikomas 3 straipsnis.", "Priimta Briuselyje 2099 m. gegužės 1 d."),
]  # fmt: skip


@pytest.mark.parametrize("layout", [str, flat])
@pytest.mark.parametrize(
    ("first", "later", "body", "signature"), LANGUAGES, ids=[row[0] for row in LANGUAGES]
)
def test_other_languages(first, later, body, signature, layout):
    lines = ["RĀDA UNIONIS,", "(1) Lorem ipsum,", "ADOPTAVIT HOC DECRETUM:", first, body]
    lines += [later.format(2), body, later.format(3), body, signature, "A. SITTER"]
    items = cut(layout("\n".join(lines)))
    assert list(zip(items.article, items.text, strict=True)) == [("1", body), ("2", body), ("3", body)]


BRITISH = """Benches Act 2099
BE IT ENACTED by the King, in this present Parliament assembled, and by the authority of the same, as follows:—
PART 1
Duties
1 Duty to provide benches
(1) An authority must provide benches in each of the parks that it maintains under this Act.
(2) They must be dry.
1A Amendment
After section 1 of the Parks Act insert—
“2 Seats
A park must have seats.
3 Legs
A seat must have legs.”
Short title
2.—(1) This is the Benches Act.
(2) It applies today.
SCHEDULE 1
1 An inspector may sit.
2 An inspector may stand."""


def test_british_sections_have_bare_numbers():
    items = cut(BRITISH)
    assert list(items.article + "/" + items.number) == ["1/1", "1/2", "1A/", "2/1", "2/2"]
    assert items.text.iloc[2].endswith("have legs.”") and items.heading.iloc[0] == "Duty to provide benches"
    assert articles(BRITISH.replace("BE IT ENACTED", "Spoken")) == [""]


@pytest.mark.parametrize(
    ("label", "numbers"),
    [
        ("Article {}", "1.1 1.2 2.1"),
        ("Article {}", "1 1-1 11"),
        ("Article {}", "L111-1 L111-2 L111-2-1"),
        ("§ {}", "1.1 1.2 1.10"),
        ("{} §", "1 2 3"),
        ("Rule {}", "1 2 3"),
    ],
)
def test_other_ways_of_numbering(label, numbers):
    items = cut("".join(f"{label.format(n)} Scope.\nBenches shall stand.\n" for n in numbers.split()))
    assert list(items.article) == numbers.split() and set(items.text) == {"Benches shall stand."}


def test_a_dotted_reference_is_no_heading():
    assert articles("Article 1\nIt is set out here:\nArticle 1.2\nSit.\nArticle 2\nStand.") == ["1", "2"]


def test_a_lead_in_without_a_colon_is_no_subject_line():
    body = "Im Sinne dieses Gesetzes ist\n1. Bank: ein Sitz,\n2. Park: eine Anlage."
    assert list(cut(f"§ 1 Begriffe\n{body}\n§ 2 (weggefallen)").text) == [body, "(weggefallen)"]


def test_an_annex_on_one_line_with_the_act_keeps_its_articles():
    act = "HAS ADOPTED THIS ACT: Sole Article Sit down. Done at Brussels, 1 May 2099. A. SITTER "
    assert list(cut(act + "ANNEX Article 1 Oak is good. Article 2 Ash is too.").text) == ["Sit down."]


def test_a_sentence_in_capitals_about_an_annex_is_enacting_text():
    body = "BENCHES ARE LISTED . ANNEX I SHALL APPLY TO THEM ."
    assert list(cut(f"HAS ADOPTED THIS DIRECTIVE :\nARTICLE 1\n{body}").text) == [body]


def test_an_act_without_articles_has_its_parts():
    text = "A RESOLUTION\nWhereas benches are good;\nResolved, That the Senate sits.\nAttest:\nSecretary"
    assert list(cut(text).text) == ["That the Senate sits."]


def test_a_reference_alone_on_a_wrapped_line():
    first = "Inspectors shall check every bench and shall impose\nthe penalties that are provided for, as a rule, in\n"
    items = cut(f"Article 1\n{first}Article 2\n(c) where needed.\nArticle 2\nFines shall be paid.")
    assert items.text.iloc[-1] == "Fines shall be paid." and list(items.article) == ["1", "2"]


def test_a_table_of_contents_is_not_the_act(act_text):
    contents = "Contents\nArticle 1 Scope\nArticle 2 Amendment\nArticle 3 Inspection\nANNEX\n"
    assert list(cut(contents + act_text).text) == list(cut(act_text).text)


def test_a_memorandum_is_not_the_act(act_text):
    memorandum = "".join(f"Article {n}\nThis article is explained here at length.\n" for n in (1, 2, 3, 4, 5))
    assert list(cut(memorandum + act_text).text) == list(cut(act_text).text)


def test_an_annexed_agreement_may_have_more_articles_than_the_act():
    agreement = "".join(f"Article {n}\nThe Parties shall cooperate.\n" for n in range(1, 9))
    decision = "HAS DECIDED AS FOLLOWS:\nSole Article\nThe Agreement is approved.\n"
    for ending in ("Done at Brussels, 1 May 2099.\nAGREEMENT\n", "ANNEX\n"):
        assert list(cut(decision + ending + agreement).text) == ["The Agreement is approved."]


def test_a_heading_glued_to_the_paragraph_before():
    assert articles("Article 1\nSit down. Article 2\nStand up.\nArticle 3\nLeave.") == ["1", "2", "3"]


def test_a_reference_that_starts_a_wrapped_line():
    text = "Article 1\n" + textwrap.fill(
        "Benches shall be kept " + "very " * 26 + "clean under Article 2.", 41
    )
    assert "\nArticle 2." in text
    items = cut(text + "\nArticle 2\nInspectors shall check.")
    assert items.text.iloc[0].endswith("under Article 2.")
    assert items.text.iloc[1] == "Inspectors shall check."


@pytest.mark.parametrize("layout", [str, flat])
def test_a_us_bill_as_text(layout):
    text = """A BILL To seat people.
Be it enacted by the Senate and House of Representatives in Congress assembled,
SECTION 1. TABLE OF CONTENTS.
The contents are as follows:
Sec. 1. Table of contents.
Sec. 101. Benches.
Sec. 102. Chairs.
Sec. 201. Funds.
TITLE I--SEATS
SEC. 101. BENCHES.
(a) In General.--The Secretary shall--
(1) build benches; and
(2) paint them.
(b) Amendment.--The Act is amended by adding the following:
``SEC. 102. LEGS.
``(a) Number.--A bench has legs.
``(b) Length.--They are equal.''.
SEC. 102. CHAIRS.
Section 201 of the Act is repealed.
TITLE II--MONEY
SEC. 201. FUNDS.
There are funds.
Passed the Senate May 1, 2099."""
    items = cut(layout(text))
    assert list(items.article + items.number) == ["1", "101a", "101b", "102", "201"]
    assert list(items.text[-2:]) == ["Section 201 of the Act is repealed.", "There are funds."]


def test_a_first_section_without_a_heading():
    items = cut("Resolved, That benches are good.\nSec. 2. Chairs are too.")
    assert list(zip(items.article, items.text, strict=True)) == [
        ("1", "That benches are good."),
        ("2", "Chairs are too."),
    ]


def test_a_list_numbered_like_the_paragraphs():
    items = cut("Article 1\n1. There are:\n1. benches;\n2. chairs;\n3. stools.\n2. All stand.\nThey do.")
    assert list(items.text) == [
        "1. There are:\n1. benches;\n2. chairs;\n3. stools.",
        "2. All stand.\nThey do.",
    ]


def test_a_footnote_in_the_middle_of_an_old_page():
    items = cut("Article 1\nBenches shall (1) OJ No L 5, 1.2.1970, p. 3. be green.")
    assert list(items.text) == ["Benches shall be green."]


def test_sentences_keep_abbreviations_and_lists():
    sentences = [
        "1. Under Art. 5 of Regulation No. 7, e.g. in the U.S. Virgin Islands, Mr. J. Smith may say no.",
        "Sie gilt ab dem 1. Januar 2099.",
        "See Annex I.",
        "A bench has:\n(a) legs. They are equal;\n(b) a back.",
    ]
    items = cut("Article 1\n" + " ".join(sentences) + "\nIt stands.\n2. Sit.", "sentences")
    assert list(items.text) == [*sentences, "It stands.", "2. Sit."]
    assert list(items.number) == ["1"] * 5 + ["2"]


def test_a_text_that_is_no_law_is_kept_whole():
    speech = (
        "Friends! We read Article 5 Today. Whereas they did not.\nRule 1: Sit down.\nDone at last, in 2099."
    )
    assert flat(" ".join(cut(speech, "sentences").text)) == flat(speech)


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("Dear editor,\nYour readers deserve better. I object to two things.", ""),
        ("DEAR EDITOR,", "ANNEX\nMy tax bill."),
        ("Whereas you cheer, I object!", ""),
        ("I object. Two things", "Brussels, 1 May 2099.\nA. Reader"),
    ],
)
def test_a_letter_with_sections_loses_no_text(opening, closing, split):
    text = (
        f"{opening}\nSection 1\nThe tax is too high.\nPart 2: Roads\nSection 2\nThe road is bad.\n{closing}"
    )
    found, expected = (
        flat(re.sub(r"Section \d", "", each)) for each in (" ".join(cut(text, split).text), text)
    )
    assert found == expected


@pytest.mark.parametrize(
    "title", ["Benches Act No. 5", "This text has no legal effect.\n(OJ L 5 1.2.2099, p. 3)"]
)
def test_an_act_without_a_formula_has_a_title(title):
    assert list(cut(f"{title}\nArticle 1\nSit.\nArticle 2\nStand.").text) == ["Sit.", "Stand."]


PIECES = [
    *("Article 1", "Article 2", "Article 3", "SEC. 2.", "CHAPTER I", "ANNEX", "Done at Rome, 1 May 2099."),
    *("HAS ADOPTED THIS ACT:", "Whereas", "1.", "2.", "(a)", "(1)", "‘", "’", '"', "as follows:", "Scope"),
    *("Benches shall stand.", "and", "—", "TITLE.", ";"),
]
piece = st.tuples(st.sampled_from(PIECES) | st.text("aB.é 1", max_size=5), st.sampled_from([" ", "\n"]))


@settings(max_examples=250, derandomize=True, deadline=None)
@given(st.lists(piece, max_size=30), st.sampled_from(SPLITS))
def test_no_text_is_lost_or_doubled(pieces, split):
    text = "".join(word + space for word, space in pieces)
    whole = cut(text, "articles", parts=PARTS)
    assert "".join("".join(whole.text).split()) == "".join(text.split())
    items = cut(text, split, parts=PARTS)
    assert items.id.is_unique
    if (items.part == "").all():
        assert "".join("".join(items.text).split()) == "".join(text.split())
        return
    # Finer cuts of a law lack only each article's own "Article N" and subject line.
    for (part, article), own in items.groupby(["part", "article"]):
        source = whole[(whole.part == part) & (whole.article == article)]
        expected, found = (re.sub(r"\s", "", "".join(each.text)) for each in (source, own))
        assert expected.endswith(found)
        missing = expected.removesuffix(found).removesuffix(re.sub(r"\s", "", own.heading.iloc[0]))
        assert re.fullmatch(r"((Article|SEC\.)?\d[\w.]*[.:]?—?)?", missing)


@pytest.mark.parametrize("layout", [str, flat])
def test_an_old_act_in_capitals(layout):
    provisions = [
        "1 . BENCHES LISTED IN ANNEX I SHALL HAVE :\n( A ) LEGS ;\n( B ) A BACK .",
        "2 . ARTICLE 2 SHALL APPLY TO THEM .",
        "THE COMMISSION SHALL REPORT .",
        "SECTION 2 OF DIRECTIVE 70/1/EEC IS REPEALED .",
    ]
    text = "HAS ADOPTED THIS DIRECTIVE :\nARTICLE 1\n{}\n{}\nARTICLE 2\n{}\nARTICLE 3\n{}\n".format(
        *provisions
    )
    items = cut(layout(text + "DONE AT BRUSSELS , 1 MAY 1979 .\nFOR THE COUNCIL"))
    assert list(items.text) == list(map(layout, provisions))
    assert list(items.article) == ["1", "1", "2", "3"]


def test_a_quotation_needs_no_colon(act_text):
    assert articles(act_text.replace("by the following:", "as set out below.")) == ["1", "2", "3"]


def test_the_word_annex_on_its_own_line_does_not_end_the_articles():
    text = "Article 1\nSit.\nArticle 2\nAnnex\n1. It lists woods.\nArticle 4\nRise.\nArticle 5\nLeave."
    assert articles(text) == ["1", "2", "4", "5"]
