"""Release 0.1.0 from the repository's history: running its code, and large studies in its format."""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from tests.support.datasets import DATA
from tests.support.harness import CHECKOUT

COMMIT = "e319c37"
BUILD = """import sys, pathlib
from benchmarks import large_study
large_study.build(pathlib.Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])).close()"""


def run(*arguments: object) -> bytes:
    """What Python prints when it is given these arguments in a checkout of the release."""
    archive = subprocess.run(["git", "archive", COMMIT], cwd=CHECKOUT, capture_output=True, check=True).stdout
    with tempfile.TemporaryDirectory() as release, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(release, filter="data")
        environment = os.environ | {"PYTHONPATH": release, "INTERCODER_DATA": str(DATA)}
        return subprocess.check_output([sys.executable, *map(str, arguments)], cwd=release, env=environment)


def build(path: Path, count: int, coded: int = 0) -> Path:
    """As `large_study.build`. The study is upgraded when it is first opened."""
    run("-c", BUILD, path, count, coded)
    return path
