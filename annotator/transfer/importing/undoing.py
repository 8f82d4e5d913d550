"""Undo an import of items or codings, or bring it back. Nothing is destroyed: what leaves the study is kept aside."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace

import numpy as np

from annotator.common.errors import UserError
from annotator.common.plurals import counted
from annotator.core import codebook, coders, items, plan, sample, undone_items
from annotator.core.study import Study
from annotator.core.undone_items import Runs, in_runs, runs
from annotator.files import names
from annotator.transfer.importing.retiring import retire_unused
from db import coding_imports as stored
from db import demand
from db import items as stored_items
from db import sample as stored_sample
from db import undone_items as stored_undone


@dataclass
class Effects:
    """What an import did."""

    kind: str = "codings"
    codings: int = 0
    coders: list[int] = field(default_factory=list)
    renamed: dict[str, list[str]] = field(default_factory=dict)  # the files' own names, by coder id
    added: Runs = field(default_factory=list)  # the items that it brought
    met: Runs = field(default_factory=list)  # its items that were there already
    columns: list[str] = field(default_factory=list)  # those that it added
    last_item: int = 0
    sampled: list[int] = field(default_factory=list)  # the items that it declared a random sample
    members: list[int] = field(default_factory=list)  # those of them that were not in the sample yet
    strata: list[int] = field(default_factory=list)
    entries: list[int] = field(default_factory=list)  # the variables and categories that it added
    # The other kind of each variable whose kind it changed, by id.
    kinds: dict[str, str] = field(default_factory=dict)
    filled: dict[int, list[str]] = field(default_factory=dict)  # by item; stored in a table of its own

    def note(self, added: items.AddedItems) -> None:
        self.met += runs(added.met)
        for item, columns in added.filled.items():
            self.filled.setdefault(item, []).extend(columns)


@dataclass(frozen=True)
class PastImport:
    id: int
    number: int | str  # imports of codings are numbered 1, 2…, and imports of items i1, i2…
    source: str
    created: float
    codings: tuple[int, int]  # the first and the last
    undone: bool
    effects: Effects

    @property
    def items(self) -> int:
        return sum(last - first + 1 for first, last in self.effects.added)


def imports(study: Study) -> list[PastImport]:
    found, counts = [], {"codings": 0, "items": 0}
    for id, source, created, first, last, undone, document in stored.every(study.db):
        effects = Effects(**document)
        counts[effects.kind] += 1
        number = counts["codings"] if effects.kind == "codings" else f"i{counts['items']}"
        found.append(PastImport(id, number, source, created, (first, last), bool(undone), effects))
    return found


def coder_names(study: Study, done: PastImport) -> str:
    return names.listed([coder.name for coder in coders.every(study) if coder.id in done.effects.coders], 3)


@contextmanager
def recorded(study: Study, source: str, kind: str) -> Iterator[Effects]:
    """One import, all or nothing. The items that the block puts in `sampled` are declared a random sample."""
    with study.write() as db:
        first_coding, first_item = stored.last_coding(db) + 1, stored_items.last_id(db) + 1
        book, columns, effects = codebook.current(study), items.columns(study), Effects(kind)
        yield effects
        effects.last_item, effects.codings = (
            stored_items.last_id(db),
            stored.last_coding(db) + 1 - first_coding,
        )
        effects.added = [[first_item, effects.last_item]] * (effects.last_item >= first_item)
        effects.columns = [name for name in items.columns(study) if name not in columns]
        now = codebook.current(study)
        effects.entries = sorted(set(now.ids) - set(book.ids))
        effects.kinds = {
            str(old.id): old.kind
            for old in book.variables
            if old.id in now.ids and now.variable(old.id).kind != old.kind
        }
        _declare(study, effects)
        if effects.codings or effects.members or effects.added or effects.filled:
            document = asdict(replace(effects, filled={}))
            id = stored.add(db, source, first_coding, first_coding + effects.codings - 1, document)
            stored_undone.note_filled(db, id, effects.filled.items())


def consequences(study: Study, number: int | str) -> list[str]:
    """What undoing an import would do, in sentences."""
    done = _numbered(study, number)
    leaving, coded, shared = _sort_items(study, done)
    sentences = [f"This removes {counted(len(leaving), 'item')} from the study."] * bool(len(leaving))
    if done.effects.codings:
        sentences.append(
            f"Its {counted(done.effects.codings, 'coding')} will no longer count, and any answers that they "
            "replaced will count again."
        )
    if any(True for _ in stored_undone.filled(study.db, done.id)):
        sentences.append(
            "The texts and cells that it filled in are emptied again, except texts that have been coded here."
        )
    if len(coded):
        sentences.append(
            f"Of its items, {len(coded):,} will stay with their answers, because they have been coded "
            "since. You can exclude them on the Items page."
        )
    if len(shared):
        sentences.append(f"Of its items, {len(shared):,} will stay because another import has them too.")
    return sentences or ["Nothing of this import is left to undo."]


def undo(study: Study, number: int | str) -> list[str]:
    """Return the study to what it was without this import, and say what that took."""
    with study.write() as db:
        done = _numbered(study, number)
        if done.undone:
            return [f"The import {number} was undone already."]
        said, (leaving, _, _) = consequences(study, number), _sort_items(study, done)
        stored.set_aside(db, done.id, True)
        undone_items.empty_cells(study, done.id, stored.coded_here(db))
        _settle(study, done)
        undone_items.take_out(study, leaving.tolist())
        undone_items.drop_empty_columns(
            study, [name for each in imports(study) if each.undone for name in each.effects.columns]
        )
        demand.refresh(db)
    return said


def bring_back(study: Study, number: int | str) -> None:
    with study.write() as db:
        done = _numbered(study, number)
        if done.undone:
            undone_items.put_back(
                study,
                in_runs(done.effects.added + done.effects.met).tolist()
                + stored.undone_items_coded(db, done.codings),
            )
            undone_items.refill_cells(study, done.id)
            stored.set_aside(db, done.id, False)
            _settle(study, done)
            plan.queue_sample(study)


def _numbered(study: Study, number: int | str) -> PastImport:
    for each in imports(study):
        if str(each.number) == str(number).strip().lower():
            return each
    raise UserError(f"There is no import number {number}; choose one from the list of imports.")


def _sort_items(study: Study, done: PastImport) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The items that leave with this import, those that stay as they are coded, and those that another import has."""
    others = [each for each in imports(study) if each.id != done.id]
    orphans = in_runs(
        [*done.effects.added, *(span for each in others if each.undone for span in each.effects.added)]
    )
    theirs = in_runs([span for each in others if not each.undone for span in each.effects.met])
    orphans = np.intersect1d(orphans, items.every(study))
    coded = np.unique(np.array(stored_undone.in_use(study.db, orphans.tolist(), done.codings), dtype=int))
    uncoded, own = np.setdiff1d(orphans, coded), in_runs(done.effects.added)
    return (
        np.setdiff1d(uncoded, theirs),
        np.intersect1d(coded, own),
        np.intersect1d(np.intersect1d(uncoded, theirs), own),
    )


