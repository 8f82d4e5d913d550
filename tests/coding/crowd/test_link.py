"""A job's public link, on a real server."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import httpx
import pytest

from annotator.coding.crowd import jobs, payment, workers
from annotator.common.errors import UserError
from annotator.core import coders
from tests.support.crowd import Hired, job_of, with_questions


@pytest.fixture
def server(module_server):
    return module_server


@pytest.fixture
def study(new_study, server, request):
    return with_questions(new_study(60, f"{request.node.name}.db", server.folder))


@pytest.fixture
def link(study, job, server):
    return jobs.link(study, job, server.url)


def client():
    return httpx.Client(trust_env=False, verify=False, timeout=60)


def form(browser, address):
    return {"token": re.search(r'name="token" value="(.*?)"', browser.get(address).text)[1]}


def agree(browser, address, **typed):
    return browser.post(address, data=form(browser, address) | typed)


def ids(study, job):
    return payment.sheet(study, job, 0)["id"].tolist()


def test_opening_the_link_stores_nothing_and_the_consent_stays_text(study, job, link):
    jobs.save(study, replace(job, consent="<script>go()</script> $title {id}"))
    before = study.revision
    with client() as previewer:
        page = previewer.get(f"{link}?PROLIFIC_PID=ADA")
        assert previewer.head(link).status_code == 200
        preview = previewer.get(f"{link}?assignmentId=ASSIGNMENT_ID_NOT_AVAILABLE")
    assert "&lt;script&gt;go()&lt;/script&gt; $title {id}" in page.text
    assert "<form" not in preview.text
    assert (study.revision, dict(page.cookies)) == (before, {})


def test_the_id_comes_from_either_platform_or_is_asked_for(study, job, link, server):
    for query in ("PROLIFIC_PID=5f1a&STUDY_ID=9&SESSION_ID=s1", "assignmentId=s2&hitId=9&workerId=A2B"):
        with client() as browser:
            assert agree(browser, f"{link}?{query}").status_code == 303
    with client() as browser:
        unfilled = jobs.prolific_link(study, job, server.url)
        assert "Your worker id" in browser.get(unfilled).text
        assert "no worker id" in agree(browser, unfilled, id="=1+1").text
        assert agree(browser, unfilled, id=" typed ").status_code == 303
    sheet = payment.sheet(study, job, 0)
    assert sheet[["id", "submission"]].values.tolist() == [["5f1a", "s1"], ["A2B", "s2"], ["typed", ""]]


def test_the_same_browser_resumes_and_the_id_alone_opens_nothing(study, job, link):
    address = f"{link}?workerId=ADA"
    with client() as ada, client() as other:
        sent = form(ada, address)
        first = ada.post(address, data=sent)
        ada.cookies.clear()  # A double click cancels the first request before its cookie arrives.
        assert ada.post(address, data=sent).headers["location"] == first.headers["location"]
        refused = agree(other, address)
        assert (refused.status_code, dict(other.cookies)) == (403, {})
        assert "started already" in refused.text
        assert "taken part" in ada.get(f"{link}?workerId=ANOTHER").text
        jobs.save(study, replace(job, open=False))
        assert ada.get(address).headers["location"] == first.headers["location"]
        assert "no more workers" in other.get(link).text

        token = workers.let_back_in(study, coders.every(study)[-1])
        assert other.get(coders.link(study, token, link.split("/work/")[0])).status_code == 303
        assert (other.get(address).status_code, ada.get(address).status_code) == (303, 403)
    assert ids(study, job) == ["ADA"]


def test_wrong_links_broken_forms_and_team_members_make_no_worker(study, job, link, server):
    with client() as browser:
        assert "does not work" in browser.get(link + "x").text
        assert "does not work" in browser.get(link.replace(study.name, "none.db")).text
        assert browser.post(f"{link}?id=A", data={"token": "short"}).status_code == 400
        assert (
            browser.post(f"{link}?id=A", data=form(browser, link) | {"more": "x" * 5000}).status_code == 400
        )
        browser.get(server.invite(study, "Ann", "expert"))
        assert "private window" in browser.get(f"{link}?id=A").text
    assert ids(study, job) == []


def test_200_workers_from_one_address_get_in_and_the_cap_holds(study, server):
    job = job_of(study, most_workers=200)
    link = jobs.link(study, job, server.url)

    def arrive(number):
        with client() as browser:
            return browser.post(f"{link}?workerId=W{number}", data={"token": coders.new_token()}).status_code

    with ThreadPoolExecutor(20) as pool:
        assert sorted(pool.map(arrive, range(210))) == [303] * 200 + [403] * 10
    assert len(ids(study, job)) == 200


def test_items_are_given_by_name_only_to_those_who_will_come_back_for_them(study, job):
    owner = coders.owner(study)
    Hired(study, job, "ADA")
    for name in ("Ann", "Revoked", "Aside"):
        coders.invite(study, name, "crowd")
    coders.revoke(study, coders.named(study, "Revoked"))
    coders.set_aside(study, coders.named(study, "Aside"))
    with pytest.raises(UserError, match="nobody else"):
        coders.rename(study, owner, " Ann ")
    coders.rename(study, owner, "Dr Lee")
    assert [coder.name for coder in coders.reachable(study)] == ["Dr Lee", "Ann"]
