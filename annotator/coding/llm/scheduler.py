"""Many requests at once: when to send each, when to send it again, and when to give up."""

import random
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING

from anyio.from_thread import BlockingPortal, start_blocking_portal

from annotator.coding.llm.replies import Failure, LlmReply
from annotator.common.errors import UserError

if TYPE_CHECKING:  # The openai package takes a second to load, and only a run needs it.
    from annotator.coding.llm.client import Client

ATTEMPTS = {"rate limit": 12, "unavailable": 7, "rejected": 2}
MOST_TIMEOUTS = 3
FIRST_BACKOFF, LONGEST_BACKOFF, LONGEST_RETRY_AFTER = 0.5, 60, 900  # seconds
OUTAGE = 4  # if so many requests that were sent in a row all fail, the endpoint is at fault and every request waits
MOST_GIVEN_UP = 3  # texts in a row, before the run stops
WIDENING = 0.2  # after a rate limit has halved the requests at once, each reply adds so much of one
# Seconds before a request is taken for lost: until the first reply, for which a local server may have to load its
# model; while the other requests get no reply either; and otherwise.
FIRST_PATIENCE, STALLED_PATIENCE, LEAST_PATIENCE = 300, 60, 3
PATIENCE_FACTOR = 5  # and at least so many times as long as the slowest recent reply took
SECONDS_TO_WIDEN = 3  # until the first reply, one more request may go out after each of these
DRAIN_SECONDS = 20
TICK = 0.1


@dataclass
class LlmRequest:
    digest: int
    message: str
    attempts: int = 0
    timeouts: int = 0
    overtaken: bool = False  # whether a request that was sent later has been answered
    due: float = 0.0
    number: int = 0  # in the order of sending
    waiting_since: float = 0.0  # when it was sent, or when a request ahead of it was last answered


