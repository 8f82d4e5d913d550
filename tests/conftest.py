"""Real parts for every test: studies in SQLite, the command line, a server and Chromium."""

import os
import shutil

import pandas as pd
import pytest
from click.testing import CliRunner

from tests.support.datasets import DATA
from tests.support.harness import Server, chromium


@pytest.fixture(scope="session", autouse=True)
def own_folders(tmp_path_factory):
    """Tests touch neither the user's workspace nor their cache, and use the encoder only where they ask."""
    os.environ["INTERCODER_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["INTERCODER_WORKSPACE"] = str(tmp_path_factory.mktemp("workspace"))
    os.environ["INTERCODER_CONFIG"] = str(tmp_path_factory.mktemp("config"))
    os.environ["INTERCODER_ENCODER"] = "none"


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip("The public data sets are absent; name their folder in INTERCODER_DATA.")
    return DATA


@pytest.fixture
def new_study(tmp_path):
    """Makes a study of numbered texts, with the variable `tone` (keys: 1 good, 2 bad, 3 mixed)."""
    from annotator.core import codebook, items
    from annotator.core.codebook import Category, Codebook, Variable
    from annotator.core.study import Study

    def make(count=60, name="study.db", folder=tmp_path):
        study = Study.create(folder / name)
        words = ["fine splendid service", "awful broken service", "fine but broken"]
        rows = [
            {"id": f"i{n}", "text": f"Text {n}: {words[n % 3]}", "group": "abcd"[n % 4]} for n in range(count)
        ]
        items.add_items(study, pd.DataFrame(rows, columns=["id", "text", "group"]), "test")
        tone = Variable("tone", categories=(Category("good"), Category("bad"), Category("mixed")))
        codebook.save(study, Codebook("Judge the tone.", (tone,)))
        return study

    return make


@pytest.fixture
def study(new_study):
    return new_study()


@pytest.fixture(scope="session")
def sample_file(tmp_path_factory):
    from annotator.demo.study import sample_study

    return sample_study(tmp_path_factory.mktemp("sample"))


@pytest.fixture
def sample(sample_file, tmp_path):
    """A fresh copy of the sample study, as `tmp_path / "sample.db"`."""
    from annotator.core.study import Study

    return Study.open(shutil.copy(sample_file, tmp_path))


@pytest.fixture
def cli():
    """Runs a command and returns click's result (`.stdout`, `.stderr`); it must succeed unless `fails`."""
    from intercoder.cli import main

    def run(*arguments, fails=False):
        result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result

    return run


@pytest.fixture
def server(tmp_path):
    """A server of `tmp_path`, where the `study` and `sample` fixtures lie."""
    with Server(tmp_path) as running:
        yield running


@pytest.fixture(scope="module")
def module_server(tmp_path_factory):
    """One server for all of a file's tests, which put their studies in its `folder`."""
    folder = tmp_path_factory.mktemp("served")
    with Server(folder) as running:
        running.folder = folder
        yield running


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visitor(browser):
    """Opens an address in a browser profile of its own, and returns the page."""
    contexts = []

    def open_page(url, **options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1280, "height": 1000}} | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
