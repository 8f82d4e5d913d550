"""The container's command and the Caddyfile, run as they are, with a certificate from Pebble on loopback."""

import json
import os
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest
import yaml
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from annotator.common.errors import UserError
from annotator.core import items
from annotator.server import address, launch
from tests.support.clients import client, stream_address
from tests.support.harness import (
    CHECKOUT,
    INTERCODER,
    Server,
    free_port,
    installed_chromium,
    listens,
    open_page,
    wait_until,
)
from tests.support.steps import code_by, invite, upload

DOMAIN = "coding.example.org"
needs_caddy = pytest.mark.skipif(
    not all(map(shutil.which, ("caddy", "pebble", "openssl"))), reason="Needs caddy, pebble and openssl."
)


@contextmanager
def running(log, command, port, cwd=None, **environment):
    with log.open("wb") as file:
        process = subprocess.Popen(
            list(map(str, command)),
            cwd=cwd or log.parent,
            env=os.environ | environment,
            stdout=file,
            stderr=file,
        )
    try:
        wait_until(lambda: process.poll() is not None or listens(port))
        assert process.poll() is None, log.read_text()
        yield process
    finally:
        process.terminate()
        process.wait()


@contextmanager
def container(log, workspace, port, public_url):
    command = json.loads(re.search(r"^CMD (.*)", (CHECKOUT / "Dockerfile").read_text(), re.MULTILINE)[1])
    arguments = [{"0.0.0.0": "127.0.0.1", "8501": port}.get(word, word) for word in command[1:]]
    settings = {"INTERCODER_WORKSPACE": str(workspace), "INTERCODER_PUBLIC_URL": public_url}
    with running(log, [*INTERCODER, *arguments], port, CHECKOUT, **settings):
        wait_until(lambda: "is serving" in log.read_text())
        yield


@contextmanager
def caddy(folder, upstream):
    """Yields the ports of HTTP and HTTPS, once Caddy has passed the authority's challenge."""
    ports = SimpleNamespace(**{name: free_port() for name in ("http", "https", "acme", "dns", "control")})
    certificate = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=pebble"
    files = "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    subprocess.run(f"openssl {certificate} {files}".split(), cwd=folder, check=True, capture_output=True)
    authority = {
        "listenAddress": f"127.0.0.1:{ports.acme}",
        "certificate": "cert.pem",
        "privateKey": "key.pem",
    }
    (folder / "pebble.json").write_text(
        json.dumps({"pebble": authority | {"httpPort": ports.http, "tlsPort": ports.https}})
    )
    on_loopback = f"""admin off
        http_port {ports.http}
        https_port {ports.https}
        default_bind 127.0.0.1
        ocsp_stapling off
        cert_issuer acme {{
            dir https://127.0.0.1:{ports.acme}/dir
            trusted_roots {folder}/cert.pem
        }}"""
    site = (CHECKOUT / "Caddyfile").read_text().replace("intercoder:8501", f"127.0.0.1:{upstream}")
    (folder / "Caddyfile").write_text(site.replace("admin off", on_loopback))
    dns = f"127.0.0.1:{ports.dns}"
    names = ["pebble-challtestsrv", "-dns01", dns, "-management", f"127.0.0.1:{ports.control}"]
    names += [f"-{option}=" for option in ("http01", "https01", "tlsalpn01", "defaultIPv6")]
    pebble = ["pebble", "-config", "pebble.json", "-dnsserver", dns]
    homes = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    with ExitStack() as stack:
        stack.enter_context(running(folder / "dns.txt", names, ports.control))
        settings = {"PEBBLE_VA_NOSLEEP": "1", "PEBBLE_WFE_NONCEREJECT": "0"}
        stack.enter_context(running(folder / "pebble.txt", pebble, ports.acme, **settings))
        stack.enter_context(
            running(folder / "caddy.log", ["caddy", "run"], ports.https, DOMAIN=DOMAIN, **homes)
        )
        wait_until(lambda: "certificate obtained successfully" in (folder / "caddy.log").read_text())
        yield ports


def issuer(port):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with context.wrap_socket(socket.create_connection(("127.0.0.1", port)), server_hostname=DOMAIN) as secure:
        return secure.getpeercert(binary_form=True)


