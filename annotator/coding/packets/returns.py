"""Storing the file of answers that a packet's coder sends back. Reading a file again changes nothing."""

import codecs
import time
from dataclasses import dataclass, replace

from pydantic import TypeAdapter, ValidationError

from annotator.coding.packets import packets
from annotator.coding.packets.packets import Packet
from annotator.coding.queue import answers, exchange, leases
from annotator.coding.queue.answers import Answer
from annotator.coding.queue.exchange import DeckRequest
from annotator.common.errors import UserError
from annotator.common.plurals import counted
from annotator.core.study import Study
from db import answers as stored_answers
from db import assignments
from db import packets as stored

LARGEST_FILE = 20_000_000  # bytes
FOREIGN = "This item or its codebook was not in the packet."


@dataclass(frozen=True)
class AnswersFile:
    study: str  # its uid
    title: str
    packet: str  # its token
    answers: tuple[Answer, ...]


@dataclass(frozen=True)
class PacketReceipt:
    """What became of a file's items. `unanswered` counts the packet's items that still have no answer."""

    packet: int
    coder: str
    new: int
    changed: int
    already_there: int
    refused: int
    unanswered: int
    reasons: tuple[str, ...]

    @property
    def summary(self) -> str:
        others = {
            "changed or withdrawn": self.changed,
            "already in the study": self.already_there,
            "refused": self.refused,
        }
        parts = [counted(self.new, "new answer"), *(f"{n:,} {words}" for words, n in others.items() if n)]
        rest = (
            f"It still lacks {counted(self.unanswered, 'answer')}." if self.unanswered else "It is complete."
        )
        return " ".join([f"Packet {self.packet} from {self.coder}: {', '.join(parts)}.", rest, *self.reasons])


_answers_file = TypeAdapter(AnswersFile)


def store(study: Study, name: str, content: bytes) -> PacketReceipt:
    """Store the answers in the file of this `name`, under the codebook that its coder saw."""
    file = _parse(name, content)
    with study.write() as db:
        packet = _packet_of(study, name, file)
        coder, tab, now = packet.coder, packets.tab_of(packet.token), time.time()
        places, touched = set(packet.places), set()
        given = tuple(
            replace(answer, tab=tab) for answer in sorted(file.answers, key=lambda answer: answer.key)
        )
        before = {place for place in places if stored_answers.exists(db, *place, coder.id)}

        def record(answer: Answer) -> None:
            if answers.record(study, coder, answer, now):
                touched.add((answer.round, answer.item))

        own = [a for a in given if (a.round, a.item) in places and a.version == packet.version]
        # An older file must not replace what the coder has said since, in a later file or online.
        fresh = tuple(a for a in own if a.key > stored_answers.key(db, a.round, a.item, coder.id))
        refused = dict.fromkeys({a.key for a in given} - {a.key for a in own}, FOREIGN)
        refused |= exchange.store_codings(study, coder, DeckRequest(coder.id, tab, fresh), record)
        # A withdrawn answer has leased its item again.
        if packet.recalled:
            assignments.release(db, coder.id, tab)
        else:
            leases.keep(study, coder, tab)
        after = {place for place in places if stored_answers.exists(db, *place, coder.id)}
        failed = {(a.round, a.item) for a in given if a.key in refused}
        return PacketReceipt(
            packet.number,
            coder.name,
            new=len(after - before),
            changed=len(touched & before),
            already_there=len(({(a.round, a.item) for a in own} & before) - touched - failed),
            refused=len(failed),
            unanswered=len(places) - stored.answered(db, packet.number),
            reasons=tuple(sorted(set(refused.values()))),
        )


def _parse(name: str, content: bytes) -> AnswersFile:
    if content.lstrip()[:15].lower() == b"<!doctype html>":
        raise UserError(
            f"{name} is the packet itself, which holds no answers. Ask the coder to open it in the browser that "
            "they coded in, press “Save my answers to a file”, and send you that file."
        )
    if len(content) > LARGEST_FILE:
        raise UserError(f"{name} is too large to be a packet's answers, which take at most 20 MB.")
    try:
        return _answers_file.validate_json(content.removeprefix(codecs.BOM_UTF8))
    except ValidationError as error:
        raise UserError(
            f"{name} is not a packet's file of answers, or it was changed on its way. "
            "Ask the coder to save it again and to send it as an attachment."
        ) from error


def _packet_of(study: Study, name: str, file: AnswersFile) -> Packet:
    if file.study != study.uid:
        raise UserError(f"{name} belongs to another study, called “{file.title[:100]}”; add it to that one.")
    for packet in packets.every(study):
        if packet.token == file.packet:
            return packet
    raise UserError(
        f"{name} answers a packet that this study does not have. Its coder may have been erased, or the "
        "packet was made in a copy of the study."
    )
