"""Votes joined to bill texts, from any mix of tables, vote files, bills, folders and zips."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import pandas as pd

from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.files import names, tables
from annotator.laws import EXTENSIONS, is_law
from annotator.laws.reading import source_text
from annotator.laws.sources import Source, find_sources
from annotator.rollcall import bills
from annotator.rollcall.outcomes import on_passage
from annotator.rollcall.vote_files import read_vote
from annotator.rollcall.vote_tables import VoteColumns, standardise
from annotator.rollcall.wording import wording

LEFT_OUT = ["name", "reason", "bill_id", "outcome", "yeas", "nays", "requires"]
NO_TEXT, NO_VOTE = "a vote without a text", "a text without a vote"
# What unitedstates/congress keeps beside a bill's text. Some of it reports the votes.
_METADATA = ("data", "mods", "premis", "fdsys_billstatus")
_BEST_FORMAT = (".xml", ".txt", ".html", ".htm")


@dataclass(frozen=True, eq=False)
class Reading:
    """`votes`: strings `id, text, outcome` (pass or fail), then what the files tell of `bill_id, congress,
    chamber, date, yeas, nays, requires, category, vote_type, text_version`, and a table's other columns.
    `left_out`: the columns of LEFT_OUT. `late`: how many votes have a text printed after them.
    """

    votes: pd.DataFrame
    left_out: pd.DataFrame
    late: int = 0

    def notes(self) -> list[str]:
        counts = self.left_out["reason"].value_counts(sort=False)
        notes = [f"Left out, {reason}: {count:,}." for reason, count in counts.items()]
        if self.late:
            notes.append(
                f"Votes whose only text was printed after them: {self.late:,}. Headings and attestations are "
                "removed, but floor amendments stay in; add the introduced or reported version if you can."
            )
        return notes

    def why_empty(self) -> str:
        name, reason = self.left_out[self.left_out["reason"].str.startswith("a vote")].iloc[0][
            ["name", "reason"]
        ]
        return (
            f"No vote on passage has both an outcome and a text ({name} is {reason}); "
            "give the votes and their bills' texts together."
        )


@dataclass
class _Found:
    """`texts` is by bill and version; a document stays unread until a vote needs it."""

    votes: list[dict[str, str]] = field(default_factory=list)
    texts: dict[str, dict[str, Source | str]] = field(default_factory=lambda: defaultdict(dict))
    left_out: list[dict[str, str]] = field(default_factory=list)

    def leave_out(self, name: str, reason: str, **known: str) -> None:
        self.left_out.append(known | {"name": name, "reason": reason})


def read_votes(
    paths: Iterable[Path],
    columns: VoteColumns | None = None,
    all_votes: bool = False,
    progress: Progress = quiet,
) -> Reading:
    """Votes on passage, or with `all_votes` every vote that names a bill."""
    found, columns = _Found(), columns or VoteColumns()
    headers: list[str] = []
    for path in map(Path, paths):
        if not _is_table(path):
            for source in find_sources(path, found.leave_out, (*EXTENSIONS, ".json")):
                progress(source.fraction / 2, f"Reading {source.path}")
                _add_file(found, source, path)
        else:
            table = tables.read_table(path)
            headers += list(table)
            _add_table(found, standardise(table, path.name, columns))
    for name in filter(None, asdict(columns).values()) if headers else ():
        names.named(headers, name, "The table")
    if not found.votes:
        raise UserError("No votes were found; give a table with a column of outcomes, or vote files.")
    return _joined(found, all_votes, progress)


def names_a_study(paths: Sequence[Path]) -> bool:
    """A study's file may have any extension that no table, document or zip has."""
    readable = (*tables.EXTENSIONS, *EXTENSIONS, ".zip")
    return len(paths) == 1 and paths[0].is_file() and paths[0].suffix.lower() not in readable


