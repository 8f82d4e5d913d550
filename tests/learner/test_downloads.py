import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import huggingface_hub
import numpy as np
import pytest

from annotator.model.training import training_corpus
from learner.features.checkpoints import ENGLISH
from learner.features.corpus import featurize
from learner.features.encoder import DEFAULT_ENCODER, EncoderUnavailable, load_encoder

REVISION = ENGLISH.revision
FILES = ("tokenizer.json", "model.safetensors")
STOP_AT_IMPORT = """
import os, sys
def stop(event, arguments):
    if event == "import" and arguments[0] in ("onnxruntime", "huggingface_hub"):
        print(os.environ.get("ORT_DISABLE_TELEMETRY"), os.environ.get("HF_HUB_DISABLE_TELEMETRY"), flush=True)
        os._exit(0)
sys.addaudithook(stop)
from learner.features.encoder import load_encoder
load_encoder()
"""


@pytest.fixture(scope="module")
def originals():
    try:
        load_encoder()
    except EncoderUnavailable as error:
        pytest.skip(str(error))
    paths = [
        huggingface_hub.try_to_load_from_cache(DEFAULT_ENCODER, name, revision=REVISION) for name in FILES
    ]
    return {name: Path(path).read_bytes() for name, path in zip(FILES, paths, strict=True)}


@pytest.fixture
def hub(originals, monkeypatch, tmp_path):
    """A stand-in for the hub that serves `files` and keeps its `requests`, with an empty local cache."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.requests.append((self.path, self.headers.get("Authorization")))
            content = server.files.get(self.path.split(f"{REVISION}/")[-1], b"")
            self.send_response(200 if content else 404)
            self.send_header("X-Repo-Commit", REVISION)
            self.send_header("ETag", f"{len(content):064}")
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.files, server.requests = dict(originals), []
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    template = f"http://127.0.0.1:{server.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
    monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    yield server
    server.shutdown()
    server.server_close()


def test_telemetry_is_off_before_any_library_starts():
    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    run = subprocess.run(
        [sys.executable, "-c", STOP_AT_IMPORT], env=environment, capture_output=True, text=True
    )
    assert run.stdout.split() == ["1", "1"]


def test_the_download_is_of_one_revision_and_anonymous(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_of_the_user")
    load_encoder()
    assert set(hub.requests) == {(f"/{DEFAULT_ENCODER}/resolve/{REVISION}/{name}", None) for name in FILES}


def test_a_truncated_file_is_fetched_again(hub, tmp_path):
    name = FILES[1]
    expected = load_encoder().encode(["a text"])
    (copy,) = tmp_path.glob(f"*/snapshots/*/{name}")
    copy.write_bytes(hub.files[name][:5000])
    assert np.array_equal(load_encoder().encode(["a text"]), expected)
    assert copy.read_bytes() == hub.files[name]


def test_a_damaged_download_is_one_sentence_and_mends_later(hub, originals):
    hub.files[FILES[1]] = b"<html>Sign in to use this network</html>"
    with pytest.raises(EncoderUnavailable, match="arrived damaged"):
        load_encoder()
    hub.files = originals
    assert load_encoder().name == DEFAULT_ENCODER


def test_where_the_second_encoder_cannot_be_had_the_first_reads_alone(hub, monkeypatch):
    monkeypatch.delenv("INTERCODER_ENCODER")
    monkeypatch.setenv("INTERCODER_CACHE", huggingface_hub.constants.HF_HUB_CACHE + "/intercoder")
    encodings, problem = training_corpus.encoder_for(featurize(["This is one of them"]), "")
    assert (encodings.encoder.name, problem) == (DEFAULT_ENCODER, "")


def test_an_encoder_that_a_study_names_is_not_downloaded_unasked(hub):
    encoder, problem = training_corpus.encoder_for(featurize(["a text"]), "someone/their-model")
    assert encoder is None and not hub.requests and "someone/their-model" in problem
