"""What the elements of each legislative XML format mean."""

from dataclasses import dataclass

from lxml import etree

from annotator.laws.passages import ANNEXES, DIVISIONS, RECITALS, SIGNATURES, TITLE, Unreadable
from annotator.laws.readers.markup import name_of


@dataclass(frozen=True)
class XmlDialect:
    """Element names by role. An element of no known role is read as enacting text.

    `articles` lists the candidates in order: the first that a document uses outside quotations counts.
    `blocks` start a line even inside running text, and `running` hold such text. `enquoted` stand for
    quotation marks that the file leaves to its style sheet.
    """

    parts: dict[str, str]
    articles: tuple[str, ...]
    paragraphs: frozenset[str]
    numbers: frozenset[str]
    headings: frozenset[str]
    quotations: frozenset[str]
    enquoted: frozenset[str]
    blocks: frozenset[str]
    running: frozenset[str]
    notes: frozenset[str]
    metadata: frozenset[str]


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


def _parts(names: dict[str, str]) -> dict[str, str]:
    return {name: part for part, listed in names.items() for name in listed.split()}


FORMEX = XmlDialect(
    parts=_parts(
        {RECITALS: "PREAMBLE", SIGNATURES: "FINAL SIGNATURE", ANNEXES: "ANNEX CONS.ANNEX", DIVISIONS: "TOC"}
    ),
    articles=("ARTICLE",),
    paragraphs=_names("PARAG"),
    numbers=_names("TI.ART NO.PARAG"),
    headings=_names("STI.ART TITLE"),
    quotations=_names("QUOT.S"),
    enquoted=_names(""),
    blocks=_names("P NP LIST DLIST TBL QUOT.S"),
    running=_names("P TXT TI.ART STI.ART NO.P NO.PARAG HT DLIST.ITEM"),
    notes=_names("NOTE"),
    metadata=_names("BIB.INSTANCE BIB.DOC FMX DOC PUBLICATION INFO.CONSLEG INFO.PROD FAM.COMP GR.MOD.ACT"),
)
AKOMA_NTOSO = XmlDialect(
    parts=_parts(
        {
            TITLE: "coverPage preface",
            RECITALS: "preamble",
            SIGNATURES: "conclusions",
            ANNEXES: "attachments attachment schedule schedules annex",
            DIVISIONS: "toc crossHeading",
        }
    ),
    articles=("regulation", "article", "section", "rule"),
    paragraphs=_names("paragraph subsection subrule"),
    numbers=_names("num"),
    headings=_names("heading subheading"),
    quotations=_names("quotedStructure embeddedStructure"),
    enquoted=_names("quotedStructure"),
    blocks=_names("p quotedStructure embeddedStructure br eol"),
    running=_names("p num heading subheading block span mod"),
    notes=_names("authorialNote"),
    metadata=_names("meta"),
)
US_BILL = XmlDialect(
    parts=_parts(
        {
            TITLE: "form engrossed-amendment-form amendment-form",
            RECITALS: "preamble",
            SIGNATURES: "attestation endorsement",
            DIVISIONS: "toc",
        }
    ),
    articles=("section",),
    paragraphs=_names("subsection paragraph"),
    numbers=_names("enum"),
    headings=_names("header"),
    quotations=_names("quoted-block"),
    enquoted=_names("quoted-block quote term"),
    blocks=_names("quoted-block linebreak"),
    running=_names("text header enum quote action-desc official-title"),
    notes=_names("footnote"),
    metadata=_names("metadata"),
)
USLM = XmlDialect(
    parts=_parts(
        {
            TITLE: "preface longTitle",
            RECITALS: "preamble enactingFormula resolvingClause",
            SIGNATURES: "attestation endorsement signatures action legislativeHistory",
            ANNEXES: "appendix schedule",
            DIVISIONS: "toc",
        }
    ),
    articles=("section",),
    paragraphs=_names("subsection paragraph"),
    numbers=_names("num"),
    headings=_names("heading"),
    quotations=_names("quotedContent"),
    enquoted=_names(""),
    blocks=_names("p quotedContent toc table br section subsection paragraph subparagraph clause"),
    running=_names("p content chapeau continuation heading num inline referenceItem actionDescription"),
    notes=_names("footnote sidenote notes note sourceCredit"),
    metadata=_names("meta page endMarker"),
)


def dialect_of(root: etree._Element) -> XmlDialect:
    name = name_of(root)
    if name == "akomaNtoso":
        return AKOMA_NTOSO
    if "uslm" in root.tag:
        return USLM
    if name in ("bill", "resolution", "amendment-doc"):
        return US_BILL
    if name in ("ACT", "CONS.ACT", "AGR", "ANNEX", "GENERAL", "CORR", "DOC", "PUBLICATION"):
        return FORMEX
    raise Unreadable(
        f"it is XML of an unknown kind (<{name[:40]}>); use Formex, Akoma Ntoso or US bill XML, or plain text"
    )
