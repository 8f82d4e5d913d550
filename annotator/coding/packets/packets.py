"""Making, listing and recalling packets. A packet's items are leased to its coder without an expiry."""

import json
import secrets
import time
from dataclasses import dataclass

import pandas as pd

from annotator.coding.crowd import workers
from annotator.coding.queue import exchange, leases
from annotator.coding.queue.leases import Place
from annotator.common.errors import UserError
from annotator.core import codebook, coders, rounds
from annotator.core.coders import Coder
from annotator.core.plan import CodingPlan
from annotator.core.study import Study
from annotator.model.training.ranking import Ranking
from db import assignments, demand
from db import packets as stored

LARGEST = 2_000  # items; a browser keeps about 5 MB for a page
REFUSALS = {
    "unready": "A packet needs a codebook; write the codebook first.",
    "paused": "Coding is paused; open it again to make a packet.",
    "closed": "Coding is closed; open it again to make a packet.",
}


@dataclass(frozen=True)
class Packet:
    number: int
    token: str
    coder: Coder
    version: int  # of the codebook that it shows
    places: tuple[Place, ...]
    created: float
    recalled: bool


def tab_of(token: str) -> str:
    """The name under which a packet holds its leases, as a browser's tab does."""
    return f"packet:{token}"


def every(study: Study) -> list[Packet]:
    people = {coder.id: coder for coder in coders.every(study)}
    return [
        Packet(
            id, token, people[coder], version, tuple(map(tuple, json.loads(places))), created, bool(recalled)
        )
        for id, token, coder, version, places, created, recalled in stored.every(study.db)
    ]


def numbered(study: Study, number: int) -> Packet:
    for packet in every(study):
        if packet.number == number:
            return packet
    raise UserError(f"The study has no packet {number}; the list of packets shows their numbers.")


def make(study: Study, name: str, size: int, role: str | None = None) -> Packet:
    """Reserve the next `size` items that this coder would get online, or as many as there are.

    A new name becomes a coder with this `role`.
    """
    if not 1 <= size <= LARGEST:
        raise UserError(f"A packet holds between 1 and {LARGEST:,} items.", option="items")
    token = secrets.token_hex(16)
    with study.write() as db:
        if refusal := REFUSALS.get(exchange.state_of(study, study.load(CodingPlan))):
            raise UserError(refusal)
        coder = _recipient(study, name, role)
        places = leases.reserve(study, coder, tab_of(token), size, Ranking(study).items(), time.time())
        if not places:
            remedy = (
                "During a pilot, coders get only its items. End it under Pilots to send those of the main round."
                if rounds.current(study).kind == "pilot"
                else "Ask for more coders or more items under Who codes what, or recall another packet."
            )
            raise UserError(f"No item is waiting for {coder.name}. {remedy}")
        stored.add(db, token, coder.id, codebook.current(study).version, places)
        return every(study)[-1]


def still_waiting(study: Study, coder: Coder) -> int:
    """How many queued items this coder could take that are in none of their packets, up to `LARGEST`."""
    named = assignments.reserved(study.db, coder.id, LARGEST)
    return min(len(named) + len(demand.free(study.db, coder.id, coder.expert, LARGEST)), LARGEST)


def version_seen(study: Study, packet: Packet) -> int:
    """The newest codebook that its coder had met before this packet, or its own if they had met none."""
    return stored.version_seen(study.db, packet.number) or packet.version


def _recipient(study: Study, name: str, role: str | None) -> Coder:
    coder = coders.named(study, name.strip())
    if coder is None and name.strip() and role is None:
        raise UserError(
            f"{name} is not on the team yet; say whether they are an expert or crowd.", option="role"
        )
    coder = coder or coders.add(study, name, role or "")
    if role not in (None, coder.role):
        raise UserError(f"{coder.name} has the role {coder.role}; use that role or another name.")
    if not coder.person or coder.set_aside or workers.of(study, coder):
        raise UserError(
            f"{coder.name} is a machine, a crowd job's worker or set aside; choose someone on the team."
        )
    return coder


def recall(study: Study, packet: Packet) -> int:
    """Let others have the packet's unanswered items, and return how many those are. Late answers still count."""
    with study.write() as db:
        waiting = len(assignments.held(db, packet.coder.id, tab_of(packet.token)))
        assignments.release(db, packet.coder.id, tab_of(packet.token))
        stored.recall(db, packet.number)
    return waiting


def table(study: Study) -> pd.DataFrame:
    """Columns: number, coder, items, answered, reserved, and state (out, returned or recalled)."""
    rows = []
    for packet in every(study):
        size, answered = len(packet.places), stored.answered(study.db, packet.number)
        reserved = len(assignments.held(study.db, packet.coder.id, tab_of(packet.token)))
        state = "returned" if answered == size else "recalled" if packet.recalled else "out"
        rows.append((packet.number, packet.coder.name, size, answered, reserved, state))
    return pd.DataFrame(rows, columns=["number", "coder", "items", "answered", "reserved", "state"])
