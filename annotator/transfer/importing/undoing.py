"""Set an import of codings aside, or bring it back. Its codings stay in the history either way."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from typing import TypeVar

from annotator.common.errors import UserError
from annotator.core import codebook, coders, plan, sample
from annotator.core.codebook import Category, Variable
from annotator.core.study import Study
from annotator.files import names
from db import coding_imports as stored
from db import codings, items
from db import sample as stored_sample

_MARK = re.compile(r" \(set aside\)(_\d+)?$")
Entry = TypeVar("Entry", Category, Variable)


@dataclass
class Effects:
    """What an import did besides adding codings."""

    last_item: int = 0
    sampled: list[int] = field(default_factory=list)  # the items that it declared a random sample
    members: list[int] = field(default_factory=list)  # those of them that were not in the sample yet
    strata: list[int] = field(default_factory=list)
    entries: list[int] = field(default_factory=list)  # the variables and categories that it added
    renamed: dict[str, list[str]] = field(default_factory=dict)  # the files' own names, by coder id


@dataclass(frozen=True)
class CodingImport:
    number: int
    source: str
    created: float
    codings: int
    coders: str
    aside: bool
    effects: Effects


def imports(study: Study) -> list[CodingImport]:
    return [
        CodingImport(
            id,
            source,
            created,
            size,
            names.listed(json.loads(people), 3),
            bool(aside),
            Effects(**json.loads(document)),
        )
        for id, source, created, size, people, aside, document in stored.every(study.db)
    ]


@contextmanager
def recorded(study: Study, source: str) -> Iterator[Effects]:
    """One import, all or nothing. The items that the block adds to `sampled` are declared a random sample."""
    with study.write() as db:
        before, known = codings.newest(db), set(codebook.current(study).ids)
        effects = Effects()
        yield effects
        effects.last_item = items.last_id(db)
        effects.entries = [id for id in codebook.current(study).ids if id not in known]
        _declare(study, effects)
        if codings.newest(db) > before or effects.members:
            source = without_coder_names(source, (coder.name for coder in coders.every(study)))
            stored.add(db, source, before + 1, codings.newest(db), asdict(effects))


def without_coder_names(source: str, people: Iterable[str]) -> str:
    """A file's name without any coder's, which would outlast their erasure."""
    for name in people:
        source = re.sub(rf"(?i)(?<![^\W_]){re.escape(name)}(?![^\W_])", "(coder)", source)
    return source


def set_aside(study: Study, number: int, aside: bool = True) -> None:
    """The answers that the import replaced stand again, and its items are no longer a declared sample."""
    with study.write() as db:
        found = {each.number: each for each in imports(study)}
        if number not in found:
            raise UserError(
                f"There is no import of codings number {number}; choose one from the list of imports."
            )
        stored.set_aside(db, number, aside)
        done = imports(study)
        _retire(study, {id for each in done if each.aside for id in each.effects.entries})
        if found[number].effects.sampled:
            _declare_again(study, done)


def _declare(study: Study, effects: Effects) -> None:
    if effects.sampled:
        before = stored.strata(study.db)
        effects.members = sorted(set(effects.sampled).difference(stored_sample.members(study.db)))
        sample.declare(study, effects.sampled, effects.last_item)
        effects.strata = sorted(stored.strata(study.db) - before)


def _declare_again(study: Study, done: Sequence[CodingImport]) -> None:
    """All declarations anew, since one may hold members only because an earlier one had them first."""
    for each in done:
        stored.undeclare(study.db, each.effects.strata, each.effects.members)
    for each in done:
        effects = replace(each.effects, members=[], strata=[])
        if not each.aside:
            _declare(study, effects)
        stored.rewrite(study.db, each.number, asdict(effects))
    plan.queue_sample(study)


def _retire(study: Study, added: set[int]) -> None:
    """Retire the added variables and categories that no standing coding has, under names that are out of the way."""
    values = stored.standing_values(study.db)
    used = {int(id) for variable, value in values for id in f"{variable},{value}".split(",") if id}
    unwanted, book = added - used, codebook.current(study)
    variables = [
        variable
        if variable.id in unwanted
        else replace(variable, categories=_marked(variable.categories, unwanted))
        for variable in book.variables
    ]
    codebook.save(study, replace(book, variables=_marked(variables, unwanted)))


def _marked(entries: Sequence[Entry], unwanted: set[int]) -> tuple[Entry, ...]:
    result = list(entries)
    for at, entry in enumerate(entries):
        retired = entry.id in unwanted
        if retired != bool(_MARK.search(entry.name)):
            name = f"{entry.name} (set aside)" if retired else _MARK.sub("", entry.name)
            (free,) = names.distinct([name], (other.name for other in result))
            result[at] = replace(entry, name=free, retired=retired)
    return tuple(result)
