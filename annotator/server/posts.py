"""What the writer does with a deck's post. It runs in the writer's process."""

import re
import time
from weakref import WeakKeyDictionary

from pydantic import TypeAdapter

from annotator.coding.crowd import worker_exchange, workers
from annotator.coding.queue import exchange as queue
from annotator.coding.queue.exchange import DeckReply, DeckRequest
from annotator.core import coders
from annotator.core.coders import Coder
from annotator.core.study import Study
from annotator.model.training.ranking import Ranking

_rankings: WeakKeyDictionary[Study, Ranking] = WeakKeyDictionary()
_reply = TypeAdapter(DeckReply)


def ranking(study: Study) -> Ranking:
    if study not in _rankings:
        _rankings[study] = Ranking(study)
    return _rankings[study]


def _acting_as(study: Study, token: str | None, owner: bool, coder_id: int) -> Coder | None:
    """That coder, if the browser may act as them. The owner's may also have opened a coder's link."""
    coder = coders.with_token(study, token) if token else None
    if coder and coder.id == coder_id:
        return coder
    coder = coders.numbered(study, coder_id) if owner else None
    return coder if coder and coder.owner else None


def answer(study: Study, token: str | None, owner: bool, deck: str, request: DeckRequest) -> bytes | None:
    """The reply as JSON, or None if neither the cookie's token nor being the owner allows the request."""
    coder = _acting_as(study, token, owner, request.coder)
    if coder and deck == "code":
        exchange = worker_exchange.exchange if workers.of(study, coder) else queue.exchange
        return _reply.dump_json(exchange(study, coder, request, ranking(study).items(), time.time()))
    if coder and coder.role == "lead" and (variable := re.fullmatch(r"adjudicate-([0-9]{1,9})", deck)):
        from annotator.coding.adjudication import deck as adjudication  # It loads SciPy, which takes 20 MB.

        return _reply.dump_json(adjudication.exchange(study, coder, request, int(variable[1])))
    return None
