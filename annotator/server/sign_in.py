"""The routes that turn a link into a cookie, and take its token out of the address bar."""

from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from annotator.common.errors import UserError
from annotator.core import coders, language
from annotator.core.coders import Coder
from annotator.core.study import StorageError, Study
from annotator.server import access
from annotator.server.guard import base_path
from annotator.server.workspace import served

COOKIE_SECONDS = 180 * 24 * 3600
NO_SUCH_LINK = language.translatable("This link does not work any more. Ask the study's lead for a new one.")


def signed_in(request: Request, cookie: str, value: str, query: dict[str, object]) -> Response:
    target = f"{base_path()}/?{urlencode(query)}".rstrip("?")
    response = RedirectResponse(target, 303, {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"})
    response.set_cookie(cookie, value, COOKIE_SECONDS, path=base_path() or "/", httponly=True)
    return response


def as_coder(request: Request, study: Study, coder: Coder, token: str) -> Response:
    return signed_in(request, access.coder_cookie(study), token, {"study": study.name, "coder": coder.id})


def owner(request: Request) -> Response:
    workspace = served()
    if not access.matches(request.path_params["token"], workspace.link_token):
        return PlainTextResponse(
            "This link has run out. Use the one that Intercoder printed when it started.", 403
        )
    query: dict[str, object] = {"study": name} if (name := request.query_params.get("study")) else {}
    return signed_in(request, access.owner_cookie(workspace), workspace.owner_key, query)


def join(request: Request) -> Response:
    token = request.path_params["token"]
    try:
        study = served().study(request.path_params["study"])
        if coder := coders.with_token(study, token):
            return as_coder(request, study, coder, token)
        return PlainTextResponse(language.translator(study)(NO_SUCH_LINK), 403)
    except UserError:
        return PlainTextResponse(NO_SUCH_LINK, 403)
    except StorageError:
        return PlainTextResponse("The study cannot be read right now. Please tell its lead.", 503)
