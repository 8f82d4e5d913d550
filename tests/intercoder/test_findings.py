import pytest

import intercoder


def test_findings_as_tables_with_their_notes(sample):
    with intercoder.open(sample.path) as study:
        shares = study.estimate(by="agency")
        corrected = shares.query("method == 'corrected'").set_index(["group", "category"])["share"]
        assert corrected["all"].sum() == pytest.approx(1) and "rest on" in shares.attrs["notes"][0]
        first, second = corrected.index.unique("group")[1:3]
        gaps = study.estimate("agency", difference=(first, second))["difference"]
        assert gaps.tolist() == pytest.approx((corrected[first] - corrected[second]).tolist())
        assert study.ratios("agency", category="moral")["provisions"].sum() == shares["items"][0]
        assert study.topics(3)["share"].sum() == pytest.approx(1)
        with pytest.raises(intercoder.UserError, match="two groups"):
            study.estimate("agency", difference="ab")
