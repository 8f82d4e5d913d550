"""Coders, their roles and their personal links."""

import hashlib
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlsplit

import pandas as pd

from annotator.common.errors import UserError
from annotator.core.study import Study
from db import assignments
from db import coders as stored
from db.roles import MODEL

PEOPLE = ("lead", "expert", "crowd")
ROLES = (*PEOPLE, MODEL)
EXPERTS = ("lead", "expert")
OWNER_NAME = "Study owner"
TOKEN = re.compile(r"[A-Za-z0-9_-]{32}")


@dataclass(frozen=True)
class Coder:
    id: int
    name: str
    role: str
    owner: bool
    set_aside: bool
    has_link: bool

    @property
    def expert(self) -> bool:
        return self.role in EXPERTS

    @property
    def person(self) -> bool:
        return is_person(self.role)


def is_person(role: Any) -> Any:
    """Whether a role, or each role in a Series, is a person's and not a machine's."""
    return role != MODEL


def _find(study: Study, **equal: Any) -> list[Coder]:
    return [
        Coder(id, name, role, *map(bool, flags)) for id, name, role, *flags in stored.find(study.db, **equal)
    ]


def every(study: Study) -> list[Coder]:
    return _find(study)


def named(study: Study, name: str) -> Coder | None:
    return next(iter(_find(study, name=name)), None)


def numbered(study: Study, id: int) -> Coder | None:
    return next(iter(_find(study, id=id)), None)


def with_token(study: Study, token: str) -> Coder | None:
    """The coder whose link holds this token, unless it was revoked."""
    return next(iter(_find(study, token_hash=_hashed(token))), None)


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def add(study: Study, name: str, role: str) -> Coder:
    """The coder of that name, created if need be."""
    name = name.strip()
    if not name:
        raise UserError("A coder needs a name.")
    if role not in ROLES:
        raise UserError(f"The role {role} is unknown; use one of: {', '.join(ROLES)}.")
    with study.write() as db:
        if named(study, name) is None:
            stored.add(db, name, role, owner=False)
        return _find(study, name=name)[0]


def owner(study: Study) -> Coder:
    """The lead as whom the workspace's owner codes."""
    if not _find(study, owner=True):
        with study.write() as db:
            if not _find(study, owner=True):
                name = OWNER_NAME
                while named(study, name):
                    name += "+"
                stored.add(db, name, "lead", owner=True)
    return _find(study, owner=True)[0]


def new_token() -> str:
    return secrets.token_urlsafe(24)


def invite(study: Study, name: str, role: str, token: str = "") -> str:
    """A new token for this person. It replaces their last one, and only its hash is stored."""
    token = token or new_token()
    with study.write() as db:
        coder = add(study, name, role)
        if coder.role != role or not coder.person:
            raise UserError(f"{coder.name} has the role {coder.role}; use that role or another name.")
        stored.update(db, coder.id, token_hash=_hashed(token))
    return token


def invite_new(study: Study, name: str, role: str, token: str = "") -> str:
    """As `invite`, but a namesake's working link is not ended by accident. Asking twice with one token is safe."""
    with study.write():
        known = named(study, name.strip())
        if known and (known.has_link or known.owner) and known != with_token(study, token):
            raise UserError(f"{known.name} is on the team already; give them a new link or use another name.")
        return invite(study, name, role, token)


def team(study: Study) -> list[Coder]:
    """The people who can be given a personal link: not the owner, nor the workers of a crowd job."""
    members = set(stored.team(study.db)["id"])
    return [coder for coder in every(study) if coder.id in members]


def reachable(study: Study) -> list[Coder]:
    """Who can be given items by name. A job's worker cannot: the items would wait on after they have left."""
    with_packets = stored.with_packets(study.db)
    return [
        coder
        for coder in (*_find(study, owner=True), *team(study))
        if (coder.owner or coder.has_link or coder.id in with_packets) and not coder.set_aside
    ]


def recipients(study: Study, names: Sequence[str]) -> list[Coder]:
    """The coders of these names, who are to be given items."""
    people = {coder.name: coder for coder in (*_find(study, owner=True), *team(study))}
    for unknown in (name for name in names if name not in people):
        raise UserError(f"Nobody on the team is called {unknown}; check the spelling, or invite them first.")
    return [people[name] for name in dict.fromkeys(names)]


def roster(study: Study) -> pd.DataFrame:
    """The `team` with name, role, link (yes or no), done (items answered) and waiting (kept for them)."""
    return stored.team(study.db).drop(columns="id")


def is_local(address: str) -> bool:
    """Whether a link works only on the computer that serves it."""
    return urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1")


def link(study: Study, token: str, base_url: str) -> str:
    return f"{base_url.rstrip('/')}/join/{quote(study.name, safe='')}/{token}"


def revoke(study: Study, coder: Coder) -> None:
    """End a coder's access. Their codings stay, and what waited for them goes to the others."""
    with study.write() as db:
        stored.update(db, coder.id, token_hash=None)
        assignments.hand_back(db, coder.id, coded_too=False)


def set_aside(study: Study, coder: Coder, aside: bool = True) -> None:
    """Leave a coder's codings out of everything and send their items out again, or undo that."""
    with study.write() as db:
        stored.update(db, coder.id, set_aside=aside)
        if aside:
            assignments.hand_back(db, coder.id, coded_too=True)
        else:
            assignments.refresh_coder(db, coder.id)


def rename(study: Study, coder: Coder, name: str) -> None:
    with study.write() as db:
        if not (name := name.strip()) or named(study, name) not in (None, numbered(study, coder.id)):
            raise UserError("A coder needs a name that nobody else in the study has.")
        stored.update(db, coder.id, name=name)


def set_role(study: Study, coder: Coder, role: str) -> None:
    if coder.owner or not coder.person or role not in PEOPLE:
        raise UserError(f"{coder.name} cannot be given the role {role}.")
    with study.write() as db:
        stored.update(db, coder.id, role=role)
        assignments.refresh_coder(db, coder.id)