def _settle(study: Study, changed: PastImport) -> None:
    """Bring the codebook and the declared samples in line with the imports that now count."""
    done = imports(study)
    if changed.effects.kind == "codings":
        kinds = retire_unused(
            study, {id for each in done if each.undone for id in each.effects.entries}, changed.effects.kinds
        )
        stored.rewrite(study.db, changed.id, asdict(replace(changed.effects, kinds=kinds)))
    if changed.effects.sampled:
        _declare_again(study, imports(study))


def _declare(study: Study, effects: Effects) -> None:
    if present := np.intersect1d(effects.sampled, items.every(study)).tolist() if effects.sampled else []:
        before = stored.strata(study.db)
        effects.members = sorted(set(present).difference(stored_sample.members(study.db)))
        sample.declare(study, present, effects.last_item)
        effects.strata = sorted(stored.strata(study.db) - before)


def _declare_again(study: Study, done: Sequence[PastImport]) -> None:
    """All declarations anew, since one may hold members only because an earlier one had them first."""
    for each in done:
        stored.undeclare(study.db, each.effects.strata, each.effects.members)
    for each in done:
        effects = replace(each.effects, members=[], strata=[])
        if not each.undone:
            _declare(study, effects)
        stored.rewrite(study.db, each.id, asdict(effects))
    plan.queue_sample(study)
