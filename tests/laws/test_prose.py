"""Speeches and articles: whole, in paragraphs and in sentences."""

import pandas as pd
import pytest

from annotator.laws import citation, read_laws, split_texts
from tests.support.sentences import share_found

SPEECH = "A Fair Deal\n\nDr. Lee came at 5 p.m. on Monday. She spoke!\nWe listened.\n"


@pytest.mark.parametrize(
    "sentences",
    [
        ["Am 3. Oktober sagte Dr. Müller, z. B. in Bonn, nichts.", "Es kostet ca. 5 Mio. Euro.", "Warum?"],
        ["M. Dupont est arrivé hier\u00a0!", "Il a parlé à Mme Martin."],
        ["नाव आज देर से आई।", "कर्मचारी अच्छे थे।"],
        ["تأخرت العبارة اليوم.", "هل تعرف السبب؟", "لا أحد يعرف."],
        ["渡轮又晚点了。", "工作人员很热情！", "你怎么看？"],
        ["Lautta oli myöhässä.", "Henkilökunta oli ystävällistä."],
    ],
    ids=["de", "fr", "hi", "ar", "zh", "a language without rules"],
)
def test_sentences_are_cut_by_their_languages_rules(sentences):
    assert (
        split_texts(pd.DataFrame({"text": [" ".join(sentences)]}), "sentences")["text"].tolist() == sentences
    )


def test_real_sentences_come_back_exactly(data):
    table = pd.read_csv(data / "sentences-four-languages" / "sentences.csv")
    assert share_found(table[table["document"].isin(table["document"].unique()[::5])]).min() >= 0.95


def test_pieces_are_named_for_what_they_are(save):
    path = save("BNP 2010.txt", SPEECH)
    paragraphs, sentences = (read_laws([path], split) for split in ("paragraphs", "sentences"))
    assert [id.partition(":")[2] for id in paragraphs["id"]] == ["paragraph1", "paragraph2", "paragraph3"]
    assert sentences[["paragraph", "place"]].values.tolist() == [["1", 1], ["2", 2], ["2", 3], ["3", 4]]
    assert sentences["id"].iat[3].endswith(":sentence4") and set(sentences["document"]) == {"BNP 2010"}


def test_a_file_is_one_item_unless_most_are_laws(save, act_text, tmp_path):
    save("speech.txt", SPEECH.replace("\n", "\r\n"))
    save("page.html", "<html><body><h1>News</h1><ul><li>One.</li></ul></body></html>")
    act = save("act.txt", act_text)
    found = read_laws([tmp_path])
    assert dict(zip(found["id"], found["text"], strict=True)) == {
        "act": act_text.strip(),
        "page": "News\n— One.",
        "speech": SPEECH.strip(),
    }
    assert read_laws([act]).equals(read_laws([act], "provisions"))


def test_a_british_instrument_is_cut_at_its_regulations(save):
    def regulation(n):
        paragraphs = (
            f"<paragraph><num>({k})</num><content><p>Rule {n}{k}.</p></content></paragraph>" for k in "12"
        )
        top = f"<heading>On {n}</heading><num>{n}.</num>"
        return f'<hcontainer name="regulation">{top}{"".join(paragraphs)}</hcontainer>'

    schedule = f'<hcontainer name="schedule">{regulation(9)}</hcontainer>'
    act = f'<akomaNtoso xmlns="urn:akn"><act><body>{regulation(1)}{regulation(2)}{schedule}</body></act></akomaNtoso>'
    found = read_laws([save("uksi.xml", act)])
    assert [(citation(row.article, row.number), row.heading, row.text) for row in found.itertuples()] == [
        (f"Article {n}({k})", f"On {n}", f"({k}) Rule {n}{k}.") for n in "12" for k in "12"
    ]
