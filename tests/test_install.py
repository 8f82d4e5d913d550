"""The built wheel, installed outside the checkout."""

import os
import subprocess
import sys
import urllib.request

import psutil

from annotator.core.study import Study
from tests.support.harness import CHECKOUT, Server, open_page
from tests.support.steps import caught_up, click, code_by


def test_the_wheel_serves_the_sample_study_from_any_folder(tmp_path, visitor, monkeypatch):
    site, elsewhere, uv = tmp_path / "site", tmp_path / "elsewhere", [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "build", "--wheel", "--out-dir", tmp_path, CHECKOUT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    subprocess.run(
        [*uv, "pip", "install", "--python", sys.executable, "--no-deps", "--target", site, wheel], check=True
    )
    elsewhere.mkdir()
    (elsewhere / "db.py").write_text("raise SystemExit('A file of the user was imported.')")
    monkeypatch.setenv("PYTHONPATH", str(site))
    (script,) = (site / "bin").glob("intercoder*")
    with Server(elsewhere, command=[str(script)], cwd=elsewhere) as server:
        page = visitor(server.owner_link())
        click(page, "Open the sample study")
        with Study.open(next(elsewhere.glob("*.db"))) as study:
            caught_up(study)
        open_page(page, "Code")
        assert len(code_by(page, 3, lambda text: "1")) == 3
        process = psutil.Process(server.process.pid)
        assert {os.path.realpath(child.cwd()) for child in process.children()} == {str(site.resolve())}
        assert {each.laddr.ip for each in process.net_connections() if each.status == "LISTEN"} == {
            "127.0.0.1"
        }
        manual = urllib.request.urlopen(f"{server.url}/manual/install.md")
        assert b"<h1" in manual.read() and manual.headers["content-security-policy"]
    assert "Traceback" not in server.log


def test_help_loads_no_heavy_library():
    code = "import sys, intercoder.cli; print(*sorted({'numpy', 'pandas', 'streamlit'} & set(sys.modules)))"
    assert (
        subprocess.run(
            [sys.executable, "-c", code], cwd=CHECKOUT, capture_output=True, check=True
        ).stdout.strip()
        == b""
    )
