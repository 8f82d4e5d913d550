import io
import json

import pandas as pd
import pytest

from annotator.analysis.findings import topic_tables, topics
from annotator.analysis.findings.evidence import fitted_evidence
from annotator.analysis.findings.topics import TopicChoice, find_topics
from annotator.core import codebook, items


def test_topics_their_shares_by_group_and_their_weights(statutes, cli, tmp_path):
    made = statutes()
    items.add_items(made.study, pd.DataFrame({"id": ["wordless"], "text": ["12 + 30"]}), "test")
    rows = json.loads(
        cli("topics", made.path, "--topics", 2, "--format", "json", "-o", tmp_path / "w.csv").stdout
    )
    assert [row["share"] for row in rows] == pytest.approx([0.65, 0.35], abs=0.03)
    assert "records" in rows[0]["words"].split()[:5] and "waive" in rows[1]["words"].split()[:5]
    weights = pd.read_csv(tmp_path / "w.csv", index_col="id")
    assert (weights["topic_2"] > 0.5).equals(weights["truth"] == "may") and pd.isna(
        weights.at["wordless", "topic_1"]
    )
    printed = cli("topics", made.path, "--topics", 2, "--by", "law", "--format", "csv").stdout
    assert pd.read_csv(io.StringIO(printed)).query("topic == 2")["share"].is_monotonic_increasing


def test_topics_of_one_category_coded_or_predicted(sample):
    variable = codebook.variable(sample)
    moral = int(variable.value("moral"))
    coded, both = (find_topics(sample, TopicChoice(3, moral, predicted)) for predicted in (False, True))
    known = fitted_evidence(sample, variable)
    assert (
        len(coded.offered) == known.evidence.labels[:, known.column("moral")].sum() < len(both.offered) < 240
    )
    assert coded.offered.isin(both.offered).all()
    assert set(topic_tables.by_category(sample, both, known)["group"]) == {"moral"}
    before = topics.inputs_fingerprint(sample, both.choice)
    items.exclude(sample, both.offered[:1].tolist())
    assert topics.inputs_fingerprint(sample, both.choice) != before


def test_a_name_follows_its_words_and_not_its_number(sample):
    found = find_topics(sample, TopicChoice(4))
    topic_tables.rename(sample, found, 0, " Science ")
    turned = topics.Topics(**vars(found) | {"words": found.words[::-1]})
    assert topic_tables.names(sample, turned)[3] == "Science" != topic_tables.names(sample, turned)[0]
    alike = topics.Topics(**vars(found) | {"words": [found.words[0], found.words[0][::-1]]})
    assert topic_tables.names(sample, alike)[0] == "Science"
    topic_tables.rename(sample, found, 0, "")
    assert topic_tables.names(sample, found)[0] == ", ".join(found.words[0][:3])


def test_perplexity_over_a_range(sample, cli):
    rows = json.loads(
        cli("topics", sample.path, "--perplexity", "--topics", 8, "--topics", 2, "--format", "json").stdout
    )
    assert [row["topics"] for row in rows] == [2, 8] and rows[0]["perplexity"] > rows[1]["perplexity"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--topics", 1], "between 2 and"),
        (["--topics", 40], "too few"),
        (["--category", "may", "--coded"], "too few"),
    ],
)
def test_impossible_topics_are_refused(statutes, cli, options, cause):
    assert cause in cli("topics", statutes(30).path, *options, fails=True).stderr
