"""Simulated workers, in a process of their own. Each holds a Streamlit session and posts as the deck does."""

import asyncio
import json
import random
import re
import time
from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from tests.support.clients import Deck, Drawn, ends_run, run_request, stream_address
from tests.support.harness import PATIENCE

PACE = 2.0  # seconds from one answer of a coder to their next


class Connection:
    """Just enough HTTP. A full client would take more of the two cores than the server does."""

    def __init__(self, url: str, cookie: str = "") -> None:
        self.url, self.cookie = urlsplit(url), cookie
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        self._used = 0.0

    async def ask(
        self, path: str, body: bytes = b"", kind: str = "application/json"
    ) -> tuple[int, dict, bytes]:
        if self._streams is None or time.monotonic() - self._used > 4:  # The server hangs up after 5 s.
            self.close()
            self._streams = await asyncio.open_connection(self.url.hostname, self.url.port)
        reader, writer = self._streams
        head = (
            f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nHost: {self.url.netloc}\r\nCookie: {self.cookie}\r\n"
            f"Origin: http://{self.url.netloc}\r\nContent-Type: {kind}\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        writer.write(head.encode() + body)
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = dict(line.split(": ", 1) for line in lines)
        content = await reader.readexactly(int(headers["content-length"]))
        self._used = time.monotonic()
        return int(first.split()[1]), headers, content

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()
        self._streams = None


@dataclass
class Outcome:
    waits: list[tuple[float, float]] = field(
        default_factory=list
    )  # when an answer was due, and until its reply
    arrivals: list[float] = field(default_factory=list)  # seconds from opening the link to the first item
    errors: Counter[str] = field(default_factory=Counter)
    acknowledged: dict[str, tuple[int, int, str]] = field(default_factory=dict)


class Worker:
    def __init__(self, url: str, study: str, outcome: Outcome, number: int) -> None:
        self.url, self.study, self.outcome = url, study, outcome
        self.http, self.deck = Connection(url), Deck(0, random.Random(number))

    async def get(self, path: str, http: Connection | None = None) -> bytes:
        status, _, content = await (http or self.http).ask(path)
        assert status == 200, f"{status} for a page"
        return content

    async def sign_up(self, link: str, files: list[str]) -> None:
        """Consent, then all the `files` that a browser with an empty cache fetches, six at a time."""
        token = re.search(rb'name="token" value="(.*?)"', await self.get(link))[1]
        status, headers, _ = await self.http.ask(link, b"token=" + token, "application/x-www-form-urlencoded")
        assert status == 303, f"{status} at the sign-up"
        self.http.cookie = headers["set-cookie"].partition(";")[0]
        self.deck.coder = int(dict(parse_qsl(urlsplit(headers["location"]).query))["coder"])

        async def fetch(paths: list[str]) -> None:
            http = Connection(self.url, self.http.cookie)
            for path in paths:
                await self.get(path, http)
            http.close()

        await asyncio.gather(*(fetch(files[lane::6]) for lane in range(6)))

    async def open_deck(self) -> None:
        """Run the page, click through the instructions if they show, and take a first hand."""
        cookie = {"Cookie": self.http.cookie}
        self.socket: ClientConnection = await connect(
            stream_address(self.url),
            additional_headers=cookie,
            proxy=None,
            open_timeout=PATIENCE,
            ping_interval=None,
        )
        drawn = await self._run("")
        if "bidi_component" not in drawn.kinds:
            drawn = await self._run(drawn.elements("button")[0].id)
        assert "bidi_component" in drawn.kinds, "no deck"
        await self.exchange()
        assert self.deck.hand, "no first item"

    async def _run(self, button: str) -> Drawn:
        await self.socket.send(run_request("", {"study": self.study, "coder": self.deck.coder}, button))
        messages = []
        while not messages or not ends_run(messages[-1]):
            messages.append(ForwardMsg.FromString(await self.socket.recv()))
        return Drawn(messages)

    async def exchange(self) -> None:
        status, _, content = await self.http.ask(f"/api/{self.study}/code", self.deck.request())
        assert status == 200, f"{status} for an answer"
        self.deck.receive(json.loads(content))

    async def code(self, start: float, end: float) -> None:
        """A wait counts from when the answer was due, so a stall is not hidden by fewer requests."""
        due = start + self.deck.chance.uniform(0, PACE)
        while due < end:
            await asyncio.sleep(due - time.time())
            try:
                assert self.deck.answer(), "no item on screen"
                await self.exchange()
            except (AssertionError, OSError, EOFError) as error:
                self.outcome.errors[str(error)] += 1
                self.http.close()
            self.outcome.waits.append((due, time.time() - due))
            due += PACE
        self.outcome.errors.update(self.deck.refused.values())
        self.outcome.acknowledged |= self.deck.acknowledged
        self.http.close()
        await self.socket.close()


def steady(url: str, study: str, cookies: dict[int, str], seconds: float, ready: object) -> Outcome:
    """Workers who have signed up already. `ready` is a queue that is told when they start."""

    async def run() -> None:
        workers = [Worker(url, study, outcome, coder) for coder in cookies]
        for worker, (coder, cookie) in zip(workers, cookies.items(), strict=True):
            worker.deck.coder, worker.http.cookie = coder, cookie
            await worker.open_deck()
        ready.put(start := time.time() + 1)
        await asyncio.gather(*(worker.code(start, start + seconds) for worker in workers))

    outcome = Outcome()
    asyncio.run(run())
    return outcome


def rush(url: str, study: str, link: str, files: list[str], count: int, seconds: float) -> Outcome:
    """So many open the public link at random moments, and code from then on."""

    async def arrive(number: int, start: float) -> None:
        worker = Worker(url, study, outcome, -number)
        due = start + worker.deck.chance.uniform(0, seconds)
        await asyncio.sleep(due - time.time())
        try:
            await worker.sign_up(f"{link}?PROLIFIC_PID=rush{number}", files)
            await worker.open_deck()
        except (AssertionError, OSError, EOFError) as error:
            outcome.errors[str(error)] += 1
            return
        outcome.arrivals.append(time.time() - due)
        await worker.code(time.time(), start + seconds + 5)

    async def run() -> None:
        start = time.time()
        await asyncio.gather(*(arrive(number, start) for number in range(count)))

    outcome = Outcome()
    asyncio.run(run())
    return outcome
