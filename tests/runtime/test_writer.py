"""The writer stores each change all or nothing, whatever happens to the others or to its process."""

import psutil
import pytest

from annotator.common.errors import UserError
from annotator.core import coders
from annotator.core.study import StorageError
from annotator.runtime.writer import Writer


@pytest.fixture
def writer():
    yield (started := Writer())
    started.stop()


def test_one_failure_does_not_fail_its_group_and_one_locked_study_holds_up_no_other(study, new_study, writer):
    other = new_study(name="other.db")
    with study.write():
        futures = [writer.submit(study.path, coders.add, name, "crowd") for name in ("Ann", "", "Bob")]
        assert writer.submit(other.path, coders.add, "Cy", "crowd").result().name == "Cy"
        assert not any(future.done() for future in futures)
    assert isinstance(futures[1].exception(), UserError)
    assert [futures[0].result(), futures[2].result()] == coders.every(study)
    for each in (study, other):
        each.close()
        writer.close_study(each.path)
    assert sorted(path.name for path in study.path.parent.iterdir()) == ["other.db", "study.db"]


def test_a_writer_that_dies_acknowledges_nothing_and_is_replaced(study, writer):
    before = set(psutil.Process().children())
    with study.write():
        lost = writer.submit(study.path, coders.add, "Ann", "crowd")
        (child,) = set(psutil.Process().children()) - before
        child.kill()
        assert isinstance(lost.exception(), StorageError)
    assert [writer.submit(study.path, coders.add, "Bob", "crowd").result()] == coders.every(study)
