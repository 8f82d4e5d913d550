"""Published acts and bills, checked against their own markup."""

import re
from collections import Counter

import pandas as pd
import pytest
from lxml import etree, html

from annotator.laws import PARTS, read_laws


def letters(texts):
    return "".join(re.findall(r"\w", "".join(texts)))


def manifest(folder):
    return pd.read_csv(folder / "manifest.csv", index_col="file")


@pytest.mark.parametrize(("name", "count"), [("eu-laws", "articles"), ("us-bills", "sections")])
def test_article_counts(data, name, count):
    expected = manifest(data / name)[count].to_dict()
    assert {file: read_laws([data / name / file]).article.nunique() for file in expected} == expected


@pytest.mark.parametrize("split", ["provisions", "articles", "sentences"])
@pytest.mark.parametrize("celex", ["32005L0029", "32016R0679", "32019L0770", "32019L1152"])
def test_each_article_holds_exactly_its_marked_up_text(data, celex, split):
    path = data / "eu-laws" / "html" / f"{celex}.html"
    items = read_laws([path], split)
    for element in html.parse(path).xpath("//div[starts-with(@id, 'art_') and not(contains(@id, '.'))]"):
        for note in element.xpath(".//p[@class='oj-note']"):
            note.drop_tree()
        own = items[items.article == element.get("id").removeprefix("art_")]
        opening = [] if split == "articles" else ["Article", own.article.iloc[0], own.heading.iloc[0]]
        assert letters([*opening, *own.text]) == letters(element.itertext())


def test_texts_lose_and_double_nothing(data):
    for path in (data / "eu-laws" / "text").iterdir():
        items = read_laws([path], "articles", PARTS)
        assert Counter(letters(items.text)) == Counter(letters(path.read_text(encoding="utf-8"))), path.name


def test_xml_loses_and_doubles_nothing(data):
    paths = [*(data / "eu-laws").glob("*/*.xml"), *(data / "us-bills").glob("*.xml")]
    assert len(paths) == 12
    for path in paths:
        root = etree.parse(path).getroot()
        etree.strip_elements(root, "{*}meta", "metadata", "BIB.INSTANCE", "{*}endMarker", with_tail=False)
        found, source = (
            letters(text).replace("Sec", "").replace("struck", "")
            for text in (read_laws([path], "articles", PARTS).text, root.xpath("//text()"))
        )
        assert Counter(found) == Counter(source), path.name


def test_a_pdf_gives_the_provisions_of_the_html(data):
    def provisions(file):
        items = read_laws([data / "eu-laws" / file])
        # The printed journal numbers its footnotes from 1 on each page.
        texts = items.text.str.replace(r"\s\(\d+\)", "", regex=True).map(str.split)
        return list(zip(items.article, items.number, texts, strict=True))

    assert provisions("pdf/32016R0679.pdf") == provisions("html/32016R0679.html")
