import json
from dataclasses import replace

import pandas as pd
import pytest

from annotator.analysis.agreement import diagnosis, reliability, verdict
from annotator.analysis.agreement.scope import scope
from annotator.core import codebook, items, plan, rounds, sample


def first(study, coders="all"):
    return reliability.headline(study).set_index("coders").loc[coders]


def test_the_headline_is_the_random_sample_with_active_items_apart(study, code, printed):
    code(study, "Ann", "lead", "gbmgbmgbmg", draw="random")
    code(study, "Bo", "expert", "gbmgbmgbmg", draw="active")  # membership counts, whatever the draw
    code(study, "Ann", "lead", "gbgbgb", start=10, draw="active")
    code(study, "Bo", "expert", "bgbgbg", start=10, draw="active")
    sample.declare(study, items.corpus(study)[:10].tolist())
    rows = printed("reliability", study.path).query("statistic == 'alpha' and category == ''")
    assert rows[["coders", "draw", "items"]][:4].to_numpy().tolist() == [
        ["all", "random", 10],
        ["expert", "random", 10],
        ["crowd", "random", 0],
        ["all", "active", 6],
    ]
    assert rows["value"].iloc[0] == 1 and rows["value"].iloc[3] < 0


def test_tests_models_practice_and_sighted_codings_stay_out(study, code, cli):
    code(study, "Ann", "expert", "gbmgbm")
    code(study, "Bo", "crowd", "gbmgbm")
    code(study, "Tested", "crowd", "bbbbbb", draw="test")
    code(study, "LLM", "model", "bbbbbb")
    code(study, "Lead", "lead", "bbbbbb", blind=False)
    code(study, "Learner", "crowd", "bbbbbb", round=rounds.practice(study))
    assert first(study)["value"] == 1
    assert diagnosis.by_version(study, codebook.variable(study), "all")["value"].tolist() == [1]
    assert (
        "is a model" in cli("reliability", study.path, "--coder", "Ann", "--coder", "LLM", fails=True).stderr
    )


def test_with_no_random_sample_all_codings_are_used_and_described(study, code, cli):
    code(study, "Ann", "expert", "gbmg")
    code(study, "Bo", "crowd", "gbmb")
    assert first(study)["draw"] == "imported"
    assert "how their items were drawn is unknown" in cli("reliability", study.path).stderr
    for name in ("Cy", "Di"):
        code(study, name, "crowd", "gb", start=4, draw="active")
    assert first(study)[["draw", "items"]].tolist() == ["all", 6]


def test_a_stratified_sample_is_weighted_to_the_corpus(study, code):
    sample.draw_stratified(study, "group", {"a": 15, "b": 3, "c": 3, "d": 3})
    drawn, easy = items.corpus(study).isin(sample.members(study)), items.column(study, "group") != "a"
    code(study, "Ann", "expert", ["g" if member else "." for member in drawn])
    code(
        study,
        "Bo",
        "expert",
        ["bg"[agrees] if member else "." for member, agrees in zip(drawn, easy, strict=True)],
    )
    row = reliability.other_statistics(study, codebook.variable(study)).iloc[0]
    assert (row["statistic"], row["items"], row["value"]) == ("percent_agreement", 24, pytest.approx(3 / 4))


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ((), "no codings"),
        (("gb",), "one coder"),
        (("gb..", "..gb"), "No item has two"),
        (("gg", "gg"), "one category"),
    ],
)
def test_undefined_is_empty_with_a_reason(study, code, cli, lines, reason):
    for number, line in enumerate(lines):
        code(study, f"c{number}", "crowd", line)
    rows = json.loads(cli("reliability", study.path, "--format", "json").stdout)
    rows = [row for row in rows if row["statistic"] != "percent_agreement" or reason != "one category"]
    assert all(row["value"] is None and row["low"] is None and row["reason"] for row in rows)
    assert reason in rows[0]["reason"] and reason in cli("reliability", study.path).stderr


def test_chosen_coders_and_pairs_get_cohens_kappa(study, code, printed, cli):
    code(study, "A", "crowd", "g" * 25 + "b" * 25)
    code(study, "B", "crowd", "g" * 20 + "b" * 5 + "g" * 10 + "b" * 15)
    code(study, "C", "crowd", "gbm" * 10)
    for options in ((), ("--coder", "A", "--coder", "B")):
        rows = printed("reliability", study.path, *options).query(
            "statistic == 'cohen_kappa' and coders == 'A, B'"
        )
        assert rows["value"].tolist() == pytest.approx([0.4])
    assert "no coder Zed" in cli("reliability", study.path, "--coder", "Zed", fails=True).stderr


def test_numbers_imported_as_nominal_can_be_read_as_a_scale(tmp_path, cli, printed):
    lines = ["item_id,text,coder,label"]
    lines += [
        f"{i},t{i},{c},{v}"
        for c, row in (("a", (1, 2, 10, 10)), ("b", (2, 2, 10, 2)))
        for i, v in enumerate(row)
    ]
    (tmp_path / "c.csv").write_text("\n".join(lines))
    cli("import-codings", tmp_path / "s.db", tmp_path / "c.csv")
    values = {
        level: printed("reliability", tmp_path / "s.db", "--level", level)["value"][0]
        for level in ("ordinal", "interval")
    }
    # Mid-ranks are 0.5, 3 and 6.5; the margins 1, 4 and 3.
    assert values["ordinal"] == pytest.approx(1 - 7 * (2.5**2 + 3.5**2) / (4 * 2.5**2 + 3 * 36 + 12 * 3.5**2))
    assert values["interval"] == pytest.approx(1 - 7 * (1 + 64) / (4 + 3 * 81 + 12 * 64))
    assert "no level masi" in cli("reliability", tmp_path / "s.db", "--level", "masi", fails=True).stderr


