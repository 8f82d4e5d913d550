"""What a browser sends, without the browser: many of these fit where one Chromium does."""

import json
import random
import secrets
import ssl
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

import httpx
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from annotator.core.study import Study
from tests.support.harness import PATIENCE

_TRUST = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Loading the system's certificates for each client is slow.


def client(link: str = "") -> httpx.Client:
    """A cookie jar, signed in if a link is given. `landed` is the query to which the link led."""
    http = httpx.Client(timeout=PATIENCE, trust_env=False, verify=_TRUST)
    http.landed = {}
    if link:
        http.landed = landing(http.get(link))
    return http


def landing(response: httpx.Response) -> dict[str, str]:
    return {name: value for name, (value,) in parse_qs(urlsplit(response.headers["location"]).query).items()}


def cookie_header(http: httpx.Client) -> dict[str, str]:
    return {"Cookie": "; ".join(f"{name}={value}" for name, value in http.cookies.items())}


def stream_address(url: str) -> str:
    return f"ws{url.removeprefix('http')}/_stcore/stream"


def run_request(page: str, query: dict[str, Any], button: str = "") -> bytes:
    """Asks for a run of the page, as after a click if a button's id is given."""
    widgets = {"widgets": [{"id": button, "trigger_value": True}] if button else []}
    run = {"page_name": page, "query_string": urlencode(query), "widget_states": widgets}
    run["context_info"] = {"url": "http://localhost/"}
    return BackMsg(rerun_script=run).SerializeToString()


def ends_run(message: ForwardMsg) -> bool:
    return (
        message.HasField("script_finished") and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
    )


@dataclass
class Drawn:
    """All that one run of a page sent."""

    messages: list[ForwardMsg]

    def elements(self, kind: str) -> list[Any]:
        found = (message.delta.new_element for message in self.messages)
        return [getattr(element, kind) for element in found if element.HasField(kind)]

    @property
    def kinds(self) -> set[str]:
        return {message.delta.new_element.WhichOneof("type") for message in self.messages} - {None}

    @property
    def menu(self) -> list[str]:
        return [page.page_name for message in self.messages for page in message.navigation.app_pages]

    def holds(self, text: str) -> bool:
        return any(text.encode() in message.SerializeToString() for message in self.messages)


class Tab:
    """A Streamlit session."""

    def __init__(self, url: str, http: httpx.Client, **query: Any) -> None:
        self.url, self.http, self.query = url, http, query

    def __enter__(self) -> "Tab":
        options = {"proxy": None, "max_size": None, "open_timeout": PATIENCE}
        opening = connect(stream_address(self.url), additional_headers=cookie_header(self.http), **options)
        self.socket = opening.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self.socket.close()

    def _next(self) -> ForwardMsg:
        return ForwardMsg.FromString(self.socket.recv(PATIENCE))

    def open(self, page: str = "") -> Drawn:
        self.socket.send(run_request(page, self.query))
        messages = [self._next()]
        while not ends_run(messages[-1]):
            messages.append(self._next())
        if session := next((m.new_session for m in messages if m.HasField("new_session")), None):
            self.session = session.initialize.session_id
        return Drawn(messages)

    def click_download(self, button: Any) -> str:
        """The address from which the browser would fetch the button's file."""
        request = {
            "request_id": "1",
            "session_id": self.session,
            "deferred_file": {"file_id": button.deferred_file_id},
        }
        self.socket.send(BackMsg(backend_operation_request=request).SerializeToString())
        while not (message := self._next()).HasField("backend_operation_response"):
            pass
        assert not message.backend_operation_response.error_msg, f"{button.label} could not be made."
        return self.url + message.backend_operation_response.deferred_file.url


@dataclass
class Deck:
    """The coding deck's side of the exchange: a hand, an outbox, and a record of what was acknowledged."""

    coder: int
    chance: random.Random
    tab: str = field(default_factory=lambda: secrets.token_hex(4))
    hand: list[dict[str, Any]] = field(default_factory=list)
    outbox: list[dict[str, Any]] = field(default_factory=list)
    acknowledged: dict[str, tuple[int, int, str]] = field(
        default_factory=dict
    )  # coder, item and value by key
    refused: dict[str, str] = field(default_factory=dict)
    book: dict[str, Any] = field(default_factory=lambda: {"version": 0})
    state: str = ""

    def answer(self, category: int | None = None) -> bool:
        """Answer the first variable of the card on screen, if there is one, at random or by position."""
        if not self.hand:
            return False
        card, variable = self.hand.pop(0), self.book["variables"][0]
        chosen = (
            self.chance.choice(variable["categories"])
            if category is None
            else variable["categories"][category]
        )
        place = {
            "round": card["round"],
            "item": card["item"],
            "tab": self.tab,
            "version": self.book["version"],
        }
        values = {variable["id"]: [chosen["id"]]}
        self.outbox.append(
            place | {"key": secrets.token_hex(8), "state": "coded", "values": values, "seconds": 2}
        )
        return True

    def request(self, want: int = 4) -> bytes:
        held = {"have": [card["id"] for card in self.hand], "want": want, "version": self.book["version"]}
        return json.dumps({"coder": self.coder, "tab": self.tab, "answers": self.outbox} | held).encode()

    def receive(self, reply: dict[str, Any]) -> None:
        self.refused |= reply["refused"]
        for answer in self.outbox:
            if answer["key"] not in reply["refused"]:
                ((value,),) = answer["values"].values()
                self.acknowledged[answer["key"]] = (self.coder, answer["item"], str(value))
        self.outbox, self.state, self.book = [], reply["state"], reply["codebook"] or self.book
        self.hand = [card for card in self.hand if card["id"] in reply["held"]] + reply["cards"]

    def post(self, http: httpx.Client, url: str, want: int = 4) -> int:
        """One exchange, and its status; 0 if the server did not answer."""
        try:
            response = http.post(
                url, content=self.request(want), headers={"Content-Type": "application/json"}
            )
        except httpx.TransportError:
            return 0
        if response.status_code == 200:
            self.receive(response.json())
        return response.status_code


def audit(study: Study, acknowledged: dict[str, tuple[int, int, str]]) -> list[str]:
    """What is wrong with a study that should hold each of these answers exactly once."""
    db = study.db
    faults = [row[0] for row in db.execute("PRAGMA integrity_check") if row[0] != "ok"]
    faults += [f"a dangling row in {row[0]}" for row in db.execute("PRAGMA foreign_key_check")]
    stored: dict[str, list[tuple[int, int, str]]] = {}
    for key, *row in db.execute(
        "SELECT answer_key, coder_id, item_id, value FROM codings WHERE answer_key NOT NULL"
    ):
        stored.setdefault(key, []).append(tuple(row))
    return faults + [
        f"{key} should be {answer} and is {stored.get(key, 'lost')}"
        for key, answer in acknowledged.items()
        if stored.get(key) != [answer]
    ]
