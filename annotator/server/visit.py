"""Who is looking at a page, and at which study."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from annotator.common.errors import UserError
from annotator.core import coders
from annotator.core.coders import Coder
from annotator.core.study import StorageError, Study
from annotator.server import access
from annotator.server.access import Cookies
from annotator.server.served_study import ServedStudy
from annotator.server.workspace import Workspace, split_address


@dataclass(frozen=True)
class Visit:
    owner: bool = False
    study: Study | None = None
    invited: Coder | None = None  # None for the owner and for strangers
    original: Study | None = None  # the study of which they are looking at a snapshot

    @property
    def leads(self) -> bool:
        return self.study is not None and (
            self.owner or (self.invited is not None and self.invited.role == "lead")
        )

    @property
    def coder(self) -> Coder | None:
        """As whom they code. Nobody codes in a snapshot."""
        if self.study is None or self.study.snapshot.name:
            return None
        return coders.owner(self.study) if self.owner else self.invited


def _openable(
    workspace: Workspace, names: list[str], cookies: Cookies
) -> Iterator[tuple[ServedStudy, Coder | None]]:
    """Each study, and who this browser is in it. A damaged one must not shut anybody out of the others."""
    for name in names:
        try:
            running = workspace.running(name)
            yield running, access.invited(running.study, cookies)
        except (UserError, StorageError):
            continue


def leads_any_study(workspace: Workspace, cookies: Cookies) -> bool:
    return access.is_owner(workspace, cookies) or any(
        coder and coder.role == "lead" for _, coder in _openable(workspace, workspace.names(), cookies)
    )


def visit(workspace: Workspace, cookies: Cookies, address: str, coder_id: str) -> Visit:
    """The study's address and the id come from the browser, and only choose among what the cookies allow.

    An owner who opens a coder's link is that coder in that tab.
    """
    owner = access.is_owner(workspace, cookies)
    name, snapshot = split_address(address)
    names = [name] if name else [] if owner or not access.has_invite(cookies) else workspace.names()
    for running, coder in _openable(workspace, names, cookies):
        if coder and (not owner or str(coder.id) == coder_id):
            here = Visit(study=running.study, invited=coder)
        elif owner and not coder_id:
            here = Visit(owner=True, study=running.study)
        else:
            continue
        if snapshot and here.leads:
            try:
                running = workspace.snapshot(name, snapshot)
            except (UserError, StorageError):
                break  # Today's numbers must not pass for the snapshot's.
            here = replace(here, study=running.study, original=here.study)
        running.wake()
        return here
    return Visit(owner=owner and not coder_id)
