import pytest

import intercoder
from intercoder import backups


def test_a_study_is_backed_up_listed_and_restored(study, tmp_path):
    study.close()
    with intercoder.open(study.path) as opened:
        first = opened.backup()
        assert opened.backup(str(tmp_path / "copy.db")) == tmp_path / "copy.db"
        opened.backup(snapshot="Submitted")
        with pytest.raises(intercoder.UserError, match="takes no output"):
            opened.backup(tmp_path / "other.db", snapshot="Again")
        before = opened.restore(first)
        listed = opened.backups()
    assert listed[["why", "items"]].values.tolist() == [
        ["before-restore", 60],
        ["Submitted", 60],
        ["by-hand", 60],
    ]
    study.path.unlink()
    assert backups.backups(study.path)["file"][0] == str(before)
    assert backups.restore(study.path, before) is None and study.path.exists()
