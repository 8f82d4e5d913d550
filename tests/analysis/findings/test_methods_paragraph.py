import re

import intercoder
from annotator.analysis.findings.evidence import latest_evidence
from annotator.analysis.report import language_models, methods
from annotator.analysis.report.references import REFERENCES
from annotator.core import codebook, coders, items, plan, sample
from annotator.core.codebook import Codebook
from tests.support.acting import answer, dealt, imported, post
from tests.support.llm_endpoint import StandIn, by_the_words

TONES = ("good", "bad", "mixed")


def code(study, name, count, slips=0):
    coder, cards = dealt(study, name, want=count)
    said = [
        answer(study, card, tone=TONES[(card["item"] - 1 + (n < slips)) % 3]) for n, card in enumerate(cards)
    ]
    post(study, coder, said, want=0)


def test_pilots_and_revisions_are_reported(study):
    for name in ("Ann", "Bo"):
        coders.invite(study, name, "expert")
    for size, slips in ((8, 3), (6, 0)):
        plan.start_round(study, "", "pilot", counts=False, size=size)
        code(study, "Ann", size)
        code(study, "Bo", size, slips)
        if slips:
            codebook.save(study, Codebook("Irony is bad.", codebook.current(study).variables))
    plan.start_round(study, "")
    code(study, "Ann", 5)
    codebook.save(study, Codebook("Irony is mixed.", codebook.current(study).variables))
    code(study, "Ann", 5)
    variable = codebook.variable(study)
    said = methods.paragraph(study, variable, latest_evidence(study, variable), {})
    assert re.search(r"2 pilots of 8 and 6 texts, in which Krippendorff's alpha was 0\.\d\d and 1\.00", said)
    assert "revised after 1 of the pilots" in said and "1 revision during the main coding" in said


def test_a_language_model_is_reported_with_its_prompt_and_every_citation_has_a_reference(
    study, tmp_path, monkeypatch
):
    monkeypatch.setenv("INTERCODER_CONFIG", str(tmp_path / "config"))
    sample.draw(study, 30)
    imported(
        study, [(f"i{item - 1}", "Ann", "expert", TONES[(item - 1) % 3]) for item in sample.members(study)]
    )
    [example] = items.texts(study, sample.members(study)[:1])
    codebook.save(study, Codebook(f"Judge the tone, as in: {example}", codebook.current(study).variables))
    with StandIn(by_the_words) as endpoint, intercoder.open(study.path) as opened:
        opened.llm_add("gpt", url=endpoint.url, model="small")
        opened.llm_run("gpt")
        opened.estimate(more=12, draw=True)
        html = opened.report(tmp_path / "report.html").read_text("utf-8")
    for words in (
        "small, which reported itself as stand-in-2027",
        "The answers of gpt served as evidence",
        "<td>gpt</td><td>good</td><td>recall</td>",
        "A prompt quoted 1 text of the random sample",
    ):
        assert words in html
    assert example in html.partition(">Prompts</h2>")[2]
    cited = set(re.findall(r"[(;] ?([A-Z][^();\d]+ \d{4}[ab]?)\)", html.partition(">References<")[0]))
    assert "Feuerriegel et al. 2026" in cited and html.count('class="reference"') == len(cited)
    assert all(any(known.startswith(each) for known in REFERENCES) for each in cited)
    assert any(each.endswith("2024a") for each in cited) == any(each.endswith("2024b") for each in cited)


def test_without_a_machine_nothing_is_said_of_one(study):
    assert not language_models.paragraph(study, []) and not list(language_models.prompts_section(study))
