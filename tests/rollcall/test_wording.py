import pytest

from annotator.laws import law_text
from annotator.rollcall.wording import wording
from tests.support.datasets import read

TITLE, BODY = "To name a bridge.", "SECTION 1. NAME. The bridge is named Long Bridge."
ENACTED = (
    "Be it enacted by the Senate and House of Representatives of the \n"
    "United States of America in Congress assembled,"
)
PRINTS = {
    "introduced": f"[Congressional Bills 110th Congress]\n[H.R. 9 Introduced in House (IH)]\n\n110th CONGRESS\n"
    f"1st Session\nH. R. 9\n\n{TITLE}\n\nIN THE HOUSE OF REPRESENTATIVES\nMr. Lee introduced the following bill\n\n"
    f"   A BILL\n\n{TITLE}\n\n{ENACTED}\n\n{BODY}\n<all>",
    "reported": f"Union Calendar No. 4\n110th CONGRESS\n1st Session\nH. R. 9\nA BILL\n{TITLE}\n{ENACTED}\n{BODY}\n"
    f"Union Calendar No. 4\n110th CONGRESS\n1st Session\nA BILL\n{TITLE}",
    "engrossed": f"110th CONGRESS\n1st Session\nH. R. 9\nAN ACT\n{TITLE}\n{ENACTED}\n{BODY}\n"
    "Passed the House of Representatives May 1, 2007.\nAttest:\nClerk.",
    "enrolled": f"H.R.9\nOne Hundred Tenth Congress\nAT THE FIRST SESSION\nBegun and held at the City of Washington\n"
    f"An Act\n{TITLE}\n{ENACTED}\n{BODY}\nSpeaker of the House of Representatives.\nVice President",
    "law": f"Public Law 110-3\n110th Congress\nAn Act\n{TITLE}\n{ENACTED}\n{BODY}\nApproved May 9, 2007.",
    "tagged": f"[Engrossed in House] {TITLE} {BODY}",
    "labelled": f"Engrossed in Senate (ES): AN ACT {TITLE} {BODY} (Enrolled Bill)",
}


@pytest.mark.parametrize("spacing", ["\n", "\r\n", " "])
@pytest.mark.parametrize("version", PRINTS)
def test_every_print_of_a_bill_has_the_same_wording(version, spacing):
    assert wording(PRINTS[version].replace("\n", spacing)) == f"{TITLE} {BODY}"


def test_an_agreed_resolution_loses_its_heading_and_attestation():
    agreed = (
        "H. Res. 5\nIn the House of Representatives, U. S.,\nMay 3, 2019.\nResolved, That it rains.\nAttest:"
    )
    assert wording(agreed) == "That it rains."


@pytest.mark.parametrize(
    "text",
    [
        "To amend the Act entitled “An Act to provide for parks”. Sec. 1. The 110th Congress finds this.",
        "Providing for consideration of H.R. 3, as passed the House on May 2, 2007.",
        "Sec. 1. Title This Act is the “DISPUTE RESOLUTION Act”.",
    ],
)
def test_words_of_the_bill_itself_stay(text):
    assert wording(text) == text


def test_official_bills_lose_their_marks_and_little_else(data):
    for path in (data / "us-bills").glob("*.xml"):
        whole = law_text(path)
        kept = wording(whole)
        assert kept.startswith(("To ", "Expressing ")) and wording(kept) == kept
        assert not any(
            mark in kept for mark in ("AN ACT", "A BILL", "Passed the", "CONGRESS 1st", "Calendar No")
        )
        assert len(whole) - len(kept) < 1500


def test_texts_without_marks_keep_their_length(data):
    texts = read("us-bills-rollcall")["text"][::3]
    assert (texts.str.len() - texts.map(wording).str.len()).max() < 200
