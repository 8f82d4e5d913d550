"""Behind real proxies: nginx as the manual sets it up, and Caddy as `compose.yaml` does."""

import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from annotator.coding.crowd import jobs
from annotator.core import items
from tests.support.clients import client
from tests.support.harness import CHECKOUT, Server, free_port, listens, open_page, wait_until
from tests.support.steps import click, code_by, invite, upload

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
pytestmark = pytest.mark.skipif(not (NGINX and shutil.which("openssl")), reason="Needs nginx and openssl.")


@contextmanager
def nginx(folder, upstream):
    folder.mkdir()
    plain, secure = free_port(), free_port()
    site = re.search(r"```nginx\n(.*?)```", (CHECKOUT / "docs" / "for-it.md").read_text("utf-8"), re.DOTALL)[
        1
    ]
    for theirs, ours in {
        "listen 80": f"listen 127.0.0.1:{plain}",
        "listen 443": f"listen 127.0.0.1:{secure}",
        ":8501": f":{upstream}",
        "/etc/letsencrypt/live/coding.example.org": folder,
        "/var/log/nginx": folder,
    }.items():
        site = site.replace(theirs, str(ours))
    temporary = "".join(
        f"{kind}_temp_path {folder}/{kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; error_log {folder}/error.log; events {{}}"
        f"http {{ access_log {folder}/access.log; {temporary}\n{site}}}"
    )
    certificate = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
    files = ["-keyout", "privkey.pem", "-out", "fullchain.pem"]
    subprocess.run(["openssl", *certificate.split(), *files], cwd=folder, check=True, capture_output=True)
    with subprocess.Popen(
        [NGINX, "-p", folder, "-c", folder / "nginx.conf", "-e", folder / "error.log"]
    ) as process:
        try:
            wait_until(lambda: process.poll() is not None or listens(secure))
            assert process.poll() is None, (folder / "error.log").read_text()
            yield f"http://127.0.0.1:{plain}/study", f"https://127.0.0.1:{secure}/study"
        finally:
            process.terminate()


def test_a_lead_a_coder_and_a_worker_behind_nginx(study, tmp_path, visitor):
    def visit(url):
        return visitor(url, ignore_https_errors=True)

    job = jobs.save(study, jobs.CrowdJob(practice=0, test_size=0, test_every=0))
    server = Server(tmp_path, "--base-path", "study")
    with nginx(tmp_path / "nginx", server.port) as (plain, public):
        with server:
            owner = server.owner_link(study).replace(server.url, public)
            lead = visit(owner)
            link = invite(lead, "Ann", "Expert")
            assert link.startswith(f"{public}/join/")
            coder = visit(link)
            pressed = code_by(coder, 2, lambda _: "1")
            worker = visit(jobs.link(study, job, public) + "?PROLIFIC_PID=someworker")
            worker.get_by_role("button", name="I agree").click()
            expect(worker.get_by_text("Judge the tone.")).to_be_visible()

            open_page(lead, "Data")
            with lead.expect_download() as download:
                click(lead, "Download codings")
            assert Path(download.value.path()).read_text("utf-8").count("Ann") == len(pressed)
            open_page(lead, "Import")
            large = "id,text\n" + "".join(f"n{n},{'word ' * 300}\n" for n in range(1000))
            upload(lead, {"large.csv": large}, "Import")
            wait_until(lambda: items.count(study) == 1060)

            for page in (lead, coder, worker):
                cookies = page.context.cookies()
                (ours,) = [cookie for cookie in cookies if cookie["name"].startswith("intercoder")]
                assert (ours["httpOnly"], ours["sameSite"], ours["path"]) == (True, "Lax", "/study")
                assert all(cookie["secure"] for cookie in cookies)
        assert coder.goto(link).status == 502  # nginx logs such a failure with the request's address.
        assert client().get(link.replace(public, plain)).headers["location"].startswith("https://")
    logs = "".join(path.read_text() for path in (tmp_path / "nginx").glob("*.log"))
    assert " 502 " in logs
    for secret in (link.rpartition("/")[2], job.token, "someworker"):
        assert secret not in logs + server.log
    assert re.search(r"/owner/([\w-]+)", owner)[1] not in logs
