"""Every page, route and download, as every kind of visitor."""

import random
import shutil
from types import SimpleNamespace

import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from annotator.coding.crowd import jobs
from annotator.core import coders, items
from annotator.core.study import About, Study
from annotator.server import access, wiring
from annotator.server.workspace import snapshot_address
from annotator.transfer.backups import snapshots
from app import MENU as AREAS
from tests.support.clients import Deck, Tab, client, cookie_header, stream_address
from tests.support.harness import CHECKOUT, Server, StreamlitServer

TITLE = "Confidential"
MENU = {screen.name: screen.title for area in AREAS for screen in area.screens}
# Streamlit would serve any file of pages/ by its name, not only those of the menu.
ADDRESSES = ["", *sorted({path.stem for path in (CHECKOUT / "pages").glob("*/[a-z]*.py")})]
OUTSIDERS = ("stranger", "revoked coder", "revoked lead", "lead of another study")
CODERS = ("crowd", "expert")
LEADS = ("lead", "owner")
EVERYONE = OUTSIDERS + CODERS + LEADS


@pytest.fixture(scope="module")
def site(sample_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    study, other = Study.open(shutil.copy(sample_file, folder)), Study.create(folder / "other.db")
    study.save(About(title=TITLE))
    job = jobs.save(study, jobs.CrowdJob(practice=0, test_size=0, test_every=0))
    with Server(folder) as server:
        links = {role: server.invite(study, f"A {role}", role) for role in ("crowd", "expert", "lead")}
        links["revoked coder"] = server.invite(study, "Gone", "expert")
        links["revoked lead"] = server.invite(study, "Gone too", "lead")
        links["lead of another study"] = server.invite(other, "Neighbour", "lead")
        links |= {"owner": server.owner_link(), "stranger": ""}
        people = {who: client(link) for who, link in links.items()}
        snapshots.keep(study, "Submitted")
        for name in ("Gone", "Gone too"):
            coders.revoke(study, coders.named(study, name))
        people["owner"].landed = {"coder": coders.owner(study).id}
        yield SimpleNamespace(server=server, url=server.url, study=study, people=people, links=links, job=job)


def tab(site, who, address="sample.db", **query):
    return Tab(site.url, site.people[who], study=address, **query)


def assert_no_study_data(drawn, who):
    assert drawn.menu == ["Code"]
    assert not drawn.holds(TITLE)
    if who in CODERS:
        assert drawn.kinds == {"html", "bidi_component"}
    else:
        assert drawn.kinds == {"html", "heading", "alert"} and drawn.holds(
            "Open the link that you were given"
        )


@pytest.mark.parametrize("who", OUTSIDERS + CODERS)
def test_only_leads_get_any_page_but_the_deck(site, who):
    snapshot = snapshot_address(site.study, snapshots.every(site.study)[0].copy)
    for address, pages in (("sample.db", ADDRESSES), (snapshot, ["", "exports"])):
        with tab(site, who, address, coder=coders.named(site.study, "A lead").id) as visit:
            for page in pages:
                assert_no_study_data(visit.open(page), who)


@pytest.mark.parametrize("page", MENU)
def test_leads_get_each_page_and_its_downloads_and_nobody_else_does(site, page):
    with tab(site, "owner") as visit:
        assert visit.open(page).holds(f"{MENU[page]} · Intercoder")
    with tab(site, "lead") as visit:
        drawn = visit.open(page)
        assert drawn.holds(f"{MENU[page]} · Intercoder") and drawn.holds(TITLE)
        assert "exception" not in drawn.kinds, site.server.log[-2000:]
        assert "Studies" not in drawn.menu
        # A chart's pictures are slow to make, and take the same way as its table.
        for button in [b for b in drawn.elements("download_button") if b.label not in ("PNG", "SVG")]:
            address = visit.click_download(button)
            got = {who: site.people[who].get(address) for who in EVERYONE}
            assert {who for who in EVERYONE if got[who].status_code != 403} == set(LEADS), button.label
            assert got["lead"].content == got["owner"].content and b"ticket" not in got["lead"].content[:20]
            assert got["lead"].headers["content-disposition"].startswith("attachment")


def deck(site, who, kind, coder=None):
    mine = int(site.people[who].landed.get("coder", 1))
    return (
        Deck(coder or mine, random.Random(0)).post(site.people[who], f"{site.url}/api/sample.db/{kind}")
        == 200
    )


def get(site, who, path):
    return site.people[who].get(site.url + path).status_code < 400


def upload(site, who):
    return "not for you" not in site.people[who].put(f"{site.url}/_stcore/upload_file/session/file").text


def lead_id(site):
    return coders.named(site.study, "A lead").id


def job_path(site):
    return f"/work/sample.db/{site.job.token}"


# The route, a request to it that tells whether it was let in, and who is.
ROUTES = [
    ("/api/{study}/{deck}", lambda site, who: deck(site, who, "code"), CODERS + LEADS),
    ("/api/{study}/{deck}", lambda site, who: deck(site, who, "code", lead_id(site)), ("lead",)),
    ("/api/{study}/{deck}", lambda site, who: deck(site, who, "adjudicate-1"), LEADS),
    ("/owner/{token}", lambda site, who: get(site, who, "/owner/wrong"), ()),
    ("/join/{study}/{token}", lambda site, who: get(site, who, "/join/sample.db/wrong"), ()),
    (
        "/join/{study}/{token}",
        lambda site, who: get(site, who, site.links["revoked lead"][len(site.url) :]),
        (),
    ),
    ("/work/{study}/{token}", lambda site, who: get(site, who, "/work/sample.db/wrong"), ()),
    ("/work/{study}/{token}", lambda site, who: get(site, who, job_path(site)), (*OUTSIDERS, "owner")),
    ("/_stcore/upload_file", upload, (*LEADS, "lead of another study")),
    ("/_stcore/metrics", lambda site, who: get(site, who, "/_stcore/metrics"), ("owner",)),
    ("/media", lambda site, who: get(site, who, "/media/unknown.csv"), ()),
]


@pytest.mark.parametrize(("route", "let_in", "allowed"), ROUTES, ids=[row[0] for row in ROUTES])
def test_each_route_lets_in_whom_it_should(site, route, let_in, allowed):
    assert {who for who in EVERYONE if let_in(site, who)} == set(allowed)


def test_no_route_is_missing_from_the_table():
    assert {route.path for route in wiring.routes()} <= {row[0] for row in ROUTES}


def test_a_link_works_for_its_own_study_alone(site):
    link = site.links["lead of another study"].replace("other.db", "sample.db")
    assert client().get(link).status_code == 403


def test_the_open_page_of_a_revoked_lead_gives_nothing_more(site):
    http = client(site.server.invite(site.study, "Leaving", "lead"))
    with Tab(site.url, http, study="sample.db") as visit:
        button = visit.open("exports").elements("download_button")[0]
        before = visit.click_download(button)
        assert http.get(before).status_code == 200
        coders.revoke(site.study, coders.named(site.study, "Leaving"))
        assert http.get(before).status_code == http.get(visit.click_download(button)).status_code == 403
        assert_no_study_data(visit.open("exports"), "revoked lead")


def test_another_site_cannot_use_a_leads_cookie(site):
    http, foreign = site.people["lead"], {"Origin": "https://other.example"}
    body = Deck(lead_id(site), random.Random(0)).request()
    for headers, status in (({"Origin": site.url}, 200), (foreign, 403), ({"Origin": "null"}, 403)):
        headers = headers | {"Content-Type": "application/json"}
        assert (
            http.post(f"{site.url}/api/sample.db/code", content=body, headers=headers).status_code == status
        )
    headers = cookie_header(http) | foreign
    with (
        pytest.raises(InvalidStatus),
        connect(stream_address(site.url), additional_headers=headers, proxy=None),
    ):
        pass


def test_large_requests_are_refused(site):
    http, large, as_json = site.people["crowd"], b" " * 1_000_001, {"Content-Type": "application/json"}
    for body in (large, iter([large])):  # with a stated length, and without
        assert http.post(f"{site.url}/api/sample.db/code", content=body, headers=as_json).status_code == 413
    with tab(site, "crowd") as visit, pytest.raises(ConnectionClosed, match="1009"):
        visit.socket.send(large)
        visit.socket.recv(30)


def test_a_failing_page_is_logged_and_shows_no_details(site):
    broken = Study.open(shutil.copy(site.study.path, site.study.path.with_name("broken.db")))
    with broken.write() as db:
        db.execute("""INSERT OR REPLACE INTO settings VALUES ('plan', '{"surprise": 1}')""")
    http = client(site.server.invite(broken, "Unlucky", "lead"))
    with Tab(site.url, http, study="broken.db") as visit:
        drawn = visit.open("team")
    assert "exception" in drawn.kinds
    assert not any(drawn.holds(detail) for detail in ("surprise", "TypeError", '.py", line'))
    response = http.post(
        f"{site.url}/api/broken.db/code", json={"coder": int(http.landed["coder"]), "tab": "t"}
    )
    assert response.status_code == 500 and "surprise" not in response.text
    assert "surprise" in site.server.log


def test_no_token_is_logged(site):
    for link in filter(None, site.links.values()):
        client().get(link)
    secrets = [
        link.rpartition("/")[2] for who, link in site.links.items() if who not in ("owner", "stranger")
    ]
    secrets += [site.job.token, *site.people["owner"].cookies.values()]
    assert not [secret for secret in secrets if secret in site.server.log]
    assert site.server.log.count(site.links["owner"].rpartition("/")[2]) == 1  # It is printed for the owner.


@pytest.mark.parametrize(("who", "page"), [("stranger", "exports"), ("crowd", "items")])
@pytest.mark.parametrize("launcher", [Server, StreamlitServer])
def test_the_very_first_request_gets_no_more(study, launcher, who, page):
    study.save(About(title=TITLE))
    http = client()
    if who == "crowd":
        http.cookies[access.coder_cookie(study)] = coders.invite(study, "First", who)
    with launcher(study.path.parent) as server, Tab(server.url, http, study=study.name) as visit:
        for address in (page, *(ADDRESSES if launcher is StreamlitServer else ())):
            drawn = visit.open(address)
            assert_no_study_data(drawn, who)
            assert not drawn.holds(items.texts(study, [1])[0])
        assert "not for you" in http.put(f"{server.url}/_stcore/upload_file/session/file").text
        assert {each.laddr.ip for each in psutil.Process(server.process.pid).net_connections()} == {
            "127.0.0.1"
        }


def test_every_page_of_a_snapshot_only_reads(site):
    (kept,) = snapshots.every(site.study)
    before = kept.copy.path.read_bytes()
    with tab(site, "lead", snapshot_address(site.study, kept.copy)) as visit:
        titles = visit.open().menu
        assert "Shares" in titles and "Code" not in titles
        for page in [page for page in MENU if MENU[page] in titles]:
            drawn = visit.open(page)
            assert drawn.holds("Submitted") and not drawn.holds("make changes in the study itself"), page
            assert "exception" not in drawn.kinds, page
        address = visit.click_download(drawn.elements("download_button")[0])
        assert site.people["lead"].get(address).content == before
