"""Long jobs say why they failed, and leave nothing of a study that was forgotten."""

import importlib
import textwrap

import psutil
import pytest

from annotator.core import cache
from annotator.runtime import jobs
from tests.support.harness import wait_until

JOBS = """
    import os, pathlib, time
    from annotator.core import cache

    def divide(study, progress):
        print("A library's chatter is no message.")
        return 1 / 0

    def be_killed(study, progress):
        os.kill(os.getpid(), 9)

    def hold_names(study, progress, go):
        progress(0.5, "Holding")
        while not pathlib.Path(go).exists():
            time.sleep(0.001)
        cache.write(cache.folder(study) / "names", "Wilhelmina")
        return "Wilhelmina"
"""


@pytest.fixture
def module(tmp_path, monkeypatch):
    (tmp_path / "made_up_jobs.py").write_text(textwrap.dedent(JOBS))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    yield importlib.import_module("made_up_jobs")
    jobs.stop_all()


def ended(study):
    wait_until(lambda: not (job := jobs.status(study, "job")) or job.state != "running")
    return jobs.status(study, "job")


@pytest.mark.parametrize("name, cause", [("divide", "division by zero"), ("be_killed", "memory ran out")])
def test_a_failed_job_names_the_cause(study, module, name, cause):
    jobs.start(study, "job", getattr(module, name))
    assert ended(study).state == "failed" and cause in ended(study).message


def test_a_job_outlasts_the_deletion_of_the_cache(study, module, tmp_path, monkeypatch):
    monkeypatch.setenv("INTERCODER_CACHE", str(tmp_path / "cache"))
    cache.forget(study)
    jobs.start(study, "job", module.hold_names, go=tmp_path / "go")
    wait_until(lambda: jobs.status(study, "job").message == "Holding")
    cache.root().rename(tmp_path / "deleted")
    (tmp_path / "go").touch()
    assert (ended(study).state, ended(study).result) == ("done", "Wilhelmina")


def test_a_running_job_writes_nothing_back_once_the_study_is_forgotten(study, module, tmp_path):
    jobs.start(study, "job", module.hold_names, go=tmp_path / "go")
    wait_until(lambda: jobs.status(study, "job").message == "Holding")
    (child,) = (each for each in psutil.Process().children() if str(study.path) in each.cmdline())
    cache.forget(study)
    (tmp_path / "go").touch()
    wait_until(lambda: not child.is_running())
    assert jobs.status(study, "job") is None and not cache.folder(study).exists()
