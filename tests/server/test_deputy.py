"""A busy study's changes go to another process, and come back to the thread whenever that fails."""

import os
from functools import partial

import psutil
import pytest

from annotator.common.errors import UserError
from annotator.core import coders
from annotator.runtime.writer import Writer
from annotator.server import deputy
from annotator.server.file_watch import FileWatch
from tests.support.harness import wait_until


def test_the_deputy_takes_over_when_busy_and_its_death_loses_nothing(study, monkeypatch):
    monkeypatch.setattr(deputy, "BUSY_CHANGES", 5)
    writer = Writer(study, FileWatch(study.path))

    def writes():
        return writer.submit(partial(os.getpid)).result()

    assert writes() == os.getpid()
    wait_until(lambda: writes() != os.getpid())
    assert writer.submit(partial(coders.add, study, "Ann", "crowd")).result() == coders.named(study, "Ann")
    with pytest.raises(UserError, match="needs a name"):
        writer.submit(partial(coders.add, study, "", "crowd")).result()
    assert writer.submit(lambda: os.getpid()).result() == os.getpid()

    first = psutil.Process(writes())
    first.kill()
    assert writer.submit(partial(coders.add, study, "Bob", "crowd")).result() == coders.named(study, "Bob")
    wait_until(lambda: writes() != os.getpid())
    second = psutil.Process(writes())
    writer.stop()
    assert first != second and not second.is_running()
