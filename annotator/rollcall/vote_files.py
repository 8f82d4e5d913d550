"""One roll call from a file of the unitedstates/congress project: its JSON, or GovTrack's XML."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from annotator.common.errors import UserError
from annotator.files.decoding import decode
from annotator.laws.passages import Unreadable
from annotator.laws.readers.markup import parse_xml
from annotator.laws.sources import Source
from annotator.rollcall.bills import GOVTRACK, bill_id
from annotator.rollcall.outcomes import chamber_name, counted, official, on_passage


@dataclass(frozen=True)
class Vote:
    """`outcome` is empty if the vote neither passed nor failed, and `bill_id` if it names no bill."""

    id: str
    outcome: str
    bill_id: str
    congress: str
    chamber: str
    date: str
    yeas: str
    nays: str
    requires: str
    category: str
    vote_type: str


def read_vote(source: Source) -> Vote | None:
    """None if the file holds something else."""
    suffix = source.path.suffix.lower()
    try:
        if suffix == ".json":
            record = json.loads(decode(source.data, str(source.path)))
            return _from_json(record) if isinstance(record, dict) and "vote_id" in record else None
        if suffix == ".xml" and re.search(r"<roll\s", decode(source.data, str(source.path))[:1000]):
            return _from_xml(parse_xml(source.data))
    except (Unreadable, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise UserError(f"{source.path} is damaged or is no complete vote; download it again.") from error
    return None


def _from_json(record: Mapping[str, Any]) -> Vote:
    bill, cast = record.get("bill"), record.get("votes") or {}
    return _vote(
        id=str(record["vote_id"]),
        bill=bill_id(f"{bill['type']}{bill['number']}", str(bill["congress"])) if bill else "",
        congress=str(record["congress"]),
        chamber=chamber_name(record["chamber"]),
        date=record["date"],
        yeas=len(cast.get("Yea", [])) + len(cast.get("Aye", [])),
        nays=len(cast.get("Nay", [])) + len(cast.get("No", [])),
        words={name: record.get(name) or "" for name in ("result", "requires", "category", "type")},
    )


def _from_xml(roll: Any) -> Vote:
    bill, chamber = roll.find("bill"), chamber_name(roll.attrib["where"])
    tags = {"result": "result", "requires": "required", "category": "category", "type": "type"}
    name = (
        "" if bill is None else GOVTRACK.get(bill.attrib["type"], bill.attrib["type"]) + bill.attrib["number"]
    )
    return _vote(
        id=f"{chamber[:1].lower()}{roll.attrib['roll']}-{roll.attrib['session']}.{roll.attrib['year']}",
        bill=name and bill_id(name, bill.attrib["session"]),
        congress=roll.attrib["session"],
        chamber=chamber,
        date=roll.get("datetime", ""),
        yeas=int(roll.attrib["aye"]),
        nays=int(roll.attrib["nay"]),
        words={key: roll.findtext(tag, "").strip() for key, tag in tags.items()},
    )


def _vote(
    id: str, bill: str, congress: str, chamber: str, date: str, yeas: int, nays: int, words: Mapping[str, str]
) -> Vote:
    result, requires, kind = words["result"], words["requires"], words["type"]
    outcome = official(result) if result else counted(yeas, nays, requires, chamber) if yeas + nays else None
    category = words["category"] or ("passage" if kind and on_passage("", kind) else "unknown")
    counts = str(yeas), str(nays)
    return Vote(id, outcome or "", bill, congress, chamber, date[:10], *counts, requires, category, kind)
