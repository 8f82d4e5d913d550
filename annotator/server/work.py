"""A crowd job's public link. Opening it only shows the consent form, so a link previewer changes nothing."""

import time
from html import escape
from importlib.resources import files
from string import Template
from urllib.parse import parse_qsl

from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response

from annotator.coding.crowd import jobs, sign_up
from annotator.coding.crowd.jobs import CrowdJob
from annotator.common.errors import UserError
from annotator.core import coders, language
from annotator.core.language import translatable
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
<button>{agree}</button></form><p class="small">{decline}</p>"""
ID_FIELD = '<label>{label} <input name="id" required maxlength="100" autocomplete="off"></label>'


def _page(study: Study | None, title: str, text: str, form: str = "", status: int = 200) -> Response:
    code = language.code_for(study) if study else language.ENGLISH
    page = PAGE.substitute(language=code, title=escape(title), text=escape(text), form=form)
    return HTMLResponse(page, status, HEADERS)


def _refusal(study: Study | None, error: Exception, status: int = 403) -> Response:
    study = None if isinstance(error, StorageError) else study  # Its language cannot be read either.
    _ = language.translator(study) if study else str
    if isinstance(error, sign_up.Busy | StorageError):
        status = 429 if isinstance(error, UserError) else 503
        response = _page(study, _("Please wait"), _(str(sign_up.Busy())), status=status)
        response.headers["Retry-After"] = "60"
        return response
    return _page(study, _("Sorry"), _(str(error)), status=status)


def _consent_page(study: Study, job: CrowdJob, ask_for_id: bool, preview: bool) -> Response:
    _ = language.translator(study)
    if preview:
        return _page(study, _("Consent"), job.consent + "\n\n" + _("Accept the task to begin."))
    form = FORM.format(
        token=coders.new_token(),  # It will sign this browser in, so sending the form twice makes one worker.
        id=ID_FIELD.format(label=escape(_("Your worker id"))) if ask_for_id else "",
        agree=escape(_("I agree and want to take part")),
        decline=escape(_("If you do not agree, close this page. Nothing about you has been stored.")),
    )
    return _page(study, _("Consent"), job.consent, form)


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
    study = None
    try:
        study, job = _job(request)
        if resumed := _resumed(request, study, job, platform_id):
            return resumed
        sign_up.check_open(study, job, time.time())
        preview = request.query_params.get("assignmentId") == sign_up.PREVIEW
        return _consent_page(study, job, not platform_id, preview)
    except (UserError, StorageError) as error:
        return _refusal(study, error)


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
    study = None
    try:
        study, job = _job(request)
        if not coders.TOKEN.fullmatch(token):
            broken = UserError(translatable("The form did not arrive whole. Please open the link again."))
            return _refusal(study, broken, 400)
        if resumed := _resumed(request, study, job, platform_id.strip()):
            return resumed
        submission = sign_up.passed(query, sign_up.SUBMISSION_PARAMETERS)
        running = served().running(study.name)
        coder = await running.commit(sign_up.sign_up, job, platform_id, token, time.time(), submission)
    except (UserError, StorageError) as error:
        return _refusal(study, error)
    return as_coder(request, study, coder, token)
