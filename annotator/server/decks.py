"""The route that decks post to. It answers only after the commit."""

from pydantic import TypeAdapter, ValidationError
from starlette.requests import ClientDisconnect
from starlette.requests import Request as HttpRequest
from starlette.responses import JSONResponse, Response

from annotator.coding.queue.exchange import DeckRequest
from annotator.common.errors import UserError
from annotator.core.language import translatable
from annotator.core.study import StorageError
from annotator.server import access, posts
from annotator.server.guard import LARGEST_REQUEST, TOO_LARGE
from annotator.server.workspace import served

_request = TypeAdapter(DeckRequest)


def _error(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)


async def post(http: HttpRequest) -> Response:
    denied = _error(
        403, translatable("Your link does not work any more. Ask the study's lead for a new one.")
    )
    unable = _error(503, "The server cannot save right now.")
    # Another site's form cannot send this type, and its scripts cannot without asking first.
    if http.headers.get("content-type") != "application/json":
        return _error(415, "Send JSON.")
    try:
        body = bytearray()
        async for part in http.stream():
            body += part
            if len(body) > LARGEST_REQUEST:
                return _error(*TOO_LARGE)
        request = _request.validate_json(body)
        running = served().running(http.path_params["study"])
    except (ValidationError, ClientDisconnect):
        return _error(400, "This is not what a deck sends.")
    except UserError:
        return denied
    except StorageError:
        return unable
    study, cookies = running.study, http.cookies
    token, owner = cookies.get(access.coder_cookie(study)), access.is_owner(served(), cookies)
    if not (token or owner):
        return denied
    try:
        reply = await running.commit(posts.answer, token, owner, http.path_params["deck"], request)
    except OverflowError:
        return _error(400, "This is not what a deck sends.")
    except UserError as error:
        return _error(403, str(error))
    except StorageError:
        return unable
    if reply is None:
        return denied
    running.wake()
    return Response(reply, media_type="application/json")
