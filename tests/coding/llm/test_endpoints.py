"""Texts go only where the owner has confirmed, and a key goes only to its own address."""

import os
import traceback
from pathlib import Path

import pytest

import intercoder
from annotator.coding.llm import endpoints
from annotator.common.errors import UserError
from annotator.core import cache
from tests.support.llm_endpoint import Response, StandIn, by_the_words, completion, error

KEY = "made-up-key-0123456789"


def test_the_key_is_in_no_study_cache_export_or_error(study, endpoint, connect, cli, tmp_path):
    opened = connect(study, key=KEY)
    endpoint.respond = lambda request: error(400, f"Bad request with {request.headers['authorization']}")
    said = cli("llm", "run", study.path, "gpt", fails=True).output
    assert "Bad request with Bearer [key]" in said
    endpoint.respond = lambda request: error(401, f"Incorrect API key provided: {KEY}")
    with pytest.raises(UserError, match="did not accept the key") as refusal:
        opened.llm_run("gpt")
    assert KEY not in "".join(traceback.format_exception(refusal.value))
    endpoint.respond = lambda request: completion({"tone": "good", "reason": KEY}, model=KEY)
    opened.llm_run("gpt", limit=3)
    assert endpoint.received[-1].headers["authorization"] == f"Bearer {KEY}"
    cli("backup", study.path)
    files = [path for folder in (tmp_path, cache.root()) for path in folder.rglob("*") if path.is_file()]
    study.close()
    opened.close()
    assert not any(KEY.encode() in path.read_bytes() for path in files if path.exists())
    kept = Path(os.environ["INTERCODER_CONFIG"], "endpoints.json")
    assert kept.stat().st_mode & 0o077 == 0
    cli("llm", "disconnect", study.path, "gpt")
    assert KEY not in kept.read_text()


def test_a_study_from_elsewhere_sends_nothing_until_its_address_is_confirmed(
    study, endpoint, connect, tmp_path
):
    connect(study, key=KEY)
    study.copy(tmp_path / "received.db")
    with intercoder.open(tmp_path / "received.db") as received, StandIn(by_the_words) as other:
        with pytest.raises(UserError, match="Nobody on this computer has confirmed"):
            received.llm_run("gpt")
        received.llm_add("gpt", url=other.url, model="small")
        received.llm_run("gpt", limit=1)
        with pytest.raises(UserError, match="Nobody on this computer has confirmed"):
            received.llm_run("gpt", version=1)
    assert not endpoint.received and "authorization" not in other.received[0].headers


def test_what_the_environment_holds_for_openai_goes_nowhere_else(study, endpoint, connect, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Secret: {KEY}")
    connect(study).llm_run("gpt", limit=1)
    assert KEY not in str(endpoint.received[0].headers)
    opened = connect(study, key_env="OPENAI_API_KEY")
    opened.llm_run("gpt", limit=1)
    assert endpoint.received[1].headers["authorization"] == f"Bearer {KEY}"
    monkeypatch.delenv("OPENAI_API_KEY")
    with pytest.raises(UserError, match="OPENAI_API_KEY, which is not set"):
        opened.llm_run("gpt")


def test_a_redirect_is_not_followed(study, endpoint, connect):
    with StandIn(by_the_words) as other, pytest.raises(UserError, match="redirects"):
        endpoint.respond = lambda request: Response(307, "", {"location": f"{other.url}/chat/completions"})
        connect(study).llm_run("gpt")
    assert not other.received


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/", "/v1/chat/completions "])
def test_an_address_is_taken_as_people_paste_it(ending):
    assert endpoints.checked_url(f"http://LocalHost:11434{ending}") == "http://localhost:11434/v1"


@pytest.mark.parametrize(
    "url",
    [
        "",
        "localhost:11434",
        "http://",
        "http://localhost:x",
        f"http://a:{KEY}@localhost",
        f"http://localhost?key={KEY}",
    ],
)
def test_a_bad_address_is_refused_without_being_repeated(url):
    with pytest.raises(UserError, match="address") as refusal:
        endpoints.checked_url(url)
    assert KEY not in str(refusal.value)
