"""Coders who answer as fast as they can, and keep their outboxes through any failure."""

import random
import threading
from collections import Counter
from urllib.parse import quote

from annotator.core.study import Study
from tests.support.clients import Deck, audit, client
from tests.support.harness import Server, wait_until


class Team:
    """They code for the length of a `with` block, at the end of which every outbox is empty."""

    def __init__(self, server: Server, study: Study, size: int = 3, pause: float = 0.1) -> None:
        self.study, self._pause = study, pause
        self._url = f"{server.url}/api/{quote(study.name)}/code"
        self._clients = [client(server.invite(study, f"Coder {n}", "expert")) for n in range(size)]
        self.decks = [
            Deck(int(http.landed["coder"]), random.Random(n)) for n, http in enumerate(self._clients)
        ]
        self.statuses: Counter[int] = Counter()

    @property
    def acknowledged(self) -> dict[str, tuple[int, int, str]]:
        return {key: answer for deck in self.decks for key, answer in deck.acknowledged.copy().items()}

    @property
    def failures(self) -> int:
        return sum(count for status, count in self.statuses.copy().items() if status != 200)

    def gets_on(self, answers: int = 5) -> None:
        """Wait until so many more answers are acknowledged."""
        wanted = len(self.acknowledged) + answers
        wait_until(lambda: len(self.acknowledged) >= wanted)

    def audit(self) -> list[str]:
        """On a connection of its own, which sees the file as a new start would."""
        acknowledged = self.acknowledged
        with Study(self.study.path) as fresh:
            return audit(fresh, acknowledged)

    def _code(self, index: int) -> None:
        deck, http = self.decks[index], self._clients[index]
        while not self._stopping.wait(self._pause):
            deck.answer()
            self.statuses[deck.post(http, self._url)] += 1

    def __enter__(self) -> "Team":
        self._stopping = threading.Event()
        self._threads = [
            threading.Thread(target=self._code, args=[n], daemon=True) for n in range(len(self.decks))
        ]
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join()
        for deck, http in zip(self.decks, self._clients, strict=True) if failure is None else ():
            assert deck.post(http, self._url) == 200