class Scheduler:
    """Sends requests while `may_send` agrees. It is told of the next request and of all that may yet be charged."""

    def __init__(
        self,
        client: "Client",
        requests: Iterator[LlmRequest],
        concurrency: int,
        may_send: Callable[[list[LlmRequest]], bool],
    ) -> None:
        self.client, self.concurrency, self.may_send = client, concurrency, may_send
        self.given_up: list[str] = []  # the reason for each text that got no reply
        self.abandoned: list[LlmRequest] = []  # once for each timeout, as the endpoint may charge for it
        self.error: UserError | None = None
        self.finished = False  # whether every request has had its turn
        self._fresh, self._all_sent = requests, False
        self._waiting: list[LlmRequest] = []
        self._in_flight: dict[Future[LlmReply | Failure], LlmRequest] = {}
        self._recent: deque[tuple[float, int]] = deque(maxlen=200)  # the seconds and length of each request
        self._numbers, self._failed = count(), set[int]()
        self._given_up_in_a_row = 0
        self._width = float(concurrency)
        self._held_until = 0.0
        self._started = time.perf_counter()
        self._stop_by: float | None = None

    def stop(self) -> None:
        """Send nothing more, and wait a little for what is on its way, since that is paid for."""
        self._stop_by = self._stop_by or time.perf_counter() + DRAIN_SECONDS

    def replies(self) -> Generator[list[tuple[LlmRequest, LlmReply]], None, None]:
        """What has come in, at least every `TICK`.

        No request takes an answered one's place until the caller has dealt with its reply. So at most
        `concurrency` replies are ever paid for and not yet stored.
        """
        with start_blocking_portal() as portal:
            try:
                while self._send(portal):
                    if self._in_flight:
                        wait(self._in_flight, TICK, FIRST_COMPLETED)
                    else:
                        time.sleep(TICK)
                    yield self._collect()
            finally:
                for future in self._in_flight:
                    future.cancel()
                portal.call(self.client.close)

    def _send(self, portal: BlockingPortal) -> bool:
        """Fill the free places, and say whether anything is left to wait for."""
        now = time.perf_counter()
        if self._stop_by:
            return bool(self._in_flight) and now < self._stop_by
        # One request finds out whether the key, the model and the settings are right.
        places = self.concurrency if self._recent else 1 + int((now - self._started) / SECONDS_TO_WIDEN)
        while len(self._in_flight) < min(places, int(self._width)) and now >= self._held_until:
            request = next((each for each in self._waiting if each.due <= now), None)
            if request is None and (self._recent or len(self._waiting) < places):
                request = next(self._fresh, None)
                self._waiting += [request] if request else []
                self._all_sent = request is None
            if request is None:
                self.finished = not (self._in_flight or self._waiting)
                return not self.finished
            if not self.may_send([request, *self._in_flight.values(), *self.abandoned]):
                return bool(self._in_flight)
            self._waiting.remove(request)
            request.number, request.waiting_since = next(self._numbers), time.perf_counter()
            request.overtaken = request.overtaken and request.timeouts > 0
            self._in_flight[portal.start_task_soon(self.client.ask, request.message)] = request
        return True

    def _collect(self) -> list[tuple[LlmRequest, LlmReply]]:
        now, replies = time.perf_counter(), []
        for future in [future for future in self._in_flight if future.done()]:
            request = self._in_flight.pop(future)
            try:
                outcome = future.result()
            except UserError as error:
                self._fail(error)
                continue
            if isinstance(outcome, Failure):
                self._retry(request, outcome, now)
            else:
                self._note_reply(request, outcome, now)
                replies.append((request, outcome))
        for future, request in list(self._in_flight.items()):
            waited = now - request.waiting_since
            if waited > LEAST_PATIENCE and waited > self._patience(request) and future.cancel():
                request.timeouts += 1
                self.abandoned.append(self._in_flight.pop(future))
                self._retry(request, Failure("unavailable", "it did not answer in time"), now)
        return replies

    def _note_reply(self, request: LlmRequest, reply: LlmReply, now: float) -> None:
        self._given_up_in_a_row = 0
        self._width = min(self._width + WIDENING, self.concurrency)
        if reply.content or reply.tokens_out:  # A refusal at the door says nothing about the model's speed.
            self._recent.append((now - request.waiting_since, len(request.message)))
        for other in self._in_flight.values():
            # A local server answers one request at a time, so a long wait may only be a long line.
            if other.number > request.number:
                other.waiting_since = now
            else:
                other.overtaken = True

    def _patience(self, request: LlmRequest) -> float:
        """How long to wait before taking a request for lost. Each time that it was, three times as long."""
        if not self._recent:
            return FIRST_PATIENCE
        slowest, longest = map(max, zip(*self._recent, strict=True))
        least = LEAST_PATIENCE if request.overtaken or len(self._in_flight) == 1 else STALLED_PATIENCE
        patience = max(least, PATIENCE_FACTOR * slowest) * max(1, len(request.message) / longest)
        return float(patience * 3**request.timeouts)

    def _retry(self, request: LlmRequest, failure: Failure, now: float) -> None:
        host = self.client.endpoint.host
        if failure.kind == "settings":
            self._waiting.append(request)
            return
        request.attempts += 1
        if (failure.retry_after or 0) > LONGEST_RETRY_AFTER:
            minutes = (failure.retry_after or 0) / 60
            self._fail(UserError(f"{host} asks for a break of {minutes:,.0f} minutes; run again after that."))
            return
        backoff = min(FIRST_BACKOFF * 2 ** (request.attempts - 1), LONGEST_BACKOFF) * random.uniform(0.5, 1)
        request.due = now + (backoff if failure.retry_after is None else failure.retry_after)
        self._failed.add(request.number)
        if self._is_outage(request) or not self._recent:
            if failure.kind == "rate limit" and self._recent and now >= self._held_until:
                self._width = max(self._width / 2, 1)
            self._held_until = max(self._held_until, request.due)
        if request.attempts < ATTEMPTS[failure.kind] and request.timeouts < MOST_TIMEOUTS:
            self._waiting.append(request)
            return
        self.given_up.append(failure.message)
        self._given_up_in_a_row += 1
        # With nothing else left to send, these texts are the trouble, and the run can end as usual.
        if self._given_up_in_a_row >= MOST_GIVEN_UP and not (self._all_sent and self._recent):
            self._fail(UserError(f"The run stopped because {host} is not answering: {failure.message}."))

    def _is_outage(self, failed: LlmRequest) -> bool:
        """Errors come back faster than answers, so a few that arrive together may still be chance."""
        starts = range(failed.number - OUTAGE + 1, failed.number + 1)
        return any(self._failed.issuperset(range(start, start + OUTAGE)) for start in starts)

    def _fail(self, error: UserError) -> None:
        self.error = self.error or error
        self.stop()
