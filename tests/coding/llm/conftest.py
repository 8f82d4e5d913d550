from contextlib import ExitStack

import pytest

import intercoder
from annotator.coding.llm import scheduler
from tests.support.llm_endpoint import StandIn, by_the_words


@pytest.fixture(autouse=True)
def own_settings(tmp_path_factory, monkeypatch):
    """Each test is a computer of its own, on which waits are short."""
    monkeypatch.setenv("INTERCODER_CONFIG", str(tmp_path_factory.mktemp("config")))
    monkeypatch.setattr(scheduler, "FIRST_BACKOFF", 0.001)
    monkeypatch.setattr(scheduler, "TICK", 0.01)


@pytest.fixture
def endpoint():
    with StandIn(by_the_words) as running:
        yield running


@pytest.fixture
def connect(endpoint):
    """Opens a study from Python, and adds the LLM coder `gpt` on the stand-in."""
    with ExitStack() as stack:

        def add(study, **options):
            opened = stack.enter_context(intercoder.open(study.path))
            opened.llm_add("gpt", url=endpoint.url, model="small", **options)
            return opened

        yield add