def _is_table(path: Path) -> bool:
    suffix = path.suffix.lower()
    if path.is_dir() or suffix in (".zip", ".xml"):
        return False
    if suffix == ".json":
        try:
            return read_vote(next(find_sources(path, lambda name, reason: None))) is None
        except UserError:
            return True
    return not (suffix in EXTENSIONS and (bills.named_in_path(path) or is_law(path)))


def _add_table(found: _Found, table: pd.DataFrame) -> None:
    for row in table.to_dict("records"):
        if "outcome" in row:
            found.votes.append(row)
        else:
            found.texts[row["bill_id"]].setdefault(row.get("text_version", "").lower(), row["text"])


def _add_file(found: _Found, source: Source, given: Path) -> None:
    if vote := read_vote(source):
        found.votes.append(asdict(vote))
    elif source.path.stem in _METADATA or source.path.suffix.lower() == ".json":
        found.leave_out(str(source.path), "a file that holds neither a vote nor a text")
    elif named := bills.named_in_path(given.resolve() / source.path if given.is_dir() else source.path):
        bill, version = named
        found.texts[bill][version] = min(source, found.texts[bill].get(version, source), key=_preference)
    elif bill := bills.named_in_masthead(text := source_text(source)) or "":
        found.texts[bill].setdefault("", text)
    else:
        found.texts[source.path.stem].setdefault("", text)


def _preference(text: Source | str) -> int:
    suffix = "" if isinstance(text, str) else text.path.suffix.lower()
    return _BEST_FORMAT.index(suffix) if suffix in _BEST_FORMAT else len(_BEST_FORMAT)


def _joined(found: _Found, all_votes: bool, progress: Progress) -> Reading:
    kept, late, used = [], 0, set()
    votes = _each_once(found.votes)
    for done, vote in enumerate(votes):
        bill = vote.get("bill_id", "")
        if not all_votes and not on_passage(vote.get("category", ""), vote.get("vote_type", "")):
            found.leave_out(vote["id"], "a vote that is not on passage", **_facts(vote))
            continue
        if not vote["outcome"]:
            found.leave_out(vote["id"], "a vote without an outcome", **_facts(vote))
            continue
        text, after = vote.get("text", ""), False
        if bill and (versions := found.texts.get(bill)):
            progress(0.5 + done / len(votes) / 2, f"Reading {bill}")
            code, after = bills.version_voted_on(
                versions, bill, vote.get("chamber", ""), vote.get("vote_type", "")
            )
            chosen = versions[code]
            text = versions[code] = chosen if isinstance(chosen, str) else source_text(chosen)
            vote = vote | {"text_version": code}
            used.add(bill)
        if text := wording(text):
            kept.append({"id": vote["id"], "text": text} | {k: v for k, v in vote.items() if k != "text"})
            late += after
        else:
            found.leave_out(vote["id"], NO_TEXT, **_facts(vote))
    for bill in sorted(found.texts.keys() - used):
        found.leave_out(bill, NO_VOTE, bill_id=bill)
    left_out = pd.DataFrame(found.left_out, columns=LEFT_OUT, dtype="str").fillna("")
    return Reading(pd.DataFrame(kept, dtype="str").fillna(""), left_out, late)


def _facts(vote: dict[str, str]) -> dict[str, str]:
    return {name: vote.get(name, "") for name in LEFT_OUT[2:]}


def _each_once(votes: list[dict[str, str]]) -> list[dict[str, str]]:
    """A vote comes twice where its folder holds both data.json and data.xml."""
    first: dict[str, dict[str, str]] = {}
    for vote in votes:
        known = first.setdefault(vote["id"], vote)
        if any(
            known.get(name, vote[name]) != vote[name]
            for name in ("outcome", "bill_id", "text")
            if name in vote
        ):
            raise UserError(
                f"The id {vote['id']} stands for two different votes; give each an id of its own."
            )
        first[vote["id"]] = vote | known
    return list(first.values())