def test_versions_and_pilots(study, code):
    pilot = plan.start_round(study, "Pilot", "pilot", counts=False, size=1)
    code(study, "Ann", "expert", "gbgb", round=pilot, draw="picked")
    code(study, "Bo", "expert", "bggb", round=pilot, draw="picked")
    assert first(study)["draw"] == "pilot"
    codebook.save(study, replace(codebook.current(study), instructions="Clearer."))
    plan.start_round(study, "Main run")
    for name in ("Ann", "Bo"):
        code(study, name, "expert", "gbgb", draw="picked")
    assert first(study)[["draw", "value"]].tolist() == ["pilot", pytest.approx(0.125)]
    versions = diagnosis.by_version(study, codebook.variable(study), "all")
    assert versions[["draw", "value"]].to_numpy().tolist() == [
        ["pilot", pytest.approx(0.125)],
        ["piloted", 1],
    ]


@pytest.mark.parametrize(("kind", "counts"), [("pilot", False), ("pilot", True), ("main", False)])
@pytest.mark.parametrize("sampled", [True, False])
def test_texts_seen_in_a_pilot_never_enter_the_headline(study, code, kind, counts, sampled):
    text = items.texts(study, [int(items.corpus(study)[0])])[0]
    items.add_items(study, pd.DataFrame({"id": ["repost"], "text": [text]}), "more")
    plan.start_round(study, "Try-out", kind, counts, size=1)
    code(study, "Ann", "expert", "gbmgb?")
    code(study, "Bo", "expert", "bgmg")
    plan.start_round(study, "Main run")
    for name, fresh in (("Cy", "gbgb"), ("Di", "bggb")):
        code(study, name, "expert", "gbmgbm" + fresh)
        code(study, name, "expert", "g", start=60)
    if sampled:
        sample.declare(study, items.corpus(study)[[*range(10), 60]].tolist())
    assert first(study)[["items", "value"]].tolist() == [4, pytest.approx(0.125)]
    assert reliability.alpha(study, codebook.variable(study), draw="piloted")["items"].item() == 7
    assert ("seen in a pilot are left out (7)" in verdict.summary(study, codebook.variable(study))) == sampled


def test_confused_items_and_withheld_answers(study, code):
    code(study, "Ann", "expert", "gbmgbm")
    code(study, "Bo", "crowd", "bgmg?g")
    variable = codebook.variable(study)
    assert diagnosis.confusions(study, variable, "all").to_numpy().tolist() == [
        ["good", "bad", 2, 0.4],
        ["good", "mixed", 1, 0.2],
    ]
    found = diagnosis.confused_items(study, variable, "all", None, "good", "bad")
    assert found[["id", "codings"]].to_numpy().tolist() == [
        ["i0", "bad: Bo; good: Ann"],
        ["i1", "bad: Ann; good: Bo"],
    ]
    assert "Unsure and skipped answers are left out (1)" in verdict.summary(study, variable)


@pytest.mark.parametrize(
    ("figures", "words"),
    [
        ((0.9, 0.85, 0.95), "can be relied on."),
        ((0.5, 0.4, 0.6), "too low"),
        ((0.73, 0.7, 0.76), "tentative conclusions only"),
        ((0.85, 0.76, 0.92), "about 230 more items to show that alpha is above 0.80"),
        ((0.6, 0.5, 0.7), "about 130 more items to show that alpha is below 0.667"),
        ((0.801, 0.7, 0.9), "so close to 0.80"),
    ],
)
def test_the_verdict(figures, words):
    row = pd.Series(
        dict(zip(("value", "low", "high"), figures, strict=True))
        | {"items": 100, "reason": "", "variable": "v", "coders": "all"}
    )
    assert words in verdict.verdict(row) + verdict.advice(row)
    assert "more items" not in verdict.advice(row, left=100)


def test_media_bias_through_the_commands(data, tmp_path, cli, printed):
    cli("import", tmp_path / "s.db", data / "coders-media-bias" / "items.csv")
    cli("import-codings", tmp_path / "s.db", data / "coders-media-bias" / "codings.csv")
    rows = printed("reliability", tmp_path / "s.db")[:3].set_index("coders")
    assert rows["value"][["expert", "crowd"]].tolist() == pytest.approx([0.388, 0.206], abs=0.0005)


def test_all_codings_beside_a_sample_are_given_only_on_request(study, code):
    for name in ("Ann", "Bo"):
        code(study, name, "expert", "gbm" * 20)
    sample.declare(study, list(range(1, 21)))
    tone = codebook.variable(study)
    assert reliability.outside_the_sample(study, scope(study, tone), "all") == 40
    assert [reliability.alpha(study, tone, "all", draw)["items"].item() for draw in (None, "all")] == [20, 60]
    assert "all" not in set(reliability.report(study, [tone])["draw"])
