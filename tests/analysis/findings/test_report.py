import io
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor

import lxml.html
import pandas as pd
import pytest

from annotator.analysis.findings.grouping import Grouping
from annotator.analysis.findings.topics import TopicChoice, note_seen
from annotator.analysis.report.blocks import Table
from annotator.analysis.report.build import ReportOptions, build_report
from annotator.analysis.report.latex import latex
from annotator.core import items, sample
from annotator.core.codebook import Category, Variable
from tests.support.acting import imported

HOSTILE = '<script>alert("x")</script> & 100% \\input{x}'


def headings(html):
    return lxml.html.fromstring(html).xpath("//h2/text()")


def test_the_report_is_whole_and_has_the_commands_numbers(sample, cli, tmp_path):
    note_seen(sample, TopicChoice(3))
    cli("report", sample.path, "-o", tmp_path / "report.zip", "--laws", "agency", "--category", "moral")
    packed = zipfile.ZipFile(tmp_path / "report.zip")
    html = packed.read("report.html").decode()
    assert headings(html) == [
        *("Methods paragraph", "Codebook", "Sampling design", "Coders", "Agreement"),
        *("Language models against the experts", "Classifier", "Shares", "Documents", "Topics"),
        "Versions and seed",
    ]
    page = lxml.html.fromstring(html)
    assert all(address.startswith(("data:", "#")) for address in page.xpath("//@src | //@href"))
    assert len(page.xpath("//table")) == sum(name.endswith(".tex") for name in packed.namelist()) > 10
    assert "with 3 topics was fitted" in html
    assert "Simulated worker" not in html and "crowd-1" in html

    def printed(*command):
        return pd.read_csv(io.StringIO(cli(*command, sample.path, "--format", "csv").stdout))

    [shares] = [name for name in packed.namelist() if name.endswith("shares-of-reputation-in-the.csv")]
    pd.testing.assert_frame_equal(pd.read_csv(packed.open(shares)), printed("estimate"))
    paragraph = page.find_class("quoted")[0].text
    assert f"{printed('reliability')['value'][0]:.3f}" in paragraph
    assert (
        f"accuracy was {printed('evaluate').set_index('statistic').at['accuracy', 'value']:.3f}" in paragraph
    )


def test_users_words_stay_text_and_the_same_study_gives_the_same_file(statutes):
    tags = Variable(f"v {HOSTILE}", "multi-label", (Category(HOSTILE, HOSTILE), Category("b")))
    made = statutes(60, variables=(tags,), law=lambda n: f"={HOSTILE} {n % 2}")
    sample.draw(made.study, 20)
    ids = items.table(made.study, sample.members(made.study))["id"]
    imported(made.study, [(id, HOSTILE, "expert", (HOSTILE,) * (n % 2)) for n, id in enumerate(ids)])
    options = ReportOptions(law_column="law", names=True)
    report = build_report(made.study, options)
    assert not lxml.html.fromstring(report.html).xpath("//script") and "&lt;script&gt;" in report.html
    for name, content in report.files.items():
        assert {"tex": b"\\input{", "svg": b"<script", "csv": b',"=<'}[name[-3:]] not in content
    assert report == build_report(made.study, options)


def test_the_paragraph_claims_only_what_was_done(statutes):
    made = statutes(60).code(range(1, 21))
    paragraph = (
        lxml.html.fromstring(build_report(made.study, ReportOptions()).html).find_class("quoted")[0].text
    )
    assert "No random sample was drawn" in paragraph and "agreement could not be measured" in paragraph
    assert not any(claim in paragraph for claim in ("Active learning", "saw neither", "difference estimator"))


def test_a_study_without_codings_still_has_a_report(statutes):
    html = build_report(statutes(12).study, ReportOptions(law_column="law")).html
    assert headings(html) == ["Codebook", "Sampling design", "Coders", "Versions and seed"]


def test_topics_that_the_lead_has_not_seen_are_left_out(statutes):
    made = statutes(60)
    note_seen(made.study, TopicChoice(2))
    made.add(range(60, 90))
    html = build_report(made.study, ReportOptions()).html
    assert "find them again" in html and "Dirichlet" not in html


def test_items_and_codings_that_arrive_meanwhile_do_not_split_the_report(statutes):
    made = statutes(60).code(range(1, 21))

    def interrupt(*_):
        with ThreadPoolExecutor() as elsewhere:
            elsewhere.submit(lambda: (made.add(range(60, 90)), made.code(range(21, 31)))).result()

    report = build_report(made.study, ReportOptions(), interrupt)
    assert items.count(made.study) == 90
    [counts] = [
        content
        for name, content in report.files.items()
        if "items-by-variable" in name and name.endswith("csv")
    ]
    assert "20 codings of 20 texts" in report.html and pd.read_csv(io.BytesIO(counts))["coded"].item() == 20


@pytest.mark.parametrize("target", ["report.pdf", "laws.db"])
def test_other_files_are_not_written(statutes, cli, tmp_path, target):
    assert ".html" in cli("report", statutes(12).path, "-o", tmp_path / target, fails=True).stderr


def test_a_table_as_latex():
    rows = pd.DataFrame({"group_name": ["[R&D] 5%", "b"], "share": [-0.25, None], "items": [1200, 3]})
    assert latex(Table("Shares #1.", rows), "shares").splitlines()[3:-1] == [
        r"\caption{Shares \#1.}\label{tab:shares}",
        r"\begin{tabular}{lrr}",
        r"\toprule",
        r"group name & share & items \\",
        r"\midrule",
        r"{[}R\&D{]} 5\% & $-$0.250 & 1,200 \\",
        r"b &  & 3 \\",
        r"\bottomrule",
    ]


def test_latex_defines_signs_that_pdflatex_lacks_and_wraps_what_is_too_wide():
    rows = pd.DataFrame({"category": ['≥ "5" -- x'], "definition": ["word " * 500], "coded_ratio": [0.5]})
    text = latex(Table("Été.", rows), "book")
    assert re.findall(r"detokenize\{(.)\}.*\[(.*)\]", text) == [
        ("É", "U+00C9"),
        ("é", "U+00E9"),
        ("≥", "U+2265"),
    ]
    assert r"≥ \textquotedbl{}5\textquotedbl{} -{}- x" in text and r"\shortstack[r]{coded\\ratio}" in text
    assert re.search(r"begin\{longtable\}\{l>.*p\{.*linewidth.*\}r\}", text)


@pytest.mark.parametrize(("count", "names"), [(1, ["may", "must"]), (6, ["may"])])
def test_the_smallest_studies_have_a_report(statutes, count, names):
    made = statutes(count, (Variable("kind", "ordinal", tuple(map(Category, names))),)).sampled(3)
    options = ReportOptions(Grouping("date", "month"), "law")
    assert "Shares" in headings(build_report(made.study, options).html)
