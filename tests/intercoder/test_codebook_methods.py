import pytest

import intercoder
from tests.support.acting import imported


def test_the_codebook_and_labels_from_python(study, tmp_path):
    imported(study, [("i0", "Ann", "expert", "good"), ("i2", "Ann", "expert", "bad")])
    with intercoder.open(study.path) as opened:
        (saved := tmp_path / "codebook.yaml").write_text(str(opened.codebook()).replace("mixed", "torn"))
        assert opened.codebook(saved).notes == ("The codebook is at version 2: tone.",)
        labels = opened.labels().dropna(subset="tone")
        assert labels[["id", "tone", "tone_codings"]].values.tolist() == [["i0", "good", 1], ["i2", "bad", 1]]
        with pytest.raises(intercoder.UserError, match="absent.yaml"):
            opened.codebook(tmp_path / "absent.yaml")
