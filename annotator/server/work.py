"""A crowd job's public link. Opening it only shows the consent form, so a link previewer changes nothing."""

import asyncio
import time
from functools import partial
from html import escape
from importlib.resources import files
from string import Template
from urllib.parse import parse_qsl

from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response

from annotator.coding.crowd import jobs, sign_up
from annotator.coding.crowd.jobs import CrowdJob
from annotator.common.errors import UserError
from annotator.core import coders
from annotator.core.study import StorageError, Study
from annotator.server import access
from annotator.server.sign_in import as_coder
from annotator.server.workspace import served

LARGEST_FORM = 2_000
PAGE = Template((files(__package__) / "work.html").read_text("utf-8"))
HEADERS = {
    "Cache-Control": "no-store",
    # Under "no-referrer" a browser would hide the form's origin, and the guard would refuse it.
    "Referrer-Policy": "same-origin",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:",
}
FORM = """<form method="post"><input type="hidden" name="token" value="{token}">{id}
<button>I agree and want to take part</button></form>
<p class="small">If you do not agree, close this page. Nothing about you has been stored.</p>"""
ID_FIELD = '<label>Your worker id <input name="id" required maxlength="100" autocomplete="off"></label>'


def _page(title: str, text: str, form: str = "", status: int = 200) -> Response:
    return HTMLResponse(PAGE.substitute(title=title, text=escape(text), form=form), status, HEADERS)


def _refusal(error: Exception) -> Response:
    if isinstance(error, sign_up.Busy | StorageError):
        response = _page(
            "Please wait", str(sign_up.Busy()), status=429 if isinstance(error, UserError) else 503
        )
        response.headers["Retry-After"] = "60"
        return response
    return _page("Sorry", str(error), status=403)


def _job(request: Request) -> tuple[Study, CrowdJob]:
    try:
        study = served().study(request.path_params["study"])
        if job := jobs.with_token(study, request.path_params["token"]):
            return study, job
    except UserError:
        pass
    raise UserError("This link does not work. Please check it, or ask the researcher.")


def _resumed(request: Request, study: Study, job: CrowdJob, platform_id: str) -> Response | None:
    coder = access.invited(study, request.cookies)
    if coder is None:
        return None
    sign_up.check_same(study, job, coder, platform_id)
    return as_coder(request, study, coder, request.cookies[access.coder_cookie(study)])


def consent(request: Request) -> Response:
    platform_id = sign_up.passed(request.query_params, sign_up.ID_PARAMETERS)
    try:
        study, job = _job(request)
        if resumed := _resumed(request, study, job, platform_id):
            return resumed
        sign_up.check_open(study, job, time.time())
    except (UserError, StorageError) as error:
        return _refusal(error)
    if request.query_params.get("assignmentId") == sign_up.PREVIEW:
        return _page("Consent", f"{job.consent}\n\nAccept the task to begin.")
    # The form carries the token that will sign this browser in, so that sending it twice makes one worker.
    return _page(
        "Consent", job.consent, FORM.format(token=coders.new_token(), id="" if platform_id else ID_FIELD)
    )


async def agree(request: Request) -> Response:
    try:
        length = request.headers.get("content-length", "")
        body = await request.body() if length.isdecimal() and int(length) <= LARGEST_FORM else b""
    except ClientDisconnect:
        body = b""
    form, query = dict(parse_qsl(body.decode(errors="replace"))), request.query_params
    token, platform_id = (
        form.get("token", ""),
        sign_up.passed(query, sign_up.ID_PARAMETERS) or form.get("id", ""),
    )
    if not coders.TOKEN.fullmatch(token):
        return _page("Sorry", "The form did not arrive whole. Please open the link again.", status=400)
    try:
        study, job = _job(request)
        if resumed := _resumed(request, study, job, platform_id.strip()):
            return resumed
        submission = sign_up.passed(query, sign_up.SUBMISSION_PARAMETERS)
        writer = served().running(study.name).writer
        coder = await asyncio.wrap_future(
            writer.submit(partial(sign_up.sign_up, study, job, platform_id, token, time.time(), submission))
        )
    except (UserError, StorageError) as error:
        return _refusal(error)
    return as_coder(request, study, coder, token)