@needs_caddy
def test_a_lead_and_a_coder_behind_caddy_and_no_link_in_any_log(study, tmp_path, browser, cli):
    (folder := tmp_path / "hosting").mkdir()
    port, public = free_port(), f"https://{DOMAIN}"
    with caddy(folder, port) as ports:
        rules = f"--host-resolver-rules=MAP {DOMAIN}:443 127.0.0.1:{ports.https}, MAP * ~NOTFOUND"
        flags = ["--disable-gpu", "--disable-quic", "--no-proxy-server", rules]
        with browser.browser_type.launch(executable_path=installed_chromium(), args=flags) as outside:
            lead, coder = (outside.new_page(ignore_https_errors=True) for _ in range(2))
            with container(folder / "intercoder.log", tmp_path, port, public):
                owner = cli("owner-link", tmp_path).stdout.strip()
                lead.goto(f"{owner}?study={study.name}")
                coder.goto(link := invite(lead, "Ann", "Expert"))
                assert link.startswith(f"{public}/join/") and len(code_by(coder, 2, lambda _: "1")) == 2
                open_page(lead, "Import")
                large = "id,text\n" + "".join(f"n{n},{'word ' * 300}\n" for n in range(1000))
                upload(lead, {"large.csv": large}, "Import")
                wait_until(lambda: items.count(study) == 1060)
                assert all(cookie["secure"] for page in (lead, coder) for cookie in page.context.cookies())
            with container(folder / "restarted.log", tmp_path, port, public):
                coder.reload()
                expect(coder.get_by_test_id("item-text")).to_be_visible()
            for url in (owner, link):  # Caddy logs a request that fails.
                assert coder.evaluate("url => fetch(url).then(response => response.status)", url) == 502
        assert b"Pebble" in issuer(ports.https)
        plain = client().get(f"http://127.0.0.1:{ports.http}/", headers={"Host": DOMAIN})
        assert plain.headers["location"].startswith(public)
    logs = "".join(path.read_text() for path in folder.glob("*.log"))
    assert "502" in logs and "intercoder owner-link" in logs
    assert [url for url in (owner, link) if url.rpartition("/")[2] in logs] == []


def test_compose_exposes_only_caddy_and_keeps_the_studies():
    services = yaml.safe_load((CHECKOUT / "compose.yaml").read_text())["services"]
    workspace = re.search(r"INTERCODER_WORKSPACE=(\S+)", (CHECKOUT / "Dockerfile").read_text())[1]
    assert (
        "ports" not in services["intercoder"] and f"studies:{workspace}" in services["intercoder"]["volumes"]
    )
    assert {service["restart"] for service in services.values()} == {"unless-stopped"}


def test_a_tunnel_that_replaces_the_host_works_and_other_sites_still_do_not(study, tmp_path, cli):
    port, public = free_port(), "https://tunnel.example.org"
    local = f"http://127.0.0.1:{port}/coding"
    with container(tmp_path / ".log", tmp_path, port, f"{public}/coding/"):
        owner = cli("owner-link", tmp_path).stdout.strip().replace(f"{public}/coding", local)
        assert "Secure" not in client().get(owner).headers["set-cookie"]
        assert "Secure" in client().get(owner, headers={"X-Forwarded-For": "127.0.0.1"}).headers["set-cookie"]
        with connect(stream_address(local), origin=public, proxy=None):
            pass
        with (
            pytest.raises(InvalidStatus),
            connect(stream_address(local), origin=f"{public}.test", proxy=None),
        ):
            pass
    assert "not serving" in cli("owner-link", tmp_path, fails=True).stderr


@pytest.mark.parametrize(
    "given, meant",
    [
        (" HTTPS://Coding.Example.org:443/Study/ ", "https://coding.example.org/Study"),
        ("http://[::1]:8080", "http://[::1]:8080"),
        ("https://zürich.example", "https://xn--zrich-kva.example"),
        *(
            (wrong, None)
            for wrong in ("example.org", "ftp://a.org", "https://", "https://a:x", "https://a/?b")
        ),
    ],
)
def test_a_public_address_is_written_as_browsers_write_it_or_refused(given, meant):
    if meant:
        assert address.checked(given) == meant
    else:
        with pytest.raises(UserError, match="no public address"):
            address.checked(given)


def test_a_second_start_opens_the_first_server_or_warns(server, study, tmp_path, cli, monkeypatch):
    opened = []
    monkeypatch.setattr(launch.webbrowser, "open", opened.append)
    monkeypatch.setenv("INTERCODER_STUDY", "")
    assert "already" in cli("serve", study.path).stdout
    assert [link.replace("localhost", "127.0.0.1") for link in opened] == [server.owner_link(study)]
    with Server(tmp_path) as second:
        assert "Another Intercoder is serving" in second.log and "Another" not in server.log
